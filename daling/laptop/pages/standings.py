"""Standings: tables and charts over all games, or over one. It changes nothing."""

from collections.abc import Mapping

import streamlit as st

from daling.language import signed
from daling.laptop import charts
from daling.laptop.markdown import plain
from daling.laptop.visit import Visit
from daling.ledger import games, results
from daling.score import damage, standings
from daling.score.names import names_in
from daling.score.standings import Standing, Standings

_MEASURES = ("chips", "rounds", "stakes", "absolutes")  # fields of `Standing`, and keys under [standings]
_CHART_POINTS = 60
# More lines than this cannot be told apart, so the chart keeps those who have played most.
_MOST_LINES = 8
_ALL_TIME = 0  # in place of a game's id
_CHOOSER_WIDTH = 360  # pixels


def draw(visit: Visit) -> None:
    visit.follow_other_screens()
    st.title(visit.say("standings.title"), anchor=False)
    with visit.host.ledger.transaction() as db:
        titles = {game.id: standings.title_of(game) for game in reversed(games.played_games(db))}
        notices = damage.open_notices(db, visit.words)
    for notice in notices:
        st.warning(plain(notice.text))
    if notices:
        st.link_button(visit.say("damage.see", count=len(notices)), "/table#view=set-aside")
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
    in_address = st.query_params.get("game")
    asked = next((one for one in options if str(one) == in_address), _ALL_TIME)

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
    headings = [visit.words("players.name"), *(visit.words(f"standings.{one}") for one in ("chips", *counts))]
    rows = [[row.name, signed(row.chips), *(str(getattr(row, one)) for one in counts)] for row in table.rows]
    if rows:
        charts.table(headings, rows, visit.words("standings.title"))
    if table.has_unnamed:
        st.markdown(visit.say("standings.unnamed"))
    if table.guessed_stakes:
        st.markdown(visit.say("standings.guessed", count=table.guessed_stakes))


def _lines(visit: Visit, rows: list[Standing], history: Mapping[int, dict[str, int]], steps: str) -> None:
    names = [row.name for row in sorted(rows, key=lambda row: -row.rounds)[:_MOST_LINES]]
    title, extent = visit.words("standings.over_time"), f"{visit.words(f'standings.{steps}')}: {max(history)}"
    st.header(plain(title), anchor=False)
    charts.lines(history, names, extent, alt=title)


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
    charts.bars({row.name: getattr(row, measure) for row in rows})
