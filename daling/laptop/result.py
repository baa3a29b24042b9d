"""Shows the card, the grid and the marked photos of views/, in the very HTML that the phone does."""

from pathlib import Path
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from daling.advice.hints import hints_for
from daling.laptop.visit import Visit
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.views import markup

_HINTS_SECONDS = 1.5
_FOLDER = Path(__file__).with_name("templates")
_TEMPLATES = markup.environment(_FOLDER)
_CSS = markup.CARD_CSS + (_FOLDER / "shown.css").read_text("utf-8")
_FACES = _TEMPLATES.get_template("faces.html").render()
# st.html would drop the SVG, and could not say which name or tile was clicked.
_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.querySelector(".roomy-screen");
  if (holder.shown !== data) holder.innerHTML = holder.shown = data;
  holder.onclick = (event) => {
    const link = event.target.closest("a");
    if (!link) return;
    event.preventDefault();
    setTriggerValue("clicked", link.getAttribute("href").slice(1));
  };
}
"""


def show(visit: Visit, block: str, key: str, editable: bool = False, **values: object) -> None:
    """Draws a block of shown.html. If it is `editable`, a click on a tile or a name opens a panel."""

    def open_panel() -> None:
        if clicked := st.session_state[key].get("clicked"):
            visit.memory.panel = dict(parse_qsl(clicked))

    link = (lambda **clicked: f"#{urlencode(clicked)}") if editable else None
    template = _TEMPLATES.get_template("shown.html")
    html = "".join(template.blocks[block](template.new_context({"t": visit.words, "link": link, **values})))
    frame = f'{_FACES}<div class="roomy-screen"></div>'
    component = st.components.v2.component("shown", html=frame, css=_CSS, js=_SCRIPT)
    component(data=html, key=key, on_clicked_change=open_panel)


def leave_room(rems: float) -> None:
    """How much of the window's height the page needs for all but the card."""
    st.html(f"<style>:root {{ --round-the-card: {rems}rem; }}</style>")


def hints(visit: Visit, recorded: Recorded, game: Game) -> None:
    """They come a moment after the payout, and nothing else is redrawn for them."""
    pending = hints_for(recorded, game, visit.words) is None

    @st.fragment(run_every=_HINTS_SECONDS if pending else None)
    def draw() -> None:
        if found := hints_for(recorded, game, visit.words):
            show(visit, "hints", "hints", hints=found)

    if game.hints:
        draw()
