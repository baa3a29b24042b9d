"""Hands free: the live view, with this laptop's webcam or following a phone's camera."""

import streamlit as st

from daling.laptop.visit import Visit


def draw(visit: Visit) -> None:
    with st.container(key="live-view"):
        # With #live in its address, the view leaves out its own way back.
        st.iframe(f"/table/live?language={visit.words.language}#live", alt=visit.words("live.title"))
    st.caption(visit.say("laptop.keep_open"))
