"""The end of an evening: who won, who pays whom, and a picture to share."""

import streamlit as st

from daling.drawing.poster import poster
from daling.laptop.markdown import plain
from daling.laptop.pages.game import paying, score
from daling.laptop.visit import Visit
from daling.play.actions import Reopen
from daling.views.evening import Evening


def in_brief(visit: Visit, evening: Evening) -> None:
    st.caption(f"{visit.say('evening.last')} · {plain(evening.title)}")
    st.subheader(plain(evening.headline), anchor=False)
    score.balances(visit, evening)
    st.markdown("  \n".join(map(plain, evening.payments)))


def draw(visit: Visit, evening: Evening) -> None:
    game = evening.game
    left, right = st.columns([3, 2], gap="large")
    with left:
        st.caption(plain(evening.title))
        st.title(plain(evening.headline), anchor=False)
        for warning in evening.warnings:
            st.warning(plain(warning))
        score.balances(visit, evening)
        st.markdown(plain(evening.best_round))
        paying.draw(visit, evening)
        with st.container(horizontal=True):
            st.button(visit.say("evening.next"), on_click=visit.move)
            st.button(visit.say("score.history"), on_click=visit.move, kwargs={"game": game.id})
            if not evening.is_current:
                visit.button(visit.say("evening.play_on"), Reopen(game.id, game.revision), then=visit.move)
    with right:
        st.header(visit.say("standings.summary"), anchor=False)
        picture, name = poster(evening, visit.words), f"daling-{game.started[:10]}.png"
        st.image(picture, width="stretch", output_format="PNG", alt=evening.headline)
        st.download_button(
            visit.say("evening.save_picture"), picture, name, "image/png", type="primary", on_click="ignore"
        )
        st.code(evening.summary, language=None, wrap_lines=True)
