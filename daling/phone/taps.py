"""Taps as JSON: into the actions of `play`, and their outcomes into addresses.

A tap names an action or an edit in "do", such as "set-face" for `SetFace`, beside that class's fields.
For an action that leads to no round, "then" may give the address to show next.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from inspect import isabstract
from sqlite3 import Connection
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt, TypeAdapter

from daling.ledger.games import load_game
from daling.outcomes import AtDraft, AtRound, Discarded, Outcome
from daling.phone.addresses import place
from daling.play import actions, edits, intake, lineup
from daling.refusal import RefusalError
from daling.score import paying
from daling.sheet import parse_slot, spell_slot
from scorer import HouseRules
from scorer.rounds import GROUP_SIZES
from scorer.spelling import parse_tile

Fields = Mapping[str, Any]

_Text = Annotated[str, Field(max_length=1000)]  # To measure it, pydantic also makes sure that it is Unicode.
_TAP = TypeAdapter(dict[_Text, StrictBool | StrictInt | _Text | list[StrictInt | _Text]])
_LONGEST_CAMERA = 64


def answer_tap(db: Connection, sent: Fields) -> str:
    """Do what a tap asks, and give the address to show next."""
    try:
        tap = _TAP.validate_python(sent)
        action = _action(tap)
    except (ValueError, TypeError, KeyError):
        raise RefusalError("bad-tap") from None
    try:
        return _address(db, tap, actions.perform(db, action), str(tap.get("then", "")))
    except OverflowError:  # a number that SQLite cannot hold
        raise RefusalError("bad-tap") from None


def take_photos(db: Connection, found: Sequence[intake.Recognised], query: Mapping[str, str]) -> str:
    camera, casual = query.get("camera", "")[:_LONGEST_CAMERA], "casual" in query or "sample" in query
    outcome = intake.take_in(db, found, query.get("draft", ""), query.get("replaces", ""), camera, casual)
    return place("draft", id=outcome.draft)


def tap_for(edit: Any) -> dict[str, object]:
    """The fields of the tap that makes this edit."""
    tap: dict[str, object] = {"do": _name(type(edit))}
    for field in fields(edit):
        value = getattr(edit, field.name)
        if value != field.default:
            tap[field.name] = _SPELLERS[field.name](value) if field.name in _SPELLERS else value
    return tap


def _address(db: Connection, tap: Fields, outcome: Outcome, then: str) -> str:
    match outcome:
        case AtDraft(draft):
            return place("draft", id=draft)
        case AtRound(recorded):
            return place("round", id=recorded)
        case Discarded(drafts, None):
            return place("play", discarded=",".join(drafts)) if drafts else place("play")
        case Discarded(drafts, recorded):
            return place("round", id=recorded, discarded=",".join(drafts))
    if then:
        return then
    if tap["do"] in _SCREEN_AFTER:
        return place(_SCREEN_AFTER[tap["do"]])
    return place("players", saved=tap["do"], revision=load_game(db).revision)


def _action(tap: Fields) -> actions.Action:
    kind = _KINDS[tap["do"]]
    given = {name: _PARSERS[name](str(value)) if name in _PARSERS else value for name, value in tap.items()}
    if kind is actions.Rename:
        given["names"] = {key.removeprefix("name-"): tap[key] for key in tap if key.startswith("name-")}
    if kind is actions.SetRules:
        given["rules"] = _rules(tap)
    made = _parser(kind).validate_python(given)
    if isinstance(made, actions.Action):
        return made
    draft, revision = _parser(tuple[str, int]).validate_python((tap["draft"], tap["revision"]))
    return actions.EditDraft(draft, revision, made)


@cache
def _parser(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _rules(tap: Fields) -> HouseRules:
    try:
        stakes = tuple(int(tap[f"stake-{size}"]) for size in GROUP_SIZES)
        return HouseRules(stakes, int(tap["fee"]), tap["tie"])
    except ValueError:
        raise RefusalError("bad-rules") from None


def _name(kind: type) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", kind.__name__).lower()


_KINDS: dict[str, Any] = {
    _name(kind): kind
    for module in (actions, edits, lineup, paying)
    for kind in vars(module).values()
    if isinstance(kind, type)
    and issubclass(kind, (actions.Action, edits.SheetEdit, lineup.LineupEdit))
    and is_dataclass(kind)
    and not isabstract(kind)
    and kind is not actions.EditDraft
}
_PARSERS: dict[str, Callable[[str], object]] = {"face": parse_tile, "slot": parse_slot}
_SPELLERS: dict[str, Callable[[Any], str]] = {"face": str, "slot": spell_slot}
_SCREEN_AFTER = {"new-game": "play", "recover": "play", "reopen": "score", "delete-game": "more"}
