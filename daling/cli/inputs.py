"""Tells photos from typed rounds by their content, and streams JSON Lines."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from scorer import NotationError
from scorer.json_notation import load_json
from scorer.notation import MOST_BYTES, TOO_LONG, decode, encoding_of, looks_like_json, without_asides
from scorer.spelling import TILE, plain
from vision import PhotoError
from vision.internal import formats, limits

_START_BYTES = 4096
_BLANK = "\ufeff\x1a \t\r\n"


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
            start = file.read(_START_BYTES)
            if photo_only or formats.format_of(start):
                limits.check_length(os.fstat(file.fileno()).st_size)
                yield Picture(name, start + file.read(limits.MOST_BYTES))
            elif each and _is_json_lines(name, start):
                yield from _lines(name, start, file)
            elif _is_json_list(text := _typed_text(start, file)) and each:
                yield from _items(name, text)
            else:
                yield Typed(name, text)
    except OSError as error:
        yield Unusable(name, f"It cannot be read: {error.strerror}.")
    except (NotationError, PhotoError) as error:
        yield Unusable(name, str(error))


def _opened(name: str) -> AbstractContextManager[BinaryIO]:
    return nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb")


def _typed_text(start: bytes, file: BinaryIO) -> str:
    encoding = encoding_of(start)
    glance = start.decode(encoding, "replace")
    neither = NotationError(f"This is not a picture ({formats.NAMES}), nor a typed round.")
    if "\0" in glance or glance.startswith("%PDF"):
        raise neither
    data = start + file.read(MOST_BYTES)
    if len(data) > MOST_BYTES:
        raise NotationError(TOO_LONG)
    glance = data.decode(encoding, "replace")
    if glance.strip(_BLANK) and not (looks_like_json(glance) or TILE.search(plain(glance))):
        raise neither
    return decode(data, encoding)


def _is_json_list(text: str) -> bool:
    return looks_like_json(text) and without_asides(text).lstrip(_BLANK).startswith("[")


def _items(name: str, text: str) -> list[Input]:
    items = load_json(without_asides(text).lstrip("\ufeff"))
    if not (isinstance(items, list) and items):
        raise NotationError("It is empty.")
    return [
        Typed(f"{name}:{number}", json.dumps(item))
        if isinstance(item, dict)
        else Unusable(f"{name}:{number}", "The item is not a JSON object.")
        for number, item in enumerate(items, 1)
    ]


def _is_json_lines(name: str, start: bytes) -> bool:
    """A JSON document that spans lines has no whole object on one line at the left margin."""
    lines = without_asides(start.decode(encoding_of(start), "replace")).lstrip(_BLANK).splitlines()
    if not lines or lines[0].strip() == "[":
        return False
    whole_objects = (line.startswith("{") and line.rstrip().endswith("}") for line in lines)
    named_so = name.lower().endswith((".jsonl", ".ndjson")) and not lines[0].startswith("[{")
    return named_so or any(islice(whole_objects, 3))


class _Rejoined(io.RawIOBase):
    """A stream with its first bytes put back, since a pipe cannot be rewound."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self._start, self._rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._start.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _lines(name: str, start: bytes, file: BinaryIO) -> Iterator[Input]:
    text = io.TextIOWrapper(io.BufferedReader(_Rejoined(start, file)), encoding_of(start), errors="replace")
    pieces = iter(lambda: text.readline(MOST_BYTES + 1), "")
    for number, line in enumerate(pieces, 1):
        source = f"{name}:{number}"
        if len(line.rstrip("\n").encode()) > MOST_BYTES:
            next((piece for piece in chain([line], pieces) if piece.endswith("\n")), None)
            yield Unusable(source, TOO_LONG)
        elif "\ufffd" in line:
            yield Unusable(source, "The line is not Unicode text. Save the file as UTF-8.")
        elif looks_like_json(line):
            yield Typed(source, line)
        elif without_asides(line).strip(_BLANK):
            yield Unusable(source, "The line is not a JSON object.")
