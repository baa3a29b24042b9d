"""Ranks the ways to split six tiles, by the chips that each wins on average."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from typing import Literal, NamedTuple

from scorer.errors import IllegalRoundError
from scorer.opponents import NO_MATCH, Strengths, deals, strength
from scorer.rounds import (
    GROUP_SIZES,
    HAND_SIZE,
    MOST_PLAYERS,
    TABLE_SIZE,
    Group,
    HouseRules,
    colour_of,
    extra_copies,
    target_of,
)
from scorer.settlement import splits_of
from scorer.tiles import FULL_SET, Tile

MOST_OPPONENTS = MOST_PLAYERS - 1
# Every split meets the same deals, so the gaps between splits are surer than their values.
_DEALS = 800

# What becomes of a stake, for the player who is advised.
_Result = Literal["taken", "kept", "lost"]


@dataclass(frozen=True)
class Advice:
    """A split, and the chips that it wins in a round on average.

    The rest follow `groups`: whether each matches, its pips of the game's colour, and the chance of
    taking its stake.
    """

    groups: tuple[Group, ...]
    expected: float
    matches: tuple[bool, ...]
    colour_pips: tuple[int, ...]
    chances: tuple[float, ...]

    def is_split(self, groups: Iterable[Iterable[Tile]]) -> bool:
        """Whether these are the same groups, in whatever order."""
        return _in_order(groups) == self.groups


class _Best(NamedTuple):
    """The opponents' greatest strength in one contest, and whether one of them has it alone."""

    strength: int
    alone: bool


class _Opposition(NamedTuple):
    """All that decides a stake, on the opponents' side."""

    whole_hand: _Best
    group: _Best


def advise(
    table: Sequence[Tile], tiles: Sequence[Tile], opponents: int = 1, house_rules: HouseRules = HouseRules()
) -> tuple[Advice, ...]:
    """Every different split of six tiles, best first. The same question always gets the same answer."""
    _check(table, tiles, opponents)
    target, colour = target_of(table), colour_of(table)
    unseen = tuple((Counter(FULL_SET) - Counter([*table, *tiles])).elements())
    oppositions = _oppositions(deals(unseen, target, colour, house_rules.stakes, _DEALS), opponents)

    @cache
    def prospects(own: Strengths) -> tuple[float, tuple[float, ...]]:
        return _prospects(own, oppositions, opponents, house_rules)

    ranking = []
    for groups in sorted({_in_order(split) for split in splits_of(tuple(tiles))}, reverse=True):
        own = tuple(strength(group, target, colour) for group in groups)
        expected, chances = prospects(own)
        matches = tuple(pips != NO_MATCH for pips in own)
        colour_pips = tuple(sum(tile.pips_of(colour) for tile in group) for group in groups)
        ranking.append(Advice(groups, expected, matches, colour_pips, chances))
    return tuple(sorted(ranking, key=lambda advice: -advice.expected))


def _check(table: Sequence[Tile], tiles: Sequence[Tile], opponents: int) -> None:
    if len(table) != TABLE_SIZE:
        raise IllegalRoundError(f"The table needs {TABLE_SIZE} tiles, but has {len(table)}.")
    if len(tiles) != HAND_SIZE:
        raise IllegalRoundError(f"A hand needs {HAND_SIZE} tiles, but this has {len(tiles)}.")
    if type(opponents) is not int or not 1 <= opponents <= MOST_OPPONENTS:
        raise IllegalRoundError(f"A player has 1 to {MOST_OPPONENTS} opponents, not {opponents!r}.")
    seen = [*table, *tiles]
    if extras := extra_copies(seen):
        tile = seen[extras[0]]
        raise IllegalRoundError(f"[{tile}] is there {seen.count(tile)} times, but a set holds {tile.copies}.")


def _in_order(groups: Iterable[Iterable[Tile]]) -> tuple[Group, ...]:
    return tuple(sorted((tuple(sorted(group, reverse=True)) for group in groups), key=len))


def _oppositions(dealt: Iterable[list[Strengths]], opponents: int) -> list[Counter[_Opposition]]:
    """For each stake, how often each opposition comes up. Any hands of one deal may be the opponents'."""
    counts = [Counter[_Opposition]() for _ in GROUP_SIZES]
    best = cache(_best)
    for hands in dealt:
        contests = [(_whole_hand(hand), *hand) for hand in hands]
        for seated in combinations(contests, opponents):
            whole_hand, *groups = map(best, zip(*seated, strict=True))
            for count, group in zip(counts, groups, strict=True):
                count[_Opposition(whole_hand, group)] += 1
    return counts


def _whole_hand(hand: Strengths) -> int:
    return NO_MATCH if NO_MATCH in hand else sum(hand)


def _best(strengths: tuple[int, ...]) -> _Best:
    return _Best(max(strengths), strengths.count(max(strengths)) == 1)


def _prospects(
    own: Strengths, oppositions: Sequence[Counter[_Opposition]], opponents: int, rules: HouseRules
) -> tuple[float, tuple[float, ...]]:
    """The chips that a hand wins on average, and its chance of taking each stake."""
    own_whole, cases = _whole_hand(own), oppositions[0].total()
    absolute_wins = sum(
        count for them, count in oppositions[0].items() if own_whole > them.whole_hand.strength
    )
    chips, chances = -rules.fee * absolute_wins, []
    for stake, own_group, counts in zip(rules.stakes, own, oppositions, strict=True):
        results = Counter[_Result]()
        for them, count in counts.items():
            results[_result(own_whole, own_group, them, rules)] += count
        chips += stake * (opponents * results["taken"] - results["lost"])
        chances.append(results["taken"] / cases)
    return chips / cases, tuple(chances)


def _result(own_whole: int, own_group: int, them: _Opposition, rules: HouseRules) -> _Result:
    """What `settle` does with one stake, as one player sees it."""
    absolute = _contest(own_whole, them.whole_hand)
    is_absolute_tie = absolute == "kept" and them.whole_hand.strength != NO_MATCH
    if absolute != "kept" or (is_absolute_tie and rules.absolute_tie == "keep"):
        return absolute
    return _contest(own_group, them.group)


def _contest(own: int, best: _Best) -> _Result:
    if own > best.strength:
        return "taken"
    return "lost" if best.strength > own and best.alone else "kept"
