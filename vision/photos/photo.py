"""A photo as upright pixels, decoded and kept no larger than needed."""

from collections.abc import Sequence
from math import ceil, sqrt

import cv2
import numpy as np
from PIL import ExifTags, Image

from vision.geometry import Array
from vision.photos.decode import Decoded, PictureFile
from vision.photos.errors import memory_errors_named, photo_named
from vision.photos.limits import check_photo_count
from vision.photos.sources import PhotoSource, open_source
from vision.photos.srgb import to_srgb

# A JPEG takes most of its time whatever size it is decoded to, so the first size suits nearly every table.
_FIRST_SIDE = 1500
# For a reduced copy, enlarging from this share of its size loses less than a second decode costs.
_ENOUGH_OF_A_SIDE = 0.75
# Even a tile a hundredth of the frame wide shows its pips at this size.
_LARGEST_SIDE = 3000
# What may stay in memory, at three bytes a pixel. Where a round has many photos, each shows few tiles.
_MOST_PIXELS_A_PHOTO = 22_000_000
_MOST_PIXELS_A_ROUND = 50_000_000
# A longer file takes more room than its pixels, so it is decoded once and let go.
_LONGEST_KEPT_FILE = 12_000_000
# EXIF's orientations: those whose rows are columns, and how OpenCV must then flip each.
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)
_FLIPS = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}


class Photo:
    """An upright sRGB picture with none of its file's metadata. `size` is the full size.

    `one_of` is the number of photos that will be open together.
    """

    size: tuple[int, int]

    def __init__(self, source: PhotoSource, one_of: int = 1) -> None:
        self._most_pixels = min(_MOST_PIXELS_A_PHOTO, _MOST_PIXELS_A_ROUND // one_of)
        self._file: PictureFile | None = None  # kept only while it has more detail to give
        with memory_errors_named():
            opened = open_source(source)
            if isinstance(opened, Image.Image):
                self._keep(Decoded(opened, opened.size))
            else:
                self._decode(opened, _FIRST_SIDE if opened.length <= _LONGEST_KEPT_FILE else _LARGEST_SIDE)

    def pixels(self, long_side: float = 0) -> Array:
        """The picture (h, w, 3), with at least this long side if that much detail can be had."""
        wanted = min(int(long_side), _LARGEST_SIDE)
        if self._file and wanted > max(self._pixels.shape[:2]):
            with memory_errors_named():
                self._decode(self._file, wanted)
        return self._pixels

    def detailed(self, width: float, wanted: float) -> tuple[Array, Array]:
        """Pixels in which something `width` wide spans `wanted` if it can, and their scale to the photo."""
        pixels = self.pixels(max(self.size) * wanted / width)
        return pixels, np.divide(pixels.shape[1::-1], self.size)

    def reduced(self, long_side: float) -> Array:
        """The picture, halved until it is under twice this size. Halving is quick, and cannot alias."""
        pixels, halvings = self.pixels(long_side * _ENOUGH_OF_A_SIDE), 0
        while max(pixels.shape[:2]) >= 2 * long_side and min(pixels.shape[:2]) >= 2:
            halvings += 1
            if halvings == len(self._copies):
                self._copies.append(cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2)))
            pixels = self._copies[halvings]
        return pixels

    def _decode(self, file: PictureFile, long_side: int) -> None:
        decoded = file.decode(long_side)
        self._keep(decoded)
        has_more_detail = max(decoded.image.size) < min(max(decoded.full_size), _LARGEST_SIDE)
        self._file = file if has_more_detail and self._shrink(decoded.image) == 1 else None

    def _keep(self, decoded: Decoded) -> None:
        image, full_size, pixels = decoded
        # TIFF and HEIC are turned as they load, and then report no turn.
        orientation, shrink = _orientation_of(image), self._shrink(image)
        if pixels is None:
            pixels = np.asarray(to_srgb(image, shrink))
        elif shrink > 1:
            pixels = cv2.resize(
                pixels, [ceil(side / shrink) for side in image.size], interpolation=cv2.INTER_AREA
            )
        if orientation in _SIDEWAYS_ORIENTATIONS:
            pixels, full_size = cv2.transpose(pixels), full_size[::-1]
        self._pixels: Array = cv2.flip(pixels, _FLIPS[orientation]) if orientation in _FLIPS else pixels
        self._copies, self.size = [self._pixels], full_size  # each copy is half the size of the one before

    def _shrink(self, image: Image.Image) -> int:
        """By what whole factor the image is larger than is worth keeping."""
        to_fit_memory = ceil(sqrt(image.width * image.height / self._most_pixels))
        return max(to_fit_memory, max(image.size) // _LARGEST_SIDE)


def open_photos(sources: Sequence[PhotoSource]) -> list[Photo]:
    """A round's photos. Each file is read and let go before the next."""
    check_photo_count(len(sources))
    photos = []
    for index, source in enumerate(sources):
        with photo_named(index, len(sources)):
            photos.append(Photo(source, one_of=len(sources)))
    return photos


def _orientation_of(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Broken EXIF, however it fails, is no reason to refuse the photo.
        return 1
