"""Picture formats, known by their first bytes."""

import re
from importlib import import_module
from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

SIGNATURE_BYTES = 64
NAMES = "JPEG, HEIC, AVIF, PNG, WebP, TIFF or BMP"

# Each decoder is imported only when needed. Using it directly also leaves Pillow's process-wide
# registry and size guard alone: the guard would refuse a 200 MP phone photo.
_FORMATS = {
    "JPEG": (rb"\xff\xd8\xff", "PIL.JpegImagePlugin", "JpegImageFile"),
    "PNG": (rb"\x89PNG\r\n", "PIL.PngImagePlugin", "PngImageFile"),
    "WebP": (rb"RIFF....WEBP", "PIL.WebPImagePlugin", "WebPImageFile"),
    "TIFF": (rb"II[*+]\x00|MM\x00[*+]", "PIL.TiffImagePlugin", "TiffImageFile"),
    "BMP": (rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00", "PIL.BmpImagePlugin", "BmpImageFile"),
    "AVIF": (rb"....ftyp(....){0,6}avi[fs]", "PIL.AvifImagePlugin", "AvifImageFile"),
    "HEIC": (rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)", "pillow_heif", "HeifImageFile"),
}


def format_of(start: bytes) -> str | None:
    return next(
        (name for name, (signature, *_) in _FORMATS.items() if re.match(signature, start, re.DOTALL)), None
    )


def read_header(data: bytes, name: str) -> "ImageFile":
    _, module, decoder = _FORMATS[name]
    image: ImageFile = getattr(import_module(module), decoder)(BytesIO(data))
    return image
