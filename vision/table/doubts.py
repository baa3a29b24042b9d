"""What a reading is unsure of, and what to do about it."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from vision.geometry import Array

Code = Literal[
    "no-tiles",
    "unsure-face",
    "colour-clash",
    "extra-copy",
    "covered-tile",
    "cut-tile",
    "glare",
    "foreign-tile",
    "face-down-hand",
    "not-a-round",
    "faint-tiles",
    "missing-tile",
    "spare-tile",
    "unclear-groups",
    "unclear-hands",
    "unclear-table",
    "no-table",
    "repeated-hand",
    "hand-count",
]

MESSAGES: dict[Code, str] = {
    "no-tiles": "No face-up Chinese dominoes were found. Move closer, add light, and shoot from above.",
    "unsure-face": "The tile {place} may be {tile}, but is hard to read. Check it, "
    "or retake the photo from closer.",
    "colour-clash": "The tile {place} looks like {tile}, but its red pips do not fit. Check it.",
    "extra-copy": "The tile {place} looks like {tile}, one more than a set holds. Check for a "
    "second set, or a hand photographed twice.",
    "covered-tile": "Something covers part of the tile {place}. Clear it and retake the photo.",
    "cut-tile": "The frame cuts the tile {place}. Step back and retake the photo.",
    "glare": "A lamp is reflected on the tile {place}. Move a little to one side and retake the photo.",
    "foreign-tile": "The domino {place} has a blank half or more than six pips, so it is none of this "
    "game's. Take it off the table.",
    "face-down-hand": "The hand {place} still lies face down. Turn it up and retake the photo.",
    "not-a-round": "This does not look like a round of Da Ling: two table tiles, and for each player "
    "groups of 1, 2 and 3.",
    "faint-tiles": "There may be more tiles {place}, too faint to read. Check that no hand was left out.",
    "missing-tile": "The tiles {place} are short of a whole hand or table pair. Look for "
    "one face down, hidden or out of frame.",
    "spare-tile": "There are tiles to spare {place}. Turn over any that are not in play.",
    "unclear-groups": "The tiles {place} do not part clearly into groups of 1, 2 and 3. "
    "Leave a tile's width between groups.",
    "unclear-hands": "It is not clear which hand the group {place} belongs to. Move the hands further apart.",
    "unclear-table": "The pair {place} could be the table's or a player's. Lay the table "
    "pair well apart, in one photo only.",
    "no-table": "The two table tiles were not found. Lay them side by side, well apart from the hands.",
    "repeated-hand": "The hand {place} has the same tiles as another. Check that "
    "it was not photographed twice.",
    "hand-count": "Hands found: {found}, but {expected} should be playing. Check "
    "that every hand is in the frame.",
}

_PLACES = (
    ("at the top left", "at the top", "at the top right"),
    ("on the left", "in the middle", "on the right"),
    ("at the bottom left", "at the bottom", "at the bottom right"),
)


@dataclass(frozen=True)
class Doubt:
    """A reason to ask a person. `tiles` index the reading's tiles; `point` is (x, y) in photo `photo`."""

    code: Code
    message: str
    tiles: tuple[int, ...] = ()
    photo: int = 0
    point: tuple[float, float] | None = None


def place_in_words(point: Array, outlines: Array) -> str:
    """Where a point lies among a photo's tiles. Seen from afar, they may all be mid-frame."""
    corners = outlines.reshape(-1, 2)
    low, high = corners.min(axis=0), corners.max(axis=0)
    # A single row has no top or bottom.
    span = np.maximum(high - low, (high - low).max() / 2)
    column, row = np.digitize((point - (low + high) / 2) / span, (-1 / 6, 1 / 6)).tolist()
    return _PLACES[row][column]
