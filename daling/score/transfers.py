"""Who pays whom, in the fewest transfers."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from daling.language import Words
from daling.ledger.codec import Chips


class House(Enum):
    HOUSE = "house"


HOUSE = House.HOUSE
Party = int | House  # a player, or the house that takes the fees


class Transfer(NamedTuple):
    payer: Party
    payee: Party
    chips: int

    def in_words(self, key: str, names: Mapping[Party, str], words: Words) -> str:
        """`key` is that of a sentence such as "Ann pays Bo 5 chips"."""
        return words(key, payer=names[self.payer], payee=names[self.payee], count=self.chips)


def with_house(chips: Chips) -> dict[Party, int]:
    parties = dict[Party, int](chips.items())
    if fees := -sum(chips.values()):
        parties[HOUSE] = fees
    return parties


def fewest_transfers(chips: Chips) -> list[Transfer]:
    """Any k people whose balances cancel need k - 1 transfers, so find as many such circles as there are."""
    owed = {party: amount for party, amount in with_house(chips).items() if amount}
    parties = list(owed)
    # For each subset: its sum, and an order of its members that passes through the most zero sums.
    sums, circles, orders = [0], [0], [tuple[Party, ...]()]
    for subset in range(1, 1 << len(parties)):
        last = max(
            (n for n in range(len(parties)) if subset >> n & 1), key=lambda n: circles[subset ^ 1 << n]
        )
        rest = subset ^ 1 << last
        sums.append(sums[rest] + owed[parties[last]])
        circles.append(circles[rest] + (sums[-1] == 0))
        orders.append((*orders[rest], parties[last]))
    transfers: list[Transfer] = []
    circle: dict[Party, int] = {}
    for party in orders[-1]:
        circle[party] = owed[party]
        if not sum(circle.values()):
            transfers += _within(circle)
            circle = {}
    return sorted(transfers, key=lambda transfer: -transfer.chips)


def _within(circle: dict[Party, int]) -> list[Transfer]:
    transfers = []
    while any(circle.values()):
        payer, payee = min(circle, key=circle.__getitem__), max(circle, key=circle.__getitem__)
        amount = min(-circle[payer], circle[payee])
        circle[payer] += amount
        circle[payee] -= amount
        transfers.append(Transfer(payer, payee, amount))
    return transfers
