"""The copies of a photo that the detector searches. Each shows the frame, with plain grey beyond it."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import UNIT_CORNERS, Array, between_pixel_middles, mapped, unit_ring
from vision.networks.encodings import CELL, OUT_OF_FRAME, SIDE_STEP, brighten, gain_for
from vision.photos.photo import Photo
from vision.tiles.plane import Plane

_MOST_PIXELS = 1_500_000
# In tile widths: room for the middle of a tile that the frame cuts.
_BEYOND_THE_FRAME = 0.8
# A view's detail suits this percentile of its far side. With much more than it needs, it would alias.
_FAR_PERCENTILE = 80


class View(NamedTuple):
    pixels: Array
    to_photo: Array  # a homography to pixels of the full-size photo


class Place(NamedTuple):
    """Part of the table: whatever lies among these points of the photo, or within `reach` widths of them."""

    points: Array
    reach: float


def scaled_view(photo: Photo, long_side: int) -> View:
    size = np.maximum(np.rint(np.multiply(photo.size, long_side / max(photo.size))), 1).astype(int)
    pixels = brighten(cv2.resize(photo.reduced(long_side), size.tolist()))
    right, bottom = (CELL + -size % SIDE_STEP).tolist()
    pixels = cv2.copyMakeBorder(pixels, CELL, bottom, CELL, right, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME)
    across, down = photo.size / size
    return View(pixels, np.array([[across, 0, -CELL * across], [0, down, -CELL * down], [0, 0, 1]]))


def overhead_view(photo: Photo, plane: Plane, place: Place, tile_pixels: float) -> View:
    """A place as from above, where near and far tiles are alike and none is foreshortened."""
    middle, sides, degrees = cv2.minAreaRect(region_of(place, plane, photo.size))
    extent = np.maximum(sides, 1)
    zoom = min(tile_pixels, float(np.sqrt(_MOST_PIXELS / extent.prod())))
    size = np.ceil(extent * zoom / SIDE_STEP).astype(int) * SIDE_STEP
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, sin], [-sin, cos]]) * zoom
    to_view = np.vstack([np.column_stack([turn, size / 2 - turn @ middle]), [0, 0, 1]]) @ plane.overhead

    detail = zoom * np.percentile(plane.widths_a_pixel(place.points), _FAR_PERCENTILE)
    source = photo.reduced(max(photo.size) * detail)
    warp = between_pixel_middles(to_view @ np.diag([*np.divide(photo.size, source.shape[1::-1]), 1]))
    # Each view has its own exposure, so a closer look lifts a hand out of a shadow.
    gain = gain_for(
        cv2.warpPerspective(
            source, np.diag([0.25, 0.25, 1]) @ warp, (size // 4).tolist(), flags=cv2.INTER_NEAREST
        )
    )
    pixels = cv2.warpPerspective(source, warp, size.tolist(), borderValue=[OUT_OF_FRAME[0] / gain] * 3)
    return View(brighten(pixels, gain), np.linalg.inv(to_view))


def region_of(place: Place, plane: Plane, size: tuple[int, int]) -> Array:
    """On the table, a polygon round as much of the place as is in the frame."""

    def hull(points: Array, margin: float) -> Array:
        on_table = mapped(points, plane.overhead)[:, None] + unit_ring(8) * margin
        return cv2.convexHull(on_table.reshape(-1, 2).astype(np.float32))

    around = hull(place.points, place.reach)
    area, in_frame = cv2.intersectConvexConvex(around, hull((UNIT_CORNERS + 0.5) * size, _BEYOND_THE_FRAME))
    return (in_frame if area > 0 else around).reshape(-1, 2)
