"""Settles a typed round."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from daling.cli.inputs import Typed
from daling.cli.outcomes import Outcome, refused, settled
from scorer import DoubtfulRoundError, Round, RoundError, settle, to_json
from scorer.json_notation import Json, rules_of, rules_to_json
from scorer.notation import read_typed
from scorer.rounds import default_name


def settle_typed(typed: Typed, names: Sequence[str], overrides: dict[str, Any]) -> Outcome:
    try:
        try:
            read = read_typed(typed.text)
        except DoubtfulRoundError as doubtful:
            return _check(typed.source, doubtful.document, overrides)
        outcome = _settle(typed.source, read.round, names, overrides)
    except RoundError as error:
        return refused(typed.source, str(error))
    if read.skipped:
        outcome.document["skipped"] = [{"line": line.number, "text": line.text} for line in read.skipped]
    return outcome


def _settle(source: str, played: Round, names: Sequence[str], overrides: dict[str, Any]) -> Outcome:
    if names and len(names) != len(played.players):
        doubt = {
            "code": "hand-count",
            "message": f"The round has {len(played.players)} hands, but --players names {len(names)}.",
        }
        return _check(source, to_json(settle(played)) | {"doubts": [doubt]}, overrides)
    if names or overrides:
        played = replace(_named(played, names), house_rules=replace(played.house_rules, **overrides))
    return settled(source, settle(played))


def _named(played: Round, names: Sequence[str]) -> Round:
    """Names given in the round stay with their hands: moving them would move the chips."""
    if not names or any(player.name != default_name(seat) for seat, player in enumerate(played.players)):
        return played
    return replace(
        played,
        players=tuple(replace(player, name=name) for player, name in zip(played.players, names, strict=True)),
    )


def _check(source: str, document: Json, overrides: dict[str, Any]) -> Outcome:
    rules = replace(rules_of(document), **overrides)
    guess = {key: document.get(key, []) for key in ("table", "players", "doubts")}
    return Outcome(source, {"status": "check", **guess, "house_rules": rules_to_json(rules)})
