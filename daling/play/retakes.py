"""When a new photo is quicker than the questions that this one would bring."""

from collections import Counter
from collections.abc import Sequence

from daling.sheet import Hand
from scorer.rounds import HAND_SIZE
from vision import Doubt

# What to do about each cause, as a key under [cure].
CURES = {
    "covered-tile": "uncover",
    "missing-tile": "uncover",
    "cut-tile": "step_back",
    "glare": "glare",
    "unsure-face": "sharpen",
    "colour-clash": "sharpen",
    "faint-tiles": "sharpen",
    "unclear-groups": "space",
    "unclear-hands": "space",
    "spare-tile": "turn_down",
    "extra-copy": "turn_down",
    "foreign-tile": "turn_down",
}
# What hides one tile explains the gaps and the odd groups round it too.
_ROOT_CAUSES = ("covered-tile", "cut-tile", "glare")
_MANY_QUESTIONS = 5


def questions_about(hand: Hand) -> float:
    """About how many it takes to mend the hand by tapping. Tiles that are hard to read share one."""
    doubted = sum(0.5 if piece.is_hard_to_read else bool(piece.doubt) for piece in hand.pieces)
    miscounted = abs(len(hand.pieces) - HAND_SIZE)
    return doubted + miscounted + bool(hand.unsure or miscounted)


def cause_to_cure(hands: Sequence[Hand], doubts: Sequence[Doubt]) -> str | None:
    """The commonest doubt of a photo that has many. One hand alone is mended by a close-up instead."""
    questions = [count for count in map(questions_about, hands) if count]
    causes = Counter(doubt.code for doubt in doubts if doubt.code in CURES)
    if len(questions) < 2 or sum(questions) < _MANY_QUESTIONS or not causes:
        return None
    return max(causes, key=lambda code: (code in _ROOT_CAUSES and causes[code] > 1, causes[code]))
