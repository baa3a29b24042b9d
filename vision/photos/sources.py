"""What a caller may give as a photo, brought down to a picture file or a Pillow image."""

from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
from PIL import Image

from vision.geometry import Array
from vision.photos.arrays import image_from_array
from vision.photos.decode import PictureFile
from vision.photos.errors import PhotoError, cut_short
from vision.photos.limits import MOST_BYTES, check_length, check_pixels

PhotoSource = str | PathLike[str] | bytes | IO[bytes] | Image.Image | Array


def open_source(source: PhotoSource) -> PictureFile | Image.Image:
    if isinstance(source, Image.Image):
        return _loaded(source)
    if isinstance(source, np.ndarray):
        return image_from_array(source)
    try:
        data = _bytes_of(source)
    except OSError as error:
        raise PhotoError("unreadable", f"It cannot be read: {error.strerror or error}.") from None
    check_length(len(data))
    return PictureFile(data)


def _bytes_of(source: object) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if isinstance(source, str | PathLike):
        path = Path(source)
        check_length(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(size or MOST_BYTES + 1)  # A pipe has no size.
    if source is None:
        raise PhotoError("unreadable", "The photo is None, as from cv2.imread when it cannot read a file.")
    if hasattr(source, "read") and isinstance(source.read(0), bytes):
        return bytes(source.read(MOST_BYTES + 1))
    raise PhotoError(
        "not-a-picture",
        f"A photo is a path, bytes, a binary file, a Pillow image or an array, not {type(source).__name__}.",
    )


def _loaded(image: Image.Image) -> Image.Image:
    if 0 in image.size:
        raise PhotoError("not-a-picture", "The image has no pixels.")
    check_pixels(image.size, baseline_jpeg=False)
    try:
        image.load()
    except (AssertionError, ValueError) as error:
        raise PhotoError("unreadable", "The image cannot be read. Its file may have been closed.") from error
    except (OSError, SyntaxError) as error:
        raise cut_short() from error
    return image
