"""The order of one photo's hands: clockwise round a table, or as one reads lines."""

import numpy as np

from vision.geometry import Array, centres, mapped
from vision.table.groups import Hand
from vision.table.layout import Layout
from vision.tiles.plane import Plane

# The mean of the hands' doubled directions is this long when they lie within some 20° of parallel.
_PARALLEL = 0.8
# Seen from a table pair that lies among the hands, no empty arc is wider than this.
_WIDEST_EMPTY_ARC = np.radians(200)
# Two players seldom sit exactly opposite. But hands that are nearly level are more likely one line.
_WIDEST_EMPTY_ARC_FOR_TWO = np.radians(230)
_LEVEL_SLOPE = 0.35
# A hand that lies lower than the last by this share of a tile's length begins a new line.
_NEW_LINE = 0.7
# The lines' slant is only known from the hands, which lie askew, so far-apart ones may be off by this slope.
_UNSURE_SLOPE = 0.07


def seat(layout: Layout, outlines: Array, plane: Plane) -> tuple[list[Hand], bool]:
    """The hands in order, and whether they lie round a table."""
    if len(layout.hands) < 2:
        return layout.hands, False
    # Judged from above, since a tilt flattens a ring of hands towards a line.
    on_table = mapped(centres(outlines), plane.overhead)
    members = [list(sum(hand, ())) for hand in layout.hands]
    middles = np.array([on_table[tiles].mean(axis=0) for tiles in members])
    in_photo = np.array([centres(outlines[tiles]).mean(axis=0) for tiles in members])
    direction = np.mean([direction_of(on_table[tiles]) for tiles in members])
    turned_inwards = len(middles) > 2 and abs(direction) < _PARALLEL
    pair = on_table[list(layout.table)]
    round_table = bool(turned_inwards or _surround(middles, pair, in_photo))
    if round_table:
        bearings = _bearings(middles, np.concatenate([middles, pair[:1]]).mean(axis=0))
        nearest = in_photo[:, 1].argmax()
        order = np.argsort((bearings - bearings[nearest]) % (2 * np.pi))
    else:
        order = _reading_order(middles, float(np.angle(direction)) / 2, plane.length)
    return [layout.hands[number] for number in order], round_table


def _surround(middles: Array, pair: Array, in_photo: Array) -> bool:
    if not len(pair):
        return False
    bearings = np.sort(_bearings(middles, pair.mean(axis=0)))
    empty_arc = np.diff(bearings, append=bearings[0] + 2 * np.pi).max()
    across, down = np.abs(in_photo[1] - in_photo[0])
    facing = len(middles) == 2 and down > _LEVEL_SLOPE * across
    return bool(empty_arc < (_WIDEST_EMPTY_ARC_FOR_TWO if facing else _WIDEST_EMPTY_ARC))


def direction_of(middles: Array) -> complex:
    """The way that a hand runs, as a unit number with the angle doubled, so that both ends agree."""
    offsets = (middles - middles.mean(axis=0)) @ (1, 1j)
    return complex(np.exp(1j * np.angle((offsets**2).sum())))


def _bearings(points: Array, origin: Array) -> Array:
    """Angles that grow clockwise on the screen."""
    return np.asarray(np.arctan2(points[:, 1] - origin[1], points[:, 0] - origin[0]))


def _reading_order(middles: Array, hand_angle: float, tile_length: float) -> Array:
    slant = (hand_angle + np.pi / 4) % (np.pi / 2) - np.pi / 4
    right, down = (middles @ np.array([[np.cos(slant), -np.sin(slant)], [np.sin(slant), np.cos(slant)]])).T
    by_height = np.argsort(down)
    drops = np.diff(down[by_height], prepend=down.min())
    sideways = np.abs(np.diff(right[by_height], prepend=0))
    lines = np.empty(len(middles))
    lines[by_height] = np.cumsum(drops > _NEW_LINE * tile_length + _UNSURE_SLOPE * sideways)
    return np.lexsort((right, lines))
