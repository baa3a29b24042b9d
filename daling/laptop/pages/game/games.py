"""The list of games: starting, naming, reading, reopening and deleting them."""

import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit, on_edit
from daling.play.actions import Action, DeleteGame, NameGame, NewGame, Reopen
from daling.score.names import LONGEST_NAME
from daling.views.games import Listed, game_list


def draw(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        listing = game_list(db, visit.words, st.session_state.get("games-page", 1) - 1)
    _then_current(visit, "games.new", NewGame(listing.current))
    for listed in listing.games:
        with st.container(border=True, key=f"game-{listed.game.id}", gap="xsmall"):
            _game(visit, listed, listed.game.id == listing.current)
    if listing.last_page:
        st.pagination(listing.last_page + 1, key="games-page")


def _game(visit: Visit, listed: Listed, is_current: bool) -> None:
    game, name_key = listed.game, f"title-{listed.game.id}-{listed.game.name}"
    name = on_edit(name_key, game.name, lambda typed: visit.attempt(NameGame(game.id, game.revision, typed)))
    current = f" · :orange[{visit.say('games.current')}]" if is_current else ""
    st.markdown(f"**{plain(listed.title)}**{current}  \n{plain(' · '.join(listed.details))}")
    with st.container(horizontal=True, gap="xsmall"):
        if not is_current:
            st.button(
                visit.say("games.read"), f"read-{game.id}", on_click=visit.move, kwargs={"game": game.id}
            )
            _then_current(visit, "games.reopen", Reopen(game.id, game.revision))
        with st.popover(visit.say("games.name"), key=f"naming-{name_key}"):
            st.text_input(visit.say("games.name"), game.name, LONGEST_NAME, name_key, on_change=name)
        with st.popover(visit.say("games.delete"), key=f"deleting-{game.id}"):
            st.markdown(visit.say("games.confirm"))
            _then_current(visit, "games.really", DeleteGame(game.id, game.revision, game.rounds))


def _then_current(visit: Visit, label: str, action: Action) -> None:
    visit.button(visit.say(label), action, then=visit.move)
