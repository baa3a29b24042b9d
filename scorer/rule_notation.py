"""House rules as a line of text."""

import re
from typing import Any

from scorer.errors import NotationError
from scorer.rounds import HouseRules
from scorer.spelling import plain

RULES_WORD = "rules"
HOW_TO_WRITE_RULES = "Write house rules as “rules: stakes 3,7,15 fee 0 absolute-tie groups”."

_LABEL = re.compile(rf"(house[-_ ])?{RULES_WORD}\b[:=, ]*")
_NUMBER = r"[0-9]{1,10}\b"
_RULE = re.compile(
    rf"(stakes[:=, ]+(?P<stakes>{_NUMBER}([-,/ ]+{_NUMBER}){{2}})"
    rf"|fee[:=, ]+(?P<fee>{_NUMBER})"
    r"|absolute[-_ ]tie[:=, ]+(?P<absolute_tie>\w+))[,;. ]*"
)


def format_rules(rules: HouseRules) -> str:
    stakes = ",".join(map(str, rules.stakes))
    return f"{RULES_WORD}: stakes {stakes} fee {rules.fee} absolute-tie {rules.absolute_tie}"


def parse_rules(line: str) -> list[tuple[str, Any]]:
    """The fields of `HouseRules` that a line gives, with their values: none, for any other line."""
    text = " ".join(plain(line).lower().split())
    label = _LABEL.match(text)
    place = label.end() if label else 0
    given = []
    while rule := _RULE.match(text, place):
        given.append(_field_and_value(rule))
        place = rule.end()
    if place == len(text) and given:
        return given
    if text.startswith((f"{RULES_WORD}:", f"{RULES_WORD} :")):
        raise NotationError(HOW_TO_WRITE_RULES)
    return []


def _field_and_value(rule: re.Match[str]) -> tuple[str, Any]:
    if rule["stakes"]:
        return "stakes", tuple(map(int, re.findall(_NUMBER, rule["stakes"])))
    if rule["fee"]:
        return "fee", int(rule["fee"])
    return "absolute_tie", rule["absolute_tie"]
