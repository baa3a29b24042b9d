"""Tiles and groups of tiles, as people type them."""

import re
import unicodedata
from functools import lru_cache

from scorer.errors import NotationError, excerpt
from scorer.gaps import MARKS, split_at_gaps
from scorer.rounds import Group
from scorer.tiles import Tile

# A bare tile takes no "|", which between bare tiles splits groups.
TILE = re.compile(
    r"\[ ?(\d{1,3}) ?[-:|] ?(\d{1,3}) ?\]|(?<![\w\[])(\d{1,3})[-:](\d{1,3})(?![-:\w\]])", re.ASCII
)

_LOOKALIKES = str.maketrans("–—−‐‑∶、【】", "-----:,[]")
_SEPARATORS = " " + MARKS


def plain(text: str) -> str:
    """The text with full-width and typographic marks made ASCII, letter for letter."""
    folded = {ord(old): new for old in set(text) if len(new := unicodedata.normalize("NFKC", old)) == 1}
    return text.translate(folded).translate(_LOOKALIKES)


@lru_cache  # A long ledger or batch spells the same 21 faces over and over.
def parse_tile(text: str) -> Tile:
    found = TILE.fullmatch(plain(text).strip().replace("|", ":"))
    if not found:
        raise _not_a_tile(text)
    return _tile(found)


def parse_tiles(text: str) -> Group:
    return _tiles_and_gaps(text)[0]


def parse_groups(text: str) -> tuple[Group, ...]:
    """The groups as typed, whatever their sizes."""
    return split_at_gaps(*_tiles_and_gaps(text))


def spell(group: Group) -> str:
    return "".join(f"[{tile}]" for tile in group)


def _tiles_and_gaps(text: str) -> tuple[Group, list[str]]:
    """The tiles, and what stands between each and the next, as typed."""
    ascii_text = plain(text).rstrip(_SEPARATORS + ".。")
    found = list(TILE.finditer(ascii_text))
    starts = [0, *(tile.end() for tile in found)]
    stops = [*(tile.start() for tile in found), len(ascii_text)]
    gaps = [text[start:stop] for start, stop in zip(starts, stops, strict=True)]
    for gap in gaps:
        if stray := plain(gap).strip(_SEPARATORS):
            raise _not_a_tile(stray)
    return tuple(map(_tile, found)), gaps[1:-1]


def _tile(match: re.Match[str]) -> Tile:
    return Tile(*(int(half) for half in match.groups() if half))


def _not_a_tile(text: str) -> NotationError:
    return NotationError(f"{excerpt(text)} is not a tile. Write one as 6:5, 6-5 or [6:5].")
