"""A game's balances, chart, history and exports."""

from html import escape

import streamlit as st

from daling.language import signed
from daling.laptop import charts
from daling.laptop.markdown import plain, tiles
from daling.laptop.pages.game import paying
from daling.laptop.visit import Visit
from daling.ledger.rounds import Recorded
from daling.play.actions import NewGame
from daling.score.standings import title_of
from daling.score.transfers import with_house
from daling.sheet import faces
from daling.views.look import player_colours
from daling.views.score import Account, Score


def heading(visit: Visit, score: Score) -> None:
    game = score.game

    def finish() -> None:
        if not score.is_current or visit.attempt(NewGame(game.id)):
            visit.move(evening=game.id)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.title(plain(game.name) or visit.say("page.game"), anchor=False)
        if not score.is_current:
            st.button(visit.say("games.back"), on_click=visit.move)
        if game.rounds:
            label = visit.say("evening.finish" if score.is_current else "evening.see")
            st.button(label, f"finish-{game.id}", type="primary", on_click=finish)
    with st.container():
        if not score.is_current:
            st.info(visit.say("games.past", title=title_of(game)))
        if score.unrecorded:
            st.warning(plain(score.unrecorded))


def draw(visit: Visit, score: Score) -> None:
    game = score.game
    if not game.rounds:
        st.header(visit.say("app.score"), anchor=False)
        st.markdown(visit.say("score.empty"))
        st.page_link(visit.pages["settle"], label=f"{visit.say('play.photograph')} →")
        return
    st.header(f"{visit.say('app.score')} · {visit.say('score.rounds', count=game.rounds)}", anchor=False)
    balances(visit, score)
    by_name = {
        number: {score.names[player]: amount for player, amount in chips.items()}
        for number, chips in score.by_round.items()
    }
    colours = {score.names[player]: colour for player, colour in player_colours(game).items()}
    charts.lines(visit, by_name, colours, "rounds")
    paying.draw(visit, score)
    _history(visit, score)
    exports = {"score.csv": "csv", "score.jsonl": "jsonl"}
    if score.debts.paid:
        exports["score.payments_csv"] = "csv?payments"
    with st.container(horizontal=True):
        for label, ending in exports.items():
            st.link_button(visit.say(label), f"/api/export/{game.id}.{ending}")


def balances(visit: Visit, account: Account) -> None:
    """As HTML, since no widget takes a player's colour."""
    star = f'<span role="img" aria-label="{escape(visit.words("evening.leader"))}">★</span>'
    cards = [
        f'<li class="{"leads" * one.leads} {"ahead" * (one.chips > 0)}" style="--player: {one.colour}">'
        f"<bdi>{escape(one.name)}</bdi><b>{signed(one.chips)}</b>{star * one.leads}</li>"
        for one in account.balances
    ]
    st.html(f'<ol class="balances">{"".join(cards)}</ol>')


def _history(visit: Visit, score: Score) -> None:
    st.header(visit.say("score.history"), anchor=False)
    st.caption(visit.say("score.open_a_round"))
    with st.container(key="history"):
        for recorded in score.history:
            label, address = _line(visit, score, recorded), {"round": recorded.id}
            st.page_link(visit.pages["settle"], label=label, query_params=address, width="stretch")
    if score.newer or score.older:
        game = None if score.is_current else score.game.id
        with st.container(horizontal=True):
            for label, last in {"score.newer": score.newer, "score.older": score.older}.items():
                page = {"game": game, "last": last}
                st.button(visit.say(label), label, disabled=not last, on_click=visit.move, kwargs=page)


def _line(visit: Visit, score: Score, recorded: Recorded) -> str:
    title = [visit.say("result.round", number=recorded.number)]
    title += [visit.say("result.corrected")] * recorded.corrected
    title += [visit.say("result.voided")] * recorded.voided
    largest_first = sorted(with_house(recorded.net).items(), key=lambda entry: -entry[1])
    chips = plain(", ".join(f"{score.names[party]} {signed(amount)}" for party, amount in largest_first))
    pair = tiles(faces(recorded.sheet.table))
    return f"{pair}\u2003**{' · '.join(title)}**\u2003{f'~~{chips}~~' if recorded.voided else chips}"
