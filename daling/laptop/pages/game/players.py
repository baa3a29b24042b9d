"""The current game's players and house rules.

A widget's key holds what the ledger says, so another screen's change shows, and other typing stays.
"""

import streamlit as st

from daling.laptop.markdown import plain
from daling.laptop.visit import Visit, on_edit
from daling.ledger.games import Game, Member, Status
from daling.play.actions import AddPlayer, RemovePlayer, Rename, SamePlayers, SetHints, SetRules, SetStatus
from daling.play.actions.games import STAKE_PRESETS
from daling.score.names import LONGEST_NAME
from daling.views import people
from scorer import HouseRules
from scorer.rounds import GROUP_SIZES, MOST_CHIPS

_STATUS_WIDTH = 150  # pixels


def draw(visit: Visit) -> None:
    with visit.host.ledger.transaction() as db:
        players = people.players(db, visit.words)
    st.header(visit.say("app.players"), anchor=False)
    with st.container(border=True, key="card-players"):
        with st.container(gap="xsmall"):
            for member in players.game.members:
                _member(visit, players, member)
            st.caption(plain(players.seats))
        _adding(visit, players)
    st.header(visit.say("players.house_rules"), anchor=False)
    with st.container(border=True, key="card-rules"):
        _house_rules(visit, players.game)
        _hints(visit, players.game)


def _member(visit: Visit, players: people.Players, member: Member) -> None:
    game, shown = players.game, players.names[member.id]
    name_key, status_key = f"name-{member.id}-{member.name}", f"status-{member.id}-{member.status.value}"

    def rename(name: str) -> None:
        if visit.attempt(Rename(game.id, game.revision, {member.id: name})):
            st.toast(visit.say("players.names_saved"))

    def set_status(status: str) -> None:
        if not visit.attempt(SetStatus(game.id, game.revision, member.id, Status(status))):
            st.session_state[status_key] = member.status.value

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"member-{member.id}"):
        st.html(f'<span class="dot" style="--player: {players.colours[member.id]}"></span>', width="content")
        st.text_input(
            visit.say("players.name"),
            member.name,
            LONGEST_NAME,
            name_key,
            placeholder=shown,
            on_change=on_edit(name_key, member.name, rename),
            label_visibility="collapsed",
        )
        st.selectbox(
            plain(shown),
            [status.value for status in Status],
            list(Status).index(member.status),
            lambda status: visit.words(f"players.{status}"),
            status_key,
            on_change=on_edit(status_key, member.status.value, set_status),
            label_visibility="collapsed",
            width=_STATUS_WIDTH,
        )
        if member.id in players.removable:
            visit.button(visit.say("players.remove"), RemovePlayer(game.id, game.revision, member.id))


def _adding(visit: Visit, players: people.Players) -> None:
    game, memory = players.game, visit.memory

    def add() -> None:
        memory.has_added = visit.attempt(AddPlayer(game.id, game.revision, st.session_state["player-to-add"]))

    if memory.has_added:
        st.session_state["player-to-add"] = ""

    with st.form("add-player", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(visit.say("app.new_player"), key="player-to-add", max_chars=LONGEST_NAME)
        st.form_submit_button(visit.say("players.add"), on_click=add)
    memory.has_added = False
    if players.last_time:
        label = f"**{visit.say('regulars.again')}** {plain(visit.words.listing(players.last_time))}"
        visit.button(label, SamePlayers(game.id, game.revision))
    if players.offered:
        with st.container(horizontal=True, gap="xsmall"):
            for name in players.offered:
                visit.button(plain(f"+ {name}"), AddPlayer(game.id, game.revision, name))
    st.caption(visit.say("players.this_game_only" if game.rounds else "players.hint"))


def _house_rules(visit: Visit, game: Game) -> None:
    rules = game.rules
    keys = {field: f"rule-{field}-{rules}" for field in (*GROUP_SIZES, "fee", "tie")}

    def save(preset: tuple[int, ...] | None = None) -> None:
        *stakes, fee, tie = (st.session_state[key] for key in keys.values())
        if visit.attempt(SetRules(game.id, game.revision, HouseRules(preset or tuple(stakes), fee, tie))):
            st.toast(visit.say("players.rules_saved"))

    with st.form("house-rules", border=False):
        st.markdown(visit.say("players.stakes"))
        for column, size, stake in zip(st.columns(len(GROUP_SIZES)), GROUP_SIZES, rules.stakes, strict=True):
            column.number_input(visit.say(f"group.{size}"), 1, MOST_CHIPS, stake, key=keys[size])
        st.number_input(visit.say("players.fee"), 0, MOST_CHIPS, rules.fee, key=keys["fee"])
        ties = {rule: visit.words(f"players.tie_{rule}") for rule in ("groups", "keep")}
        chosen = list(ties).index(rules.absolute_tie)
        st.selectbox(visit.say("players.tie"), ties, chosen, ties.__getitem__, keys["tie"])
        with st.container(horizontal=True):
            st.form_submit_button(visit.say("app.save"), on_click=save)
            for stakes in STAKE_PRESETS:
                label = plain(", ".join(map(str, stakes)))
                st.form_submit_button(label, on_click=save, args=(stakes,))
    st.caption(visit.say("players.rules_hint"))


def _hints(visit: Visit, game: Game) -> None:
    key = f"hints-{game.hints}"
    switch = on_edit(key, game.hints, lambda is_on: visit.attempt(SetHints(game.id, game.revision, is_on)))
    st.toggle(visit.say("hint.about"), game.hints, key, on_change=switch, wrap=True)
