"""The Streamlit script. To add a page, write a function of a `Visit` in pages/, and list it here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from daling.language import LANGUAGES, Words, preferred, words_in
from daling.laptop import invite, live, pictures
from daling.laptop.pages import game, hands_free, inspect, rules, settle, standings, table
from daling.laptop.visit import Memory, Visit
from daling.refusal import RefusalError
from daling.server.host import Host
from daling.views import look

# Each page's address, which is also its title's key under [page] in the catalogues. The first is at "/".
PAGES: dict[str, Callable[[Visit], None]] = {
    "settle": settle.draw,
    "game": game.draw,
    "display": table.draw,  # "/table" is the phone's
    "hands-free": hands_free.draw,
    "standings": standings.draw,
    "rules": rules.draw,
    "inspect": inspect.draw,
}
_LANGUAGE_WIDTH = 200  # pixels
_STYLE = Path(__file__).with_name("style.css")
_ICON = Path(__file__).parents[1] / "phone/static/icon.svg"
# Only the browser knows where a click fell, so it drops the second half of a double one, as the phone does.
_DOUBLE_CLICKS = """
export default async function () {
  const { isSecondHalf } = await import(`${location.origin}/table/double-tap.js`);
  window.dropSecondHalf ??= (event) => {
    const button = event.target.closest?.("[data-testid^=stBaseButton]");
    const dataset = button?.closest(".st-key-keypad") ? { repeat: "" } : {};
    if (button && isSecondHalf(event, { dataset })) event.stopPropagation();
  };
  addEventListener("click", dropSecondHalf, { capture: true });
}
"""
# Streamlit keeps the scroll from page to page, so one that is opened from far down would show its foot.
_TO_TOP = """
export default function ({ data }) {
  if (window.dalingShown !== data) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  window.dalingShown = data;
}
"""


def draw_app(host: Host) -> None:
    visit = Visit(host, words_in(_language()), st.session_state.setdefault("memory", Memory()))
    st.set_page_config(visit.words("app.title"), _ICON, layout="wide")
    _style(visit.words)
    st.logo(pictures.render("logo", look=look), size="large")
    for number, (name, draw) in enumerate(PAGES.items()):
        title = visit.words(f"page.{name}")
        visit.pages[name] = st.Page(partial(draw, visit), title=title, url_path=name, default=not number)
    page = st.navigation(list(visit.pages.values()), position="top")
    try:
        page.run()
    except RefusalError as refusal:
        visit.show_refusal(refusal)
    _footer(visit)
    invite.button(visit)
    st.components.v2.component("double_clicks", js=_DOUBLE_CLICKS)(key="double-clicks")
    shown = f"{page.url_path} {st.query_params.get('game')} {st.query_params.get('evening')}"
    st.components.v2.component("to_top", js=_TO_TOP)(key="to-top", data=shown)
    if host.live.camera:
        live.countdown(visit)


def _language() -> str:
    """The browser's, until another is chosen. The address keeps that choice through a refresh."""
    browsers = preferred(st.context.locale or "")
    if "language" not in st.session_state:
        asked = st.query_params.get("lang")
        st.session_state["language"] = asked if asked in LANGUAGES else browsers
    language: str = st.session_state["language"]
    if st.query_params.get("lang", browsers) != language:
        st.query_params["lang"] = language
    return language


def _style(words: Words) -> None:
    texts = {
        "upload": words("play.gallery"),
        "upload-limit": words("laptop.upload_limit", megabytes=st.get_option("server.maxUploadSize")),
        "take-photo": words("play.photograph"),
    }
    variables = "".join(f'--{name}: "{text}";' for name, text in texts.items())
    st.html(f"<style>{look.css_variables()}:root {{{variables}}}\n{_STYLE.read_text('utf-8')}</style>")


def _footer(visit: Visit) -> None:
    def choose() -> None:
        st.session_state["language"] = st.session_state["language-choice"]

    st.space()
    with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
        st.link_button(visit.say("laptop.phone_page"), "/table", type="tertiary", wrap=True)
        st.selectbox(
            visit.say("app.language"),
            list(LANGUAGES),
            list(LANGUAGES).index(visit.words.language),
            format_func=LANGUAGES.__getitem__,
            key="language-choice",
            on_change=choose,
            label_visibility="collapsed",
            width=_LANGUAGE_WIDTH,
        )
