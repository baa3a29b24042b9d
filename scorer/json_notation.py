"""Rounds and settlements as JSON."""

import json
from collections.abc import Sequence
from typing import Any

from scorer.errors import DoubtfulRoundError, IllegalRoundError, NotationError, excerpt
from scorer.rounds import Group, HouseRules, Player, Round, default_name
from scorer.settlement import Contest, Settlement
from scorer.spelling import parse_tile

Json = dict[str, Any]

DEEPEST_JSON = 32
_TOO_DEEP = f"The JSON is nested more than {DEEPEST_JSON} levels deep."
_RULE_KEYS = ("stakes", "fee", "absolute_tie")
# By their letters alone, in lower case.
_NEAR_KEYS = {
    "houserules": "house_rules",
    "rules": "house_rules",
    "stakes": "stakes",
    "stake": "stakes",
    "fee": "fee",
    "absolutetie": "absolute_tie",
}


def to_json(settlement: Settlement) -> Json:
    """A settlement as data for `json.dumps`. It is also a round that `parse_round` reads."""
    played = settlement.round
    stakes = zip(settlement.groups, settlement.takers, strict=True)
    return {
        "status": "settled",
        **layout_to_json(played.table, [(player.name, player.groups) for player in played.players]),
        "target": played.target,
        "colour": played.colour,
        "kind": settlement.kind,
        "net": list(settlement.net),
        "fee": settlement.fee,
        "doubts": [],
        "house_rules": rules_to_json(played.house_rules),
        "absolute": _contest_to_json(settlement.absolute, settlement.absolute.winner),
        "stakes": [_contest_to_json(contest, taker) for contest, taker in stakes],
    }


def layout_to_json(table: Group, hands: Sequence[tuple[str, Sequence[Group]]]) -> Json:
    return {
        "table": list(map(str, table)),
        "players": [
            {"name": name, "groups": [list(map(str, group)) for group in groups]} for name, groups in hands
        ],
    }


def rules_to_json(rules: HouseRules) -> Json:
    return {"stakes": list(rules.stakes), "fee": rules.fee, "absolute_tie": rules.absolute_tie}


def _contest_to_json(contest: Contest, taker: int | None) -> Json:
    return {
        "chips": contest.chips,
        "values": [list(showing.values) for showing in contest.showings],
        "matched": list(contest.matched),
        "colour_pips": [showing.colour_pips for showing in contest.showings],
        "taker": taker,
    }


def load_json(text: str) -> object:
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats, parse_constant=lambda _: None)
    except RecursionError:
        raise NotationError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            raise NotationError(
                f"More follows the round, on line {error.lineno}. For JSON Lines, use --each."
            ) from None
        raise NotationError(
            f"The JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except NotationError:
        raise
    except ValueError:
        raise NotationError("The JSON holds a number that is too long.") from None
    level = [document]
    for _ in range(DEEPEST_JSON + 1):
        nests = [
            item.values() if isinstance(item, dict) else item
            for item in level
            if isinstance(item, dict | list)
        ]
        level = [child for nest in nests for child in nest]
    if level:
        raise NotationError(_TOO_DEEP)
    return document


def _without_repeats(pairs: list[tuple[str, object]]) -> Json:
    document: Json = {}
    for key, value in pairs:
        if key in document:
            raise NotationError(f"The JSON gives {excerpt(key)} twice.")
        document[key] = value
    return document


def round_from_json(document: object) -> Round:
    if isinstance(document, list) and len(document) == 1:
        document = document[0]
    if not isinstance(document, dict):
        raise NotationError("A JSON round is one object with “table” and “players”. For several, use --each.")
    if document.get("doubts"):
        doubts = _list(document["doubts"], "“doubts”")
        raise DoubtfulRoundError(
            f"The round has doubts ({len(doubts)}): check it, then remove them.", document
        )
    table = _group(document.get("table"), "“table”")
    players = tuple(
        _player(entry, seat) for seat, entry in enumerate(_list(document.get("players"), "“players”"))
    )
    return Round(table, players, rules_of(document))


def rules_of(document: Json) -> HouseRules:
    """A round's house rules: under “house_rules”, or at the top level of one that is not a result."""
    _check_spelling(document, ("house_rules", *_RULE_KEYS))
    rules, stakes = document.get("house_rules"), document.get("stakes")
    if isinstance(rules, dict):
        _check_spelling(rules, _RULE_KEYS)
    # In a result, “stakes” holds the contests and “fee” what was paid.
    has_contests = isinstance(stakes, list) and all(isinstance(stake, dict) for stake in stakes)
    if rules is None and "status" not in document:
        given = {key: document.get(key) for key in _RULE_KEYS}
        if has_contests:
            given["stakes"] = [contest.get("chips") for contest in document["stakes"]]
        return rules_from_json(given)
    house_rules = rules_from_json(rules)
    if stakes is not None and not has_contests and stakes != list(house_rules.stakes):
        raise NotationError(
            "“stakes” at the top level differs from the house rules. Put it in “house_rules”."
        )
    return house_rules


def _check_spelling(entry: Json, known_keys: Sequence[str]) -> None:
    """Unknown keys are ignored, but to ignore a misspelt house rule would change the chips."""
    for key, value in entry.items():
        meant = _NEAR_KEYS.get("".join(filter(str.isalpha, key)).lower())
        could_hold_a_rule = isinstance(value, dict) if meant == "house_rules" else value is not None
        if meant in known_keys and key != meant and could_hold_a_rule:
            raise NotationError(f"Write the key {excerpt(key)} as “{meant}”.")


def rules_from_json(entry: object) -> HouseRules:
    if entry is None:
        return HouseRules()
    if not isinstance(entry, dict):
        raise NotationError("“house_rules” must be an object.")
    given = rules_to_json(HouseRules()) | {key: value for key, value in entry.items() if value is not None}
    stakes = tuple(map(_whole, _list(given["stakes"], "“stakes”")))
    return HouseRules(stakes, _whole(given["fee"]), given["absolute_tie"])


def _whole(number: Any) -> Any:
    """Spreadsheets and data frames write 3 as 3.0."""
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _player(entry: object, seat: int) -> Player:
    if not isinstance(entry, dict):
        raise NotationError(f"Player {seat + 1} must be an object with “name” and “groups”.")
    name = entry.get("name")
    if name in (None, ""):
        name = default_name(seat)
    if type(name) not in (str, int):
        raise NotationError(f"The name of player {seat + 1} must be text.")
    groups = _list(entry.get("groups"), f"“groups” of {excerpt(name)}")
    return Player(str(name), tuple(_group(group, f"A group of {excerpt(name)}") for group in groups))


def _group(entry: object, what: str) -> Group:
    spellings = _list(entry, what)
    try:
        return tuple(parse_tile(tile if isinstance(tile, str) else json.dumps(tile)) for tile in spellings)
    except (NotationError, IllegalRoundError) as error:
        raise type(error)(f"{what}: {error}") from None


def _list(entry: object, what: str) -> list[Any]:
    if not isinstance(entry, list):
        raise NotationError(
            f"{what} is missing." if entry is None else f"{what} must be a list, not {excerpt(entry)}."
        )
    return entry
