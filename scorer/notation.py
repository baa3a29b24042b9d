"""The way in for a typed round, in either notation and any Unicode encoding."""

import codecs
import re

from scorer.errors import NotationError
from scorer.json_notation import load_json, round_from_json
from scorer.rounds import Round
from scorer.text_notation import round_from_text

MOST_BYTES = 1_000_000
TOO_LONG = "A typed round may be 1 MB at most."

# Text may also start with "[": a tile, or a title in brackets.
_JSON_START = re.compile(r'[\s\ufeff]*(\{|\[\s*[\[\]{"])')
# Comments, and the fences of a chat message. No line of valid JSON can start so.
_ASIDE = re.compile(r"^[ \t\ufeff]*(#|//|```).*", re.MULTILINE)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def parse_round(typed: str | bytes) -> Round:
    """Read one round from text or JSON. Raises a `RoundError` that says what is wrong."""
    if len(typed) > MOST_BYTES:
        raise NotationError(TOO_LONG)
    text = (typed if isinstance(typed, str) else decode(typed, encoding_of(typed))).lstrip("\ufeff")
    if not text.strip():
        raise NotationError("It is empty.")
    if looks_like_json(text):
        return round_from_json(load_json(without_asides(text)))
    return round_from_text(text)


def without_asides(text: str) -> str:
    """JSON with its comment lines and code fences blanked, so that line numbers still hold."""
    return _ASIDE.sub("", text)


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(without_asides(text)))


def encoding_of(start: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows by the zero byte beside each digit and colon.
    even, odd = start[:400:2].count(0), start[1:400:2].count(0)
    if max(even, odd) > len(start[:400]) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def decode(data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise NotationError(
            f"Line {line} is not Unicode text. If this is a typed round, save it as UTF-8."
        ) from None
    if "\0" in text:
        raise NotationError("It holds binary data, not a typed round.")
    return text
