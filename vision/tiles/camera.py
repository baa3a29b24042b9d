"""A guess at the table's plane from how a phone is held, for when the tiles say too little.

A few tiles close together show how foreshortened they are, but not how fast the table recedes. For an
upright phone with its usual lens, the one follows from the other.
"""

import numpy as np

from vision.geometry import Array, axes, mapped
from vision.tiles.plane import LENGTHS, Plane

# As a share of the photo's long side: a 27 mm lens, about what a phone opens with.
_FOCAL_LENGTH = 0.75
_TILTS = np.radians(np.arange(0, 61, 3))


def plane_from_a_chair(tiles: Array, size: tuple[int, int]) -> Plane:
    """By the tilt of the phone at which these outlines are most like the tiles of one set."""
    planes = [_plane_at(tilt, tiles, size) for tilt in _TILTS]
    return min(planes, key=lambda plane: float(np.abs(plane.errors(tiles)).mean()))


def _plane_at(tilt: float, tiles: Array, size: tuple[int, int]) -> Plane:
    focal_length = _FOCAL_LENGTH * max(size)
    to_rays = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, focal_length]]) / focal_length
    cos, sin = np.cos(tilt), np.sin(tilt)
    to_table = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]]) @ to_rays
    width, length = np.median(np.linalg.norm(axes(mapped(tiles, to_table)), axis=2), axis=0)
    return Plane(np.diag([1 / width, 1 / width, 1]) @ to_table, float(np.clip(length / width, *LENGTHS)))
