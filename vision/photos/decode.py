"""A picture file's bytes, decoded."""

from io import BytesIO
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from vision.geometry import Array
from vision.photos import formats, heif, jpeg
from vision.photos.arrays import image_from_array
from vision.photos.errors import PhotoError, cut_short
from vision.photos.limits import MOST_OTHER_PIXELS, check_pixels
from vision.photos.srgb import is_srgb

# The hungriest decoders hold about three copies of the picture.
_DECODING_BYTES_A_PIXEL = 12
# OpenCV's flag for each reduction is that of a grey picture, until a colour order is added.
_REDUCTIONS = {
    1: 0,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
}


class Decoded(NamedTuple):
    image: Image.Image
    full_size: tuple[int, int]
    pixels: Array | None = None  # in sRGB. Where they are given, the image is only a header


class PictureFile:
    """A file in a format that can be read, and that does not show itself to be cut short."""

    def __init__(self, data: bytes) -> None:
        self._format = formats.readable_format_of(data)
        self._baseline_jpeg = False
        if self._format == "JPEG":
            data, self._baseline_jpeg = jpeg.main_picture(data)
        elif self._format in ("HEIC", "AVIF"):
            heif.check_whole(data)
        self._data = data

    @property
    def length(self) -> int:
        return len(self._data)

    def decode(self, long_side: int) -> Decoded:
        """A JPEG comes smaller than its full size, though with at least this long side."""
        pixel_count = MOST_OTHER_PIXELS
        try:
            file = jpeg.StrictFile(self._data) if self._format == "JPEG" else BytesIO(self._data)
            image: Image.Image = formats.read_header(file, self._format)
            check_pixels(image.size, self._baseline_jpeg)
            pixel_count = min(image.width * image.height, pixel_count)
            if self._format == "JPEG":
                return self._decode_jpeg(image, long_side)
            if self._format == "WebP":
                image = _load_webp(self._data, image)
            image.load()  # A TIFF is turned as it loads, and may change its size.
            return Decoded(image, image.size)
        except (PhotoError, MemoryError, ImportError):
            raise
        except Exception as error:  # Decoders raise a dozen unrelated types on damaged bytes.
            # Most also report a lack of memory as damage. If it was that, this raises MemoryError.
            np.empty(pixel_count * _DECODING_BYTES_A_PIXEL, np.uint8)
            raise cut_short() from error

    def _decode_jpeg(self, image: Image.Image, long_side: int) -> Decoded:
        size = image.size
        shrink = max(size) / long_side
        image.draft(image.mode, (max(1, int(size[0] / shrink)), max(1, int(size[1] / shrink))))
        if not (self._baseline_jpeg and is_srgb(image)):
            image.load()
            return Decoded(image, size)
        # The usual photo goes straight into an array, which saves a quarter of the time.
        flags = (
            _REDUCTIONS[round(max(size) / max(image.size))]
            | cv2.IMREAD_COLOR_RGB
            | cv2.IMREAD_IGNORE_ORIENTATION
        )
        return Decoded(image, size, _decoded_by_opencv(self._data, flags))


def _decoded_by_opencv(data: bytes, flags: int) -> Array:
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), flags)
    if pixels is None:
        raise OSError("The picture does not decode.")
    return pixels


def _load_webp(data: bytes, header: Image.Image) -> Image.Image:
    """Pillow's own decoder holds four copies of the picture, which is 1 GB at the limit."""
    image = image_from_array(_decoded_by_opencv(data, cv2.IMREAD_UNCHANGED))
    image.info = header.info
    return image
