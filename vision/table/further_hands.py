"""Whether there is another hand than those that were read: one that lies face down, or cannot be made out."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from scorer.rounds import GROUP_SIZES, HAND_SIZE
from vision.geometry import axes, centres
from vision.table.doubts import Doubt
from vision.table.spacing import Spacing, Tiles
from vision.tiles.findings import Findings
from vision.tiles.selection import belief_in_backs

# In widths: marks this near each other are added up, since a blur leaves some parts plainer than others.
_ONE_HAND = 5
# In tiles. Less is mostly chips.
_LEAST_UNREAD = 0.9
# A mark within this many widths of the frame counts this many times, since its hand goes on out of sight.
_AT_THE_FRAME, _FRAME_WEIGHT = 1.5, 4
_MOST_MARKS = 500
# A hand's groups lie up to this much further apart than is usual at its table: twice as far.
_HAND_REACH = 0.7
# The seams between backs are faint, so a hand may show three too few, or three too many. Between them, they
# must be worth more than one sure back.
_BACKS_AMISS, _LEAST_BELIEF = 3, 1
# Backs are outlined less exactly than faces, so their groups are parted at a gap about a third smaller.
_TIGHTER = 0.3
# The mean of tiles' fourfold directions is this long when they lie within some 15° of square to one another.
_SQUARE = 0.55
# A hand is at least twice as long as it is deep.
_DEPTH = 0.5


def further_hands(findings: Findings, spacing: Spacing) -> list[Doubt]:
    """`spacing` is that of the face-up tiles."""
    doubts = [Doubt("face-down-hand", point=(x, y)) for x, y in _face_down_hands(findings, spacing)]
    return doubts + [Doubt("faint-tiles", point=(x, y)) for x, y in unread_patches(findings)]


def unread_patches(findings: Findings) -> Iterator[list[float]]:
    """The middles of the places that the detector marks as tiles, though none was read."""
    points, areas = findings.unread.where(np.argsort(-findings.unread.areas)[:_MOST_MARKS])
    plane = findings.plane
    to_the_frame = np.minimum(points, findings.size - points).min(axis=1) * plane.widths_a_pixel(points)
    tiles = areas / plane.length * np.where(to_the_frame < _AT_THE_FRAME, _FRAME_WEIGHT, 1)
    distances = plane.distances(points, points)
    while (totals := (distances < _ONE_HAND) @ tiles).max(initial=0) > _LEAST_UNREAD:
        from_the_peak = distances[totals.argmax()]
        middle = np.average(points, axis=0, weights=tiles * (from_the_peak < _ONE_HAND))
        yield middle.clip(0, findings.size).tolist()
        tiles = tiles * (from_the_peak > 2 * _ONE_HAND)


def _face_down_hands(findings: Findings, table: Spacing) -> Iterator[list[float]]:
    """Backs are parted into heaps and groups by the gaps that the face-up hands have."""
    backs = findings.backs[findings.on_the_table(centres(findings.backs.outlines))]
    if not len(backs):
        return
    spacing = table.for_others(findings.plane.from_above(backs.outlines))
    beliefs = belief_in_backs(backs, findings.plane)
    for heap in spacing.clusters(tuple(range(len(backs))), table.usual_between + _HAND_REACH):
        for hand in _hands_in(heap, spacing):
            if beliefs[list(hand)].sum() > _LEAST_BELIEF and _lies_as_a_hand(hand, spacing):
                yield centres(backs.outlines[list(hand)]).mean(axis=0).tolist()


def _hands_in(heap: Tiles, spacing: Spacing) -> Iterator[Tiles]:
    """One that lies beside the spares joins their heap, and counts only if its three groups are whole."""
    if len(heap) <= HAND_SIZE + _BACKS_AMISS:
        yield heap
        return
    groups = spacing.clusters(heap, spacing.group_limit)
    for three in product(*([group for group in groups if len(group) == size] for size in GROUP_SIZES)):
        if spacing.links(hand := sum(three, ()))[-1] < spacing.usual_between + _HAND_REACH:
            yield hand


def _lies_as_a_hand(backs: Tiles, spacing: Spacing) -> bool:
    """In a line, square to one another, and in groups. Spares lie in one row, or as they were shuffled."""
    if len(backs) < HAND_SIZE - _BACKS_AMISS:
        return False
    rectangles = spacing.rectangles[list(backs)]
    middles, along = centres(rectangles), axes(rectangles)[:, 1] @ (1, 1j)
    length, depth = np.linalg.svd(middles - middles.mean(axis=0), compute_uv=False)
    *_, second_gap, widest_gap = spacing.links(backs) - spacing.group_limit
    # Where backs were missed, a whole group may be among them.
    in_groups = second_gap > -_TIGHTER or (len(backs) < HAND_SIZE and widest_gap > 0)
    return bool(in_groups and depth < length * _DEPTH and abs(((along / abs(along)) ** 4).mean()) > _SQUARE)
