"""A typed round's text as lines, each parted into a label and the rest."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from scorer.errors import NotationError, excerpt
from scorer.spelling import TILE, plain

TABLE_WORDS = {"table", "стіл", "на столі", "桌面", "桌", "桌上", "牌桌", "檯面", "枱面", "台面"}

_LONGEST_LINE = 2000
_INVISIBLE = "\ufeff\u200b\u200e\u200f\x1a"
# "#1" starts a name, not a comment.
_COMMENT_LINE = re.compile(r"#(?!\d)|//|```")
# A drawn rule, or a spreadsheet's empty row.
_BLANK_LINE = re.compile(r'[-–—─=_*~+.·…,;:|"\s]*')
_BULLET = re.compile(r"[-–—*+>]\s+|[•·◦▪‣●○・]\s*")
_LIST_NUMBER = re.compile(r"[(（]?\d{1,2}[.)）．、](\s+|(?=[^\W\d]))|[①-⑳]\s*")
_QUOTED_NAME = re.compile(r'("(?:[^"\\]|\\.)*")\s*:')
_QUOTED_CELL = re.compile(r'^"[^"]*"([,;\t])|([,;\t])"[^"]*"(?=[,;\t]|$)')
_CELL_MARKS = " \t,;|"


@dataclass(frozen=True)
class Line:
    """A line that says something. `text` is as typed, and `body` lacks any bullet or list number."""

    number: int
    text: str
    body: str
    name: str
    rest: str  # what follows the name
    is_table: bool


def lines_of(text: str) -> Iterator[Line]:
    """All but the blank lines and the comments."""
    for number, typed in enumerate(text.splitlines(), 1):
        typed = typed.strip().strip(_INVISIBLE).strip()
        marker = _BULLET.match(typed) or _LIST_NUMBER.match(typed)
        body = typed[marker.end() :] if marker else typed
        if _BLANK_LINE.fullmatch(body) or _COMMENT_LINE.match(plain(body[:3])):
            continue
        if len(body) > _LONGEST_LINE:
            raise NotationError(f"Line {number} is over {_LONGEST_LINE:,} characters long.")
        body = _without_cell_quotes(body)
        if quoted := _QUOTED_NAME.match(body):
            yield Line(
                number, typed, body, _unquoted(quoted[1], number), body[quoted.end() :], is_table=False
            )
        else:
            name, rest = _split_name(body)
            yield Line(number, typed, body, name, rest, is_table=keyword(name) in TABLE_WORDS)


def keyword(name: str) -> str:
    return plain(name).strip().casefold()


def without_comment(text: str, tiles_due: int = 0) -> str:
    """The text before any comment. Until all the tiles that are due have come, // only parts groups."""
    ascii_text = plain(text).partition("#")[0]
    tile_ends = [0, *(tile.end() for tile in TILE.finditer(ascii_text))]
    comment = ascii_text.find(" //", tile_ends[min(tiles_due, len(tile_ends) - 1)])
    return text[: comment if comment >= 0 else len(ascii_text)]


def _without_cell_quotes(row: str) -> str:
    """A spreadsheet's row with | between its cells, which outranks any comma within one."""
    quoted = _QUOTED_CELL.search(row)
    if not quoted or _QUOTED_NAME.match(row):
        return row
    return "|".join(next(csv.reader([row], delimiter=quoted[1] or quoted[2])))


def _unquoted(name: str, line_number: int) -> str:
    try:
        return str(json.loads(name))
    except ValueError:
        raise NotationError(f"Line {line_number}: {excerpt(name)} is not a well-quoted name.") from None


def _split_name(body: str) -> tuple[str, str]:
    """A name ends at a colon, or else at the first tile."""
    ascii_body = plain(body)
    first_tile = TILE.search(ascii_body)
    start = first_tile.start() if first_tile else len(body)
    colon = ascii_body.find(":", 0, start)
    if colon >= 0:
        return body[:colon].strip(), body[colon + 1 :]
    return body[:start].rstrip(_CELL_MARKS + "=-–，、").lstrip(_CELL_MARKS).strip(), body[start:]
