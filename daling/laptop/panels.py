"""The dialog that opens over a draft, for a tile, a gap, a hand or the players that were clicked."""

import streamlit as st

from daling.laptop.asking import Asker
from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.views.panels import panel_of
from daling.views.round import DraftView


def draw(visit: Visit, screen: DraftView) -> None:
    def close() -> None:
        visit.memory.panel = None

    panel = panel_of(screen, visit.memory.panel or {}, visit.words)
    if not panel:
        close()
        return
    asker = Asker(visit, screen, "panel")

    @st.dialog(plain(panel.prompt.text), width="medium", on_dismiss=close)
    def dialog() -> None:
        if not visit.memory.panel:
            st.rerun()  # A click in a dialog reruns the dialog alone.
        asker.ask(panel.prompt, unfolded=True)
        if panel.moves:
            with st.expander(visit.say("draft.move_tile")):
                asker.buttons(panel.moves, "move")
        if panel.swaps:
            with st.expander(visit.say("draft.swap_group")):
                asker.buttons(panel.swaps, "swap")

    dialog()
