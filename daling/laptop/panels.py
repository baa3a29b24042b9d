"""The dialog that opens over a draft, for a tile, a gap, a hand or the players that were clicked."""

import streamlit as st

from daling.laptop.asking import Asker
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Panel, Visit
from daling.play import edits, prompts
from daling.play.grid import Grid
from daling.play.prompts import Answer, Prompt
from daling.play.review import Review
from daling.sheet import Piece, Sheet, Slot, faces


def draw(visit: Visit, review: Review, grid: Grid, panel: Panel) -> None:
    prompt = _prompt(visit, review, panel)
    if not prompt:  # Another screen has removed it.
        visit.memory.panel = None
        return
    asker, sheet = Asker(visit, review.draft, "panel"), review.sheet

    def close() -> None:
        visit.memory.panel = None

    @st.dialog(plain(prompt.text), width="medium", on_dismiss=close)
    def dialog() -> None:
        if not visit.memory.panel:
            st.rerun()  # A click in a dialog reruns the dialog alone.
        hand = sheet.find_hand(panel.hand)
        if hand and review.anonymous:
            st.markdown(tiles(*map(faces, hand.groups)))
        else:
            asker.ask(prompt, unfolded=True)
        if hand:
            asker.buttons([Answer(edits.RemoveHand(hand.id), visit.words("draft.remove_hand"))], "remove")
        if piece := sheet.find_piece(panel.piece):
            _moves(asker, sheet, grid, piece)

    dialog()


def _prompt(visit: Visit, review: Review, panel: Panel) -> Prompt | None:
    if piece := review.sheet.find_piece(panel.piece):
        return prompts.which_tile(review, piece, visit.words)
    if hand := review.sheet.find_hand(panel.hand):
        return prompts.whose_hand(review, hand, visit.words)
    if panel.gap and panel.gap in review.sheet.gaps():
        return prompts.which_is_missing(review, panel.gap, visit.words)
    return prompts.who_is_playing(review, visit.words) if panel == Panel() else None


def _moves(asker: Asker, sheet: Sheet, grid: Grid, piece: Piece) -> None:
    words, sizes, own = asker.visit.words, sheet.slots(), sheet.slot_of(piece)
    names = {row.hand.id: row.name for row in grid.rows}

    def to(slot: Slot, edit: edits.SheetEdit) -> Answer:
        hand = sheet.hand_at(slot)
        label = f"{names[hand.id]}: {words(f'group.{sizes[slot]}')}" if hand else words("app.table")
        return Answer(edit, label, (faces(sheet.at(slot)),))

    elsewhere = [slot for slot in sizes if slot != own]
    with st.expander(asker.visit.say("draft.move_tile")):
        asker.buttons([to(slot, edits.MoveTile(piece.id, slot)) for slot in elsewhere], "move")
    if alike := [slot for slot in elsewhere if sizes[slot] == sizes.get(own)]:
        with st.expander(asker.visit.say("draft.swap_group")):
            asker.buttons([to(slot, edits.SwapGroups(piece.id, slot)) for slot in alike], "swap")
