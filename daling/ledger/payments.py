"""Transfers that were marked as paid, in a game where only the score is kept."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger.codec import checked
from daling.ledger.games import Game, check_players, now

THE_HOUSE = 0  # in place of a player


@dataclass(frozen=True)
class Payment:
    id: int
    payer: int
    payee: int
    chips: int


def payments_in(db: Connection, game: Game) -> list[Payment]:
    """The oldest first."""
    query = "SELECT id, payer, payee, chips FROM payments WHERE game = ? ORDER BY id"
    rows = db.execute(query, [game.id]).fetchall()
    found = [Payment(*(checked(int, value) for value in row)) for row in rows]
    parties = {party for payment in found for party in (payment.payer, payment.payee)}
    check_players(db, game.id, parties - {THE_HOUSE})
    return found


def add_payment(db: Connection, game: Game, payer: int, payee: int, chips: int) -> None:
    db.execute(
        "INSERT INTO payments (game, paid, payer, payee, chips) VALUES (?, ?, ?, ?, ?)",
        [game.id, now(), payer, payee, chips],
    )


def delete_payment(db: Connection, game: Game, payment: int) -> None:
    db.execute("DELETE FROM payments WHERE id = ? AND game = ?", [payment, game.id])


def replace_player(db: Connection, game: Game, old: int, new: int) -> None:
    db.execute("UPDATE payments SET payer = ? WHERE game = ? AND payer = ?", [new, game.id, old])
    db.execute("UPDATE payments SET payee = ? WHERE game = ? AND payee = ?", [new, game.id, old])
    db.execute("DELETE FROM payments WHERE game = ? AND payer = payee", [game.id])
