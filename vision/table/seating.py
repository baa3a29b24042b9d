"""The order of one photo's hands: clockwise round a table, or as one reads lines."""

import numpy as np

from vision.geometry import Array, axes, centres, mapped, median
from vision.table.layout import Hand, Layout
from vision.tiles.plane import fit_plane

# The mean of the hands' doubled directions is this long when they lie within some 20° of parallel.
_PARALLEL = 0.8
# Seen from a table pair that lies among the hands, no empty arc is wider than this.
_WIDEST_EMPTY_ARC = np.radians(200)
# Two players seldom sit exactly opposite. But hands that are nearly level are more likely one line.
_WIDEST_EMPTY_ARC_FOR_TWO = np.radians(230)
_LEVEL_SLOPE = 0.35


def seat(layout: Layout, outlines: Array) -> tuple[list[Hand], bool]:
    """The hands in order, and whether they lie round a table."""
    if len(layout.hands) < 2:
        return layout.hands, False
    middles = np.array([centres(outlines[list(sum(hand, ()))]).mean(axis=0) for hand in layout.hands])
    direction = np.mean([_direction(centres(outlines[list(sum(hand, ()))])) for hand in layout.hands])
    turned_inwards = len(middles) > 2 and abs(direction) < _PARALLEL
    round_table = turned_inwards or _surround_the_pair(middles, layout, outlines)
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


def _surround_the_pair(middles: Array, layout: Layout, outlines: Array) -> bool:
    if not layout.table:
        return False
    # Judged from above, since a tilt flattens the pair towards a line of hands below it.
    overhead = fit_plane(outlines).overhead
    pair = mapped(centres(outlines[list(layout.table)]).mean(axis=0), overhead)
    bearings = np.sort(_bearings(mapped(middles, overhead), pair))
    empty_arc = np.diff(bearings, append=bearings[0] + 2 * np.pi).max()
    across, down = np.abs(middles[1] - middles[0])
    facing = len(middles) == 2 and down > _LEVEL_SLOPE * across
    return bool(empty_arc < (_WIDEST_EMPTY_ARC_FOR_TWO if facing else _WIDEST_EMPTY_ARC))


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
