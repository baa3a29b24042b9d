"""Merges a round's matters into a few doubts, led by the likeliest cause. No doubtful tile is left out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from vision.table.doubts import Code, Doubt
from vision.table.wording import message, message_of_several

MOST_DOUBTS = 3

# A cause comes before what it could explain.
_CAUSES_FIRST: tuple[Code, ...] = (
    "not-a-round",
    "no-tiles",
    "cut-tile",
    "covered-tile",
    "glare",
    "face-down-hand",
    "foreign-tile",
    "repeated-hand",
    "faint-tiles",
    "missing-tile",
    "spare-tile",
    "extra-copy",
    "unclear-table",
    "unclear-hands",
    "unclear-groups",
    "unsure-face",
    "colour-clash",
    "no-table",
    "hand-count",
)
# What hides part of one tile may hide the whole of its neighbour.
_HIDING: tuple[Code, ...] = ("cut-tile", "covered-tile", "glare")
_OF_THE_ROUND_AS_A_WHOLE: tuple[Code, ...] = ("no-table", "hand-count")
_OF_SHAPE: tuple[Code, ...] = (
    "missing-tile",
    "spare-tile",
    "unclear-table",
    "unclear-hands",
    "unclear-groups",
)


class Matter(NamedTuple):
    """One thing for a person to settle, and where it lies."""

    doubt: Doubt
    place: str = ""


def merged(matters: Sequence[Matter], is_a_round: bool) -> tuple[Doubt, ...]:
    by_cause: dict[Code, list[Matter]] = {code: [] for code in _CAUSES_FIRST}
    for matter in matters:
        by_cause[_cause_of(matter.doubt, matters, is_a_round)].append(matter)
    return at_most(MOST_DOUBTS, [_as_one(cause, effects) for cause, effects in by_cause.items() if effects])


def at_most(count: int, doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """The last that is kept takes over the tiles of those that are not."""
    if len(doubts) <= count:
        return tuple(doubts)
    *kept, last = doubts[:count]
    others = "Once that is cured, more may need a check."
    text = last.message if last.message.endswith(others) else f"{last.message} {others}"
    return (*kept, replace(last, message=text, tiles=_tiles_of(doubts[count - 1 :])))


def _cause_of(doubt: Doubt, matters: Sequence[Matter], is_a_round: bool) -> Code:
    if not is_a_round and doubt.code in (*_OF_SHAPE, *_OF_THE_ROUND_AS_A_WHOLE, "extra-copy"):
        return "not-a-round"
    if doubt.code in _OF_SHAPE:
        for other, _ in matters:
            if other.code in _HIDING and other.tiles[0] in doubt.tiles:
                return other.code
    return doubt.code


def _as_one(cause: Code, effects: list[Matter]) -> Doubt:
    own = [matter for matter in effects if matter.doubt.code == cause]
    tiles = _tiles_of([matter.doubt for matter in own + effects])
    if not own:
        return Doubt(cause, message(cause), tiles)
    if len(own) == 1:
        return replace(own[0].doubt, tiles=tiles)
    return replace(own[0].doubt, tiles=tiles, message=message_of_several(cause, [one.place for one in own]))


def _tiles_of(doubts: Sequence[Doubt]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(tile for doubt in doubts for tile in doubt.tiles))
