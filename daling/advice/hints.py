"""After a round, the better split for a hand that gave up much.

Advice takes a fifth of a second a hand, and no payout may wait for it. So it is worked out on a thread of
its own, and a screen shows it when it is there.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

from daling.language import Words
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.score.names import names_in
from scorer import Round, advise
from scorer.rounds import Group

# Of all the chips staked in the round. That is well above the adviser's own error, at any table.
_MUCH = 0.1
# Threads share one interpreter, so the screen with the payout gets a head start.
_HEAD_START_SECONDS = 0.5
_ROUNDS_REMEMBERED = 256

_adviser = ThreadPoolExecutor(1, "adviser")


@dataclass(frozen=True)
class BetterSplit:
    seat: int
    groups: tuple[Group, ...]
    gain: float  # chips a round on average, over the split that was played


@dataclass(frozen=True)
class Hint:
    text: str
    played: tuple[Group, ...]
    better: tuple[Group, ...]


def hints_for(recorded: Recorded, game: Game, words: Words) -> list[Hint] | None:
    """None until they are worked out, which the first call begins."""
    if recorded.voided or not game.hints:
        return []
    played = recorded.sheet.to_round(recorded.rules)
    job = _job_for(played)
    if not job.done():
        return None
    names, hints = names_in(game, words), []
    for better in job.result():
        hand, chips = recorded.sheet.hands[better.seat], round(better.gain)
        # With no seating, a guessed owner may be anyone, and players know their own tiles.
        owner = hand.confirmed_owner if recorded.sheet.camera is None else hand.owner
        text = (
            words("hint.named", name=names[owner], count=chips)
            if owner
            else words("hint.unnamed", count=chips)
        )
        hints.append(Hint(text, played.players[better.seat].groups, better.groups))
    return hints


def better_splits(played: Round) -> list[BetterSplit]:
    """Judged by what each player knew, and not by how the others' tiles fell."""
    rules, found = played.house_rules, []
    staked = sum(rules.stakes) * len(played.players)
    for seat, player in enumerate(played.players):
        ranking = advise(played.table, player.tiles, len(played.players) - 1, rules)
        own = next(advice for advice in ranking if advice.is_split(player.groups))
        gain = ranking[0].expected - own.expected
        if gain >= max(_MUCH * staked, 1):
            found.append(BetterSplit(seat, ranking[0].groups, gain))
    return found


@lru_cache(_ROUNDS_REMEMBERED)
def _job_for(played: Round) -> Future[list[BetterSplit]]:
    def work() -> list[BetterSplit]:
        time.sleep(_HEAD_START_SECONDS)
        return better_splits(played)

    return _adviser.submit(work)
