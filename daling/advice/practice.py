"""A practice deal: a player splits it, and then sees how that ranks."""

import random
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from daling.language import Words
from daling.ledger.games import Game
from scorer import HouseRules, advise
from scorer.advice import MOST_OPPONENTS, Advice
from scorer.rounds import GROUP_SIZES, HAND_SIZE, TABLE_SIZE, Group, colour_of, target_of
from scorer.settlement import matching_values, splits_of
from scorer.tiles import FULL_SET

# The single tile and the pair. The rest are the three.
_PICKS = sum(GROUP_SIZES[:-1])
_SPLITS_SHOWN = 4
_DEALS = 1_000_000
# A deal teaches something only if its splits match in at least this many different ways.
_FEWEST_OUTCOMES = 4

_advise = lru_cache(64)(advise)


class Ranked(NamedTuple):
    rank: int
    advice: Advice
    is_own: bool


def ranking_of(
    table: Group, tiles: Group, opponents: int, rules: HouseRules, own: tuple[Group, ...] = ()
) -> list[Ranked]:
    """The best few splits and the player's own. Of those that are worth the same, one stands for all.

    This is slow, so it is not for the inside of a transaction.
    """
    by_worth: dict[float, Advice] = {}
    for advice in _advise(table, tiles, opponents, rules):
        if advice.expected not in by_worth or advice.is_split(own):
            by_worth[advice.expected] = advice
    ranked = [Ranked(rank, one, one.is_split(own)) for rank, one in enumerate(by_worth.values(), 1)]
    return [one for one in ranked if one.rank <= _SPLITS_SHOWN or one.is_own]


def opponents_in(game: Game) -> int:
    return min(max(len(game.playing) - 1, 1), MOST_OPPONENTS)


def new_deal() -> int:
    return random.randrange(1, _DEALS)


@dataclass(frozen=True)
class Practice:
    """The same `deal` always gives the same tiles. `picked` are places among the six, the single first."""

    deal: int
    picked: tuple[int, ...]
    opponents: int
    rules: HouseRules

    @cached_property
    def _dealt(self) -> tuple[Group, Group]:
        shuffler = random.Random(self.deal)
        while True:
            dealt = tuple(shuffler.sample(FULL_SET, TABLE_SIZE + HAND_SIZE))
            table, tiles = dealt[:TABLE_SIZE], dealt[TABLE_SIZE:]
            outcomes = {
                tuple(bool(matching_values(group, target_of(table))) for group in split)
                for split in splits_of(tiles)
            }
            if len(outcomes) >= _FEWEST_OUTCOMES:
                return table, tiles

    @property
    def table(self) -> Group:
        return self._dealt[0]

    @property
    def tiles(self) -> Group:
        return self._dealt[1]

    @property
    def colour(self) -> str:
        return colour_of(self.table)

    @property
    def target(self) -> int:
        return target_of(self.table)

    @property
    def is_split(self) -> bool:
        return len(self.picked) >= _PICKS

    @property
    def groups(self) -> tuple[Group, ...]:
        """As far as they are chosen."""
        picked = self.picked[:_PICKS]
        chosen = tuple(self.tiles[place] for place in picked)
        rest = tuple(tile for place, tile in enumerate(self.tiles) if place not in picked)
        return chosen[:1], chosen[1:], rest if self.is_split else ()

    def toggled(self, place: int) -> tuple[int, ...]:
        """The picks after a tap on a tile."""
        if place in self.picked:
            return tuple(one for one in self.picked if one != place)
        return (*self.picked, place)

    @cached_property
    def ranking(self) -> list[Ranked]:
        return ranking_of(self.table, self.tiles, self.opponents, self.rules, self.groups)

    def verdict(self, words: Words) -> str:
        """How the player's split did, and the main reason."""
        best = self.ranking[0].advice
        own = next(one.advice for one in self.ranking if one.is_own)
        if own is best:
            return f"{words('practice.best')} {self._deciding_group(best, None, words)}"
        ours, theirs = self._chips_matched(own), self._chips_matched(best)
        if all(best.matches) and not all(own.matches):
            reason = words("practice.why_absolute")
        elif theirs > ours:
            reason = words("practice.why_stakes", best=theirs, own=ours)
        else:
            reason = words(f"practice.why_{self.colour}")
        gap = max(best.expected - own.expected, 0.1)  # so that a poorer split never reads as 0.0 behind
        behind = words("practice.behind", chips=f"{gap:.1f}")
        return f"{behind} {reason} {self._deciding_group(best, own, words)}"

    def _deciding_group(self, best: Advice, own: Advice | None, words: Words) -> str:
        """Where the best split wins most chips over the player's, or at all if it is theirs."""
        theirs = own.chances if own else (0.0,) * len(GROUP_SIZES)
        stakes = zip(GROUP_SIZES, self.rules.stakes, best.chances, theirs, strict=True)
        size, _, chance, own_chance = max(stakes, key=lambda one: one[1] * (one[2] - one[3]))
        group = words(f"group.{size}")
        if own:
            return words("practice.decides", group=group, best=f"{chance:.0%}", own=f"{own_chance:.0%}")
        return words("practice.earns", group=group, chance=f"{chance:.0%}")

    def _chips_matched(self, advice: Advice) -> int:
        return sum(stake for stake, matches in zip(self.rules.stakes, advice.matches, strict=True) if matches)
