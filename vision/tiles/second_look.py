"""Looks again at whatever is still unclear. The detector seldom errs the same way from another side."""

import numpy as np

from vision.geometry import Array, centres, mapped
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.area import AreaMap
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.detect import Detections, detect
from vision.tiles.plane import Plane
from vision.tiles.views import window_view

# Each window's pixels for a tile's width, and its turn in radians.
_WINDOWS = ((24, 0.7), (20, 2.9))
# In widths: a window's side, and how near its middle a tile must lie to be seen with all its surroundings.
_SIDE, _REACH = 8, 2.2
_MOST_SPOTS = 6
# In tiles: the least of the area map that is worth a look.
_LEAST_PATCH = 0.2


def unclear_spots(photo: Photo, dominoes: list[Sighting], plane: Plane, area: AreaMap) -> Array:
    """Points in the photo: doubtful tiles, and what the area map marks besides the sure ones."""
    sure = [one for one in dominoes if one.plain and not one.contested]
    if not sure:
        return np.empty((0, 2))
    points = [centres(one.outline) for one in dominoes if one not in sure and one.hidden < 0.5]
    patches = area.unexplained(outlines_of(dominoes), photo.size)
    points += [patch.point for patch in patches if patch.tiles > _LEAST_PATCH]
    spots = np.empty((0, 2))
    for point in points:
        if (_distances(spots, point, plane) > _REACH / 2).all():
            spots = np.vstack([spots, point])
    return spots[:_MOST_SPOTS]


def detect_round(photo: Photo, spots: Array, plane: Plane, detector: Network) -> Detections:
    outlines, scores = [np.empty((0, 4, 2))], [np.empty(0)]
    for spot in spots:
        for tile_pixels, turn in _WINDOWS:
            seen = detect(window_view(photo, plane, spot, _SIDE, tile_pixels, turn), detector).face_up
            near = _distances(centres(seen.outlines), spot, plane) < _REACH
            outlines.append(seen.outlines[near])
            scores.append(seen.scores[near])
    return Detections(np.concatenate(outlines), np.concatenate(scores))


def _distances(points: Array, spot: Array, plane: Plane) -> Array:
    return np.asarray(np.linalg.norm(mapped(points, plane.overhead) - mapped(spot, plane.overhead), axis=1))
