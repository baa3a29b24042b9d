"""A round's payout, reasons and photos, for Settle and Table alike."""

from collections.abc import Mapping

import streamlit as st

from daling.advice.hints import hints_for
from daling.language import signed
from daling.laptop import pictures
from daling.laptop.markdown import plain, tiles
from daling.laptop.visit import Visit
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play.grid import Grid, Row
from daling.score.owed import Owed
from daling.score.transfers import Party, with_house
from daling.sheet import Sheet, Snapshot

_HINTS_SECONDS = 1.5


def name_of(visit: Visit, row: Row) -> str:
    return visit.say("result.guessed", name=row.name) if row.guessed else plain(row.name)


def pickups(visit: Visit, grid: Grid) -> None:
    if not grid.explanation:
        st.warning(visit.say("result.as_stored"))
        return
    first, *rest = grid.explanation.pickups()
    st.header(plain(first), anchor=False)
    for pickup in rest:
        st.subheader(plain(pickup), anchor=False)


def chips(visit: Visit, grid: Grid) -> None:
    with st.container(horizontal=True, key="chips", gap="medium"):
        for row in grid.rows:
            star = "★ " if row.gained else ""
            st.metric(star + name_of(visit, row), plain(signed(row.net or 0)), width="content")


def reasons(visit: Visit, grid: Grid) -> None:
    if grid.explanation:
        st.markdown("  \n".join(map(plain, grid.explanation.reasons())))


def hints(visit: Visit, recorded: Recorded, game: Game) -> None:
    """They come a moment after the payout, and nothing else is redrawn for them."""
    pending = hints_for(recorded, game, visit.words) is None

    @st.fragment(run_every=_HINTS_SECONDS if pending else None)
    def draw() -> None:
        for hint in hints_for(recorded, game, visit.words) or []:
            st.markdown(f"{plain(hint.text)}  \n{tiles(*hint.groups)}")

    draw()


def owed(visit: Visit, cases: list[Owed], names: Mapping[Party, str]) -> None:
    for case in cases:
        moved = ", ".join(
            f"{names[party]} {signed(chips)}" for party, chips in with_house(case.moved).items()
        )
        payments = [
            visit.say("score.pays", payer=names[one.payer], payee=names[one.payee], count=one.chips)
            for one in case.transfers
        ]
        condition = f"{case.condition} ({moved})" if moved else case.condition
        st.info("  \n".join([f"**{plain(condition)}**", *(payments or [visit.say("result.no_difference")])]))


def marked_photo(visit: Visit, grid: Grid, sheet: Sheet, photo: Snapshot) -> None:
    if photo.width:
        alt = visit.words("draft.photo", number=sheet.photos.index(photo) + 1)
        st.image(pictures.marked_photo(grid, sheet, photo, visit.jpeg(photo)), width="stretch", alt=alt)


def status(visit: Visit, recorded: Recorded) -> None:
    if recorded.voided:
        st.warning(f"{visit.say('result.round', number=recorded.number)} · {visit.say('result.voided')}")
    else:
        corrected = f" · {visit.say('result.corrected')}" if recorded.corrected else ""
        st.success(visit.say("result.recorded", number=recorded.number) + corrected)
