"""Close-ups of tiles, side by side in one picture."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from vision.geometry import Array, centres
from vision.photos.photo import Photo

MOST_CELLS = 96
_CELL, _CAPTION, _COLUMNS = 220, 40, 6
_SURROUNDINGS = 1.5  # a close-up's side, in tile lengths
_NAME_LETTERS = 30


def close_up(photo: Photo, outline: Array) -> Image.Image:
    pixels = photo.pixels()
    outline = outline * np.divide(pixels.shape[1::-1], photo.size)
    side = max(8, round(np.linalg.norm(outline - np.roll(outline, 1, axis=0), axis=1).max() * _SURROUNDINGS))
    left, top = (centres(outline) - side / 2).round().astype(int).tolist()
    cell = Image.new("RGB", (side, side))
    inside = pixels[max(0, top) : max(0, top + side), max(0, left) : max(0, left + side)]
    if inside.size:
        cell.paste(Image.fromarray(inside), (max(0, -left), max(0, -top)))
    cell = cell.resize((_CELL, _CELL))
    corners = (outline - (left, top)) * _CELL / side
    ImageDraw.Draw(cell).polygon(corners.ravel().tolist(), outline="magenta")
    return cell


def contact_sheet(cells: Sequence[tuple[Image.Image, str, str]]) -> Image.Image:
    """Each cell is a close-up, a caption, and where the tile is from."""
    rows = max(1, -(-len(cells) // _COLUMNS))
    sheet = Image.new("RGB", (_CELL * _COLUMNS, (_CELL + _CAPTION) * rows))
    pen = ImageDraw.Draw(sheet)
    if not cells:
        pen.text((8, 8), "No failures.", font_size=16)
    for number, (picture, caption, source) in enumerate(cells):
        left, top = number % _COLUMNS * _CELL, number // _COLUMNS * (_CELL + _CAPTION)
        sheet.paste(picture, (left, top))
        pen.text((left + 3, top + _CELL + 2), caption, "yellow", font_size=15)
        pen.text((left + 3, top + _CELL + 21), source[-_NAME_LETTERS:], "silver", font_size=12)
    return sheet
