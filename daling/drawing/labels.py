"""Names on a photo: each beside its own hand, and on no tile and no other name."""

import unicodedata
from typing import NamedTuple

import numpy as np

from daling.drawing.marks import corners_in
from daling.play.grid import Row
from daling.sheet import Piece, Sheet, Snapshot
from vision.internal import Array

_HEIGHT = 0.06  # of the photo's long side, which makes some 22 pixels on a phone
_LETTER_WIDTH = 0.42  # of a label's height; a Chinese character takes two
_MOST_LETTERS = 12
_ROWS_BEYOND = 2  # where the tiles fill the photo, labels go above or below it


class Label(NamedTuple):
    row: Row
    text: str
    x: float
    y: float
    width: float
    height: float
    target: tuple[float, float]  # the nearest corner of its hand, which a line leads to


def place_labels(rows: list[Row], sheet: Sheet, photo: Snapshot) -> list[Label]:
    height = max(photo.width, photo.height) * _HEIGHT
    labels: list[Label] = []
    for row in rows:
        own = corners_in(row.hand.pieces, photo).reshape(-1, 2)
        if not len(own):
            continue
        text = _shortened(row.name) + "?" * row.guessed
        text = f"★ {text}" if row.gained else text
        width = (_letters(text) + 1.5) * _LETTER_WIDTH * height
        spots = _spots(photo, width, height)
        others = [piece for piece in sheet.pieces if piece not in row.hand.pieces]
        to_own = _distances(spots, _boxes(row.hand.pieces, photo))
        to_others = _distances(spots, _boxes(others, photo))
        placed = np.array([[one.x, one.y, one.x + one.width, one.y + one.height] for one in labels])
        clearance = np.min([to_own, to_others, _distances(spots, placed.reshape(-1, 4))], axis=0)
        beyond_the_photo = np.maximum(-spots[:, 1], spots[:, 3] - photo.height).clip(0)
        off_centre = np.linalg.norm((spots[:, :2] + spots[:, 2:]) / 2 - own.mean(axis=0), axis=1)
        # A name that is nearer another hand would seem to be that one's.
        cost = to_own + off_centre / 4 + beyond_the_photo + 2 * height * (to_others < to_own + height / 2)
        x, y, *_ = spots[np.where(clearance > height / 8, cost, np.inf).argmin()].round().tolist()
        nearest = own[np.linalg.norm(own - (x + width / 2, y + height / 2), axis=1).argmin()].tolist()
        labels.append(Label(row, text, x, y, round(width), round(height), (nearest[0], nearest[1])))
    return labels


def frame(photo: Snapshot, labels: list[Label]) -> str:
    """An SVG viewBox that holds the photo and its labels."""
    top = min([0, *(label.y for label in labels)])
    bottom = max([photo.height, *(label.y + label.height for label in labels)])
    right = max([photo.width, *(label.x + label.width for label in labels)])
    return f"0 {top:.0f} {right:.0f} {bottom - top:.0f}"


def _spots(photo: Snapshot, width: float, height: float) -> Array:
    """Boxes where a label might go, as left, top, right and bottom."""
    step, beyond = height / 3, _ROWS_BEYOND * (height + height / 3)
    lefts = np.arange(0, max(photo.width - width, 1), step)
    tops = np.arange(-beyond, photo.height + beyond, step)
    left, top = (grid.ravel() for grid in np.meshgrid(lefts, tops))
    return np.stack([left, top, left + width, top + height], axis=1)


def _boxes(pieces: list[Piece], photo: Snapshot) -> Array:
    corners = corners_in(pieces, photo)
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def _distances(spots: Array, boxes: Array) -> Array:
    """From each spot to the nearest box, which is 0 where they overlap."""
    gaps = np.maximum(boxes[:, :2] - spots[:, None, 2:], spots[:, None, :2] - boxes[:, 2:]).clip(0)
    return np.asarray(np.linalg.norm(gaps, axis=2).min(axis=1, initial=np.inf))


def _letters(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" or letter in "★WM" else 1 for letter in text)


def _shortened(name: str) -> str:
    while _letters(name) > _MOST_LETTERS:
        name = name.removesuffix("…")[:-1] + "…"
    return name
