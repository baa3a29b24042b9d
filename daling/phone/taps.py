"""Taps as JSON: into the actions of `play`, and their outcomes into addresses.

A tap names an action or an edit in "do", such as "set-face" for `SetFace`, beside that class's fields.
For an action that leads to no round, "then" may give the address to show next.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from inspect import isabstract
from sqlite3 import Connection
from typing import Any, TypeVar, cast

from daling.ledger.games import Paying, Status, load_game
from daling.phone.addresses import parse_slot, place, spell_slot
from daling.play import actions, edits, intake, lineup
from daling.play.outcomes import AtDraft, AtRound, Discarded, Outcome
from daling.refusal import RefusalError
from daling.sheet import Slot
from scorer import HouseRules, Tile
from scorer.rounds import GROUP_SIZES
from scorer.spelling import parse_tile

T = TypeVar("T")
Fields = Mapping[str, Any]

_LARGEST_WHOLE = 1 << 53  # that JavaScript holds exactly
_NAMES = ("name", "person", "into")  # fields that may hold any text, which their action checks


def answer_tap(db: Connection, tap: Fields) -> str:
    """Do what a tap asks, and give the address to show next."""
    try:
        action, then = _action(tap), _identifier(tap.get("then", ""))
    except (ValueError, TypeError, KeyError):
        raise RefusalError("bad-tap") from None
    return _address(db, tap, actions.perform(db, action), then)


def take_photos(db: Connection, found: Sequence[intake.Recognised], query: Mapping[str, str]) -> str:
    outcome = intake.take_in(db, found, query.get("draft", ""), query.get("replaces", ""))
    return place("draft", id=outcome.draft)


def tap_for(edit: Any) -> dict[str, object]:
    """The fields of the tap that makes this edit."""
    tap: dict[str, object] = {"do": _name(type(edit))}
    for field in fields(edit):
        value = getattr(edit, field.name)
        if value != field.default:
            tap[field.name] = _SPELLERS[field.type](value) if field.type in _SPELLERS else value
    return tap


def _address(db: Connection, tap: Fields, outcome: Outcome, then: str) -> str:
    match outcome:
        case AtDraft(draft):
            return place("draft", id=draft)
        case AtRound(recorded):
            return place("round", id=recorded)
        case Discarded(drafts, None):
            return place("play", discarded=",".join(drafts))
        case Discarded(drafts, recorded):
            return place("round", id=recorded, discarded=",".join(drafts))
    if then:
        return then
    if tap["do"] in _SCREEN_AFTER:
        return place(_SCREEN_AFTER[tap["do"]])
    return place("players", saved=tap["do"], revision=load_game(db).revision)


def _action(tap: Fields) -> actions.Action:
    kind = _KINDS[tap["do"]]
    if kind is actions.Rename:
        typed = {key.removeprefix("name-"): name for key, name in tap.items() if key.startswith("name-")}
        return _made(actions.Rename, tap, names={int(player): _text(name) for player, name in typed.items()})
    if kind is actions.SetRules:
        return _made(actions.SetRules, tap, rules=_rules(tap))
    if kind is actions.MarkPaid and isinstance(tap["chips"], str):  # typed, for a part
        return _made(actions.MarkPaid, tap, chips=int(tap["chips"]))
    if kind is actions.NotePayment:
        numbers = {field: int(_text(tap[field])) for field in ("payer", "payee", "chips")}
        return _made(actions.NotePayment, tap, **numbers)
    if issubclass(kind, actions.Action):
        return _made(kind, tap)
    return _made(actions.EditDraft, tap, edit=_made(kind, tap))


def _made(kind: type[T], tap: Fields, **given: object) -> T:
    """An instance of a dataclass, with each field read from the tap according to its type."""
    for field in fields(cast(Any, kind)):
        if field.name not in given and (field.name in tap or field.default is MISSING):
            read = _text if field.name in _NAMES else _READERS[field.type]
            given[field.name] = read(tap[field.name])
    return kind(**given)


def _rules(tap: Fields) -> HouseRules:
    try:
        stakes = tuple(int(_text(tap[f"stake-{size}"])) for size in GROUP_SIZES)
        return HouseRules(stakes, int(_text(tap["fee"])), tap["tie"])
    except ValueError:
        raise RefusalError("bad-rules") from None


def _whole(value: object) -> int:
    if type(value) is not int or abs(value) > _LARGEST_WHOLE:
        raise TypeError
    return value


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _identifier(value: Any) -> str:
    if not _text(value).isprintable():
        raise ValueError
    return str(value)


def _name(kind: type) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", kind.__name__).lower()


_KINDS: dict[str, type[object]] = {
    _name(kind): kind
    for module in (actions, edits, lineup)
    for kind in vars(module).values()
    if isinstance(kind, type)
    and issubclass(kind, (actions.Action, edits.SheetEdit, lineup.LineupEdit))
    and is_dataclass(kind)
    and not isabstract(kind)
}
_READERS: dict[object, Callable[[Any], object]] = {
    int: _whole,
    int | None: _whole,
    bool: lambda value: value is True,
    str: _identifier,
    tuple[int, ...]: lambda values: tuple(map(_whole, values)),
    tuple[str, ...]: lambda values: tuple(map(_identifier, values)),
    Tile: lambda value: parse_tile(_text(value)),
    Slot: lambda value: parse_slot(_text(value)),
    Status: Status,
    Paying: Paying,
}
_SPELLERS: dict[object, Callable[[Any], object]] = {Tile: str, Slot: spell_slot}
_SCREEN_AFTER = {"new-game": "play", "recover": "play", "reopen": "score", "delete-game": "more"}
