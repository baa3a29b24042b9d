"""Outlines from another kind of detector, written as our own detector's cells."""

import cv2
import numpy as np

from vision.geometry import Array, axes, centres
from vision.networks.encodings import AREA, CELL, FACE_UP, encode_axes

NEVER = -30.0  # the logit of what a network has no output for
# A detection marks the area map from this score up.
_LEAST_TO_MARK = 0.4
# The map is painted this many times finer than the cells, and averaged.
_FINENESS = 4


def as_cells(outlines: Array, scores: Array, channels: Array, shape: tuple[int, ...]) -> list[Array]:
    """The logits and codes for a view of this shape. A cell tells of the best outline centred in it.

    `channels` says of each outline whether it is FACE_UP or FACE_DOWN.
    """
    rows, columns = shape[0] // CELL, shape[1] // CELL
    logits, codes = np.full((rows * columns, AREA + 1), NEVER), np.zeros((rows * columns, 8))
    best_first = np.argsort(-scores)
    middles = centres(outlines) / CELL
    places = middles.clip(0, (columns - 1, rows - 1)).astype(int)
    cells, firsts = np.unique((places @ (1, columns))[best_first], return_index=True)
    kept = best_first[firsts]
    logits[cells, channels[kept]] = _logit(scores[kept])
    codes[cells, :2] = middles[kept] - places[kept] - 0.5
    codes[cells, 2:] = encode_axes(axes(outlines[kept]))
    marking = kept[(channels[kept] == FACE_UP) & (scores[kept] > _LEAST_TO_MARK)]
    logits[:, AREA] = area_logits(outlines[marking], rows, columns)
    return [logits[None], codes[None]]


def area_logits(outlines: Array, rows: int, columns: int) -> Array:
    """A map of where tiles lie, for a detector that draws none. It cannot show a tile with no outline."""
    fine = np.zeros((rows * _FINENESS, columns * _FINENESS), np.uint8)
    for corners in np.rint(outlines * _FINENESS / CELL - 0.5).astype(np.int32):
        cv2.fillConvexPoly(fine, corners, (255,))
    return _logit(cv2.resize(fine, (columns, rows), interpolation=cv2.INTER_AREA).ravel() / 255)


def _logit(shares: Array) -> Array:
    shares = shares.clip(1e-6, 1 - 1e-6)
    return np.asarray(np.log(shares / (1 - shares)))
