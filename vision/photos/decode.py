"""A picture file's bytes to a Pillow image."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from vision.photos import formats, heif, jpeg
from vision.photos.arrays import image_from_array
from vision.photos.errors import PhotoError, cut_short
from vision.photos.limits import MOST_OTHER_PIXELS, check_pixels

# The hungriest decoders hold about three copies of the picture.
_DECODING_BYTES_A_PIXEL = 12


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

    def decode(self, long_side: int) -> tuple[Image.Image, tuple[int, int]]:
        """The picture and its full size. A JPEG comes smaller, though with at least this long side."""
        pixel_count = MOST_OTHER_PIXELS
        try:
            file = jpeg.StrictFile(self._data) if self._format == "JPEG" else BytesIO(self._data)
            image: Image.Image = formats.read_header(file, self._format)
            check_pixels(image.size, self._baseline_jpeg)
            pixel_count = min(image.width * image.height, pixel_count)
            if self._format == "JPEG":
                return _load_jpeg(image, long_side)
            if self._format == "WebP":
                image = _load_webp(self._data, image)
            image.load()  # A TIFF is turned as it loads, and may change its size.
            return image, image.size
        except (PhotoError, MemoryError, ImportError):
            raise
        except Exception as error:  # Decoders raise a dozen unrelated types on damaged bytes.
            # Most also report a lack of memory as damage. If it was that, this raises MemoryError.
            np.empty(pixel_count * _DECODING_BYTES_A_PIXEL, np.uint8)
            raise cut_short() from error


def _load_jpeg(image: Image.Image, long_side: int) -> tuple[Image.Image, tuple[int, int]]:
    width, height = image.size
    shrink = max(width, height) / long_side
    image.draft(image.mode, (max(1, int(width / shrink)), max(1, int(height / shrink))))
    image.load()
    return image, (width, height)


def _load_webp(data: bytes, header: Image.Image) -> Image.Image:
    """Pillow's own decoder holds four copies of the picture, which is 1 GB at the limit."""
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if pixels is None:
        raise OSError("The WebP picture does not decode.")
    image = image_from_array(pixels)
    image.info = header.info
    return image
