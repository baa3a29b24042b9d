"""What the rounds that count add up to. Nothing here is stored, and no tiles are read."""

import json
from dataclasses import dataclass
from functools import cache
from sqlite3 import Connection

from daling.ledger.codec import Chips, checked, decode_chips, decoding
from daling.ledger.games import Game


@dataclass
class Tally:
    """One player's totals over one game. `stakes` and `absolutes` count only confirmed hands."""

    game: int
    player: int
    name: str
    chips: int = 0
    rounds: int = 0
    stakes: int = 0
    absolutes: int = 0
    guessed_stakes: int = 0


@dataclass(frozen=True)
class Gain:
    number: int  # of the round
    player: int
    chips: int


def tallies(db: Connection, game: int | None = None) -> list[Tally]:
    """Those of one game, or of all, the oldest first."""
    which, values = ("1", []) if game is None else ("game = ?", [game])
    players = db.execute(f"SELECT game, id, name FROM players WHERE {which} ORDER BY game, id", values)
    found = {player: Tally(game, player, checked(str, name)) for game, player, name in players.fetchall()}
    alike = f"SELECT net, takings, count(*) FROM rounds WHERE {which} AND NOT voided GROUP BY net, takings"
    parse = cache(json.loads)
    with decoding():
        for net, takings, times in db.execute(alike, values).fetchall():
            for (player, chips), (stakes, absolute, guessed) in zip(parse(net), parse(takings), strict=True):
                tally = found[player]
                tally.chips += chips * times
                tally.rounds += times
                if guessed:
                    tally.guessed_stakes += stakes * times
                else:
                    tally.stakes += stakes * times
                    tally.absolutes += absolute * times
    return [tally for tally in found.values() if tally.rounds]


def chips_between(db: Connection, game: Game, first: int, last: int) -> Chips:
    """Each member's gain over these rounds."""
    alike = """SELECT net, count(*) FROM rounds
        WHERE game = ? AND number BETWEEN ? AND ? AND NOT voided GROUP BY net"""
    totals = {member.id: 0 for member in game.members}
    with decoding():
        for net, times in db.execute(alike, [game.id, first, last]).fetchall():
            for player, chips in decode_chips(net).items():
                totals[player] += chips * times
    return totals


def counting(db: Connection, game: Game) -> int:
    """How many of its rounds count."""
    [count] = db.execute("SELECT count(*) FROM rounds WHERE game = ? AND NOT voided", [game.id]).fetchone()
    return int(count)


def best_round(db: Connection, game: Game) -> Gain | None:
    """The most that anyone gained in one round, and the first round in which anyone did."""
    alike = "SELECT min(number), net FROM rounds WHERE game = ? AND NOT voided GROUP BY net ORDER BY 1"
    with decoding():
        gains = [
            Gain(number, player, chips)
            for number, net in db.execute(alike, [game.id]).fetchall()
            for player, chips in decode_chips(net).items()
            if chips > 0
        ]
    return max(gains, key=lambda gain: gain.chips, default=None)
