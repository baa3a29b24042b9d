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
# A hand that lies square to the phone fits many tilts, since its tiles could as well be longer or shorter.
_USUAL_TILT = np.radians(42)
# The usual tilt is tried too if its errors are within this many times the least, and it is this far off.
_NEARLY_AS_GOOD, _OTHER_TILT = 2, np.radians(5)


def planes_from_a_chair(tiles: Array, size: tuple[int, int]) -> list[Plane]:
    """By the tilt at which these outlines are most like one set's tiles, and perhaps by the usual one."""

    def error_at(tilt: float) -> float:
        return float(np.abs(_plane_at(tilt, tiles, size).errors(tiles)).mean())

    best = min(_TILTS, key=error_at)
    tilts = [best]
    if abs(best - _USUAL_TILT) > _OTHER_TILT and error_at(_USUAL_TILT) < error_at(best) * _NEARLY_AS_GOOD:
        tilts.append(_USUAL_TILT)
    return [_plane_at(tilt, tiles, size) for tilt in tilts]


def _plane_at(tilt: float, tiles: Array, size: tuple[int, int]) -> Plane:
    focal_length = _FOCAL_LENGTH * max(size)
    to_rays = np.array([[1, 0, -size[0] / 2], [0, 1, -size[1] / 2], [0, 0, focal_length]]) / focal_length
    cos, sin = np.cos(tilt), np.sin(tilt)
    to_table = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]]) @ to_rays
    width, length = np.median(np.linalg.norm(axes(mapped(tiles, to_table)), axis=2), axis=0)
    return Plane(np.diag([1 / width, 1 / width, 1]) @ to_table, float(np.clip(length / width, *LENGTHS)))
