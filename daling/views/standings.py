"""The standings of all time, or of one evening."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import games, results
from daling.score import damage, standings
from daling.score.names import names_in
from daling.score.standings import Standing
from daling.views.look import colour_of_number, player_colours

ALL_TIME = 0  # in place of a game's id
_CHART_POINTS = 60


@dataclass(frozen=True)
class Table:
    titles: dict[int, str]  # of all time and of each evening, the latest first
    chosen: int
    rows: list[Standing]
    notes: list[str]  # on what the rows leave out
    colours: dict[str, str]  # by name
    history: dict[int, dict[str, int]]  # everyone's chips after so many evenings, or rounds of one
    damage: list[damage.Notice]


def table(db: Connection, words: Words, asked: int | None = None) -> Table:
    """Unless one is asked for, it is all time's, or the latest evening's where nobody has a name."""
    played = games.played_games(db)[::-1]
    # Two games may share a name and a day.
    titles = {ALL_TIME: words("standings.all_time")}
    titles |= {game.id: f"{standings.title_of(game)} · #{game.id}" for game in played}
    chosen = asked if asked in titles else None
    if not chosen:
        tallies = results.tallies(db)
        if chosen is None and tallies and not any(one.name for one in tallies):
            chosen = tallies[-1].game
    if chosen:
        game = games.load_game(db, chosen)
        names, ranked = names_in(game, words), standings.of_game(db, game, words)
        colours = {names[player]: colour for player, colour in player_colours(game).items()}
        history = {
            number: {names[player]: chips for player, chips in balances.items()}
            for number, balances in standings.chips_by_round(db, game, _CHART_POINTS).items()
        }
    else:
        ranked, history = standings.all_time(tallies), standings.chips_by_game(tallies, _CHART_POINTS)
        by_first_game = dict.fromkeys(one.name for one in tallies if one.name)
        colours = {name: colour_of_number(number) for number, name in enumerate(by_first_game, 1)}
    notes = [words("standings.unnamed")] if ranked.has_unnamed else []
    if ranked.guessed_stakes:
        notes.append(words("standings.guessed", count=ranked.guessed_stakes))
    notices = damage.open_notices(db, words)
    return Table(titles, chosen or ALL_TIME, ranked.rows, notes, colours, history, notices)
