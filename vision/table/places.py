"""Where in a photo something lies, in words."""

from collections.abc import Sequence

import numpy as np

from vision.geometry import Array

_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


def place_in_words(point: Array, corners: Array) -> str:
    """Where a point lies among the corners of a photo's tiles. Seen from afar, they may all be mid-frame."""
    low, high = corners.min(axis=0), corners.max(axis=0)
    # A single row has no top or bottom.
    span = np.maximum(high - low, (high - low).max() / 2)
    column, row = np.digitize((point - (low + high) / 2) / span, (-1 / 6, 1 / 6)).tolist()
    return _PLACES[row][column]


def told_apart(places: Sequence[str], points: Array) -> list[str]:
    """The places of some points, with those that share one numbered along the way that they spread."""
    distinct = list(places)
    for place in set(places):
        sharing = [number for number, other in enumerate(places) if other == place]
        if len(sharing) > 1:
            axis = int(np.ptp(points[sharing], axis=0).argmax())
            for rank, number in enumerate(sorted(sharing, key=lambda number: points[number, axis]), 1):
                distinct[number] = f"{place}, number {rank} from the {('left', 'top')[axis]}"
    return distinct
