"""The grid of players by groups. In a draft, its tiles, gaps and names can be clicked."""

from collections.abc import Callable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from daling.explain import Explanation, addition
from daling.language import signed
from daling.laptop.markdown import plain, tiles
from daling.laptop.result import name_of
from daling.laptop.visit import Panel, Visit
from daling.play.grid import Cell, Grid, Row
from daling.sheet import InHand, Place, Sheet, Slot, faces
from scorer.rounds import GROUP_SIZES

_COLUMN_SHARES = (3, 2.5, 3, 4)
OnClick = Callable[[Panel], None] | None


def draw(visit: Visit, grid: Grid, sheet: Sheet, on_click: OnClick = None) -> None:
    explanation = grid.explanation
    with st.container(border=True, key="grid"):
        with st.container(horizontal=True, vertical_alignment="center"):
            _group(visit, sheet, Place.TABLE, on_click)
            game = plain(explanation.game()) if explanation else visit.say("app.table")
            st.markdown(f"**{game}** · {visit.say('draft.found', count=len(grid.rows))}")
        if sheet.loose:
            st.markdown(visit.say("draft.loose"))
            _group(visit, sheet, Place.LOOSE, on_click)
        if grid.rows:
            for column, size in zip(_columns()[1:], GROUP_SIZES, strict=True):
                column.markdown(visit.say(f"group.{size}"))
        for row in grid.rows:
            _row(visit, row, sheet, explanation, on_click)
        if explanation:
            st.markdown(f":small[{visit.say(f'result.key_{explanation.settlement.round.colour}')}]")
        if any(row.guessed for row in grid.rows):
            st.markdown(f":small[{visit.say('result.key_guessed')}]")


def _columns() -> Sequence[DeltaGenerator]:
    return st.columns(_COLUMN_SHARES, gap="xsmall", wrap=False)


def _row(visit: Visit, row: Row, sheet: Sheet, explanation: Explanation | None, on_click: OnClick) -> None:
    name_column, *columns = _columns()
    with name_column.container(gap=None, key=f"hand-{row.hand.id}"):
        if on_click:
            panel = Panel(hand=row.hand.id)
            st.button(
                name_of(visit, row), key=f"name-{row.hand.id}", on_click=on_click, args=(panel,), wrap=True
            )
        else:
            st.markdown(name_of(visit, row))
        if row.net is not None:
            st.markdown(f"**{plain(signed(row.net))}**")
    for number, (column, cell) in enumerate(zip(columns, row.cells, strict=True)):
        with column.container(
            gap="xxsmall", key=f"{'taken' if cell.taken else 'cell'}-{row.hand.id}-{number}"
        ):
            _group(visit, sheet, InHand(row.hand.id, number), on_click)
            if explanation:
                st.markdown("  \n".join(f":small[{line}]" for line in _notes(cell, explanation)))


def _group(visit: Visit, sheet: Sheet, slot: Slot, on_click: OnClick) -> None:
    pieces = sheet.at(slot)
    if not on_click:
        st.markdown(tiles(faces(pieces)), width="content")
        return
    with st.container(horizontal=True, gap=None, vertical_alignment="center", width="content"):
        for piece in pieces:
            panel = Panel(piece=piece.id)
            st.button(
                tiles([piece.tile]), f"piece-{piece.id}", type="tertiary", on_click=on_click, args=(panel,)
            )
        if slot in sheet.gaps():
            adding = visit.say("draft.add_tile")
            st.button(plain("+"), f"gap-{slot}", help=adding, on_click=on_click, args=(Panel(gap=slot),))


def _notes(cell: Cell, explanation: Explanation) -> list[str]:
    showing = cell.showing
    if not showing:
        return []
    total = plain(addition(showing).replace(" ", ""))
    if not showing.matches:
        return [f"{total} ✗"]
    pip = ":red[●]" if explanation.settlement.round.colour == "red" else "●"
    notes = [f"{total} ✓ {pip}{showing.colour_pips}"]
    notes += map(plain, explanation.wild_counts(faces(cell.pieces), showing))
    return [*notes, f"**★ {cell.taken}**"] if cell.taken else notes
