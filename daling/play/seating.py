"""Whose each hand is, from who sits where. People move, so Record always confirms the takers."""

from collections.abc import Sequence
from enum import Enum

from daling.ledger.rounds import Seating
from daling.sheet import Sheet


class Unknown(Enum):
    """What must be asked before names can stand beside a sheet's hands."""

    NOTHING = "nothing"
    TURN = "turn"  # the order round the table is known, but not from which seat the photo was taken
    SEATS = "seats"  # nobody has said where these players sit
    TAKERS = "takers"  # the hands came in no order, so no seating helps


def expected_order(
    sheet: Sheet, lineup: Sequence[int], recent: Sequence[Seating]
) -> tuple[list[int], Unknown]:
    """The likeliest order of the players, and what is left to ask. `recent` has the latest first."""
    last = recent[0].order if recent else []
    if sheet.camera is None:
        return last, Unknown.TAKERS
    alike = [one for one in recent if one.camera is not None and one.clockwise == sheet.clockwise]
    own = [one for one in alike if one.camera == sheet.camera]
    # A ring of hands is the same ring from any side. Hands in lines are not.
    comparable = alike if sheet.clockwise else own
    if not comparable or not set(lineup) <= set(comparable[0].order) & set(last):
        return (comparable[0].order if comparable else last), Unknown.SEATS
    order = [player for player in comparable[0].order if player in lineup]
    if not sheet.clockwise:
        return order, Unknown.NOTHING
    # A photo's first hand is the nearest, and a phone stays with its holder.
    if own and (holder := own[0].order[0]) in order:
        return turned(order, order.index(holder)), Unknown.NOTHING
    return order, Unknown.TURN


def owners_round_the_table(
    lineup: Sequence[int], recent: Sequence[Seating], player: int, hand: int
) -> list[int]:
    """Everyone's place in a ring of hands, given one player's. Empty if the seats are not known."""
    order, unknown = expected_order(Sheet(clockwise=True, camera=""), lineup, recent)
    return [] if unknown is Unknown.SEATS else turned(order, (order.index(player) - hand) % len(order))


def turned(order: Sequence[int], seats: int) -> list[int]:
    return [*order[seats:], *order[:seats]]


def guess_owners(
    confirmed: Sequence[int | None], lineup: Sequence[int], last_order: Sequence[int], any_turn: bool
) -> list[int | None]:
    """An owner for each hand, who is the confirmed one where there is one."""
    order = _seated(lineup, last_order)
    if len(order) != len(confirmed):
        return list(confirmed)
    orders = [turned(order, seats) for seats in range(len(order))] if any_turn and order else [order]
    best = max(orders, key=lambda one: sum(a == b for a, b in zip(one, confirmed, strict=True)))
    for seat, owner in enumerate(confirmed):
        if owner is not None:  # If it is not whom we expected, take it that those two have swapped.
            other = best.index(owner)
            best[seat], best[other] = best[other], best[seat]
    return list(best)


def _seated(lineup: Sequence[int], last_order: Sequence[int]) -> list[int]:
    """The lineup in the order of last time. A newcomer takes an empty seat if there is one."""
    newcomers = [player for player in lineup if player not in last_order]
    order = []
    for player in last_order:
        if player in lineup:
            order.append(player)
        elif newcomers:
            order.append(newcomers.pop(0))
    return order + newcomers
