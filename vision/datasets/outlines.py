"""From a label's four corners to the tile's own outline.

A label does not say which edges are the tile's ends, and labelling tools square a slanted tile into a
rectangle. The tiles of one photo are all one size and lie on one plane, which gives both back.
"""

import numpy as np

from vision.geometry import Array, axes, centres, from_axes
from vision.tiles.plane import fit_plane

# Fewer do not show the plane.
_ENOUGH_TILES = 6
# The cosine of a corner that a tool made square.
_SQUARE = 0.005
_ROUNDS = 6


def tile_outlines(corners: Array) -> Array:
    """`corners` run clockwise, in pixels."""
    across, along = np.linalg.norm(axes(corners), axis=2).T
    outlines = _turned_where(across > along, corners)
    if len(outlines) < _ENOUGH_TILES:
        return outlines
    # From a chair, a far tile can look wider than it is long.
    plane = fit_plane(outlines)
    outlines = _turned_where(plane.misfits(np.roll(outlines, 1, axis=1)) < plane.misfits(outlines), outlines)
    directions = axes(outlines) / np.linalg.norm(axes(outlines), axis=2, keepdims=True)
    squared = np.abs((directions[:, 0] * directions[:, 1]).sum(axis=1)) < _SQUARE
    return _slanted(outlines, squared) if squared.any() else outlines


def _turned_where(chosen: Array, outlines: Array) -> Array:
    return np.where(chosen[:, None, None], np.roll(outlines, 1, axis=1), outlines)


def _slanted(rectangles: Array, squared: Array) -> Array:
    """In each squared one, the parallelogram that shares its long sides and is square on the table."""
    across, along = axes(rectangles).transpose(1, 0, 2)
    outlines = rectangles
    for _ in range(_ROUNDS):
        due_across = axes(fit_plane(outlines).squared(outlines))[:, 0]
        # As a share of the rectangle's length: how far one long side is ahead of the other.
        slant = ((due_across * along).sum(axis=1) / (along * along).sum(axis=1)).clip(-0.45, 0.45)[:, None]
        slanted = np.stack([across + slant * along, along * (1 - np.abs(slant))], axis=1)
        outlines = np.where(squared[:, None, None], from_axes(centres(rectangles), slanted), rectangles)
    return outlines
