"""What is still to be paid in a game where only the score is kept."""

from collections import Counter
from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger import payments
from daling.ledger.codec import Chips
from daling.ledger.games import Game, Paying
from daling.ledger.payments import THE_HOUSE
from daling.score.balances import balances_in
from daling.score.transfers import HOUSE, House, Party, Transfer, fewest_transfers


@dataclass(frozen=True)
class Debts:
    due: list[Transfer]
    paid: dict[int, Transfer]  # by the payment's id

    @property
    def latest_payment(self) -> int:
        return max(self.paid, default=0)


def debts_in(db: Connection, game: Game) -> Debts:
    """There are none unless the table has said that it only keeps the score."""
    if game.paying is not Paying.SCORE:
        return Debts([], {})
    paid = {
        payment.id: Transfer(party_of(payment.payer), party_of(payment.payee), payment.chips)
        for payment in payments.payments_in(db, game)
    }
    return Debts(still_due(balances_in(db, game), list(paid.values())), paid)


def still_due(balances: Chips, paid: list[Transfer]) -> list[Transfer]:
    """The transfers that settle up, after those that were paid.

    People pay by the list that they have read, and tick it off later. So one payment must not deal the rest
    anew, as a fresh search might. The list is made before the latest payments that fit it, and they are
    then struck off.
    """
    for count in range(len(paid)):
        rest = _struck_off(fewest_transfers(_after(balances, paid[:count])), paid[count:])
        if rest is not None:
            return rest
    return fewest_transfers(_after(balances, paid))


def _after(balances: Chips, paid: list[Transfer]) -> Chips:
    left = Counter[Party](dict[Party, int](balances.items()))
    for payer, payee, chips in paid:
        left[payer] += chips
        left[payee] -= chips
    return {party: chips for party, chips in left.items() if not isinstance(party, House)}


def _struck_off(plan: list[Transfer], paid: list[Transfer]) -> list[Transfer] | None:
    """None if one of the payments is no part of the plan."""
    left = Counter({(payer, payee): chips for payer, payee, chips in plan})
    for payer, payee, chips in paid:
        left[payer, payee] -= chips
    if any(chips < 0 for chips in left.values()):
        return None
    return [Transfer(payer, payee, chips) for (payer, payee), chips in left.items() if chips]


def number_of(party: Party) -> int:
    """As the ledger and the actions know a payer or a payee."""
    return THE_HOUSE if isinstance(party, House) else party


def party_of(number: int) -> Party:
    return HOUSE if number == THE_HOUSE else number
