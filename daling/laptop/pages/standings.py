"""Standings: tables and charts over all games, or over one. It changes nothing.

`st.table`, and a chart that is given its data apart, would load pandas, which takes a second.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from daling.language import signed
from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.ledger import games, results
from daling.play import standings
from daling.play.names import names_in
from daling.play.standings import Standing, Standings

_MEASURES = ("chips", "rounds", "stakes", "absolutes")  # fields of `Standing`, and keys under [standings]
_CHART_POINTS = 60
# More lines than this cannot be told apart, so the chart keeps those who have played most.
_MOST_LINES = 8
_LEGEND_COLUMNS = 3
_ALL_TIME = 0  # in place of a game's id
# In pixels.
_CHOOSER_WIDTH = 360
_LINES_HEIGHT = 400
_BAR_HEIGHT, _AXIS_HEIGHT = 32, 70


def draw(visit: Visit) -> None:
    visit.follow_other_screens()
    st.title(visit.say("standings.title"), anchor=False)
    with visit.host.ledger.transaction() as db:
        titles = {game.id: standings.title_of(game) for game in reversed(games.played_games(db))}
    if not titles:
        st.markdown(visit.say("score.empty"))
        return
    chosen = _choose_game(visit, titles)

    with visit.host.ledger.transaction() as db:
        if chosen == _ALL_TIME:
            tallies = results.tallies(db)
            table, history = standings.all_time(tallies), standings.chips_by_game(tallies, _CHART_POINTS)
        else:
            game = games.load_game(db, chosen)
            table, names = standings.of_game(db, game, visit.words), names_in(game, visit.words)
            history = {
                number: {names[player]: chips for player, chips in balances.items()}
                for number, balances in standings.chips_by_round(db, game, _CHART_POINTS).items()
            }
    _table(visit, table, with_games=chosen == _ALL_TIME)
    if table.rows:
        left, right = st.columns(2, gap="large")
        with left:
            _lines(visit, table.rows, history, "games" if chosen == _ALL_TIME else "rounds")
        with right:
            _bars(visit, table.rows)


def _choose_game(visit: Visit, titles: dict[int, str]) -> int:
    """The address keeps the choice through a refresh."""
    # Streamlit tells options apart by their labels, and two games may share a name and a day.
    labels = {_ALL_TIME: visit.words("standings.all_time")}
    labels |= {game: f"{title} · #{game}" for game, title in titles.items()}
    options = list(labels)
    asked = next((one for one in options if str(one) == st.query_params.get("game")), _ALL_TIME)

    def choose() -> None:
        st.query_params["game"] = str(st.session_state["standings-of"])

    return st.selectbox(
        visit.say("standings.of"),
        options,
        options.index(asked),
        format_func=labels.__getitem__,
        key="standings-of",
        on_change=choose,
        width=_CHOOSER_WIDTH,
    )


def _table(visit: Visit, table: Standings, with_games: bool) -> None:
    counts = [*_MEASURES[1:], "games"] if with_games else _MEASURES[1:]
    lines = [
        [visit.say("players.name"), *(visit.say(f"standings.{column}") for column in ("chips", *counts))],
        [":--", "--:", *("--:" for _ in counts)],
    ]
    for row in table.rows:
        lines.append([plain(row.name), signed(row.chips), *(str(getattr(row, count)) for count in counts)])
    if table.rows:
        markdown = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        st.container(key="standings-table").markdown(markdown)
    if table.has_unnamed:
        st.markdown(visit.say("standings.unnamed"))
    if table.guessed_stakes:
        st.markdown(visit.say("standings.guessed", count=table.guessed_stakes))


def _lines(visit: Visit, rows: list[Standing], history: Mapping[int, dict[str, int]], steps: str) -> None:
    names = [row.name for row in sorted(rows, key=lambda row: -row.rounds)[:_MOST_LINES]]
    points = [
        {"step": step, "name": name, "chips": chips.get(name, 0)}
        for step, chips in history.items()
        for name in names
    ]
    # A line differs in its dashes too, for those who cannot tell it by colour.
    by_name = {"field": "name", "type": "nominal", "title": None}
    encoding = {
        "x": _axis("step", visit.words(f"standings.{steps}")),
        "y": _axis("chips", visit.words("standings.chips")),
        "color": by_name | {"legend": {"orient": "bottom", "columns": _LEGEND_COLUMNS}},
        "strokeDash": by_name,
    }
    st.header(visit.say("standings.over_time"), anchor=False)
    _chart(points, "line", encoding, visit.words("standings.over_time"), _LINES_HEIGHT)


def _bars(visit: Visit, rows: list[Standing]) -> None:
    measure = st.segmented_control(
        visit.say("standings.compare"),
        _MEASURES,
        default=_MEASURES[0],
        required=True,
        format_func=lambda one: visit.say(f"standings.{one}"),
        key="measure",
        wrap=True,
    )
    title = visit.words(f"standings.{measure}")
    bars = [{"name": row.name, "amount": getattr(row, measure)} for row in rows]
    encoding = {
        "x": _axis("amount", title),
        "y": {"field": "name", "type": "nominal", "title": None, "sort": "-x"},
    }
    _chart(bars, "bar", encoding, title, _AXIS_HEIGHT + _BAR_HEIGHT * len(bars))


def _chart(
    values: Sequence[object], mark: str, encoding: Mapping[str, object], alt: str, height: int
) -> None:
    layer = {"data": {"values": values}, "mark": {"type": mark, "tooltip": True}, "encoding": encoding}
    st.vega_lite_chart(spec={"layer": [layer]}, width="stretch", height=height, alt=alt)


def _axis(field: str, title: str) -> dict[str, Any]:
    return {
        "field": field,
        "type": "quantitative",
        "title": title,
        "axis": {"tickMinStep": 1, "format": ",d"},
    }
