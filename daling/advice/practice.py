"""A practice deal: a player splits it, and then sees how that ranks."""

import random
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from daling.language import Words
from scorer import HouseRules, advise
from scorer.advice import Advice
from scorer.rounds import GROUP_SIZES, HAND_SIZE, TABLE_SIZE, Group, colour_of, target_of
from scorer.settlement import matching_values, splits_of
from scorer.tiles import FULL_SET

# The single tile and the pair. The rest are the three.
PICKS = sum(GROUP_SIZES[:-1])
_SPLITS_SHOWN = 4
# A deal teaches something only if its splits match in at least this many different ways.
_FEWEST_OUTCOMES = 4

_advise = lru_cache(64)(advise)


class Ranked(NamedTuple):
    rank: int
    advice: Advice
    is_own: bool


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
        return len(self.picked) == PICKS

    @property
    def groups(self) -> tuple[Group, ...]:
        """As far as they are chosen."""
        chosen = tuple(self.tiles[place] for place in self.picked)
        rest = tuple(tile for place, tile in enumerate(self.tiles) if place not in self.picked)
        return chosen[:1], chosen[1:], rest if self.is_split else ()

    def toggled(self, place: int) -> tuple[int, ...]:
        """The picks after a tap on a tile."""
        if place in self.picked:
            return tuple(one for one in self.picked if one != place)
        return (*self.picked, place)

    @cached_property
    def ranking(self) -> list[Ranked]:
        """The best few splits and the player's own. Of those that are worth the same, one stands for all.

        This is slow, so it is not for the inside of a transaction.
        """
        by_worth: dict[float, Advice] = {}
        for advice in _advise(self.table, self.tiles, self.opponents, self.rules):
            if advice.expected not in by_worth or advice.is_split(self.groups):
                by_worth[advice.expected] = advice
        ranked = [
            Ranked(rank, one, one.is_split(self.groups)) for rank, one in enumerate(by_worth.values(), 1)
        ]
        return [one for one in ranked if one.rank <= _SPLITS_SHOWN or one.is_own]

    def verdict(self, words: Words) -> str:
        """How the player's split did, and the main reason."""
        best = self.ranking[0].advice
        own = next(one.advice for one in self.ranking if one.is_own)
        if own is best:
            return words("practice.best")
        ours, theirs = self._chips_matched(own), self._chips_matched(best)
        if all(best.matches) and not all(own.matches):
            reason = words("practice.why_absolute")
        elif theirs > ours:
            reason = words("practice.why_stakes", best=theirs, own=ours)
        else:
            reason = words(f"practice.why_{self.colour}")
        gap = max(best.expected - own.expected, 0.1)  # so that a poorer split never reads as 0.0 behind
        return f"{words('practice.behind', chips=f'{gap:.1f}')} {reason}"

    def _chips_matched(self, advice: Advice) -> int:
        return sum(stake for stake, matches in zip(self.rules.stakes, advice.matches, strict=True) if matches)
