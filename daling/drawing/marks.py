"""Outlines round tiles on a photo."""

import cv2
import numpy as np

from daling.sheet import Piece, Snapshot
from vision.internal import Array

# An outline stands clear of its tiles by this much of their size, so that it hides no pip.
_ROOMY = 1.15
# What a close-up shows on each side of its tiles, in tile lengths.
_MARGIN = 0.35
# Enough for a gap and a further group, since that is where an unseen tile may lie.
_SURROUNDINGS = 2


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


def stood_upright(piece: Piece, width: int, height: int) -> str:
    """An SVG transform that takes the piece in its photo to a rectangle of this size."""
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)])
    matrix, *_ = np.linalg.lstsq(np.column_stack([piece.corners, np.ones(4)]), corners)
    return f"matrix({' '.join(f'{value:.4f}' for value in matrix.flat)})"


def window(pieces: list[Piece], photo: Snapshot, surroundings: bool) -> str:
    """An SVG viewBox that shows the pieces close up, and no more than the photo holds."""
    corners = corners_in(pieces, photo)
    margin = np.ptp(corners, axis=1).max() * (_SURROUNDINGS if surroundings else _MARGIN)
    low = np.maximum(corners.min(axis=(0, 1)) - margin, 0)
    high = np.minimum(corners.max(axis=(0, 1)) + margin, (photo.width, photo.height))
    return " ".join(f"{value:.0f}" for value in (*low, *(high - low)))
