"""How a table pays, and what has been paid."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger import games, payments
from daling.ledger.games import Game, Paying
from daling.play.actions.base import GameAction
from daling.play.debts import debts_in, number_of
from daling.refusal import RefusalError


@dataclass(frozen=True)
class SetPaying(GameAction):
    paying: Paying

    def change(self, db: Connection, game: Game) -> None:
        games.set_paying(db, game, self.paying)


@dataclass(frozen=True)
class MarkPaid(GameAction):
    """`owed` is the transfer as it was shown, so two phones cannot both mark it. `chips` may be less."""

    payer: int
    payee: int
    owed: int
    chips: int

    def change(self, db: Connection, game: Game) -> None:
        due = [(number_of(payer), number_of(payee), chips) for payer, payee, chips in debts_in(db, game).due]
        if (self.payer, self.payee, self.owed) not in due:
            raise RefusalError("stale")
        if not 0 < self.chips <= self.owed:
            raise RefusalError("bad-payment", most=self.owed)
        payments.add_payment(db, game, self.payer, self.payee, self.chips)


@dataclass(frozen=True)
class UndoPayment(GameAction):
    payment: int

    def change(self, db: Connection, game: Game) -> None:
        payments.delete_payment(db, game, self.payment)
