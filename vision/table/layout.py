"""One photo's tiles as the table pair and hands, and what is doubtful about the way that they lie."""

from dataclasses import dataclass, field

import numpy as np

from scorer.rounds import HAND_SIZE, TABLE_SIZE
from scorer.tiles import FULL_SET
from vision.geometry import Array, gaps, overhang
from vision.table.doubts import Doubt, tiles_in
from vision.table.groups import Hand, best_split, splits_clearly
from vision.table.heaps import Heap, Role, best_heaps
from vision.table.spacing import Spacing, Tiles, scaled
from vision.tiles.findings import Findings

# Other heaps must lie this much further from a hand than its own groups do from one another.
_ELBOW_ROOM = 0.1
# With this many more tiles than a set, the photo shows something else.
_MOST_TILES = len(FULL_SET) + 6
# More backs than this among the tiles are spares. One is among them within a link this much over the usual.
_MOST_STAND_INS, _STAND_IN_REACH = 3, 0.35


@dataclass
class Layout:
    table: Tiles = ()
    hands: list[Hand] = field(default_factory=list)
    loose: Tiles = ()
    doubts: list[Doubt] = field(default_factory=list)


def lay_out(spacing: Spacing, room_to_the_frame: Array) -> Layout:
    """`room_to_the_frame` is each tile's distance from the photo's edge, in widths."""
    if len(spacing) > _MOST_TILES:
        everything = tuple(range(len(spacing)))
        return Layout(loose=everything, doubts=[Doubt("spare-tile", tiles=everything)])
    best, *others = best_heaps(spacing, room_to_the_frame)
    layout = Layout()
    for heap in best:
        _add(layout, heap, spacing)
    for second in others:
        layout.doubts += _difference(best, second, layout.doubts)
    layout.doubts += _crowded_hands(best, spacing, layout.doubts)
    return layout


def with_backs_as_stand_ins(layout: Layout, spacing: Spacing, findings: Findings) -> Layout:
    """A back or a blank cover among the tiles shows where a missing one lies, and so what belongs together.

    The layout with such stand-ins is taken if they make every hand and the pair whole.
    """
    count, outlines = len(spacing), (findings.tiles + findings.backs).outlines
    to_tiles = scaled(gaps(findings.plane.from_above(outlines))[:, :count].min(axis=1))
    outlines = outlines[to_tiles < spacing.usual_between + _STAND_IN_REACH]
    if not count < len(outlines) <= count + _MOST_STAND_INS:
        return layout
    filled = lay_out(Spacing.of(findings.plane.from_above(outlines)), -overhang(outlines, findings.size))

    def real(numbers: Tiles) -> Tiles:
        return tuple(number for number in numbers if number < count)

    heaps = [filled.table, *(sum(hand, ()) for hand in filled.hands)]
    if filled.doubts or not all(real(heap) for heap in heaps if heap):
        return layout
    hands = [tuple(sorted(map(real, hand), key=len)) for hand in filled.hands]
    doubts = [Doubt("missing-tile", tiles=real(heap)) for heap in heaps if real(heap) != heap]
    return Layout(real(filled.table), hands, (), doubts)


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
        layout.doubts.append(Doubt("spare-tile", tiles=heap.tiles))
    elif 0 < len(heap.tiles) < due:
        layout.doubts.append(Doubt("missing-tile", tiles=heap.tiles))
    elif heap.role is Role.HAND and not splits_clearly(spacing, heap.tiles):
        layout.doubts.append(Doubt("unclear-groups", tiles=heap.tiles))


def _difference(best: list[Heap], second: list[Heap], known: list[Doubt]) -> list[Doubt]:
    """The heaps of the best way that the second has otherwise, unless they are in doubt already."""
    in_doubt = [doubt.tiles for doubt in known if doubt.code != "unclear-groups"]
    changed = [heap for heap in best if heap.tiles and heap not in second and heap.tiles not in in_doubt]
    if any(heap.role is Role.TABLE for heap in changed):
        table_first = sorted(changed, key=lambda heap: heap.role is not Role.TABLE)
        return [Doubt("unclear-table", tiles=sum((heap.tiles for heap in table_first), ()))]
    return [Doubt("unclear-hands", tiles=heap.tiles) for heap in changed]


def _crowded_hands(best: list[Heap], spacing: Spacing, known: list[Doubt]) -> list[Doubt]:
    """Hands that lie as near to another heap as to their own groups.

    A missed tile and a spare one can add up to a legal round, with no rival, whose hands reach across
    one another.
    """
    heaps = [heap for heap in best if heap.tiles and set(tiles_in(known)).isdisjoint(heap.tiles)]
    doubts = []
    for hand in (heap for heap in heaps if heap.role is Role.HAND):
        is_near = (
            spacing.lengths.take(hand.tiles, axis=0).min(axis=0) < spacing.links(hand.tiles)[-1] + _ELBOW_ROOM
        )
        near = [heap for heap in heaps if heap != hand and np.take(is_near, heap.tiles).any()]
        if any(heap.role is Role.HAND for heap in near):
            doubts.append(Doubt("unclear-hands", tiles=hand.tiles))
        elif near:
            doubts.append(Doubt("unclear-table", tiles=near[0].tiles + hand.tiles))
    return doubts
