"""Transfers that were marked as paid, in a game where only the score is kept."""

from dataclasses import dataclass
from sqlite3 import Connection, Row

from daling.ledger.codec import DamagedError, checked
from daling.ledger.games import Game, check_players, now

THE_HOUSE = 0  # in place of a player


@dataclass(frozen=True)
class Payment:
    id: int
    paid: str
    payer: int
    payee: int
    chips: int


def payments_in(db: Connection, game: Game) -> list[Payment]:
    """The oldest first. One between two people who were merged is left out until the merge is undone."""
    rows = db.execute("SELECT * FROM payments WHERE game = ? AND payer != payee ORDER BY id", [game.id])
    return [decode_payment(db, row) for row in rows.fetchall()]


def decode_payment(db: Connection, row: Row) -> Payment:
    payer, payee, chips = (checked(int, row[column]) for column in ("payer", "payee", "chips"))
    check_players(db, row["game"], {payer, payee} - {THE_HOUSE})
    if chips <= 0 or payer == payee == THE_HOUSE:
        raise DamagedError
    return Payment(row["id"], checked(str, row["paid"]), payer, payee, chips)


def add_payment(db: Connection, game: Game, payer: int, payee: int, chips: int) -> None:
    db.execute(
        "INSERT INTO payments (game, paid, payer, payee, chips) VALUES (?, ?, ?, ?, ?)",
        [game.id, now(), payer, payee, chips],
    )


def delete_payment(db: Connection, game: Game, payment: int) -> None:
    db.execute("DELETE FROM payments WHERE id = ? AND game = ?", [payment, game.id])
