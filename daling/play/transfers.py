"""Who pays whom, in the fewest transfers."""

from typing import NamedTuple

from daling.ledger.rounds import Chips

HOUSE = -1


class Transfer(NamedTuple):
    payer: int
    payee: int
    chips: int


def with_house(chips: Chips) -> Chips:
    fees = -sum(chips.values())
    return chips | {HOUSE: fees} if fees else chips


def fewest_transfers(chips: Chips) -> list[Transfer]:
    """Any k people whose balances cancel need k - 1 transfers, so find as many such circles as there are."""
    owed = {party: amount for party, amount in with_house(chips).items() if amount}
    parties = list(owed)
    # For each subset: its sum, and an order of its members that passes through the most zero sums.
    sums, circles, orders = [0], [0], [tuple[int, ...]()]
    for subset in range(1, 1 << len(parties)):
        last = max(
            (n for n in range(len(parties)) if subset >> n & 1), key=lambda n: circles[subset ^ 1 << n]
        )
        rest = subset ^ 1 << last
        sums.append(sums[rest] + owed[parties[last]])
        circles.append(circles[rest] + (sums[-1] == 0))
        orders.append((*orders[rest], parties[last]))
    transfers: list[Transfer] = []
    circle: Chips = {}
    for party in orders[-1]:
        circle[party] = owed[party]
        if not sum(circle.values()):
            transfers += _within(circle)
            circle = {}
    return sorted(transfers, key=lambda transfer: -transfer.chips)


def _within(circle: Chips) -> list[Transfer]:
    transfers = []
    while any(circle.values()):
        payer, payee = min(circle, key=circle.__getitem__), max(circle, key=circle.__getitem__)
        amount = min(-circle[payer], circle[payee])
        circle[payer] += amount
        circle[payee] -= amount
        transfers.append(Transfer(payer, payee, amount))
    return transfers
