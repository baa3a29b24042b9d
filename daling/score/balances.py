"""What each player of a game has won or lost."""

from sqlite3 import Connection

from daling.ledger import results
from daling.ledger.codec import Chips
from daling.ledger.games import Game


def balances_in(db: Connection, game: Game) -> Chips:
    return results.chips_between(db, game, 1, game.rounds)


def balances_after(db: Connection, game: Game, numbers: list[int]) -> dict[int, Chips]:
    """After each of these rounds, which are in order."""
    history, totals, last = {}, dict.fromkeys((member.id for member in game.members), 0), 0
    for number in numbers:
        gains = results.chips_between(db, game, last + 1, number)
        totals = {player: chips + gains[player] for player, chips in totals.items()}
        history[number], last = totals, number
    return history
