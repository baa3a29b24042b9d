"""Sums up a round's doubts in a few, led by the likeliest cause. No doubtful tile is left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from vision.table.doubts import OF_THE_WHOLE_ROUND, Code, Doubt, tiles_in
from vision.table.wording import message, message_of_several

_MOST_DOUBTS = 3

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
)
# What hides part of one tile may hide the whole of its neighbour.
_HIDING: tuple[Code, ...] = ("cut-tile", "covered-tile", "glare")
_OF_SHAPE: tuple[Code, ...] = (
    "missing-tile",
    "spare-tile",
    "unclear-table",
    "unclear-hands",
    "unclear-groups",
)


def summarised(
    doubts: Sequence[Doubt], place_of: Callable[[Doubt], str], is_a_round: bool
) -> tuple[Doubt, ...]:
    by_cause: dict[Code, list[Doubt]] = {code: [] for code in _CAUSES_FIRST}
    for doubt in doubts:
        by_cause[_cause_of(doubt, doubts, is_a_round)].append(doubt)
    causes = [_as_one(cause, effects, place_of) for cause, effects in by_cause.items() if effects]
    return _at_most(_MOST_DOUBTS, causes)


def ending_with(summary: Sequence[Doubt], last: Doubt) -> tuple[Doubt, ...]:
    """For a doubt that is always said, since a caller may look for its code."""
    return (*_at_most(_MOST_DOUBTS - 1, [doubt for doubt in summary if doubt.code != last.code]), last)


def _at_most(count: int, doubts: Sequence[Doubt]) -> tuple[Doubt, ...]:
    """The last that is kept takes over the tiles of those that are not."""
    if len(doubts) <= count:
        return tuple(doubts)
    *kept, last = doubts[:count]
    others = "Once that is cured, more may need a check."
    text = last.message if last.message.endswith(others) else f"{last.message} {others}"
    return (*kept, replace(last, message=text, tiles=tiles_in(doubts[count - 1 :])))


def _cause_of(doubt: Doubt, doubts: Sequence[Doubt], is_a_round: bool) -> Code:
    if not is_a_round and doubt.code in (*_OF_SHAPE, *OF_THE_WHOLE_ROUND, "extra-copy"):
        return "not-a-round"
    if doubt.code in _OF_SHAPE:
        for other in doubts:
            if other.code in _HIDING and other.tiles[0] in doubt.tiles:
                return other.code
    return doubt.code


def _as_one(cause: Code, effects: list[Doubt], place_of: Callable[[Doubt], str]) -> Doubt:
    own = [doubt for doubt in effects if doubt.code == cause]
    tiles = tiles_in(own + effects)
    if not own:
        return Doubt(cause, message(cause), tiles)
    if len(own) == 1:
        return replace(own[0], tiles=tiles)
    return replace(own[0], tiles=tiles, message=message_of_several(cause, list(map(place_of, own))))
