"""Settle with no round open: the last one, the ways to begin the next, and the players."""

import streamlit as st

from daling.laptop import photos, result
from daling.laptop.markdown import plain, tiles
from daling.laptop.pages.settle import address, recorded
from daling.laptop.visit import Visit
from daling.ledger import drafts, games, rounds
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.play.actions import AddPlayer, Begin, Discard, Recover, SamePlayers
from daling.score import regulars
from daling.score.names import LONGEST_NAME, names_in
from daling.sheet import faces
from daling.views.round import round_view

_REGULARS_OFFERED = 12  # any other is found by typing their name


def draw(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        game, unfinished = games.load_game(db), drafts.open_drafts(db)
        last = next(rounds.rounds_between(db, game, game.rounds, game.rounds), None)
        screen = round_view(db, last, visit.words) if last else None
    casual = bool(st.session_state.get("casual"))
    for draft in unfinished:
        _unfinished(visit, draft)
    if screen:
        recorded.card_and_next_photo(visit, screen, casual)
    left, right = st.columns([3, 2], gap="large")
    with left:
        if not screen:
            st.title(visit.say("settle.pitch"), anchor=False)
            photos.picker(visit, visit.say("laptop.photos"), "main-start", casual=casual)
        st.toggle(visit.say("settle.casual"), key="casual")
        with st.container(horizontal=True):
            st.button(visit.say("play.sample"), on_click=photos.read_sample, args=(visit,))
            st.button(visit.say("play.by_tapping"), on_click=visit.act, args=(Begin(),))
            if last:
                label = visit.say("result.round", number=last.number)
                st.button(label, on_click=address.show, kwargs={"round": last.id})
        _players(visit, game)
        _regulars(visit, game)
    with right:
        result.show(visit, "layout", "layout")
        st.markdown(visit.say("play.layout"))


def offer_undo(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        discarded = tuple(one.id for one in drafts.discarded_drafts(db) if one.id in address.just_discarded())
    if discarded:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            st.markdown(visit.say("play.discarded", count=len(discarded)))
            st.button(visit.say("draft.undo"), "recover", on_click=visit.act, args=(Recover(discarded),))


def _unfinished(visit: Visit, draft: Draft) -> None:
    begun = plain(draft.begun[:19].replace("T", " "))
    hands = visit.say("draft.found", count=len(draft.sheet.hands))
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f"{tiles(faces(draft.sheet.table))} {begun} · {hands}")
        label = visit.say("laptop.open_correction" if draft.corrects else "play.open_draft")
        st.button(label, f"open-{draft.id}", on_click=address.show, kwargs={"draft": draft.id})
        discard = Discard(draft.id, draft.revision)
        st.button(visit.say("draft.discard"), f"discard-{draft.id}", on_click=visit.act, args=(discard,))


def _players(visit: Visit, game: Game) -> None:
    def add() -> None:
        if name := st.session_state["new-player"]:
            visit.act(AddPlayer(game.id, game.revision, name))

    names = names_in(game, visit.words)
    with st.form("players", clear_on_submit=True):
        if game.playing:
            st.markdown(
                visit.say("draft.playing", names=visit.words.listing([names[one] for one in game.playing]))
            )
        else:
            st.markdown(visit.say("players.hint"))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input(visit.say("app.new_player"), key="new-player", max_chars=LONGEST_NAME)
            st.form_submit_button(visit.say("players.add"), on_click=add)


def _regulars(visit: Visit, game: Game) -> None:
    with visit.host.ledger.transaction() as db:
        last_time, others = regulars.last_time(db, game), regulars.not_in(db, game)
    if last_time:
        label = f"**{visit.say('regulars.again')}** {plain(visit.words.listing(last_time))}"
        st.button(
            label, "same-players", on_click=visit.act, args=(SamePlayers(game.id, game.revision),), wrap=True
        )
    with st.container(horizontal=True, gap="xsmall"):
        for name in others[:_REGULARS_OFFERED]:
            add = AddPlayer(game.id, game.revision, name)
            st.button(plain(f"+ {name}"), f"regular-{name}", on_click=visit.act, args=(add,))
