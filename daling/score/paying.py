"""How a table pays, and what has been paid."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.action import GameAction, expect
from daling.ledger import games, payments, people
from daling.ledger.games import Game, Paying
from daling.refusal import RefusalError
from daling.score.debts import debts_in, number_of

# More than is owed may have been paid, if a round was voided before anyone noted the payment.
LARGEST_PAYMENT = 1_000_000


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
class NotePayment(GameAction):
    """One that is not on the list: it went to someone else, or a round has changed the list since."""

    payer: int
    payee: int
    chips: int
    after: int  # the latest payment that was shown, so two phones cannot both note this one

    def change(self, db: Connection, game: Game) -> None:
        expect(self.after, debts_in(db, game).latest_payment)
        parties = people.with_a_past(db, game) | {payments.THE_HOUSE}
        if game.paying is not Paying.SCORE or not {self.payer, self.payee} <= parties:
            raise RefusalError("stale")
        if self.payer == self.payee:
            raise RefusalError("pays-self")
        if not 0 < self.chips <= LARGEST_PAYMENT:
            raise RefusalError("bad-payment", most=LARGEST_PAYMENT)
        payments.add_payment(db, game, self.payer, self.payee, self.chips)


@dataclass(frozen=True)
class UndoPayment(GameAction):
    payment: int

    def change(self, db: Connection, game: Game) -> None:
        payments.delete_payment(db, game, self.payment)
