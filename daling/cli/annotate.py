"""Draws tiles, groups and winners on a copy of a photo."""

from functools import cache
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from daling.language import signed
from scorer import Settlement
from vision import Reading
from vision.internal import Array, Photo, widths

_SIDE = 1600
_PLAIN, _DOUBT, _WINNER, _GROUP = "#ffffff", "#ff7ae0", "#ffd23f", "#56b4e9"
# Pillow's own font has only Latin letters, so the system's are tried first.
_FONTS = ("DejaVuSans.ttf", "arial.ttf", "Arial Unicode.ttf", "NotoSansCJK-Regular.ttc", "msjh.ttc")

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def annotate(
    photo: Photo, number: int, reading: Reading, settlement: Settlement | None, named_after: Path
) -> None:
    """Mark up photo `number` of a reading, and save it under a name that no file has."""
    image = ImageOps.contain(Image.fromarray(photo.pixels(_SIDE)), (_SIDE, _SIDE))
    pen = ImageDraw.Draw(image)
    outlines = (
        np.array([tile.corners for tile in reading.tiles]).reshape(-1, 4, 2) * image.width / photo.size[0]
    )

    def here(cluster: tuple[int, ...]) -> bool:
        return bool(cluster) and reading.tiles[cluster[0]].photo == number

    for seat, hand in enumerate(reading.hands):
        for size, group in enumerate(hand):
            if here(group):
                won = settlement is not None and settlement.takers[size] == seat
                _ring(pen, outlines[list(group)], _WINNER if won else _GROUP, 7 if won else 3)
    for outline, tile in zip(outlines, reading.tiles, strict=True):
        if tile.photo == number:
            colour = _DOUBT if tile.doubtful else _PLAIN
            pen.polygon(outline.ravel().tolist(), outline=colour, width=3 if tile.doubtful else 1)
            _label(
                pen,
                outline.mean(axis=0),
                f"{tile.tile}{'?' * tile.doubtful}",
                colour,
                int(np.clip(widths(outline) * 0.4, 11, 40)),
            )
    captions = [(reading.table, _table_caption(settlement), _PLAIN)]
    captions += [(sum(hand, ()), *_hand_caption(seat, settlement)) for seat, hand in enumerate(reading.hands)]
    for cluster, caption, colour in captions:
        if here(cluster):
            corners = outlines[list(cluster)].reshape(-1, 2)
            above, below = corners[:, 1].min() - 34, corners[:, 1].max() + 34
            _label(pen, np.array([corners[:, 0].mean(), above if above > 20 else below]), caption, colour, 30)
    for doubt in reading.doubts:
        if doubt.point and doubt.photo == number and len(doubt.tiles) != 1:
            _label(pen, np.array(doubt.point) * image.width / photo.size[0], "?", _DOUBT, 48)
    _save_new(image, named_after)


def _table_caption(settlement: Settlement | None) -> str:
    return f"Target {settlement.round.target}, {settlement.round.colour}" if settlement else "Table"


def _hand_caption(seat: int, settlement: Settlement | None) -> tuple[str, str]:
    if not settlement:
        return f"Hand {seat + 1}", _PLAIN
    name, won = settlement.round.players[seat].name, seat in settlement.takers
    name = name if _font_for(name, 30) else f"Hand {seat + 1}"
    return f"{name}{' wins' * won}: {signed(settlement.net[seat])}", _WINNER if won else _PLAIN


def _ring(pen: ImageDraw.ImageDraw, outlines: Array, colour: str, width: int) -> None:
    middles = outlines.mean(axis=1, keepdims=True)
    hull = cv2.convexHull((middles + (outlines - middles) * 1.12).reshape(-1, 2).astype(np.float32))
    pen.polygon(hull.ravel().tolist(), outline=colour, width=width)


def _label(pen: ImageDraw.ImageDraw, middle: Array, text: str, colour: str, size: int) -> None:
    font = _font_for(text, size)
    if not font:
        font, text = ImageFont.load_default(size), text.replace("−", "-")
    reach = pen.textlength(text, font) / 2 + 4
    at = (float(np.clip(middle[0], reach, pen.im.size[0] - reach)), float(middle[1]))
    left, top, right, bottom = pen.textbbox(at, text, font, anchor="mm")
    pen.rounded_rectangle((left - 3, top - 3, right + 3, bottom + 3), 4, "#000000")
    pen.text(at, text, colour, font, anchor="mm")


def _font_for(text: str, size: int) -> Font | None:
    """A font that has every letter of the text, if this machine has one."""

    def shape(font: Font, letter: str) -> bytes:
        return bytes(font.getmask(letter))

    return next(
        (
            font
            for font in _fonts(size)
            if all(shape(font, letter) != shape(font, "\uffff") for letter in text.replace(" ", ""))
        ),
        None,
    )


@cache
def _fonts(size: int) -> list[Font]:
    fonts: list[Font] = []
    for name in _FONTS:
        try:
            fonts.append(ImageFont.truetype(name, size))
        except OSError:
            continue
    return [*fonts, ImageFont.load_default(size)]


def _save_new(image: Image.Image, named_after: Path) -> None:
    stem = "photo" if named_after.name == "-" else named_after.stem[:60]
    try:
        named_after.parent.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            try:
                with named_after.with_name(f"{stem}-marked{f'-{copy}' if copy > 1 else ''}.jpg").open(
                    "xb"
                ) as file:
                    return image.save(file, "JPEG", quality=88)
            except FileExistsError:
                continue
    except OSError as error:
        raise OSError(
            error.errno, f"A marked-up photo cannot be saved in {named_after.parent}: {error.strerror}."
        ) from None
