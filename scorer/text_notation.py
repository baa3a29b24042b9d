"""A round as lines of text: one for the table, and one for each player."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from scorer.errors import IllegalRoundError, NotationError, RoundError, excerpt
from scorer.lines import TABLE_WORDS, Line, keyword, lines_of, without_comment
from scorer.rounds import (
    HAND_SIZE,
    TABLE_SIZE,
    ExtraCopyError,
    Group,
    HouseRules,
    Player,
    Round,
    default_name,
)
from scorer.rule_notation import HOW_TO_WRITE_RULES, RULES_WORD, format_rules, parse_rules
from scorer.spelling import TILE, parse_groups, parse_tiles, plain, spell
from scorer.titles import could_be_a_hand, could_be_a_hand_begun, could_be_a_rule

_IF_A_NOTE = "If the line is a note, put # before it."
# Chats put a time before each message, with or without a date, or after the sender's name.
_CLOCK = r"\d\d?[:.]\d\d(:\d\d)?(\s?[AP]M)?"
_TIME_STAMP = re.compile(
    rf"^\W*([\d./-]{{5,10}},? )?([上下]午)?{_CLOCK}\W+[^\W\d]|^\D+([\d./-]{{5,10}},? )?{_CLOCK}\W*$",
    re.IGNORECASE,
)
_EXPORT_COLUMNS = re.compile(r"one_tile\W+two_tiles\W+three_tiles")


@dataclass(frozen=True)
class TypedRound:
    """A round, and the lines that were passed over as titles."""

    round: Round
    skipped: tuple[Line, ...] = ()


def format_round(played: Round) -> str:
    """The round as text, which `parse_round` reads back to an equal round."""
    lines = [f"table: {spell(played.table)}"]
    lines += [f"{_label(player.name)}: {' '.join(map(spell, player.groups))}" for player in played.players]
    if played.house_rules != HouseRules():
        lines.append(format_rules(played.house_rules))
    return "\n".join(lines) + "\n"


def _label(name: str) -> str:
    is_plain = re.fullmatch(r"(?=\w)[^\d①-⑳]([\w ]*\w)?", name)
    is_keyword = keyword(name) in {*TABLE_WORDS, RULES_WORD}
    return name if is_plain and not is_keyword else json.dumps(name, ensure_ascii=False)


def round_from_text(text: str) -> TypedRound:
    if _EXPORT_COLUMNS.search(text):
        raise NotationError(
            "This is a game exported as CSV, which is for spreadsheets. "
            "To settle its rounds again, export it as JSON Lines and use --each."
        )
    lines = list(lines_of(text))
    opening = next((line for line in lines if line.is_table or could_be_a_hand(line.body)), None)
    reader = _Reader(hands_come_first=opening is not None and not opening.is_table)
    for line in lines:
        try:
            reader.read(line)
        except RoundError as error:
            from_a_chat = _TIME_STAMP.search(plain(line.text))
            cause = (
                "It has a chat's time stamp. Take out the times and the senders." if from_a_chat else error
            )
            raise type(error)(f"Line {line.number}: {cause}") from None
    return reader.finish()


class _Reader:
    """Gathers a round, line by line."""

    def __init__(self, hands_come_first: bool) -> None:
        self._hands_come_first = hands_come_first
        self._table: Group | None = None
        self._players: list[Player] = []
        self._rules = HouseRules()
        self._rules_given: set[str] = set()
        self._skipped: list[Line] = []
        self._line_of_seat: dict[int | None, int] = {}  # the table's seat is None

    def read(self, line: Line) -> None:
        begun = bool(self._line_of_seat)
        if line.is_table:
            self._read_table(line)
        elif rules := parse_rules(without_comment(line.body)):
            self._read_rules(rules)
        elif could_be_a_hand(line.body):
            self._read_hand(line)
        elif could_be_a_rule(line.body):
            raise NotationError(
                f"{excerpt(line.body)} may be a house rule. {HOW_TO_WRITE_RULES} {_IF_A_NOTE}"
            )
        elif begun and any(map(str.isalnum, line.body)):
            raise NotationError(f"{excerpt(line.body)} has no tiles. {_IF_A_NOTE}")
        elif (begun or self._hands_come_first) and could_be_a_hand_begun(line.body):
            self._read_hand(line)
        else:
            self._skipped.append(line)

    def finish(self) -> TypedRound:
        if self._table is None:
            raise NotationError("No line gives the table's tiles. Add one such as “table: 6:6 3:2”.")
        try:
            return TypedRound(Round(self._table, tuple(self._players), self._rules), tuple(self._skipped))
        except ExtraCopyError as error:
            raise IllegalRoundError(f"Line {self._line_of_seat[error.seat]}: {error}") from None

    def _read_table(self, line: Line) -> None:
        if self._table is not None:
            raise NotationError("a second table. Give each round a file of its own.")
        self._table = parse_tiles(without_comment(line.rest, TABLE_SIZE))
        self._line_of_seat[None] = line.number
        if len(self._table) != TABLE_SIZE:
            raise IllegalRoundError(f"the table needs {TABLE_SIZE} tiles, but has {len(self._table)}.")

    def _read_rules(self, rules: list[tuple[str, Any]]) -> None:
        for field, value in rules:
            if field in self._rules_given:
                raise NotationError(f"“{field.replace('_', '-')}” is given twice. Keep the one that holds.")
            self._rules_given.add(field)
            self._rules = replace(self._rules, **{field: value})

    def _read_hand(self, line: Line) -> None:
        seat = len(self._players)
        try:
            groups = parse_groups(without_comment(line.rest, HAND_SIZE))
            self._players.append(Player(line.name or default_name(seat), groups))
        except RoundError as error:
            mostly_tiles = len(TILE.findall(plain(line.rest))) > HAND_SIZE / 2
            raise error if mostly_tiles else type(error)(f"{error} {_IF_A_NOTE}") from None
        self._line_of_seat[seat] = line.number
