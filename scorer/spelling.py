"""Tiles and groups of tiles, as people type them."""

import re
import unicodedata
from itertools import pairwise

from scorer.errors import NotationError, excerpt
from scorer.rounds import GROUP_SIZES, Group
from scorer.tiles import Tile

# A bare tile takes no "|", which between bare tiles splits groups.
TILE = re.compile(
    r"\[ ?(\d{1,3}) ?[-:|] ?(\d{1,3}) ?\]|(?<![\w\[])(\d{1,3})[-:](\d{1,3})(?![-:\w\]])", re.ASCII
)

_LOOKALIKES = str.maketrans("–—−‐‑∶、【】", "-----:,[]")
# What may stand between two tiles, weakest first. Groups end at the two strongest gaps.
_GAPS = ("", " ", "  ", "\t", ",", ";", "|", "/")
_SEPARATORS = "".join(_GAPS)


def plain(text: str) -> str:
    """The text with full-width and typographic marks made ASCII, letter for letter."""
    folded = {ord(old): new for old in set(text) if len(new := unicodedata.normalize("NFKC", old)) == 1}
    return text.translate(folded).translate(_LOOKALIKES)


def parse_tile(text: str) -> Tile:
    found = TILE.fullmatch(plain(text).strip().replace("|", ":"))
    if not found:
        raise _not_a_tile(text)
    return _tile(found)


def parse_tiles(text: str) -> Group:
    return _tiles_and_gaps(text)[0]


def parse_groups(text: str) -> tuple[Group, ...]:
    """The groups as typed, whatever their sizes. Six ungrouped tiles count as 1, 2 and 3."""
    tiles, gaps = _tiles_and_gaps(text)

    def split(strength: int) -> tuple[Group, ...]:
        cuts = [0, *(place + 1 for place, gap in enumerate(gaps) if gap >= strength), len(tiles)]
        return tuple(tiles[start:stop] for start, stop in pairwise(cuts) if stop > start)

    splits = [split(strength) for strength in sorted(set(gaps), reverse=True)]
    for groups in splits:
        if tuple(sorted(map(len, groups))) == GROUP_SIZES:
            return groups
    only_spaced = all(_GAPS[gap].isspace() for gap in gaps) and all(len(groups) != 3 for groups in splits)
    if len(tiles) == sum(GROUP_SIZES) and (len(splits) == 1 or only_spaced):
        return tiles[:1], tiles[1:3], tiles[3:]
    return min(splits, key=lambda groups: abs(len(groups) - 3), default=split(0))


def spell(group: Group) -> str:
    return "".join(f"[{tile}]" for tile in group)


def _tiles_and_gaps(text: str) -> tuple[Group, list[int]]:
    text = plain(text).rstrip(_SEPARATORS + ".。")
    found = list(TILE.finditer(text))
    ends = [0, *(edge for match in found for edge in match.span()), len(text)]
    between = [text[start:stop] for start, stop in zip(ends[::2], ends[1::2], strict=True)]
    for gap in between:
        if stray := gap.strip(_SEPARATORS):
            raise _not_a_tile(stray)
    strengths = [max(strength for strength, mark in enumerate(_GAPS) if mark in gap) for gap in between[1:-1]]
    return tuple(map(_tile, found)), strengths


def _tile(match: re.Match[str]) -> Tile:
    return Tile(*(int(half) for half in match.groups() if half))


def _not_a_tile(text: str) -> NotationError:
    return NotationError(f"{excerpt(text)} is not a tile. Write one as 6:5, 6-5 or [6:5].")
