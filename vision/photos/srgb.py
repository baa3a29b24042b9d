"""Any decoded picture as 8-bit sRGB."""

from functools import lru_cache
from io import BytesIO
from itertools import product
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

# Both black and ivory tiles stand out against it.
_BEHIND_TRANSPARENCY = (130, 130, 130, 255)
_PLAIN_MODES = ("RGB", "L", "CMYK")
_STRIP_PIXELS = 1_000_000
_TRIAL_COLOURS = np.array([list(product((30, 128, 220), repeat=3))], np.uint8)
# Makers' sRGB profiles differ from each other by this many levels.
_SAME_COLOUR = 2


def to_srgb(image: Image.Image, shrink: int) -> Image.Image:
    """The picture, `shrink` times smaller. The image is left as it is, and may itself be the result."""
    profile = image.info.get("icc_profile")
    if image.mode not in _PLAIN_MODES or image.has_transparency_data:
        image = _flattened(image, shrink)
    elif shrink > 1:
        image = image.reduce(shrink)
    if isinstance(profile, bytes) and (transform := _transform_to_srgb(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


def is_srgb(image: Image.Image) -> bool:
    profile = image.info.get("icc_profile")
    return image.mode == "RGB" and not (isinstance(profile, bytes) and _transform_to_srgb(profile, "RGB"))


def _flattened(image: Image.Image, shrink: int) -> Image.Image:
    """An opaque 8-bit copy. It is made in strips, since each full-size step could take 256 MB."""
    rows = ceil(_STRIP_PIXELS / image.width / shrink) * shrink
    boxes = [(0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)]
    deep_grey = image.mode.startswith(("I", "F"))
    white = 65535.0
    if image.mode in ("I", "F"):
        white = max(1e-6, *(float(_levels(image.crop(box)).max()) for box in boxes))
    flat = Image.new("L" if deep_grey else "RGB", (ceil(image.width / shrink), ceil(image.height / shrink)))
    for box in boxes:
        strip = image.crop(box)
        if deep_grey:
            # Pillow would clip deep greys to white.
            strip = Image.fromarray(np.rint(_levels(strip) * (255 / white)).astype(np.uint8))
        elif strip.has_transparency_data:
            backdrop = Image.new("RGBA", strip.size, _BEHIND_TRANSPARENCY)
            strip = Image.alpha_composite(backdrop, strip.convert("RGBA"))
        flat.paste(strip.convert(flat.mode).reduce(shrink), (0, box[1] // shrink))
    return flat


def _levels(grey: Image.Image) -> np.ndarray:
    return np.nan_to_num(np.asarray(grey, np.float32), posinf=0, neginf=0).clip(0)


@lru_cache(maxsize=4)
def _transform_to_srgb(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None where the profile is broken, or changes nothing."""
    from PIL import ImageCms

    try:
        transform = ImageCms.buildTransform(BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
    except ImageCms.PyCMSError:
        return None
    if mode == "RGB":
        # The name cannot tell: that of Xiaomi's Display P3 profile starts with "sRGB".
        converted = np.asarray(transform.apply(Image.fromarray(_TRIAL_COLOURS)), int)
        if np.abs(converted - _TRIAL_COLOURS).max() <= _SAME_COLOUR:
            return None
    return transform
