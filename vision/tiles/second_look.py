"""Looks again at whatever is still unclear. The detector seldom errs the same way from another side."""

import numpy as np

from vision.geometry import Array, centres
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.area import AreaMap
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.detect import Detections, detect, joined
from vision.tiles.plane import Plane
from vision.tiles.selection import select
from vision.tiles.views import window_view

# Each window's pixels for a tile's width, and its turn in radians.
_WINDOWS = ((24, 0.7), (20, 2.9))
# In widths: the windows' sides, and how far inside one a tile must lie to be seen with its surroundings.
_SIDE, _WIDE_SIDE, _MARGIN = 8, 20, 1.8
_MOST_SPOTS, _MOST_WIDE_SPOTS = 6, 3
# The least presence of a cut tile that is worth a look.
_PERHAPS = 0.2
# In tiles. Away from the frame, a smaller patch of the area map is mostly chips.
_LARGE_PATCH = 0.7
# In widths. Nearer points share a window.
_SAME_SPOT = 1.1


def unclear_spots(sightings: list[Sighting], plane: Plane, area: AreaMap, size: tuple[int, int]) -> Array:
    """Points in the photo: doubtful tiles, and what may be all that shows of a hand."""
    dominoes = select(sightings, plane, size)
    sure = [one for one in dominoes if one.plain and not one.contested]
    if not sure:
        return np.empty((0, 2))
    points = [centres(one.outline) for one in dominoes if one not in sure and one.hidden < 0.5]
    points += [centres(one.outline) for one in sightings if one.cut and one.presence > _PERHAPS]
    patches = area.unexplained(outlines_of(dominoes), size)
    points += [patch.point for patch in patches if patch.at_the_frame or patch.tiles > _LARGE_PATCH]
    return plane.spread_out(points, _SAME_SPOT)[:_MOST_SPOTS]


def detect_round(photo: Photo, spots: Array, plane: Plane, detector: Network) -> Detections:
    face_up, _ = _detect_in_windows(photo, spots, plane, detector, _SIDE)
    return face_up


def detect_widely(
    photo: Photo, spots: Array, plane: Plane, detector: Network
) -> tuple[Detections, Detections]:
    """The faces and the backs, for tiles that may lie some way from the spot."""
    return _detect_in_windows(photo, spots[:_MOST_WIDE_SPOTS], plane, detector, _WIDE_SIDE)


def detect_backs_round(photo: Photo, spots: Array, plane: Plane, detector: Network) -> Detections:
    """A back's edges are all that it has to show, and they are plainer enlarged."""
    views = [window_view(photo, plane, spot, _WIDE_SIDE, *_WINDOWS[0]) for spot in spots]
    return joined([detect(view, detector).face_down for view in views])


def _detect_in_windows(
    photo: Photo, spots: Array, plane: Plane, detector: Network, side: int
) -> tuple[Detections, Detections]:
    faces, backs = [], []
    for spot in spots:
        for tile_pixels, turn in _WINDOWS:
            look = detect(window_view(photo, plane, spot, side, tile_pixels, turn), detector)
            near = plane.distances(centres(look.face_up.outlines), spot[None])[:, 0] < side / 2 - _MARGIN
            faces.append(look.face_up.where(near))
            backs.append(look.face_down)
    return joined(faces), joined(backs)
