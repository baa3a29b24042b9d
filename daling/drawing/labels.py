"""Names on a photo: each beside its own hand, and on no tile and no other name."""

from typing import NamedTuple

import numpy as np

from daling.drawing.marks import corners_in
from daling.sheet import Hand, Sheet, Snapshot
from daling.views.grid import Grid, Row, briefly, letters
from vision.internal import Array

_HEIGHT = 0.068  # of the long side of the tiles' extent, which makes some 18 pixels on a phone
_LETTER_WIDTH = 0.42  # of a label's height
_ROWS_BEYOND = 2  # where the tiles leave no room, labels go round them


class Label(NamedTuple):
    row: Row
    text: str
    x: float
    y: float
    width: float
    height: float
    points_to: tuple[float, float]  # its hand's nearest corner, as others may lie just as near


def main_photo(sheet: Sheet) -> Snapshot | None:
    """The one that shows most of the round."""

    def shown(photo: Snapshot) -> int:
        return sum(len(_boxes_of(hand, photo)) for hand in sheet.hands) + len(corners_in(sheet.table, photo))

    return max((photo for photo in sheet.photos if photo.width), key=shown, default=None)


def place_labels(grid: Grid, photo: Snapshot) -> list[Label]:
    sheet, labels = grid.sheet, list[Label]()
    hands = [_boxes_of(row.hand, photo) for row in grid.rows]
    rest = _boxes(corners_in(sheet.table + sheet.loose, photo))
    extent = _extent(np.concatenate([rest, *hands]), photo)
    height = float((extent[2:] - extent[:2]).max()) * _HEIGHT
    for row, own, text in zip(grid.rows, hands, briefly([row.label.text for row in grid.rows]), strict=True):
        if not len(own) or not row.is_named:
            continue
        width = (letters(text) + 2) * _LETTER_WIDTH * height
        spots = _spots(extent, width, height)
        to_own = _distances(spots, own)
        to_others = _distances(spots, np.concatenate([rest, *(one for one in hands if one is not own)]))
        placed = np.array([[one.x, one.y, one.x + one.width, one.y + one.height] for one in labels])
        clearance = np.min([to_own, to_others, _distances(spots, placed.reshape(-1, 4))], axis=0)
        beyond = np.maximum(extent[:2] - spots[:, :2], spots[:, 2:] - extent[2:]).clip(0).sum(axis=1)
        middle = own.reshape(-1, 2).mean(axis=0)
        off_centre = np.linalg.norm((spots[:, :2] + spots[:, 2:]) / 2 - middle, axis=1)
        # A name that is nearer another hand would seem to be that one's.
        cost = to_own + off_centre / 4 + beyond + 2 * height * (to_others < to_own + height / 2)
        spot = spots[np.where(clearance > height / 5, cost, np.inf).argmin()].round()
        corners = _corners_of(row.hand, photo).reshape(-1, 2)
        nearest = corners[_distances(np.tile(corners, 2), spot[None]).argmin()].round()
        x, y, *_ = spot.tolist()
        labels.append(Label(row, text, x, y, round(width), round(height), tuple(nearest.tolist())))
    return labels


def frame(sheet: Sheet, photo: Snapshot, labels: list[Label]) -> str:
    """An SVG viewBox that holds the tiles and their labels, and leaves out the rest of the room."""
    names = np.array([[one.x, one.y, one.x + one.width, one.y + one.height] for one in labels]).reshape(-1, 4)
    hands = [_boxes_of(hand, photo) for hand in sheet.hands]
    extent = _extent(np.concatenate([_boxes(corners_in(sheet.pieces, photo)), names, *hands]), photo)
    size = extent[2:] - extent[:2]
    margin = size.max() / 40
    return " ".join(f"{value:.0f}" for value in (*(extent[:2] - margin), *(size + 2 * margin)))


def _extent(boxes: Array, photo: Snapshot) -> Array:
    if not len(boxes):
        return np.array([0, 0, photo.width, photo.height], float)
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _spots(extent: Array, width: float, height: float) -> Array:
    """Boxes where a label might go, as left, top, right and bottom."""
    step, beyond = height / 3, _ROWS_BEYOND * (height + height / 3)
    lefts = np.arange(extent[0] - width / 2, extent[2], step)
    tops = np.arange(extent[1] - beyond, extent[3] + beyond, step)
    left, top = (grid.ravel() for grid in np.meshgrid(lefts, tops))
    return np.stack([left, top, left + width, top + height], axis=1)


def _corners_of(hand: Hand, photo: Snapshot) -> Array:
    """Of its tiles, or of the place where it lay if they come from a close-up."""
    if hand.lay and hand.lay.photo == photo.id:
        square = np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]]) * photo.width / 24
        return np.asarray(square + hand.lay.point)
    return corners_in(hand.pieces, photo)


def _boxes_of(hand: Hand, photo: Snapshot) -> Array:
    return _boxes(_corners_of(hand, photo))


def _boxes(corners: Array) -> Array:
    return np.concatenate([corners.min(axis=1), corners.max(axis=1)], axis=1)


def _distances(spots: Array, boxes: Array) -> Array:
    """From each spot to the nearest box, which is 0 where they overlap."""
    gaps = np.maximum(boxes[:, :2] - spots[:, None, 2:], spots[:, None, :2] - boxes[:, 2:]).clip(0)
    return np.asarray(np.linalg.norm(gaps, axis=2).min(axis=1, initial=np.inf))
