"""Rules: how to play at this table, a practice deal, and the adviser."""

from dataclasses import replace

import streamlit as st

from daling.advice.adviser import Adviser
from daling.advice.practice import Practice, new_deal, opponents_in
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.ledger import games
from daling.ledger.games import Game
from daling.views.rules import Topic, rule_book
from daling.views.splits import ShownGroup, Split, game_of, ranked_splits
from scorer import Tile
from scorer.advice import MOST_OPPONENTS
from scorer.rounds import GROUP_SIZES, Group
from scorer.tiles import FACES


def draw(visit: Visit) -> None:
    visit.follow_other_screens()
    with visit.host.ledger.transaction() as db:
        game = games.load_game(db)
    st.title(visit.say("app.rules"), anchor=False)
    parts = {"rules.how": _how_to_play, "practice.title": _practice, "adviser.title": _adviser}
    tabs = st.tabs([visit.say(title) for title in parts], key="rules", on_change="rerun")
    for tab, draw_part in zip(tabs, parts.values(), strict=True):
        if tab.open:
            with tab:
                draw_part(visit, game)


def _how_to_play(visit: Visit, game: Game) -> None:
    book = rule_book(game.rules, visit.words)
    left, right = st.columns(2, gap="large")
    with left:
        _topics(book.topics)
    for number, example in enumerate(book.examples):
        with right.container(border=True, key=f"card-example-{number}"):
            st.header(plain(example.title), anchor=False)
            st.markdown(f"{tiles(example.table)} &ensp; **{plain(example.game)}**")
            _splits(visit, example.hands, "players.name")
            st.markdown("  \n".join(map(plain, example.reasons)))
    with left:
        _topics(book.the_set)
        st.caption(visit.say("rules.credit"))


def _topics(topics: list[Topic]) -> None:
    for topic in topics:
        st.header(plain(topic.title), anchor=False)
        st.markdown("\n\n".join([tiles(*topic.groups), *map(plain, topic.paragraphs)]))


def _practice(visit: Visit, game: Game) -> None:
    deal, picked = st.session_state.setdefault("practice", (new_deal(), ()))
    practice = Practice(deal, picked, opponents_in(game), game.rules)

    def show(deal: int, picked: tuple[int, ...] = ()) -> None:
        st.session_state["practice"] = deal, picked

    def pick(place: int) -> None:
        """From the picks as they stand, since clicks may come faster than the page."""
        show(deal, replace(practice, picked=st.session_state["practice"][1]).toggled(place))

    left, right = st.columns([2, 3], gap="large")
    with left:
        against = visit.say("practice.against", count=practice.opponents)
        st.markdown(
            f"{tiles(practice.table)} &ensp; **{plain(game_of(practice.table, visit.words))}** · {against}"
        )
        if not practice.is_split:
            with st.container(horizontal=True, gap="xsmall", key="keypad"):
                for place, tile in enumerate(practice.tiles):
                    key = f"{'used-up' if place in picked else 'practice'}-{place}"
                    st.button(tiles([tile]), key, type="tertiary", on_click=pick, args=(place,))
            st.markdown(visit.say("practice.pick_pair" if picked else "practice.pick_single"))
        if picked:
            st.markdown(tiles(*practice.groups))
        if practice.is_split:
            st.markdown(plain(practice.verdict(visit.words)))
        with st.container(horizontal=True):
            st.button(visit.say("practice.another"), type="primary", on_click=lambda: show(new_deal()))
            st.button(visit.say("practice.again"), disabled=not picked, on_click=show, args=(deal,))
    if practice.is_split:
        with right:
            _ranking(visit, ranked_splits(practice.ranking, practice.table, visit.words))


def _adviser(visit: Visit, game: Game) -> None:
    def show(picked: Group) -> None:
        st.session_state["advising"] = picked

    def pick(face: Tile) -> None:
        show(Adviser.of([*st.session_state["advising"], face], opponents, game.rules).picked)

    left, right = st.columns([2, 3], gap="large")
    counts, label = range(1, MOST_OPPONENTS + 1), visit.say("adviser.opponents")
    opponents = left.segmented_control(label, counts, default=opponents_in(game), required=True)
    adviser = Adviser.of(st.session_state.setdefault("advising", ()), opponents, game.rules)
    with left:
        if adviser.is_complete:
            st.markdown(f"**{plain(game_of(adviser.table, visit.words))}**")
        else:
            with st.container(horizontal=True, gap="xsmall", key="keypad"):
                for face in FACES:
                    key = f"{'face' if adviser.has_another(face) else 'used-up'}-{face}"
                    st.button(tiles([face]), key, type="tertiary", on_click=pick, args=(face,))
            st.markdown(f"**{visit.say(adviser.request)}**")
        if adviser.picked:
            st.markdown(tiles(adviser.table, adviser.tiles))
            with st.container(horizontal=True):
                st.button(visit.say("draft.undo"), on_click=show, args=(adviser.picked[:-1],))
                st.button(visit.say("adviser.clear"), on_click=show, args=((),))
    if adviser.is_complete:
        with right:
            _ranking(visit, ranked_splits(adviser.ranking, adviser.table, visit.words))


def _ranking(visit: Visit, splits: list[Split]) -> None:
    _splits(visit, splits, "adviser.rank")
    st.caption(visit.say("practice.key"))


def _splits(visit: Visit, splits: list[Split], heading: str) -> None:
    rows = [
        {
            visit.say(heading): _marked(split, split.title),
            **{
                visit.say(f"group.{size}"): _cell(group)
                for size, group in zip(GROUP_SIZES, split.groups, strict=True)
            },
            visit.say("standings.chips"): _marked(split, split.chips),
        }
        for split in splits
    ]
    st.table(rows, border="horizontal", hide_index=True, alt=visit.words("app.rules"))


def _marked(split: Split, text: str) -> str:
    return f":orange[**{plain(text)}**]" if split.marked else plain(text)


def _cell(group: ShownGroup) -> str:
    total = f"**{plain(group.addition)}** ✓" if group.matches else f":gray[{plain(group.addition)} ✗]"
    return "  \n".join([tiles(group.tiles), total, *(f":gray[{plain(note)}]" for note in group.notes)])
