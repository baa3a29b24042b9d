"""The order of one photo's hands: clockwise round a table, or as one reads lines."""

import numpy as np

from vision.arrange import Hand, Layout
from vision.geometry import Array, axes, centres, median

# The mean of the hands' doubled directions is this long when they lie within some 20° of parallel.
_PARALLEL = 0.8
# Seen from a table pair that lies among the hands, no empty arc is wider than this.
_WIDEST_EMPTY_ARC = np.radians(200)
_WIDEST_EMPTY_ARC_FOR_TWO = np.radians(230)


def seat(layout: Layout, outlines: Array) -> tuple[list[Hand], bool]:
    """The hands in order, and whether they lie round a table."""
    if len(layout.hands) < 2:
        return layout.hands, False
    middles = np.array([centres(outlines[list(sum(hand, ()))]).mean(axis=0) for hand in layout.hands])
    direction = np.mean([_direction(centres(outlines[list(sum(hand, ()))])) for hand in layout.hands])
    round_table = len(middles) > 2 and abs(direction) < _PARALLEL
    if layout.table:
        bearings = np.sort(_bearings(middles, centres(outlines[list(layout.table)]).mean(axis=0)))
        empty_arc = np.diff(bearings, append=bearings[0] + 2 * np.pi).max()
        round_table |= empty_arc < (_WIDEST_EMPTY_ARC if len(middles) > 2 else _WIDEST_EMPTY_ARC_FOR_TWO)
    if round_table:
        bearings = _bearings(middles, middles.mean(axis=0))
        order = np.argsort((bearings - bearings[middles[:, 1].argmax()]) % (2 * np.pi))
    else:
        order = _reading_order(
            middles,
            float(np.angle(direction)) / 2,
            median(np.linalg.norm(axes(outlines)[:, 1], axis=1)),
        )
    return [layout.hands[number] for number in order], bool(round_table)


def _direction(middles: Array) -> complex:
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
    lines = np.empty(len(middles))
    lines[by_height] = np.cumsum(np.diff(down[by_height], prepend=down.min()) > 0.7 * tile_length)
    return np.lexsort((right, lines))
