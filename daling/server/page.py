"""The Streamlit script. It mounts one component, which shows the screens and forwards taps."""

from pathlib import Path

import streamlit as st

from daling.language import preferred, words_in

_STATIC = Path(__file__).parents[1] / "phone/static"


def draw_page() -> None:
    words = words_in(preferred(st.context.locale or ""))
    st.set_page_config(words("app.title"), _STATIC / "icon.svg", layout="wide")
    css, js = ((_STATIC / name).read_text("utf-8") for name in ("page.css", "page.js"))
    st.components.v2.component("daling", html="<div></div>", css=css, js=js, isolate_styles=False)(
        key="daling"
    )
