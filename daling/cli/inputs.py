"""Tells photos from typed rounds by their content, and streams JSON Lines."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from scorer import NotationError
from scorer.notation import MOST_BYTES, TOO_LONG, decode, encoding_of, looks_like_json
from scorer.spelling import TILE, plain
from vision import formats, limits
from vision.errors import PhotoError

_START_BYTES = 4096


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


def read_input(name: str, by_line: bool = False, photo_only: bool = False) -> Iterator[Input]:
    """What a file holds: one thing, or with `by_line` one for each line of JSON Lines."""
    try:
        with _opened(name) as file:
            start = file.read(_START_BYTES)
            if photo_only or formats.format_of(start):
                limits.check_length(os.fstat(file.fileno()).st_size)
                yield Picture(name, start + file.read(limits.MOST_BYTES))
            elif by_line and _is_json_lines(name, start):
                yield from _lines(name, start, file)
            else:
                yield Typed(name, _typed_text(start, file))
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
    if glance.strip("\ufeff \t\r\n") and not (looks_like_json(glance) or TILE.search(plain(glance))):
        raise neither
    return decode(data, encoding)


def _is_json_lines(name: str, start: bytes) -> bool:
    """A JSON document that spans lines has no whole object on one line at the left margin."""
    lines = start.decode(encoding_of(start), "replace").lstrip("\ufeff \t\r\n").splitlines()
    whole_objects = (line.startswith("{") and line.rstrip().endswith("}") for line in lines)
    if name.lower().endswith((".jsonl", ".ndjson")):
        return bool(lines)
    return any(islice(whole_objects, 3)) and not lines[0].startswith("[")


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
        elif line.strip("\ufeff\x1a \t\n"):
            yield Unusable(source, "The line is not a JSON object.")
