"""What face-down tiles mean: a hand not yet turned up, the place of a missing tile, or only spares."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from scorer.rounds import GROUP_SIZES, HAND_SIZE
from vision.geometry import Array, centres, gaps
from vision.table.layout import Fault, Layout, lay_out_in_photo
from vision.table.spacing import Spacing, Tiles, scaled
from vision.table.vacancies import Seats
from vision.tiles.classify import outlines_of
from vision.tiles.detect import Detections
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane

# A hand's groups lie up to this much further apart than is usual at its table: twice as far.
_HAND_REACH = 0.7
# The seams between backs are faint, so a hand may show fewer than it has.
_FEWEST_BACKS = 4
# More backs than this among the tiles are spares.
_MOST_STAND_INS = 3
# In widths. No two tiles of a round lie further apart than 900 mm, and a small tile is 20 mm wide.
_WIDEST_TABLE = 45
_LEEWAY = 8
# In widths: how far the middles of a hand's groups stray from a line.
_OUT_OF_LINE = 0.8
# A heap of more groups than this is a shuffled pool, in which some three are bound to line up.
_MOST_GROUPS = 7
# A false back can bridge a hand's gaps, so those that are surer than each of these are also tried alone.
_SURENESSES = (0.9, 0.97)
# Backs are outlined less exactly than faces, so their groups are also parted at a gap about a third smaller.
_TIGHTER = 0.3
# Backs that are not exactly a hand's three groups must run as the hands do, to this `Seats.alignment`.
_ROUGHLY_ALIGNED = 0.3
# At a vacant seat, any two groups will do if they are well aligned. The seams of the rest may not show.
_VACANT, _WELL_ALIGNED = 0.7, 0.55
_BEYOND_A_LOST_GROUP = 0.3
# A group of three can pass for four.
_SHORTEST_ROW = 5


class FaceDownHand(NamedTuple):
    point: Array
    exact: bool  # whether its backs lie in just a hand's three groups


def face_down_hands(
    backs: Detections, tiles: Array, plane: Plane, table: Spacing, seats: Seats | None = None
) -> list[FaceDownHand]:
    """Where backs lie in groups, spaced as the face-up hands are. Spares lie in a row or a heap."""
    backs = backs.where(_within_the_table(backs.outlines, tiles, plane))
    if len(backs.scores) < 2:
        return []
    from_above = plane.from_above(backs.outlines)
    spacing, middles = Spacing(from_above), centres(from_above)
    hands = _hands_by_shape(backs.scores, middles, spacing, table, seats)
    if seats and not hands:
        hands = _parts_at_vacant_seats(middles, spacing, table, seats)
    return [
        FaceDownHand(centres(backs.outlines[list(hand)]).mean(axis=0), _is_exact(hand, spacing, table))
        for hand in hands
    ]


def rows_of_spares(backs: Array, plane: Plane, table: Spacing) -> Array:
    """The middles of the backs that lie together in too large a number for a group of a hand."""
    if not len(backs):
        return np.empty((0, 2))
    groups = Spacing(plane.from_above(backs)).clusters(range(len(backs)), table.group_limit)
    return centres(backs[[back for group in groups if len(group) >= _SHORTEST_ROW for back in group]])


def _is_exact(backs: Tiles, spacing: Spacing, table: Spacing) -> bool:
    return sorted(map(len, spacing.clusters(backs, table.group_limit))) == list(GROUP_SIZES)


def _hands_by_shape(
    beliefs: Array, middles: Array, spacing: Spacing, table: Spacing, seats: Seats | None
) -> list[Tiles]:
    def lies_as_a_hand(backs: Tiles) -> bool:
        if seats is None or _is_exact(backs, spacing, table):
            return True
        places, groups = middles[list(backs)], spacing.clusters(backs, table.group_limit)
        likely = len(groups) >= len(GROUP_SIZES) or seats.vacancy(places.mean(axis=0)) > _VACANT
        return likely and seats.alignment(places) > _ROUGHLY_ALIGNED

    numbers, reach = range(len(beliefs)), table.usual_between + _HAND_REACH
    # In a long row, it is a real back that would be left out.
    short = [group for group in spacing.clusters(numbers, table.group_limit) if len(group) <= HAND_SIZE + 1]
    surer = [[one for group in short for one in group if beliefs[one] > least] for least in _SURENESSES]
    for some, limit in product([numbers, *surer], [table.group_limit, table.group_limit - _TIGHTER]):
        hands = []
        for heap in spacing.clusters(some, reach):
            ways = _ways_to_be_a_hand(spacing.clusters(heap, limit), middles, spacing, reach)
            if hand := next(filter(lies_as_a_hand, ways), None):
                hands.append(hand)
        if hands:
            return hands
    return []


def _parts_at_vacant_seats(middles: Array, spacing: Spacing, table: Spacing, seats: Seats) -> list[Tiles]:
    parts = []
    for reach in (_HAND_REACH, _HAND_REACH + _BEYOND_A_LOST_GROUP):
        for heap in spacing.clusters(range(len(middles)), table.usual_between + reach):
            groups = spacing.clusters(heap, table.group_limit)
            places = middles[list(heap)]
            two_groups = len(groups) == 2 and max(map(len, groups)) <= max(GROUP_SIZES)
            grouped = two_groups or (len(groups) >= len(GROUP_SIZES) and len(heap) <= HAND_SIZE + 1)
            vacant = seats.vacancy(places.mean(axis=0)) > _VACANT
            if grouped and vacant and seats.alignment(places) > _WELL_ALIGNED:
                parts.append(heap)
        if parts:
            break
    return parts


def _within_the_table(backs: Array, tiles: Array, plane: Plane) -> Array:
    """Which backs lie near enough to the tiles to be a player's. Further out is a tiled floor."""
    face_down, face_up = centres(backs), centres(tiles)
    # Whoever sits opposite is about as far from the nearest tile as the face-up ones are from one another.
    span = plane.distances(face_up, face_up).max()
    distances = plane.distances(face_down, face_up)
    return np.asarray((distances.min(axis=1) < span + _LEEWAY) & (distances.max(axis=1) < _WIDEST_TABLE))


def _ways_to_be_a_hand(
    groups: list[Tiles], middles: Array, spacing: Spacing, reach: float
) -> Iterator[Tiles]:
    """The whole heap. Then, since a spare may lie beside a hand, any three groups that lie in a line."""
    if _could_be_a_hand(sorted(map(len, groups))):
        yield sum(groups, ())
    if len(groups) > _MOST_GROUPS:
        return
    small = [group for group in groups if len(group) <= max(GROUP_SIZES)]
    for three in combinations(small, len(GROUP_SIZES)):
        places = np.array([middles[list(group)].mean(axis=0) for group in three])
        _, out_of_line = np.linalg.svd(places - places.mean(axis=0), compute_uv=False)
        together = out_of_line < _OUT_OF_LINE and max(spacing.links_between(three)) < reach
        if together and HAND_SIZE - sum(map(len, three)) in (0, 1):
            yield sum(three, ())


def _could_be_a_hand(sizes: list[int]) -> bool:
    all_but_the_single = sizes == list(GROUP_SIZES[1:])
    # A group whose middle was missed counts as two.
    in_groups = len(sizes) - len(GROUP_SIZES) in (0, 1) and max(sizes) <= max(GROUP_SIZES) + 1
    return all_but_the_single or (in_groups and _FEWEST_BACKS <= sum(sizes) <= HAND_SIZE + 1)


def with_backs_as_stand_ins(layout: Layout, spacing: Spacing, findings: Findings, plane: Plane) -> Layout:
    """A back or a blank cover among the tiles shows where a missing one lies, and so what belongs together.

    The layout with such stand-ins is taken if they make every hand and the pair whole.
    """
    tiles, backs, count = outlines_of(findings.tiles), findings.backs.outlines, len(findings.tiles)
    to_tiles = gaps(plane.from_above(np.concatenate([tiles, backs])))[count:, :count].min(axis=1)
    stand_ins = backs[scaled(to_tiles) < spacing.usual_between + _HAND_REACH / 2]
    if not 0 < len(stand_ins) <= _MOST_STAND_INS:
        return layout
    outlines = np.concatenate([tiles, stand_ins])
    filled = lay_out_in_photo(outlines, plane, findings.size)

    def real(numbers: Tiles) -> Tiles:
        return tuple(number for number in numbers if number < count)

    heaps = [filled.table, *(sum(hand, ()) for hand in filled.hands)]
    if filled.faults or not all(real(heap) for heap in heaps if heap):
        return layout
    hands = [tuple(sorted(map(real, hand), key=len)) for hand in filled.hands]
    faults = [Fault("missing-tile", real(heap)) for heap in heaps if real(heap) != heap]
    return Layout(real(filled.table), hands, (), faults)
