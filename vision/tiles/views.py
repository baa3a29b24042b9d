"""The copies of a photo that the detector searches."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import UNIT_CORNERS, Array, mapped, widths
from vision.networks.encodings import SIDE_STEP, brighten
from vision.photos.photo import Photo
from vision.tiles.plane import Plane

_LARGEST_SIDE = 1800
# A smaller view gets a border, since the detector expects some table round a tile.
_SMALLEST_SIDE = 80
# How far beyond the tiles found so far, in widths, an overhead view looks for more.
_OVERHEAD_REACH = 20
_BEYOND_THE_FRAME = 1.2
# Evening lifts faint parts towards this mean distance from their surroundings, in grey levels.
_EVEN_CONTRAST = 32
_MOST_GAIN = 5


class View(NamedTuple):
    pixels: Array
    to_photo: Array  # a homography to pixels of the full-size photo


def scaled_view(photo: Photo, long_side: float) -> View:
    scale = min(long_side, _LARGEST_SIDE) / max(photo.size)
    size = np.maximum(np.rint(np.multiply(photo.size, scale)), 1).astype(int)
    border = SIDE_STEP if size.min() < _SMALLEST_SIDE else 0
    if not border:
        size = np.rint(size / SIDE_STEP).astype(int) * SIDE_STEP
    pixels = cv2.resize(photo.reduced(size.max()), size.tolist())
    if border:
        right, bottom = (border + -size % SIDE_STEP).tolist()
        pixels = cv2.copyMakeBorder(
            pixels, border, bottom, border, right, cv2.BORDER_CONSTANT, value=_rim_colour(pixels)
        )
    across, down = photo.size / size
    return View(pixels, np.array([[across, 0, -border * across], [0, down, -border * down], [0, 0, 1]]))


def overhead_view(photo: Photo, plane: Plane, tiles: Array, tile_pixels: float, mirrored: bool) -> View:
    """The table as from above, where near and far tiles are alike and none is foreshortened."""
    from_above = np.diag([-1 if mirrored else 1, 1, 1]) @ plane.overhead
    found = mapped(tiles, from_above).reshape(-1, 2)
    frame = mapped((UNIT_CORNERS + 0.5) * photo.size, from_above)
    low = np.maximum(found.min(axis=0) - _OVERHEAD_REACH, frame.min(axis=0) - _BEYOND_THE_FRAME)
    high = np.maximum(
        np.minimum(found.max(axis=0) + _OVERHEAD_REACH, frame.max(axis=0) + _BEYOND_THE_FRAME), low + 1
    )
    zoom = min(tile_pixels, _LARGEST_SIDE / (high - low).max())
    to_view = np.array([[zoom, 0, -zoom * low[0]], [0, zoom, -zoom * low[1]], [0, 0, 1]]) @ from_above
    source = brighten(photo.reduced(max(photo.size) * zoom / np.percentile(widths(tiles), 20)))
    across, down = np.divide(photo.size, source.shape[1::-1])
    # OpenCV measures from the middles of pixels.
    from_source = np.array([[across, 0, across / 2], [0, down, down / 2], [0, 0, 1]])
    warp = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]]) @ to_view @ from_source
    size = (np.ceil((high - low) * zoom / SIDE_STEP).astype(int) * SIDE_STEP).tolist()
    # Mirrored at the frame, half a tile looks like a whole one, which the detector does not overlook.
    return View(
        cv2.warpPerspective(source, warp, size, borderMode=cv2.BORDER_REFLECT), np.linalg.inv(to_view)
    )


def evened(view: View, tile_pixels: float) -> View:
    """The view with its contrast lifted wherever glare or shadow has flattened it."""
    reach = (int(tile_pixels * 1.2) | 1,) * 2
    grey = cv2.cvtColor(view.pixels, cv2.COLOR_RGB2GRAY)
    level = cv2.blur(grey, reach)
    contrast = cv2.blur(cv2.absdiff(grey, level), reach)
    gain = (np.float32(_EVEN_CONTRAST) / (contrast + np.float32(1))).clip(1, _MOST_GAIN)
    # Where the gain is high, the level also moves towards mid grey, to leave room on both sides.
    offset = 110 + (level - np.float32(110)) / gain - level * gain
    lifted = view.pixels * cv2.merge([gain] * 3) + cv2.merge([offset] * 3)
    return view._replace(pixels=lifted.clip(0, 255).astype(np.uint8))


def _rim_colour(pixels: Array) -> list[float]:
    rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    return [float(channel) for channel in np.median(rim, axis=0)]
