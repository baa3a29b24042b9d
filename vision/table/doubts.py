"""What a reading is unsure of."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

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
    "unknown-seats",
]
OF_THE_WHOLE_ROUND: tuple[Code, ...] = ("no-table", "hand-count")


@dataclass(frozen=True)
class Doubt:
    """A reason to ask a person. `tiles` index the reading's tiles; `point` is (x, y) in photo `photo`."""

    code: Code
    message: str = ""
    tiles: tuple[int, ...] = ()
    photo: int = 0
    point: tuple[float, float] | None = None


def tiles_in(doubts: Iterable[Doubt]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(tile for doubt in doubts for tile in doubt.tiles))
