"""Split hands with their sums: the practice deal's ranking, the adviser's, and the rules' examples.

Ranking is slow, so none of this is for the inside of a transaction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from daling.advice.practice import Ranked
from daling.explain import addition
from daling.language import Words
from scorer.rounds import Group, colour_of, target_of
from scorer.settlement import Showing, matching_values


@dataclass(frozen=True)
class ShownGroup:
    tiles: Group
    addition: str  # such as "11 + 6 = 17"
    matches: bool
    notes: list[str]


@dataclass(frozen=True)
class Split:
    title: str
    chips: str
    groups: list[ShownGroup]
    marked: bool  # the winner's, or the player's own


def game_of(table: Group, words: Words) -> str:
    return words(f"game.{colour_of(table)}", target=target_of(table))


def ranked_splits(ranking: Sequence[Ranked], table: Group, words: Words) -> list[Split]:
    return [
        Split(
            f"{rank}. {words('practice.yours')}" if is_own else f"{rank}.",
            f"{advice.expected:+z.1f}".replace("-", "−"),
            shown_groups(advice.groups, table, words, advice.chances),
            is_own,
        )
        for rank, advice, is_own in ranking
    ]


def shown_groups(
    groups: Sequence[Group], table: Group, words: Words, chances: Sequence[float] = ()
) -> list[ShownGroup]:
    colour, shown = colour_of(table), []
    for place, group in enumerate(groups):
        values, pips = matching_values(group, target_of(table)), sum(tile.pips_of(colour) for tile in group)
        notes = [words(f"pips.{colour}", count=pips)] if values else []
        if values and chances:
            notes.append(words("practice.chance", chance=f"{chances[place]:.0%}"))
        showing = Showing(values or tuple(tile.pips for tile in group), bool(values), pips)
        shown.append(ShownGroup(group, addition(showing), showing.matches, notes))
    return shown
