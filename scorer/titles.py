"""Whether a line that is not well formed may be passed over as a title.

To pass over a hand would drop a player, and to pass over a house rule would change the chips.
"""

import re

from scorer.rounds import HAND_SIZE
from scorer.spelling import plain

# 4:3, or [4;3] however mistyped, but no part of a date or a time.
_TILE = re.compile(r"(?<!\d)(?<!\d[-:])\d[-:|]\d(?![-:]?\d)|\[\W{0,3}\w?\W\w?\W{0,3}\]")
# "Round 1-2" is a title, though "Ann 1-2" is a hand.
_NUMBERED_TITLE = re.compile(
    r"(\b(rounds?|games?|deals?|hands?|match|set|part|session|day|week|night|evening|score"
    r"|раунди?|гра|ігри|партія|партії|роздача|тур|день|вечір|рахунок)\b|第|回合|牌局|比分)"
    r"\W*\d+(-\d+)*(?![\d:])",
    re.IGNORECASE,
)
# One half of a tile or both, spelt in a way that is not read.
_PIP_WORD = re.compile(
    r"[1-6?x一二三四五六幺么兩⚀-⚅🀱-🂓]{1,2}|one|two|three|four|five|six|один|два|три|чотири|п.ять|шість",
    re.IGNORECASE,
)
_WORD = re.compile(r"[\w?’⚀-⚅]+|[🀱-🂓]")
_ALL_PIPS_IN_A_ROW = re.compile(r"[1-6]{12}")
# The mark between groups, but not that within a date.
_GROUP_MARK = re.compile(r"(?<!\d)/|/(?!\d)")
_TIME_OR_DATE = re.compile(r"\b[012]?\d(:[0-5]\d){1,2}\b|\b\d{1,4}[./]\d\d?[./]\d{2,4}\b")
_NAME_AND_PIPS = re.compile(r"(^|\W)[1-6?][1-6\W]{0,40}$|[⚀-⚅🀱-🂓]|\s[一二三四五六幺么兩]{2}(\W|$)")

_RULE_WORD = (
    r"(?<![^\W\d_])(rules?|stakes?|fees?|bets?|antes?|chips|rake|commission|absolute|ties?|tied"
    r"|правил\w*|ставк\w*|фішк\w*|комісі\w*|збір|плата|нічи\w*)(?![^\W\d_])|規則|规则|注|籌碼|筹码|抽水|費|平手"
)
_RULE = re.compile(
    rf"^\W*(house\W*)?({_RULE_WORD})|({_RULE_WORD}).*(\d|keep|groups)|(\d|\bkeep|\bno\b).*({_RULE_WORD})"
    r"|\d, ?\d+, ?\d",
    re.IGNORECASE,
)


def could_be_a_hand(line: str) -> bool:
    """Whether a line has a tile, or looks like six of them in any spelling."""
    line = _NUMBERED_TITLE.sub(" ", plain(line))
    words = _WORD.findall(line)
    pip_words = [word for word in words if _PIP_WORD.fullmatch(word)]
    has_three_groups = len(_GROUP_MARK.findall(line)) >= 2 and len(words) >= HAND_SIZE
    has_six_tiles = len(pip_words) >= HAND_SIZE or _ALL_PIPS_IN_A_ROW.search(line)
    return bool(_TILE.search(line) or has_three_groups or has_six_tiles)


def could_be_a_hand_begun(line: str) -> bool:
    """Whether a line is like “Ann:”, “Ann: 43” or “Ann 43”. Where it stands decides what it is."""
    line = _TIME_OR_DATE.sub("when", plain(line))
    return ":" in line or bool(_NAME_AND_PIPS.search(_NUMBERED_TITLE.sub(" ", line)))


def could_be_a_rule(line: str) -> bool:
    """Whether a line starts with a house rule's word, has one beside a value, or lists three numbers."""
    return bool(_RULE.search(plain(line)))
