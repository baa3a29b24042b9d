"""Standings: a table and charts over all games, or over one. It changes nothing."""

import streamlit as st

from daling.language import signed
from daling.laptop import charts
from daling.laptop.markdown import plain
from daling.laptop.visit import Visit, number_in_address, on_edit
from daling.views import standings
from daling.views.standings import ALL_TIME, Table

_MEASURES = ("chips", "rounds", "stakes", "absolutes")  # fields of `Standing`, and keys under [standings]
# More lines than this cannot be told apart, so the chart keeps those who have played most.
_MOST_LINES = 8
_CHOOSER_WIDTH = 360  # pixels


def draw(visit: Visit) -> None:
    visit.follow_other_screens()
    with visit.host.ledger.transaction() as db:
        table = standings.table(db, visit.words, number_in_address("game"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(visit.say("standings.title"), anchor=False)
        if len(table.titles) > 1:
            _chooser(visit, table)
    for notice in table.damage:
        st.warning(plain(notice.text))
    if table.damage:
        st.page_link(visit.pages["game"], label=visit.say("damage.see", count=len(table.damage)))
    if table.rows:
        _table(visit, table)
    elif not table.notes:
        st.markdown(visit.say("score.empty"))
    for note in table.notes:
        st.caption(plain(note))
    if table.rows:
        left, right = st.columns(2, gap="large")
        with left:
            _lines(visit, table)
        with right:
            _bars(visit, table)


def _chooser(visit: Visit, table: Table) -> None:
    # The address has the choice. A new key for each makes the list follow it, as on Back.
    key, options = f"standings-of-{table.chosen}", list(table.titles)
    choose = on_edit(key, table.chosen, lambda game: st.query_params.update(game=str(game)))
    st.selectbox(
        visit.say("standings.of"),
        options,
        options.index(table.chosen),
        format_func=table.titles.__getitem__,
        key=key,
        on_change=choose,
        width=_CHOOSER_WIDTH,
    )


def _table(visit: Visit, table: Table) -> None:
    counts = [*_MEASURES[1:], "games"] if table.chosen == ALL_TIME else _MEASURES[1:]
    rows = [
        {
            visit.say("players.name"): plain(row.name),
            visit.say("standings.chips"): f"**{plain(signed(row.chips))}**",
            **{visit.say(f"standings.{one}"): str(getattr(row, one)) for one in counts},
        }
        for row in table.rows
    ]
    st.table(rows, border="horizontal", hide_index=True, alt=visit.words("standings.title"))


def _lines(visit: Visit, table: Table) -> None:
    keenest = sorted(table.rows, key=lambda row: -row.rounds)[:_MOST_LINES]
    st.header(visit.say("standings.over_time"), anchor=False)
    colours = {row.name: table.colours[row.name] for row in keenest}
    charts.lines(visit, table.history, colours, "games" if table.chosen == ALL_TIME else "rounds")


def _bars(visit: Visit, table: Table) -> None:
    measure = st.segmented_control(
        visit.say("standings.compare"),
        _MEASURES,
        default=_MEASURES[0],
        required=True,
        format_func=lambda one: visit.say(f"standings.{one}"),
        key="measure",
        wrap=True,
    )
    amounts = {row.name: getattr(row, measure) for row in table.rows}
    largest_first = dict(sorted(amounts.items(), key=lambda entry: -entry[1]))
    charts.bars(largest_first, visit.words(f"standings.{measure}"), table.colours)
