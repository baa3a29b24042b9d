"""Step 1, open: check the limits, decode at the size needed, and turn upright."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image

from vision.geometry import Array
from vision.photos import formats, jpeg
from vision.photos.errors import PhotoError
from vision.photos.limits import MOST_BYTES, check_length, check_photo_count, check_pixels
from vision.photos.srgb import to_srgb

PhotoSource = str | PathLike[str] | bytes

_FIRST_SIDE = 1000
# Even a tile a hundredth of the frame wide shows its pips at this size.
_LARGEST_SIDE = 3000
_CUT_SHORT = "The photo is damaged or was cut short, and the lost part may hold a hand. Send it again."
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class Photo:
    """An upright sRGB picture with none of its file's metadata. `size` is the full size."""

    def __init__(self, source: PhotoSource) -> None:
        self._data = source if isinstance(source, bytes) else _read(Path(source))
        check_length(len(self._data))
        name = formats.format_of(self._data[: formats.SIGNATURE_BYTES])
        if not name:
            raise PhotoError("not-a-picture", f"This is not a picture. Use {formats.NAMES}.")
        self._format = name
        self._pixels, self.size = self._decode(_FIRST_SIDE)

    def pixels(self, long_side: float = 0) -> Array:
        """The picture (h, w, 3), with at least this long side if the file has that much detail."""
        wanted = min(int(long_side), max(self.size), _LARGEST_SIDE)
        if wanted > max(self._pixels.shape[:2]):
            self._pixels, _ = self._decode(wanted)
        return self._pixels

    def reduced(self, long_side: float) -> Array:
        """The picture, halved until it is under twice this size. Halving is quick, and cannot alias."""
        pixels = self.pixels(long_side * 0.9)
        while max(pixels.shape[:2]) >= 2 * long_side and min(pixels.shape[:2]) >= 2:
            height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
            pixels = cv2.resize(pixels, (width, height))
        return pixels

    def _decode(self, long_side: int) -> tuple[Array, tuple[int, int]]:
        try:
            image = formats.read_header(self._data, self._format)
            self._check_header(image.size)
            size = _load_jpeg(image, long_side) if self._format == "JPEG" else _load_whole(image)
            # TIFF and HEIC are turned as they load, and then report no turn.
            turn = _turn_of(image)
            picture = to_srgb(image)
        except PhotoError:
            raise
        except Exception as error:  # Decoders raise a dozen unrelated types on damaged bytes.
            raise PhotoError("damaged", _CUT_SHORT) from error
        if (surplus := max(picture.size) // _LARGEST_SIDE) > 1:
            picture = picture.reduce(surplus)
        if turn in _TURNS:
            picture = picture.transpose(_TURNS[turn])
            size = size[::-1] if turn >= 5 else size
        return np.asarray(picture), size

    def _check_header(self, size: tuple[int, int]) -> None:
        outline = jpeg.survey(self._data) if self._format == "JPEG" else jpeg.JpegOutline(False, True)
        check_pixels(size, outline.baseline)
        if not outline.whole:
            raise PhotoError("damaged", _CUT_SHORT)


def open_photos(sources: Sequence[PhotoSource]) -> list[Photo]:
    check_photo_count(len(sources))
    photos = []
    for number, source in enumerate(sources, 1):
        try:
            photos.append(Photo(source))
        except PhotoError as error:
            raise PhotoError(error.cause, f"Photo {number}: {error}") if len(sources) > 1 else error from None
    return photos


def _read(path: Path) -> bytes:
    try:
        check_length(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(size or MOST_BYTES + 1)
    except OSError as error:
        raise PhotoError("unreadable", f"It cannot be read: {error.strerror}.") from None


def _load_jpeg(image: Image.Image, long_side: int) -> tuple[int, int]:
    width, height = image.size
    shrink = max(width, height) / long_side
    image.draft(image.mode, (max(1, int(width / shrink)), max(1, int(height / shrink))))
    # Where a scan ends early at a marker, the decoder raises nothing and fills the rest with grey.
    first, last = (np.asarray(image.crop((0, y, image.width, y + 1))) for y in (0, image.height - 1))
    if (last == 128).all() and not (first == 128).all():
        raise PhotoError("damaged", _CUT_SHORT)
    return width, height


def _load_whole(image: Image.Image) -> tuple[int, int]:
    image.load()
    return image.size


def _turn_of(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # Broken EXIF, however it fails, is no reason to refuse the photo.
        return 1
