"""The copies of a photo that the detector searches. Each shows the frame, with plain grey beyond it."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import UNIT_CORNERS, Array, between_pixel_middles, centres, mapped, unit_ring, widths
from vision.networks.encodings import (
    CELL,
    OUT_OF_FRAME,
    SENTRY_LOOK,
    SIDE_STEP,
    STRIP_FRAME,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    brighten,
)
from vision.photos.photo import Photo
from vision.tiles.plane import Plane

_LARGEST_SIDE = 1600
# In tile widths: how far beyond the known tiles an overhead view looks for more. Hands lie up to 440 mm
# from the middle of a table, and a small tile is 20 mm wide.
_OVERHEAD_REACH = 22
# A view will do if it reaches this far beyond the tiles that it turns out to show.
_ENOUGH_REACH, _POINTS_A_RING = 16, 24
# A plane that rests on the near tiles can put a far hand this much further off.
_HINT_REACH, _ROUND_A_HINT = 10, 3
# Room for the middle of a tile that the frame cuts.
_BEYOND_THE_FRAME = 0.8
# In tile widths, from the nearest known tile: how far along the frame the end of a hand is looked for.
_FRAME_REACH, _POINTS_A_SIDE = 28, 100


class View(NamedTuple):
    pixels: Array
    to_photo: Array  # a homography to pixels of the full-size photo


def scaled_view(photo: Photo, long_side: float) -> View:
    scale = min(long_side, _LARGEST_SIDE) / max(photo.size)
    size = np.maximum(np.rint(np.multiply(photo.size, scale)), 1).astype(int)
    pixels = brighten(cv2.resize(photo.reduced(size.max()), size.tolist()))
    right, bottom = (CELL + -size % SIDE_STEP).tolist()
    pixels = cv2.copyMakeBorder(pixels, CELL, bottom, CELL, right, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME)
    across, down = photo.size / size
    return View(pixels, np.array([[across, 0, -CELL * across], [0, down, -CELL * down], [0, 0, 1]]))


def overhead_view(photo: Photo, plane: Plane, tiles: Array, tile_pixels: float, hints: Array) -> View:
    """The table as from above, where near and far tiles are alike and none is foreshortened.

    `hints` are outlines that may be further tiles.
    """
    known = mapped(tiles, plane.overhead).reshape(-1, 2)
    low, high = known.min(axis=0) - _OVERHEAD_REACH, known.max(axis=0) + _OVERHEAD_REACH
    points = mapped(hints, plane.overhead).reshape(-1, 2)
    points = points[((points > low - _HINT_REACH) & (points < high + _HINT_REACH)).all(axis=1)]
    low = np.vstack([low, points - _ROUND_A_HINT]).min(axis=0)
    high = np.vstack([high, points + _ROUND_A_HINT]).max(axis=0)
    frame = mapped((UNIT_CORNERS + 0.5) * photo.size, plane.overhead)
    low = np.maximum(low, frame.min(axis=0) - _BEYOND_THE_FRAME)
    high = np.minimum(high, frame.max(axis=0) + _BEYOND_THE_FRAME)
    extent = np.maximum(high - low, 1)
    zoom = min(tile_pixels, _LARGEST_SIDE / extent.max())
    to_view = np.array([[zoom, 0, -zoom * low[0]], [0, zoom, -zoom * low[1]], [0, 0, 1]]) @ plane.overhead
    size = (np.ceil(extent * zoom / SIDE_STEP).astype(int) * SIDE_STEP).tolist()
    return _warped(photo, to_view, size, zoom / float(np.percentile(widths(tiles), 20)))


def table_round(tiles: Array, plane: Plane, size: tuple[int, int]) -> Array:
    """Points of the photo, out to where a further hand could lie, that an overhead view should take in."""
    ring = unit_ring(_POINTS_A_RING) * _ENOUGH_REACH
    middles = mapped(centres(tiles), plane.overhead)[:, None]
    on_table = np.concatenate([middles + ring * share for share in (0.25, 0.5, 0.75, 1)]).reshape(-1, 2)
    points = mapped(on_table, np.linalg.inv(plane.overhead))
    return np.asarray(points[((points > 0) & (points < size)).all(axis=1)])


def window_view(photo: Photo, plane: Plane, spot: Array, side: int, tile_pixels: int, turn: float) -> View:
    """A square of the table as from above, `side` tile widths across, round a point of the photo."""
    middle, pixels = mapped(spot, plane.overhead), side * tile_pixels
    linear = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]) * tile_pixels
    to_window = np.vstack([np.column_stack([linear, pixels / 2 - linear @ middle]), [0, 0, 1]])
    tile_width = float(widths(plane.turned_about(spot[None], ways=1)[0]))
    return _warped(photo, to_window @ plane.overhead, [pixels, pixels], tile_pixels / tile_width)


def frame_views(photo: Photo, plane: Plane, tiles: Array) -> Iterator[View]:
    """As from above, a strip along each side of the frame that lies within reach of the tiles."""
    corners, middle = (UNIT_CORNERS + 0.5) * photo.size, mapped(tiles, plane.overhead).mean(axis=(0, 1))
    detail = SENTRY_LOOK / float(np.percentile(widths(tiles), 20))
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        side = np.linspace(start, end, _POINTS_A_SIDE)
        in_reach = plane.distances(side, centres(tiles)).min(axis=1) < _FRAME_REACH
        if in_reach.sum() < 2:
            continue
        first, last = mapped(side[in_reach][[0, -1]], plane.overhead)
        length = float(np.linalg.norm(last - first))
        along = (last - first) / length
        outwards = along[::-1] * (1, -1)
        outwards *= np.sign(outwards @ (first - middle))
        linear = np.array([along, outwards]) * SENTRY_LOOK
        shift = (STRIP_WIDTH / 2, STRIP_FRAME) - linear @ first
        to_view = np.vstack([np.column_stack([linear, shift]), [0, 0, 1]]) @ plane.overhead
        yield _warped(photo, to_view, [int(length * SENTRY_LOOK + 1.5 * STRIP_WIDTH), STRIP_HEIGHT], detail)


def with_margin(view: View, margin: int) -> View:
    pixels = cv2.copyMakeBorder(
        view.pixels, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME
    )
    return View(pixels, view.to_photo @ np.array([[1, 0, -margin], [0, 1, -margin], [0, 0, 1]]))


def _warped(photo: Photo, to_view: Array, size: list[int], detail: float) -> View:
    """`detail` is the share of the photo's own that the view needs. With much more, it would alias."""
    source = brighten(photo.reduced(max(photo.size) * detail))
    from_source = np.diag([*np.divide(photo.size, source.shape[1::-1]), 1])
    warp = between_pixel_middles(to_view @ from_source)
    return View(cv2.warpPerspective(source, warp, size, borderValue=OUT_OF_FRAME), np.linalg.inv(to_view))
