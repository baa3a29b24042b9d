"""How the tiles of one hand part into its groups."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from scorer.rounds import GROUP_SIZES, HAND_SIZE
from vision.geometry import Array, gaps_along_the_row
from vision.table.spacing import Spacing, Tiles, scaled
from vision.tiles.plane import fit_plane

Hand = tuple[Tiles, ...]  # three groups, smallest first

# A split is plain if the next best needs a link that is longer by this much: about a half.
_PLAIN_LEAD = 0.45
# Less will do as the mean of that lead and the one that is measured along the hand's row.
_CLEAR_LEAD = 0.35
# A link this much over the photo's limit for a group would part two groups anywhere else on the table.
_PLAINLY_APART = 0.2
# In widths: the gap that a hidden tile leaves in the middle of a row, besides the group's own gaps.
_HOLE = 1.08


class Split(NamedTuple):
    cost: float  # each link inside a group lowers it if short, and raises it if long
    hand: Hand


def rank_splits(outlines: Array) -> list[Hand]:
    """Every way to part six outlines in a photo into groups of 1, 2 and 3, the likeliest first."""
    spacing = Spacing(fit_plane(outlines).from_above(outlines))
    return [split.hand for split in ranked_splits(spacing, tuple(range(len(outlines))))]


@lru_cache(maxsize=1)  # a hand's best split is asked for, and then whether it is clear
def ranked_splits(spacing: Spacing, tiles: Tiles) -> list[Split]:
    """For up to six tiles. With fewer, groups are left short, so that what lies together stays together."""
    group_costs = {
        group: _group_cost(spacing, group)
        for size in range(max(GROUP_SIZES) + 1)
        for group in combinations(tiles, size)
    }
    costs: dict[Hand, float] = {}
    for groups in _fillings(tiles, GROUP_SIZES):
        cost = sum(group_costs[group] for group in groups)
        if len(largest := groups[-1]) == max(GROUP_SIZES) - 1:
            cost += min(0, _hole_cost(spacing, largest) - group_costs[largest])
        hand = tuple(sorted(groups, key=lambda group: (len(group), group)))
        costs[hand] = min(cost, costs.get(hand, cost))
    return sorted(Split(cost, hand) for hand, cost in costs.items())


def best_split(spacing: Spacing, tiles: Tiles) -> Hand:
    if len(tiles) <= HAND_SIZE:
        return ranked_splits(spacing, tiles)[0].hand
    # With tiles to spare, cut the longest links.
    groups = spacing.clusters(tiles, spacing.links(tiles)[1 - len(GROUP_SIZES)].length)
    if len(groups) > len(GROUP_SIZES):
        groups = [tiles]
    return ((),) * (len(GROUP_SIZES) - len(groups)) + tuple(sorted(groups, key=len))


def splits_clearly(spacing: Spacing, tiles: Tiles) -> bool:
    """Whether six tiles have one best split, in which no gap inside a group is wider than one between."""
    best, second, *_ = ranked_splits(spacing, tiles)
    widest_inside = _widest_link(spacing, best.hand)
    narrowest_between = min(spacing.between(*groups) for groups in combinations(best.hand, 2))
    if narrowest_between <= widest_inside:
        return False
    # Four groups may have only one legal split, and yet be five tiles of a hand with a spare beside them.
    if narrowest_between - widest_inside < _PLAIN_LEAD and _falls_apart(spacing, tiles, best.hand):
        return False
    lead = second.cost - best.cost
    return lead > _PLAIN_LEAD or (lead + _lead_along_the_row(spacing, tiles, best.hand)) / 2 > _CLEAR_LEAD


def _falls_apart(spacing: Spacing, tiles: Tiles, hand: Hand) -> bool:
    """Whether a group has a gap that is plainly too wide for this table, even measured along the row."""
    row, groups = _along_the_row(spacing, tiles, hand)
    widest = min(_widest_link(spacing, hand), _widest_link(row, groups))
    return widest > spacing.group_limit + _PLAINLY_APART


def _widest_link(spacing: Spacing, hand: Hand) -> float:
    return max(link.length for group in hand for link in spacing.links(group))


def _along_the_row(spacing: Spacing, tiles: Tiles, hand: Hand) -> tuple[Spacing, Hand]:
    """The hand's own gaps, measured along its row, and its groups as they are numbered there."""
    row = Spacing(spacing.rectangles[list(tiles)], gaps_along_the_row)
    return row, tuple(tuple(map(tiles.index, group)) for group in hand)


def _lead_along_the_row(spacing: Spacing, tiles: Tiles, hand: Hand) -> float:
    """A tile that lies askew or out of line leaves a gap that looks wider than the room it was given."""
    row, groups = _along_the_row(spacing, tiles, hand)
    own = set(map(frozenset, groups))
    splits = ranked_splits(row, tuple(range(len(tiles))))
    cost = next(split.cost for split in splits if set(map(frozenset, split.hand)) == own)
    rival = next(split.cost for split in splits if set(map(frozenset, split.hand)) != own)
    return rival - cost


def _fillings(tiles: Tiles, room: tuple[int, ...]) -> Iterator[Hand]:
    """Every way to put the tiles into groups that have this much room."""
    if not room:
        yield ()
        return
    for size in range(max(0, len(tiles) - sum(room[1:])), room[0] + 1):
        for group in combinations(tiles, size):
            rest = tuple(tile for tile in tiles if tile not in group)
            yield from ((group, *others) for others in _fillings(rest, room[1:]))


def _group_cost(spacing: Spacing, group: Tiles) -> float:
    return sum(link.length - spacing.group_limit for link in spacing.links(group))


def _hole_cost(spacing: Spacing, ends: Tiles) -> float:
    """For two tiles as the ends of a row of three. It is never a saving, since nothing shows the third."""
    return abs(spacing.between(ends[:1], ends[1:]) - float(scaled(_HOLE)))
