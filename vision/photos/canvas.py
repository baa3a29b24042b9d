"""A copy of a photo to draw on, in the pixels of the full-size photo."""

from contextlib import suppress
from functools import cache
from unicodedata import east_asian_width

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from vision.geometry import Array

_SIDE = 1600
# Those of Linux, Windows and macOS. Pillow's own font has only Latin letters.
_ALPHABET_FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial Unicode.ttf")
_CHINESE_FONTS = ("NotoSansCJK-Regular.ttc", "msjh.ttc", "Arial Unicode.ttf")
_RING_MARGIN = 1.12
_CAPTION_SIZE = 30
_CAPTION_DISTANCE = 34


class Canvas:
    def __init__(self, pixels: Array, full_size: tuple[int, int]) -> None:
        self._image = ImageOps.contain(Image.fromarray(pixels), (_SIDE, _SIDE))
        self._pen = ImageDraw.Draw(self._image)
        self.scale = self._image.width / full_size[0]

    def outline(self, corners: Array, colour: str, width: int) -> None:
        self._pen.polygon((corners * self.scale).ravel().tolist(), outline=colour, width=width)

    def ring(self, outlines: Array, colour: str, width: int) -> None:
        """One line round several tiles, a little way off them."""
        middles = outlines.mean(axis=1, keepdims=True)
        corners = (middles + (outlines - middles) * _RING_MARGIN).reshape(-1, 2)
        self.outline(cv2.convexHull(corners.astype(np.float32)), colour, width)

    def caption(self, outlines: Array, text: str, colour: str) -> None:
        """Text above some tiles, or below them where there is no room."""
        across, down = outlines.reshape(-1, 2).T
        distance = _CAPTION_DISTANCE / self.scale
        y = down.min() - distance if down.min() > 1.6 * distance else down.max() + distance
        self.label(np.array([across.mean(), y]), text, colour, _CAPTION_SIZE)

    def label(self, middle: Array, text: str, colour: str, size: int) -> None:
        font = font_for(text, size)
        reach = self._pen.textlength(text, font) / 2 + 4
        x, y = (middle * self.scale).tolist()
        at = (float(np.clip(x, reach, self._image.width - reach)), y)
        left, top, right, bottom = self._pen.textbbox(at, text, font, anchor="mm")
        self._pen.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 4, "#000000")
        self._pen.text(at, text, colour, font, anchor="mm")

    def bgr(self) -> Array:
        return cv2.cvtColor(np.asarray(self._image), cv2.COLOR_RGB2BGR)


def can_write(text: str) -> bool:
    return text.isascii() or _font_of_its_script(text, _CAPTION_SIZE) is not None


def font_for(text: str, size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return _font_of_its_script(text, size) or ImageFont.load_default(size)


def _font_of_its_script(text: str, size: int) -> ImageFont.FreeTypeFont | None:
    is_chinese = any(east_asian_width(letter) == "W" for letter in text)
    return _installed_font(_CHINESE_FONTS if is_chinese else _ALPHABET_FONTS, size)


@cache
def _installed_font(names: tuple[str, ...], size: int) -> ImageFont.FreeTypeFont | None:
    for name in names:
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return None
