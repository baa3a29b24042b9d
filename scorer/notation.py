"""The way in for a typed round, in either notation."""

import json
import re

from scorer.errors import NotationError
from scorer.json_notation import load_json, round_from_json
from scorer.rounds import Round
from scorer.text_notation import TypedRound, round_from_text

MOST_BYTES = 1_000_000
TOO_LONG = "A typed round may be 1 MB at most."
SAVE_AS_UTF_8 = "If this is a typed round, save it as UTF-8."

# Text may also start with "[": a tile, or a title in brackets.
_JSON_START = re.compile(r'[\s\ufeff]*(\{|\[\s*[\[\]{"])')
# Comments, and the fences of a chat message. No line of valid JSON can start so.
_ASIDE = re.compile(r"^[ \t\ufeff]*(#|//|```).*", re.MULTILINE)


def parse_round(typed: str | bytes) -> Round:
    """Read one round from text or JSON. Raises a `RoundError` that says what is wrong."""
    return read_typed(typed).round


def read_typed(typed: str | bytes) -> TypedRound:
    """As `parse_round`, with the lines that it passes over."""
    if len(typed) > MOST_BYTES:
        raise NotationError(TOO_LONG)
    text = (typed if isinstance(typed, str) else _decode(typed)).lstrip("\ufeff")
    if not text.strip():
        raise NotationError("It is empty.")
    if looks_like_json(text):
        return TypedRound(round_from_json(load_json(without_asides(text))))
    return round_from_text(text)


def without_asides(text: str) -> str:
    """JSON with its comment lines and code fences blanked, so that line numbers still hold."""
    return _ASIDE.sub("", text)


def looks_like_json(text: str) -> bool:
    return bool(_JSON_START.match(without_asides(text)))


def check_decoded(text: str) -> None:
    """Refuse text that was decoded with errors="replace", if that showed it to be something else."""
    if fault := re.search("[\0\ufffd]", text):
        line = text.count("\n", 0, fault.start()) + 1
        raise NotationError(f"Line {line} is not Unicode text. {SAVE_AS_UTF_8}")


def _decode(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data), "replace")
    check_decoded(text)
    return text
