"""What opponents may show, over many deals of the tiles that a player cannot see.

An opponent matches the largest stakes that their tiles allow, and then puts their pips of the game's
colour on the larger stakes.
"""

import random
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations

from scorer.rounds import HAND_SIZE, Group
from scorer.settlement import SPLITS, matching_values
from scorer.tiles import Colour

# A group's strength is its pips of the game's colour, or this if it does not match. A hand has three.
NO_MATCH = -1
Strengths = tuple[int, ...]

# More than any group's pips, so that no pips make up for a stake that is missed.
_WORTH_OF_A_MATCH = 100


def strength(group: Group, target: int, colour: Colour) -> int:
    if matching_values(group, target) is None:
        return NO_MATCH
    return sum(tile.pips_of(colour) for tile in group)


def deals(
    unseen: Group, target: int, colour: Colour, stakes: Sequence[int], count: int
) -> Iterator[list[Strengths]]:
    """For each of `count` shuffles, the strengths of all the hands that the unseen tiles make."""
    # Groups are known here by their faces' numbers, which are far quicker to look up than tiles.
    faces = sorted(set(unseen))
    pack = sorted(faces.index(tile) for tile in unseen)

    @cache
    def strength_of(group: tuple[int, ...]) -> int:
        return strength(tuple(faces[number] for number in group), target, colour)

    @cache
    def appeal_of(group: tuple[int, ...]) -> int:
        pips = strength_of(group)
        return 0 if pips == NO_MATCH else stakes[len(group) - 1] * (_WORTH_OF_A_MATCH + pips)

    def play(hand: list[int]) -> Strengths:
        groups = _every_group(sorted(hand))
        appeals = list(map(appeal_of, groups))
        totals = [
            appeals[single] + appeals[pair] + appeals[three] for single, pair, three in _GROUPS_OF_SPLITS
        ]
        chosen = _GROUPS_OF_SPLITS[totals.index(max(totals))]
        return tuple([strength_of(groups[number]) for number in chosen])

    shuffler = random.Random(0)
    for _ in range(count):
        shuffler.shuffle(pack)
        yield [play(pack[start : start + HAND_SIZE]) for start in range(0, len(pack), HAND_SIZE)]


def _every_group(hand: Sequence[int]) -> list[tuple[int, ...]]:
    return [*combinations(hand, 1), *combinations(hand, 2), *combinations(hand, 3)]


# Each split, as three places in the list of a hand's groups.
_GROUPS_OF_SPLITS = [tuple(map(_every_group(range(HAND_SIZE)).index, split)) for split in SPLITS]
