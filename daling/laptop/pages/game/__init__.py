"""Game: the score, the players, the house rules and past games. Which game is in the address."""

import streamlit as st

from daling.laptop.pages.game import damage, finish, games, players, regulars, score
from daling.laptop.visit import Visit, number_in_address
from daling.outcomes import AtDraft
from daling.refusal import RefusalError
from daling.views.evening import evening, last_evening
from daling.views.score import score as score_view


def draw(visit: Visit) -> None:
    memory = visit.memory
    if isinstance(memory.outcome, AtDraft):  # A round is to be entered again.
        st.switch_page(visit.pages["settle"])
    memory.outcome = memory.latest_shown = None
    # One container, however many notices it holds, so that what follows keeps its place and its state.
    notices = st.container(key="notices")
    with notices:
        visit.follow_other_screens()
    with st.container():
        damage.waiting(visit)
    try:
        _game(visit)
    except RefusalError as refusal:
        if refusal.reason != "gone":
            raise
        memory.refusal = refusal  # The address names a game that has been deleted.
        visit.move()
        st.rerun()
    if memory.refusal:
        with notices:
            visit.show_refusal(memory.refusal)
        memory.refusal = None


def _game(visit: Visit) -> None:
    if finished := number_in_address("evening"):
        with visit.host.ledger.transaction() as db:
            ended = evening(db, visit.words, finished)
        finish.draw(visit, ended)
        return
    with visit.host.ledger.transaction() as db:
        shown = score_view(db, visit.words, number_in_address("game"), number_in_address("last"))
        last = last_evening(db, visit.words)
    score.heading(visit, shown)
    left, right = st.columns([3, 2], gap="large")
    with left:
        score.draw(visit, shown)
        if last and shown.is_current:
            with st.container(border=True, key="card-last-evening"):
                finish.in_brief(visit, last)
                st.button(visit.say("evening.see"), on_click=visit.move, kwargs={"evening": last.game.id})
    with right:
        if shown.is_current:
            players.draw(visit)
        for title, draw_part in {"games.title": games.draw, "regulars.manage": regulars.draw}.items():
            fold = st.expander(visit.say(title), key=title.replace(".", "-"), on_change="rerun")
            if fold.open:
                with fold:
                    draw_part(visit)
        damage.put_away(visit)
