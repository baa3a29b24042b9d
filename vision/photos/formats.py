"""Picture formats, known by their first bytes."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, BinaryIO

from vision.photos.errors import PhotoError

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

NAMES = "JPEG, HEIC, AVIF, PNG, WebP, TIFF, BMP or GIF"

_SIGNATURES = {
    "JPEG": rb"\xff\xd8\xff",
    "PNG": rb"\x89PNG\r\n",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\x00|MM\x00[*+]",
    "BMP": rb"BM.{12}[\x0c\x28\x34\x38\x40\x6c\x7c]\x00\x00\x00",
    "GIF": rb"GIF8[79]a",
    "AVIF": rb"....ftyp(....){0,6}avi[fs]",
    "HEIC": rb"....ftyp(hei[cxms]|hev[cxms]|mif1|msf1)",
    # The rest are known only so that a refusal can name them.
    "JPEG XL": rb"\xff\x0a|\x00\x00\x00\x0cJXL ",
    "JPEG 2000": rb"\xff\x4f\xff\x51|\x00\x00\x00\x0cjP  ",
    "Photoshop": rb"8BPS\x00",
    "camera raw": rb"....ftypcrx |FUJIFILMCCD-RAW|IIRO\x08\x00|IIU\x00",
    "Netpbm": rb"P[1-6]\s(#[^\n]*\n)*\d+\s\d+\s",
    "SVG": rb"(<\?xml[^>]*>\s*)?<svg",
    "video": rb"\x00...ftyp|\x1a\x45\xdf\xa3|RIFF....AVI ",
}
# Each decoder is imported only when needed. Using it directly also leaves Pillow's process-wide
# registry and size guard alone: the guard would refuse a 200 MP phone photo.
_DECODERS = {
    "JPEG": ("PIL.JpegImagePlugin", "JpegImageFile"),
    "PNG": ("PIL.PngImagePlugin", "PngImageFile"),
    "WebP": ("PIL.WebPImagePlugin", "WebPImageFile"),
    "TIFF": ("PIL.TiffImagePlugin", "TiffImageFile"),
    "BMP": ("PIL.BmpImagePlugin", "BmpImageFile"),
    "GIF": ("PIL.GifImagePlugin", "GifImageFile"),
    "AVIF": ("PIL.AvifImagePlugin", "AvifImageFile"),
    "HEIC": ("pillow_heif", "HeifImageFile"),
}


def format_of(start: bytes) -> str | None:
    """The name of a picture's or a video's format, whether or not it can be read."""
    for name, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return name
    return None


def readable_format_of(start: bytes) -> str:
    name = format_of(start)
    if name is None:
        raise PhotoError("not-a-picture", f"This is not a picture. Use {NAMES}.")
    if name not in _DECODERS:
        raise PhotoError("not-a-picture", f"{name[0].upper()}{name[1:]} files are not read. Use {NAMES}.")
    return name


def read_header(file: BinaryIO, name: str) -> "ImageFile":
    module, decoder = _DECODERS[name]
    image: ImageFile = getattr(import_module(module), decoder)(file)
    return image
