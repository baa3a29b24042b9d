"""One photo's tiles as the table pair and hands: the layout that costs least.

A layout shares the tiles out into heaps. A heap's cost is that of the links which hold it together, lower
for shorter ones, plus a price for each way in which it is not what a round should hold. Legal or not,
all layouts are scored alike, so the best guess keeps together what lies together. Where the second best
comes close, the difference between the two is a fault.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import zip_longest
from typing import NamedTuple

from scorer.rounds import GROUP_SIZES, HAND_SIZE, TABLE_SIZE
from scorer.tiles import FULL_SET
from vision.geometry import Array, overhang
from vision.table.cover import Option, cheapest_covers
from vision.table.doubts import Code
from vision.table.groups import Hand, best_split, splits_clearly
from vision.table.spacing import Spacing, Tiles, scaled
from vision.tiles.plane import Plane

# A link's length is a logarithm, so 0.7 more is a gap twice as wide. These weigh its excess over the usual
# link between a hand's groups, and the square of that excess.
_NEARNESS_WEIGHT, _STRETCH_WEIGHT = 0.7, 0.8
# The prices of what a round should not hold.
_ONE_TILE_AMISS = 1.1
_EACH_FURTHER_TILE = 0.2
_EACH_ODD_GROUP = 0.4
_LOOSE = 1.5
_NO_TABLE = 0.4
# Beside the frame it is no surprise that tiles are missing: within a link this much longer than usual.
_CUT_BY_THE_FRAME = 0.7
_FRAME_REACH = 0.3
# The best layout stands if it leads by this much.
_CLEAR_LEAD = 0.25
# Other heaps must lie this much further from a hand than its own groups do from one another.
_ELBOW_ROOM = 0.1
# A heap is built from each cluster and its nearest few, which bounds the search. At a tidy table, each
# tile of a loosely laid hand is a cluster.
_NEIGHBOURS, _MOST_CLUSTERS = 4, HAND_SIZE
# With this many more tiles than a set, the photo shows something else.
_MOST_TO_SPARE = 6


class Role(Enum):
    HAND = auto()
    TABLE = auto()
    LOOSE = auto()


class Heap(NamedTuple):
    role: Role
    tiles: Tiles


class Fault(NamedTuple):
    code: Code
    tiles: Tiles


@dataclass
class Layout:
    table: Tiles = ()
    hands: list[Hand] = field(default_factory=list)
    loose: Tiles = ()
    faults: list[Fault] = field(default_factory=list)


def tiles_at_fault(faults: list[Fault]) -> set[int]:
    return {tile for fault in faults for tile in fault.tiles}


def lay_out_in_photo(outlines: Array, plane: Plane, size: tuple[int, int]) -> Layout:
    return lay_out(Spacing(plane.from_above(outlines)), -overhang(outlines, size))


def lay_out(spacing: Spacing, room_to_the_frame: Array) -> Layout:
    """`room_to_the_frame` is each tile's distance from the photo's edge, in widths."""
    everything = tuple(range(spacing.count))
    if spacing.count > len(FULL_SET) + _MOST_TO_SPARE:
        return Layout(loose=everything, faults=[Fault("spare-tile", everything)])
    best, *others = _best_layouts(spacing, room_to_the_frame)
    layout = Layout()
    for heap in best:
        _add(layout, heap, spacing)
    for second in others:
        layout.faults += _difference(best, second, layout.faults)
    layout.faults += _crowded_hands(best, spacing, layout.faults)
    return layout


def _best_layouts(spacing: Spacing, room_to_the_frame: Array) -> list[list[Heap]]:
    """The best, and the second best if that is close."""
    clusters = spacing.clusters(range(spacing.count), spacing.group_limit)
    # The table's place is one more item to cover, so that a layout has one table at most.
    table_bit = 1 << len(clusters)
    no_table = 0 if spacing.count == HAND_SIZE else _NO_TABLE  # a hand may be photographed by itself
    heaps, options = [Heap(Role.TABLE, ())], [Option(table_bit, no_table)]
    for members in _nearby_sets(spacing, clusters):
        parts = [clusters[member] for member in members]
        bits = sum(1 << member for member in members)
        for heap, cost in _readings(spacing, parts, room_to_the_frame):
            heaps.append(heap)
            options.append(Option(bits | table_bit if heap.role is Role.TABLE else bits, cost))
    covers = cheapest_covers(options, len(clusters) + 1, _CLEAR_LEAD)
    return [[heaps[number] for number in cover.options] for cover in covers]


def _nearby_sets(spacing: Spacing, clusters: list[Tiles]) -> set[frozenset[int]]:
    """Each cluster alone, and each chain of neighbouring ones that is no larger than a hand and a spare."""
    numbers = range(len(clusters))
    nearest = [
        sorted(numbers, key=lambda other: spacing.between(cluster, clusters[other]))[: _NEIGHBOURS + 1]
        for cluster in clusters
    ]
    sets = newest = {frozenset([number]) for number in numbers}
    for _ in range(_MOST_CLUSTERS - 1):
        grown = {members | {other} for members in newest for member in members for other in nearest[member]}
        newest = {
            one for one in grown - sets if sum(len(clusters[member]) for member in one) <= HAND_SIZE + 1
        }
        sets = sets | newest
    return sets


def _readings(spacing: Spacing, parts: list[Tiles], room_to_the_frame: Array) -> Iterator[tuple[Heap, float]]:
    """What some clusters could be together, and at what cost."""
    tiles = tuple(sorted(sum(parts, ())))
    links = spacing.links_between(parts)
    # A link no longer than the usual one between groups is free, and a longer one costs more and more.
    stretch = sum(max(0, length - spacing.usual_between) ** 2 for length in links) * _STRETCH_WEIGHT
    nearness = sum(length - spacing.usual_between for length in links) * _NEARNESS_WEIGHT
    cost = stretch + nearness
    by_the_frame = bool(scaled(room_to_the_frame[list(tiles)].min()) < spacing.usual_between + _FRAME_REACH)
    if len(tiles) > TABLE_SIZE:
        price = _price_of_size(len(tiles), HAND_SIZE, by_the_frame)
        yield Heap(Role.HAND, tiles), cost + price + _EACH_ODD_GROUP * _odd_groups(parts)
    if len(tiles) <= TABLE_SIZE + 1:
        apart = sum(length - spacing.group_limit for length in links)
        yield Heap(Role.TABLE, tiles), stretch + apart + _price_of_size(len(tiles), TABLE_SIZE, False)
    if len(tiles) <= TABLE_SIZE:
        yield Heap(Role.LOOSE, tiles), cost + (_CUT_BY_THE_FRAME if by_the_frame else _LOOSE)


def _odd_groups(parts: list[Tiles]) -> int:
    """How many of a hand's clusters find no group with room for them."""
    room = sorted(GROUP_SIZES, reverse=True)
    sizes = sorted(map(len, parts), reverse=True)
    return sum(size > most for size, most in zip_longest(sizes, room, fillvalue=0))


def _price_of_size(size: int, due: int, by_the_frame: bool) -> float:
    if size == due:
        return 0
    if size < due and by_the_frame:
        return _CUT_BY_THE_FRAME
    return _ONE_TILE_AMISS + _EACH_FURTHER_TILE * (abs(size - due) - 1)


def _add(layout: Layout, heap: Heap, spacing: Spacing) -> None:
    due = 0
    if heap.role is Role.TABLE:
        layout.table, due = heap.tiles, TABLE_SIZE
    elif heap.role is Role.HAND:
        layout.hands.append(best_split(spacing, heap.tiles))
        due = HAND_SIZE
    else:
        layout.loose += heap.tiles
    if len(heap.tiles) > due:
        layout.faults.append(Fault("spare-tile", heap.tiles))
    elif 0 < len(heap.tiles) < due:
        layout.faults.append(Fault("missing-tile", heap.tiles))
    elif heap.role is Role.HAND and not splits_clearly(spacing, heap.tiles):
        layout.faults.append(Fault("unclear-groups", heap.tiles))


def _difference(best: list[Heap], second: list[Heap], known: list[Fault]) -> list[Fault]:
    """The heaps of the best layout that the second has otherwise, unless they are at fault already."""
    at_fault = [fault.tiles for fault in known if fault.code != "unclear-groups"]
    changed = [heap for heap in best if heap.tiles and heap not in second and heap.tiles not in at_fault]
    if any(heap.role is Role.TABLE for heap in changed):
        table_first = sorted(changed, key=lambda heap: heap.role is not Role.TABLE)
        return [Fault("unclear-table", sum((heap.tiles for heap in table_first), ()))]
    return [Fault("unclear-hands", heap.tiles) for heap in changed]


def _crowded_hands(best: list[Heap], spacing: Spacing, known: list[Fault]) -> list[Fault]:
    """Hands that lie as near to another heap as to their own groups.

    A missed tile and a spare one can add up to a legal round, with no rival, whose hands reach across
    one another.
    """
    at_fault = tiles_at_fault(known)
    heaps = [heap for heap in best if heap.tiles and at_fault.isdisjoint(heap.tiles)]
    faults = []
    for hand in (heap for heap in heaps if heap.role is Role.HAND):
        reach = spacing.links(hand.tiles)[-1].length + _ELBOW_ROOM
        near = [heap for heap in heaps if heap != hand and spacing.between(hand.tiles, heap.tiles) < reach]
        if any(heap.role is Role.HAND for heap in near):
            faults.append(Fault("unclear-hands", hand.tiles))
        elif near:
            faults.append(Fault("unclear-table", near[0].tiles + hand.tiles))
    return faults
