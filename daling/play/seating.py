"""A guess at whose each hand is, from where people sat last. People move, so it is never more than that."""

from collections.abc import Sequence


def guess_owners(
    confirmed: Sequence[int | None], lineup: Sequence[int], last_order: Sequence[int], clockwise: bool
) -> list[int | None]:
    """An owner for each hand, who is the confirmed one where there is one."""
    order = _seated(lineup, last_order)
    if len(order) != len(confirmed):
        return list(confirmed)
    orders = [order]
    if clockwise:  # The photo may be from any seat, or mirrored.
        orders = [way[turn:] + way[:turn] for way in (order, order[::-1]) for turn in range(len(order))]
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
