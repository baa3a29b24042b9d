"""An array in OpenCV's channel order to a Pillow image."""

import numpy as np
from PIL import Image

from vision.geometry import Array
from vision.photos.errors import PhotoError
from vision.photos.limits import check_pixels

# For each number of channels: Pillow's mode, and its name for OpenCV's order.
_CHANNEL_ORDERS = {1: ("L", "L"), 3: ("RGB", "BGR"), 4: ("RGBA", "BGRA")}


def image_from_array(array: Array) -> Image.Image:
    channels = array.shape[2] if array.ndim == 3 else 1
    if array.ndim not in (2, 3) or channels not in _CHANNEL_ORDERS or not array.size:
        raise PhotoError(
            "not-a-picture",
            f"The array's shape is {array.shape}, but a photo's is (height, width, 3), in BGR order.",
        )
    if array.dtype not in (np.uint8, np.uint16):
        raise PhotoError("not-a-picture", f"The array holds {array.dtype}. Give it as uint8, from 0 to 255.")
    height, width = array.shape[:2]
    check_pixels((width, height), baseline_jpeg=False)
    if array.dtype == np.uint16:
        array = (array >> 8).astype(np.uint8)
    mode, order = _CHANNEL_ORDERS[channels]
    return Image.frombytes(mode, (width, height), np.ascontiguousarray(array).data, "raw", order)
