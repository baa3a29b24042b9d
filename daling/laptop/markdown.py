"""Streamlit reads almost every string as Markdown. These make text and tiles safe to hand it."""

import re
import string
from collections.abc import Iterable

from scorer import Tile

_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")
# Streamlit makes emoji, icons, arrows and links of these even when they are escaped.
# An invisible word joiner after the first character stops it.
_REWRITTEN = re.compile(r":(?=[\w+-]+[:/]|//)|[-<>~](?=[-=>])|www(?=\.)|@", re.IGNORECASE)
_WORD_JOINER = "\u2060"
_BETWEEN_GROUPS = "\u2003\u2002"  # wide spaces, which HTML does not collapse


def plain(text: str) -> str:
    joined = _REWRITTEN.sub(rf"\g<0>{_WORD_JOINER}", text)
    return _PUNCTUATION.sub(r"\\\g<0>", joined)


def tiles(*groups: Iterable[Tile]) -> str:
    """Pictures of tiles, with a gap between groups. They go wherever Markdown does, buttons included."""
    return _BETWEEN_GROUPS.join("".join(map(_picture, group)) for group in groups)


def _picture(tile: Tile) -> str:
    return f"![{plain(str(tile))}](/tiles/{tile.high}{tile.low}.svg)"
