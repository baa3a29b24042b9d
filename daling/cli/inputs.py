"""Tells photos from typed rounds by their content, and streams JSON Lines."""

import io
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TextIO

from scorer import NotationError
from scorer.json_notation import load_json
from scorer.notation import (
    MOST_BYTES,
    SAVE_AS_UTF_8,
    TOO_LONG,
    check_decoded,
    looks_like_json,
    without_asides,
)
from scorer.spelling import TILE, plain
from vision import PhotoError
from vision.internal import formats, limits

_STANDARD_INPUT = 0
_BLANK = "\ufeff\x1a \t\r\n"
# JSON Lines shows itself within so many lines, even if the first ones are broken.
_TELLING_LINES = 3


@dataclass(frozen=True)
class Picture:
    source: str
    data: bytes


@dataclass(frozen=True)
class Typed:
    source: str
    text: str


@dataclass(frozen=True)
class Unusable:
    source: str
    message: str


Input = Picture | Typed | Unusable


def read_input(name: str, each: bool = False, photo_only: bool = False) -> Iterator[Input]:
    """What a file holds: one thing, or with `each` every round of JSON Lines or of a JSON list."""
    try:
        with _opened(name) as file:
            yield from read_file(name, file, os.fstat(file.fileno()).st_size, each, photo_only)
    except OSError as error:
        yield Unusable(name, f"It cannot be read: {error.strerror}.")


def read_file(
    name: str, file: io.BufferedReader, length: int, each: bool = False, photo_only: bool = False
) -> Iterator[Input]:
    """The same for a file that is open, such as an upload."""
    try:
        start = file.peek()
        kind = formats.format_of(start)
        if kind == "video":
            yield Unusable(name, "This is a video. To settle its rounds, use “daling watch”.")
        elif photo_only or kind:
            limits.check_length(length)
            yield Picture(name, file.read(limits.MOST_BYTES + 1))
        else:
            with io.TextIOWrapper(file, json.detect_encoding(start), errors="replace") as text:
                yield from _typed_rounds(name, text, each)
    except (NotationError, PhotoError) as error:
        yield Unusable(name, str(error))


def _opened(name: str) -> io.BufferedReader:
    return open(_STANDARD_INPUT, "rb", closefd=False) if name == "-" else Path(name).open("rb")


def _typed_rounds(name: str, file: TextIO, each: bool) -> Iterable[Input]:
    # A line that is too long comes in pieces, so that no file can fill the memory.
    pieces = iter(lambda: file.readline(MOST_BYTES + 1), "")
    opening = _opening_lines(pieces)
    if each and _is_json_lines(name, opening):
        return _json_lines(name, chain(opening, pieces))
    text = "".join(opening) + file.read(MOST_BYTES + 1)
    _check_is_typed(text)
    is_list = looks_like_json(text) and without_asides(text).lstrip(_BLANK).startswith("[")
    return _list_items(name, text) if each and is_list else [Typed(name, text)]


def _opening_lines(lines: Iterator[str]) -> list[str]:
    """Lines enough to tell JSON Lines from anything else."""
    opening, length, telling = [], 0, 0
    for line in lines:
        opening.append(line)
        length += len(line)
        telling += bool(_content(line))
        if _is_whole_object(line) or telling == _TELLING_LINES or length > MOST_BYTES:
            break
    return opening


def _is_json_lines(name: str, opening: list[str]) -> bool:
    first = next(filter(None, map(_content, opening)), "")
    if first in ("", "["):
        return False
    named_so = name.lower().endswith((".jsonl", ".ndjson")) and not first.startswith("[{")
    return named_so or _is_whole_object(opening[-1])


def _is_whole_object(line: str) -> bool:
    """A JSON document that spans lines has none on one line at the left margin."""
    return line.startswith("{") and line.rstrip().endswith("}")


def _content(line: str) -> str:
    return without_asides(line).strip(_BLANK)


def _check_is_typed(text: str) -> None:
    is_binary = "\0" in text or text.startswith("%PDF")
    has_a_round = looks_like_json(text) or TILE.search(plain(text))
    if is_binary or (text.strip(_BLANK) and not has_a_round):
        advice = f" {SAVE_AS_UTF_8}" if "\0" in text or "\ufffd" in text else ""
        raise NotationError(f"This is not a picture ({formats.NAMES}), nor a typed round.{advice}")
    if len(text) > MOST_BYTES:
        raise NotationError(TOO_LONG)
    check_decoded(text)


def _list_items(name: str, text: str) -> list[Input]:
    items = load_json(without_asides(text))
    if not (isinstance(items, list) and items):
        raise NotationError("It is empty.")
    return [
        Typed(f"{name}:{number}", json.dumps(item))
        if isinstance(item, dict)
        else Unusable(f"{name}:{number}", "The item is not a JSON object.")
        for number, item in enumerate(items, 1)
    ]


def _json_lines(name: str, pieces: Iterator[str]) -> Iterator[Input]:
    for number, line in enumerate(pieces, 1):
        source = f"{name}:{number}"
        if len(line.rstrip("\n")) > MOST_BYTES:
            while line and not line.endswith("\n"):
                line = next(pieces, "")
            yield Unusable(source, TOO_LONG)
        elif "\ufffd" in line:
            yield Unusable(source, "The line is not Unicode text. Save the file as UTF-8.")
        elif looks_like_json(line):
            yield Typed(source, line)
        elif _content(line):
            yield Unusable(source, "The line is not a JSON object.")
