"""What each hand came to, kept apart from its round so that the standings need read no tiles."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger.codec import Chips, checked
from daling.sheet import Sheet
from scorer import HouseRules, settle


@dataclass(frozen=True)
class Tally:
    """One player's totals over one game. `stakes` and `absolutes` count only confirmed hands."""

    game: int
    player: int
    name: str
    chips: int
    rounds: int
    stakes: int
    absolutes: int
    guessed_stakes: int


def store(db: Connection, game: int, number: int, sheet: Sheet, rules: HouseRules, counted: Chips) -> None:
    """Replace a round's results. A voided round counts for nothing, and so has none."""
    db.execute("DELETE FROM results WHERE game = ? AND number = ?", [game, number])
    settlement = settle(sheet.to_round(rules))
    # The chips stand as they were stored. A new calculation says who took what only if it agrees.
    agrees = settlement.net == tuple(counted.values())
    for seat, (player, chips) in enumerate(counted.items()):
        stakes = settlement.takers.count(seat) if agrees else 0
        absolute = agrees and settlement.absolute.winner == seat
        db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)",
            [game, player, number, chips, stakes, absolute, sheet.hands[seat].guessed],
        )


_TALLIES = """
    SELECT totals.game, player, name, chips, rounds, stakes, absolutes, guessed_stakes FROM (
        SELECT game, player, sum(chips) AS chips, count(*) AS rounds,
            sum(stakes * (NOT guessed)) AS stakes, sum(absolute * (NOT guessed)) AS absolutes,
            sum(stakes * guessed) AS guessed_stakes
        FROM results {where} GROUP BY game, player
    ) AS totals JOIN players ON players.id = player ORDER BY totals.game, player
"""


def tallies(db: Connection, game: int | None = None) -> list[Tally]:
    """Those of one game, or of all, the oldest first."""
    if game is None:
        rows = db.execute(_TALLIES.format(where=""))
    else:
        rows = db.execute(_TALLIES.format(where="WHERE game = ?"), [game])
    return [
        Tally(game, player, checked(str, name), *(checked(int, total) for total in totals))
        for game, player, name, *totals in rows.fetchall()
    ]
