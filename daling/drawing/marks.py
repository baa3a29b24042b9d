"""Outlines round tiles on a photo."""

import cv2
import numpy as np

from daling.sheet import Piece, Snapshot
from vision.internal import Array

# An outline stands clear of its tiles by this much of their size, so that it hides no pip.
_ROOMY = 1.15
# A close-up also shows what lies round its tiles, where a missing one may be. In tile lengths.
_SURROUNDINGS = 0.7


def corners_in(pieces: list[Piece], photo: Snapshot) -> Array:
    """The corners (n, 4, 2) of those pieces that lie in the photo."""
    return np.array([piece.corners for piece in pieces if piece.photo == photo.id], np.float32).reshape(
        -1, 4, 2
    )


def outline(pieces: list[Piece], photo: Snapshot) -> str:
    """The SVG points of one outline round the pieces. Empty if the photo shows none of them."""
    corners = corners_in(pieces, photo)
    if not len(corners):
        return ""
    middles = corners.mean(axis=1, keepdims=True)
    roomy = middles + (corners - middles) * _ROOMY
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in cv2.convexHull(roomy.reshape(-1, 2))[:, 0])


def window(pieces: list[Piece], photo: Snapshot) -> str:
    """An SVG viewBox that shows the pieces close up."""
    corners = corners_in(pieces, photo)
    margin = np.ptp(corners, axis=1).max() * _SURROUNDINGS / 2
    low, high = corners.min(axis=(0, 1)) - margin, corners.max(axis=(0, 1)) + margin
    return " ".join(f"{value:.0f}" for value in (*low, *(high - low)))
