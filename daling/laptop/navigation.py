"""The Streamlit script."""

import streamlit as st

from daling.language import preferred, words_in


def draw_app() -> None:
    words = words_in(preferred(st.context.locale or ""))
    st.set_page_config(words("app.title"))
    st.link_button(words("app.play"), "/table")
