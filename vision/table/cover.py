"""The cheapest ways to choose sets so that each item is in exactly one."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

# The search keeps this many of the most promising part-covers at each step. A round needs only a few.
_BEAM = 120


class Option(NamedTuple):
    items: int  # as bits
    cost: float


class Cover(NamedTuple):
    cost: float
    options: tuple[int, ...]  # indexes


def cheapest_covers(options: Sequence[Option], item_count: int) -> list[Cover]:
    """The best and, if there is one, the second best. Each item must have an option of its own."""
    # Each item's lowest share of any cost is taken off, so that part-covers of different items compare.
    floors = [
        min(option.cost / option.items.bit_count() for option in options if option.items >> item & 1)
        for item in range(item_count)
    ]
    starting_at = defaultdict[int, list[tuple[int, Option]]](list)
    for number, (items, cost) in enumerate(options):
        excess = cost - sum(floor for item, floor in enumerate(floors) if items >> item & 1)
        starting_at[_lowest_bit(items)].append((number, Option(items, excess)))

    # Part-covers by the first item that they lack, each with the items that it has.
    lacking: list[list[tuple[Cover, int]]] = [[] for _ in range(item_count + 1)]
    lacking[0].append((Cover(sum(floors), ()), 0))
    for item in range(item_count):
        for cover, covered in sorted(lacking[item])[:_BEAM]:
            for number, (items, excess) in starting_at[item]:
                if not items & covered:
                    longer = Cover(cover.cost + excess, (*cover.options, number))
                    lacking[_lowest_bit(~(covered | items))].append((longer, covered | items))
    return [cover for cover, _ in sorted(lacking[item_count])[:2]]


def _lowest_bit(bits: int) -> int:
    return (bits & -bits).bit_length() - 1
