"""The cheapest ways to choose sets so that each item is in exactly one."""

from collections import defaultdict
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

# The search keeps this many of the most promising part-covers at each step. A round needs only a few.
_BEAM, _HASTY_BEAM = 120, 3


class Option(NamedTuple):
    items: int  # as bits
    cost: float


class Cover(NamedTuple):
    cost: float
    options: tuple[int, ...]  # indexes


def cheapest_covers(options: Sequence[Option], item_count: int, lead: float) -> list[Cover]:
    """The best, and the second best if the best leads by less than `lead`. Each item needs its own option."""
    # Each item's lowest share of any cost is taken off, so that part-covers of different items compare.
    floors = [
        min(option.cost / option.items.bit_count() for option in options if option.items >> item & 1)
        for item in range(item_count)
    ]
    starting_at = defaultdict[int, list[tuple[int, Option]]](list)
    for number, (items, cost) in enumerate(options):
        excess = cost - sum(floor for item, floor in enumerate(floors) if items >> item & 1)
        starting_at[_lowest_bit(items)].append((number, Option(items, excess)))

    def search(beam: int, dearest: float) -> list[Cover]:
        # Part-covers by the first item that they lack, each with the items that it has.
        lacking: list[list[tuple[Cover, int]]] = [[] for _ in range(item_count + 1)]
        lacking[0].append((Cover(sum(floors), ()), 0))
        for item in range(item_count):
            for cover, covered in sorted(lacking[item])[:beam]:
                for number, (items, excess) in starting_at[item]:
                    if not items & covered and cover.cost + excess < dearest:
                        longer = Cover(cover.cost + excess, (*cover.options, number))
                        lacking[_lowest_bit(~(covered | items))].append((longer, covered | items))
        return [cover for cover, _ in sorted(lacking[item_count])[:2]]

    # No excess is negative, so a hasty search's cost rules out most part-covers of the careful one.
    hasty = search(_HASTY_BEAM, inf)
    covers = search(_BEAM, hasty[0].cost + lead) or hasty
    return [cover for cover in covers if cover.cost < covers[0].cost + lead]


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
