"""What each player of a game has won or lost."""

from sqlite3 import Connection

from daling.ledger import rounds
from daling.ledger.codec import Chips
from daling.ledger.games import Game


def balances_in(db: Connection, game: Game) -> Chips:
    return rounds.balances_after(db, game, game.rounds)
