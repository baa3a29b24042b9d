"""How the tiles of one hand part into its groups."""

from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np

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

# Every split of six places, as the single, the pair and the three. A short hand leaves its last places empty.
_SPLITS = np.array(
    [one for one in permutations(range(HAND_SIZE)) if one[1] < one[2] and one[3] < one[4] < one[5]]
)


class Splits(NamedTuple):
    """A row for each of _SPLITS."""

    costs: Array  # each link inside a group lowers it if short, and raises it if long
    widest_inside: Array  # the longest link that holds a group together


def rank_splits(outlines: Array) -> list[Hand]:
    """Every way to part six outlines in a photo into groups of 1, 2 and 3, the likeliest first."""
    spacing = Spacing.of(fit_plane(outlines).from_above(outlines))
    costs = _splits(spacing.lengths, spacing.group_limit).costs
    return [_hand(split, tuple(range(HAND_SIZE))) for split in np.argsort(costs, kind="stable")]


def best_split(spacing: Spacing, tiles: Tiles) -> Hand:
    """With under six tiles, groups are left short, so that what lies together stays together."""
    if len(tiles) <= HAND_SIZE:
        return _hand(int(_splits(spacing.among(tiles), spacing.group_limit).costs.argmin()), tiles)
    # With tiles to spare, cut the longest links.
    groups = spacing.clusters(tiles, spacing.links(tiles)[1 - len(GROUP_SIZES)])
    if len(groups) > len(GROUP_SIZES):
        groups = [tiles]
    return ((),) * (len(GROUP_SIZES) - len(groups)) + tuple(sorted(groups, key=len))


def splits_clearly(spacing: Spacing, tiles: Tiles) -> bool:
    """Whether six tiles have one best split, in which no gap inside a group is wider than one between."""
    splits = _splits(spacing.among(tiles), spacing.group_limit)
    best = int(splits.costs.argmin())
    margin = (
        min(spacing.between(*two) for two in combinations(_hand(best, tiles), 2)) - splits.widest_inside[best]
    )
    if margin <= 0:
        return False
    if min(margin, _lead(splits, best)) > _PLAIN_LEAD:
        return True
    # A tile that lies askew or out of line leaves a gap that looks wider than the room it was given.
    in_row = _splits(scaled(gaps_along_the_row(spacing.rectangles[list(tiles)])), spacing.group_limit)
    # Four groups may have only one legal split, and yet be five tiles of a hand with a spare beside them.
    widest = min(splits.widest_inside[best], in_row.widest_inside[best])
    if margin < _PLAIN_LEAD and widest > spacing.group_limit + _PLAINLY_APART:
        return False
    lead = _lead(splits, best)
    return lead > _PLAIN_LEAD or (lead + _lead(in_row, best)) / 2 > _CLEAR_LEAD


def _splits(lengths: Array, group_limit: float) -> Splits:
    padded = np.full((HAND_SIZE, HAND_SIZE), np.nan)
    padded[: len(lengths), : len(lengths)] = lengths
    in_the_pair = padded[_SPLITS[:, 1], _SPLITS[:, 2]]
    in_the_three = np.sort(padded[_SPLITS[:, [3, 3, 4]], _SPLITS[:, [4, 5, 5]]], axis=1)[:, :2]
    links = np.column_stack([in_the_pair, in_the_three])
    excess = links - group_limit
    # Two tiles may be the ends of a row of three. That is never a saving, since nothing shows the third.
    two_ends = np.isnan(links[:, 2])
    excess[two_ends, 1] = np.minimum(excess[two_ends, 1], abs(links[two_ends, 1] - scaled(_HOLE)))
    return Splits(np.nansum(excess, axis=1), links.max(axis=1))


def _lead(splits: Splits, best: int) -> float:
    return float(np.delete(splits.costs, best).min() - splits.costs[best])


def _hand(split: int, tiles: Tiles) -> Hand:
    places = _SPLITS[split].tolist()
    groups = [
        tuple(tiles[one] for one in group if one < len(tiles))
        for group in (places[:1], places[1:3], places[3:])
    ]
    return tuple(sorted(groups, key=lambda group: (len(group), group)))
