"""What face-down tiles mean: a hand not yet turned up, the place of a missing tile, or only spares."""

import numpy as np

from scorer.rounds import GROUP_SIZES, HAND_SIZE
from vision.geometry import Array, centres, gaps, overhang
from vision.table.layout import Fault, Layout, lay_out
from vision.table.spacing import Spacing, Tiles, scaled
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane

# A hand's groups lie up to this much further apart than is usual at its table: twice as far.
_HAND_REACH = 0.7
# The seams between backs are faint, so a hand may show fewer than it has.
_FEWEST_BACKS = 4
# More backs than this among the tiles are spares.
_MOST_STAND_INS = 3


def face_down_hands(backs: Array, plane: Plane, table: Spacing) -> list[Array]:
    """Where backs lie in groups, spaced as the face-up hands are. Spares lie in a row or a heap."""
    if len(backs) < _FEWEST_BACKS:
        return []
    spacing, points = Spacing(plane.from_above(backs)), []
    for heap in spacing.clusters(range(len(backs)), table.usual_between + _HAND_REACH):
        if _could_be_a_hand(sorted(map(len, spacing.clusters(heap, table.group_limit)))):
            points.append(centres(backs[list(heap)]).mean(axis=0))
    return points


def _could_be_a_hand(sizes: list[int]) -> bool:
    all_but_the_single = sizes == list(GROUP_SIZES[1:])
    # A group whose middle was missed counts as two.
    in_groups = len(sizes) - len(GROUP_SIZES) in (0, 1) and max(sizes) <= max(GROUP_SIZES) + 1
    return all_but_the_single or (in_groups and _FEWEST_BACKS <= sum(sizes) <= HAND_SIZE + 1)


def with_backs_as_stand_ins(layout: Layout, spacing: Spacing, findings: Findings, plane: Plane) -> Layout:
    """A back or a blank cover among the tiles shows where a missing one lies, and so what belongs together.

    The layout with such stand-ins is taken if they make every hand and the pair whole.
    """
    tiles, count = outlines_of(findings.tiles), len(findings.tiles)
    to_tiles = gaps(plane.from_above(np.concatenate([tiles, findings.backs])))[count:, :count].min(axis=1)
    stand_ins = findings.backs[scaled(to_tiles) < spacing.usual_between + _HAND_REACH / 2]
    if not 0 < len(stand_ins) <= _MOST_STAND_INS:
        return layout
    outlines = np.concatenate([tiles, stand_ins])
    filled = lay_out(Spacing(plane.from_above(outlines)), -overhang(outlines, findings.size))

    def real(numbers: Tiles) -> Tiles:
        return tuple(number for number in numbers if number < count)

    heaps = [filled.table, *(sum(hand, ()) for hand in filled.hands)]
    if filled.faults or not all(real(heap) for heap in heaps if heap):
        return layout
    hands = [tuple(sorted(map(real, hand), key=len)) for hand in filled.hands]
    faults = [Fault("missing-tile", real(heap)) for heap in heaps if real(heap) != heap]
    return Layout(real(filled.table), hands, (), faults)
