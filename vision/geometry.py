"""Tile outlines as plain NumPy arrays.

An outline is four corners, the first two spanning a short edge. Coordinates are continuous: pixel
(0, 0) covers 0 to 1, so resizing a picture only multiplies them. Functions take one outline
(4, 2) or many (..., 4, 2).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Makers' tiles run from 1.8 to 2.8 widths long, and a tilted photo does not tell which.
USUAL_LENGTH = 2.4
UNIT_CORNERS = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
# A point is never taken to lie nearer a homography's horizon than this.
HORIZON = 0.05
# Two outlines are the same if, as shares of one's width and length, their centres differ by less than this,
_SAME_PLACE = (0.3, 0.15)
# and their vectors across and along by less than this.
_SAME_AXES = ((0.3, 0.25), (0.5, 0.22))
_QUARTERS = np.full(4, 0.25)
_TO_CORNER = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
_FROM_CORNER = np.linalg.inv(_TO_CORNER)


def centres(outlines: Array) -> Array:
    return np.asarray(_QUARTERS @ outlines)


def axes(outlines: Array) -> Array:
    """Two rows for each outline: the vector across the tile and the vector along it."""
    return np.asarray(UNIT_CORNERS.T @ outlines)


def from_axes(centre: Array, tile_axes: Array) -> Array:
    return np.asarray(centre[..., None, :] + UNIT_CORNERS @ tile_axes)


def areas(outlines: Array) -> Array:
    sides = axes(outlines)
    return np.asarray(np.abs(sides[..., 0, 0] * sides[..., 1, 1] - sides[..., 0, 1] * sides[..., 1, 0]))


def widths(outlines: Array) -> Array:
    """The width in pixels, taken from the area so that it varies little with a tile's turn."""
    return np.asarray(np.sqrt(areas(outlines) / USUAL_LENGTH))


def in_tile_frame(outlines: Array, points: Array) -> Array:
    """Points (..., n, 2) as fractions across and along each tile, which spans -0.5 to 0.5."""
    return np.asarray((points - centres(outlines)[..., None, :]) @ np.linalg.inv(axes(outlines)))


def within(offsets: Array, across: float, along: float) -> Array:
    """Whether offsets in a tile's frame are smaller than these."""
    return np.asarray((abs(offsets[..., 0]) < across) & (abs(offsets[..., 1]) < along))


def same_outlines(outlines: Array, others: Array) -> Array:
    """For each outline and each of the others, whether they draw the same tile."""
    same = within(in_tile_frame(outlines, centres(others)), *_SAME_PLACE)
    ours, theirs = np.nonzero(same)
    misshapen = np.abs(np.abs(axes(others[theirs]) @ np.linalg.inv(axes(outlines[ours]))) - np.eye(2))
    same[ours, theirs] = (misshapen < _SAME_AXES).all(axis=(1, 2))
    return same


def gaps(rectangles: Array) -> Array:
    """The clear space between each two rectangles, such as tiles seen from above."""
    count = len(rectangles)
    # As complex numbers, each corner is turned into each rectangle's frame by one product.
    corners, middles, (across, along) = (
        rectangles @ (1, 1j),
        centres(rectangles) @ (1, 1j),
        (axes(rectangles) @ (1, 1j)).T,
    )
    offsets = (corners.T.ravel() - middles[:, None]) * (abs(across) / across)[:, None]
    beyond_sides = (abs(offsets.real) - abs(across)[:, None] / 2).clip(0)
    beyond_ends = (abs(offsets.imag) - abs(along)[:, None] / 2).clip(0)
    to_corners = np.sqrt((beyond_sides**2 + beyond_ends**2).reshape(count, 4, count).min(axis=1))
    return np.asarray(np.minimum(to_corners, to_corners.T))


def gaps_along_the_row(rectangles: Array) -> Array:
    """The same, measured only along the line that the rectangles lie in."""
    middles = centres(rectangles)
    direction = np.linalg.svd(middles - middles.mean(axis=0))[2][0]
    places = rectangles @ direction
    ahead = places.min(axis=1)[:, None] - places.max(axis=1)
    return np.asarray(np.maximum(ahead, ahead.T).clip(0))


def end_overlaps(outlines: Array) -> Array:
    """How far each outline and another reach into each other end on, as a share of a length."""
    count = len(outlines)
    ends = outlines.reshape(-1, 2, 2).mean(axis=1)
    across, along = np.abs(in_tile_frame(outlines, ends)).reshape(count, count, 2, 2).transpose(3, 0, 1, 2)
    depths = ((0.5 - along) * (across < 0.35)).max(axis=2) * (1 - np.eye(count))
    return np.asarray(np.maximum(depths, depths.T).max(axis=1))


def overhang(outlines: Array, size: tuple[int, int]) -> Array:
    """How far each tile reaches out of a picture of this size, in widths; negative when inside."""
    return np.asarray(np.maximum(-outlines, outlines - size).max(axis=(-2, -1)) / widths(outlines))


def unit_ring(count: int) -> Array:
    """Points (count, 2), evenly spread round the origin."""
    bearings = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(bearings), np.sin(bearings)])


def mapped(points: Array, homography: Array) -> Array:
    """Points (..., 2) through a homography. Those near or past its horizon land far away."""
    lifted = points @ homography[:, :2].T + homography[:, 2]
    return np.asarray(lifted[..., :2] / lifted[..., 2:].clip(HORIZON))


def between_pixel_middles(homography: Array) -> Array:
    """The same mapping for OpenCV, which measures from the middle of the first pixel."""
    return np.asarray(_FROM_CORNER @ homography @ _TO_CORNER)
