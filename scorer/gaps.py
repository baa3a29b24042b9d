"""Where the groups of a typed hand end, going by what stands between its tiles."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from scorer.errors import NotationError
from scorer.rounds import GROUP_SIZES, HAND_SIZE, Group, is_hand

# Weakest first. Chinese lists the parts of one item with "、", and ends the item with a comma.
MARKS = "\t、,;|/"
_NO_MARK = -1
_COMMAS = (MARKS.index("、"), MARKS.index(","))
_TAB_COLUMNS = 8


class Gap(NamedTuple):
    """What stands between two tiles. Gaps compare by strength, field by field."""

    mark: int  # the place in MARKS of its strongest mark
    repeats: int  # of that mark
    columns: int


def split_at_gaps(tiles: Group, typed_gaps: Sequence[str]) -> tuple[Group, ...]:
    """The groups as typed, whatever their sizes. Six tiles with one gap throughout count as 1, 2 and 3."""
    if len(tiles) == HAND_SIZE and len(set(typed_gaps)) == 1:
        return tiles[:1], tiles[1:3], tiles[3:]
    gaps = [_measured(typed) for typed in typed_gaps]
    splits = {weakest: _split(tiles, gaps, weakest) for weakest in sorted(set(gaps), reverse=True)}
    for weakest, groups in splits.items():
        if is_hand(groups):
            if any(_rivals(gap, weakest) for gap in gaps):
                raise _unclear()
            return groups
    if len(tiles) == HAND_SIZE and len({gap.mark for gap in gaps}) == 1:
        raise _unclear()
    # No hand was typed. The nearest thing to one makes for the best message.
    ungrouped = (tiles,) if tiles else ()
    return min(splits.values(), key=lambda groups: abs(len(groups) - len(GROUP_SIZES)), default=ungrouped)


def _measured(typed: str) -> Gap:
    narrow = unicodedata.normalize("NFKC", typed)
    mark = max((MARKS.find(letter) for letter in narrow), default=_NO_MARK)
    repeats = 0 if mark == _NO_MARK else narrow.count(MARKS[mark])
    return Gap(mark, repeats, sum(map(_columns, typed)))


def _columns(letter: str) -> int:
    if letter == "\t":
        return _TAB_COLUMNS
    return 2 if unicodedata.east_asian_width(letter) in ("F", "W") else 1


def _split(tiles: Group, gaps: Sequence[Gap], weakest: Gap) -> tuple[Group, ...]:
    """The tiles, parted at every gap that is at least so strong."""
    ends = [place for place, gap in enumerate(gaps, 1) if gap >= weakest]
    return tuple(tiles[start:stop] for start, stop in pairwise([0, *ends, len(tiles)]))


def _rivals(inner: Gap, between_groups: Gap) -> bool:
    """Commas are as often typed within a group, so a wider blank may be what was meant to end one."""
    is_blank = inner.mark < min(_COMMAS)
    return between_groups.mark in _COMMAS and is_blank and inner.columns > between_groups.columns


def _unclear() -> NotationError:
    return NotationError(
        "The gaps between the tiles differ, and leave the grouping unclear. "
        "Put / between the groups, as in 4:3 / 6:5 5:1 / 1:1 6:3 3:3."
    )
