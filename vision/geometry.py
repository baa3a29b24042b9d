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
# As shares of a tile's width and length: how far from its middle lies that of a tile alongside.
_SIDE_BY_SIDE = (1.25, 0.15)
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


def widths(outlines: Array) -> Array:
    """The width in pixels, taken from the area so that it varies little with a tile's turn."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(axes(outlines))) / USUAL_LENGTH))


def in_tile_frame(outlines: Array, points: Array) -> Array:
    """Points (..., n, 2) as fractions across and along each tile, which spans -0.5 to 0.5."""
    return np.asarray((points - centres(outlines)[..., None, :]) @ np.linalg.inv(axes(outlines)))


def gaps(rectangles: Array) -> Array:
    """The clear space between each two rectangles, such as tiles seen from above."""
    count = len(rectangles)
    sides = np.linalg.norm(axes(rectangles), axis=2)[:, None]
    beyond = (np.abs(in_tile_frame(rectangles, rectangles.reshape(-1, 2))) - 0.5).clip(0) * sides
    to_corners = np.linalg.norm(beyond, axis=2).reshape(count, count, 4).min(axis=2)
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


def side_by_side(outlines: Array) -> Array:
    """The numbers (n, 2) of each two tiles that touch or nearly, along their whole length."""
    beside = (np.abs(in_tile_frame(outlines, centres(outlines))) < _SIDE_BY_SIDE).all(axis=2)
    return np.argwhere(np.triu(beside | beside.T, 1))


def square_round(pairs: Array) -> Array:
    """For each two such outlines (n, 2, 4, 2), one that takes in both. Their seam runs along it."""
    one, other = axes(pairs).swapaxes(0, 1)
    # Either outline may start from any corner.
    same_way = np.sign(np.diagonal(other @ np.linalg.inv(one), axis1=1, axis2=2))
    tile_axes = (one + other * same_way[..., None]) / 2
    middles = centres(pairs)
    steps = (middles[:, 1:] - middles[:, :1]) @ np.linalg.inv(tile_axes)
    tile_axes[:, 0] *= 1 + np.abs(steps[:, :, 0])
    return from_axes(middles.mean(axis=1), tile_axes)


def halved_the_other_way(pair: Array) -> Array:
    """The two outlines that share the same square as these two, with their seam across the old one."""
    [square] = square_round(pair[None])
    across, along = axes(square)
    middles = centres(square) + np.outer([-1, 1], along) / 4
    return from_axes(middles, np.array([[along / 2, -across]] * 2))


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
