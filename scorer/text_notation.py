"""A round as lines of text: one for the table, and one for each player."""

import json
import re
from collections.abc import Iterator

from scorer.errors import IllegalRoundError, NotationError, RoundError, excerpt
from scorer.rounds import ExtraCopyError, Group, HouseRules, Player, Round, default_name
from scorer.spelling import TILE, parse_groups, parse_tiles, plain, spell

_TABLE_WORDS = {"table", "стіл", "на столі", "桌面", "桌", "桌上", "牌桌", "檯面", "枱面", "台面"}
_RULES_WORD = "rules"
_RULES = re.compile(r"stakes (\d{1,10}),(\d{1,10}),(\d{1,10}) fee (\d{1,10}) absolute-tie (\w+)", re.ASCII)
# "#1" starts a name, not a comment.
_COMMENT_LINE = re.compile(r"#(?!\d)|//|```")
_BULLET = re.compile(r"[-*•>]\s+")
_QUOTED_NAME = re.compile(r'("(?:[^"\\]|\\.)*")\s*:')
_DATE = re.compile(r"\d{4}[-./]\d\d?[-./]\d\d?|\d\d?[-./]\d\d?[-./]\d{2,4}|\b(?:19|20)\d\d\b")
_CLOCK = re.compile(r"\d\d?:\d\d(?::\d\d)?")
_LONGEST_LINE = 2000
_INVISIBLE = "\ufeff\u200b\u200e\u200f\x1a"


def format_round(played: Round) -> str:
    """The round as text, which `parse_round` reads back to an equal round."""
    lines = [f"table: {spell(played.table)}"]
    lines += [f"{_label(player.name)}: {' '.join(map(spell, player.groups))}" for player in played.players]
    if (rules := played.house_rules) != HouseRules():
        stakes = ",".join(map(str, rules.stakes))
        lines.append(f"{_RULES_WORD}: stakes {stakes} fee {rules.fee} absolute-tie {rules.absolute_tie}")
    return "\n".join(lines) + "\n"


def _label(name: str) -> str:
    reads_back = re.fullmatch(r"[^\W\d]([\w ]*\w)?", name) and _keyword(name) not in {
        *_TABLE_WORDS,
        _RULES_WORD,
    }
    return name if reads_back else json.dumps(name, ensure_ascii=False)


def round_from_text(text: str) -> Round:
    table: Group | None = None
    rules: HouseRules | None = None
    players: list[Player] = []
    line_of: dict[int | None, int] = {}
    for number, line in _lines(text):
        try:
            if len(line) > _LONGEST_LINE:
                raise NotationError(f"it is over {_LONGEST_LINE:,} characters long.")
            name, keyword, rest = _split_label(line)
            if keyword in _TABLE_WORDS:
                if table is not None:
                    raise NotationError("a second table. Give each round a file of its own.")
                table, line_of[None] = parse_tiles(rest), number
                if len(table) != 2:
                    raise IllegalRoundError(f"the table needs 2 tiles, but has {len(table)}.")
            elif keyword == _RULES_WORD and rules is None:
                rules = _parse_rules(rest)
            elif _shows_tiles(line):
                line_of[len(players)] = number
                players.append(Player(name or default_name(len(players)), parse_groups(rest)))
            elif line_of:
                raise NotationError(f"{excerpt(line)} has no tiles. If it is a note, put # before it.")
        except RoundError as error:
            raise type(error)(f"Line {number}: {error}") from None
    if table is None:
        raise NotationError("No line gives the table's tiles. Add one such as “table: 6:6 3:2”.")
    try:
        return Round(table, tuple(players), rules or HouseRules())
    except ExtraCopyError as error:
        raise IllegalRoundError(f"Line {line_of[error.seat]}: {error}") from None


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that say something."""
    for number, line in enumerate(text.splitlines(), 1):
        line = line.strip().strip(_INVISIBLE).strip()
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :]
        if any(map(str.isalnum, line)) and not _COMMENT_LINE.match(plain(line[:3])):
            yield number, line


def _split_label(line: str) -> tuple[str, str, str]:
    """The name as typed, the keyword that it may be, and the tiles after it without a comment."""
    if quoted := _QUOTED_NAME.match(line):
        try:
            return json.loads(quoted[1]), "", _uncommented(line[quoted.end() :])
        except ValueError:
            raise NotationError(f"{excerpt(quoted[1])} is not a well-quoted name.") from None
    ascii_line = plain(line)
    first_tile = TILE.search(ascii_line)
    start = first_tile.start() if first_tile else len(line)
    colon = ascii_line.find(":", 0, start)
    name, rest = (
        (line[:colon], line[colon + 1 :]) if colon >= 0 else (line[:start].rstrip(" \t,;|=-–"), line[start:])
    )
    return name.strip(), _keyword(name), _uncommented(rest)


def _keyword(name: str) -> str:
    return plain(name).strip().casefold()


def _uncommented(rest: str) -> str:
    return plain(rest).partition("#")[0].partition(" //")[0]


def _shows_tiles(line: str) -> bool:
    """Whether a line is a hand, however mistyped. Taking a hand for a title would drop a player."""
    words = _CLOCK.sub("", _DATE.sub("", plain(line), 2), 1)
    digits = sum(map(str.isdigit, words))
    return digits >= 6 or bool(re.search(r"\d[-:|]\d|\[\W*\w?\W\w?\W*\]", words))


def _parse_rules(text: str) -> HouseRules:
    found = _RULES.fullmatch(" ".join(text.lower().split()).replace(", ", ","))
    if not found:
        raise NotationError("write house rules as “rules: stakes 3,7,15 fee 0 absolute-tie groups”.")
    *stakes, fee = map(int, found.groups()[:4])
    return HouseRules(tuple(stakes), fee, found[5])  # type: ignore[arg-type]  # HouseRules checks it
