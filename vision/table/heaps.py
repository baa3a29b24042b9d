"""The cheapest ways to share one photo's tiles out into heaps: hands, the table pair and loose tiles.

A heap's cost is that of the links which hold it together, lower for shorter ones, plus a price for each way
in which it is not what a round should hold. Legal or not, all are scored alike, so the best guess keeps
together what lies together.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from scorer.rounds import GROUP_SIZES, HAND_SIZE, TABLE_SIZE
from vision.geometry import Array
from vision.table.cover import cheapest_covers
from vision.table.spacing import Spacing, Tiles, scaled, shortest_links

# A link's length is a logarithm, so 0.7 more is a gap twice as wide. These weigh its excess over the usual
# link between a hand's groups, and the square of that excess.
_NEARNESS_WEIGHT, _STRETCH_WEIGHT = 0.7, 0.8
# The prices of what a round should not hold.
_ONE_TILE_AMISS = 1.1
_EACH_FURTHER_TILE = 0.2
_EACH_ODD_GROUP = 0.4
_LOOSE = 1.5
_NO_TABLE = 0.4
# Beside the frame it is no surprise that tiles are missing: within a link this much longer than usual.
_CUT_BY_THE_FRAME = 0.7
_FRAME_REACH = 0.3
# The best way stands if it leads by this much.
_CLEAR_LEAD = 0.25
# A heap is built from each cluster and its nearest few, which bounds the search. At a tidy table, each
# tile of a loosely laid hand is a cluster.
_NEIGHBOURS, _MOST_CLUSTERS = 4, HAND_SIZE
# How many tiles a hand has room for in its largest cluster, its second largest, and so on.
_ROOM = np.pad(sorted(GROUP_SIZES, reverse=True), (0, _MOST_CLUSTERS - len(GROUP_SIZES)))


class Role(Enum):
    HAND = auto()
    TABLE = auto()
    LOOSE = auto()


class Heap(NamedTuple):
    role: Role
    tiles: Tiles


def best_heaps(spacing: Spacing, room_to_the_frame: Array) -> list[list[Heap]]:
    """The best way, and the second best if that is close. The room is each tile's, in widths."""
    clusters = spacing.clusters(tuple(range(len(spacing))), spacing.group_limit)
    order, sizes = np.concatenate(clusters), np.array([len(cluster) for cluster in clusters])
    starts = sizes.cumsum() - sizes
    between = np.minimum.reduceat(
        np.minimum.reduceat(spacing.lengths[order], starts)[:, order], starts, axis=1
    )
    np.fill_diagonal(between, -np.inf)
    by_the_frame = (
        scaled(np.minimum.reduceat(room_to_the_frame[order], starts)) < spacing.usual_between + _FRAME_REACH
    )

    sets = _nearby_sets(between, sizes)
    costs = _costs(spacing, sets, between, sizes, sets @ by_the_frame)
    roles, numbers = np.nonzero(np.isfinite(costs))
    # The table's place is one more item to cover, so that there is one at most. The last set is no table.
    members = np.column_stack([sets[numbers], roles == list(Role).index(Role.TABLE)])
    members = np.vstack([members, np.arange(len(clusters) + 1) == len(clusters)])
    no_table = 0 if len(spacing) == HAND_SIZE else _NO_TABLE  # a hand may be photographed by itself
    covers = cheapest_covers(members, np.append(costs[roles, numbers], no_table), _CLEAR_LEAD)

    def heap(option: int) -> Heap:
        tiles = [tile for cluster in np.flatnonzero(members[option, :-1]) for tile in clusters[cluster]]
        return Heap(list(Role)[roles[option]] if tiles else Role.TABLE, tuple(sorted(tiles)))

    return [list(map(heap, cover)) for cover in covers]


def _nearby_sets(between: Array, sizes: Array) -> Array:
    """(sets, clusters): each alone, and each chain of neighbours no larger than a hand and a spare."""
    bits = 1 << np.arange(len(sizes))
    is_near = between.argsort(axis=1).argsort(axis=1) <= _NEIGHBOURS
    sets = [np.eye(len(sizes), dtype=bool)]
    for _ in range(_MOST_CLUSTERS - 1):
        fits = (sets[-1] @ sizes)[:, None] + sizes <= HAND_SIZE + 1
        rows, added = np.nonzero((sets[-1] @ is_near) & ~sets[-1] & fits)
        sets.append(np.unique((sets[-1] @ bits)[rows] | bits[added])[:, None] & bits > 0)
    return np.concatenate(sets)


def _costs(spacing: Spacing, sets: Array, between: Array, sizes: Array, by_the_frame: Array) -> Array:
    """(roles, sets). A role that a set cannot have costs infinitely much."""
    largest_first = np.argsort(-(sets * sizes), axis=1)[:, :_MOST_CLUSTERS]
    is_member = np.take_along_axis(sets, largest_first, axis=1)
    # A shorter row is filled with its first cluster, whose link to itself is then left out.
    parts = np.where(is_member, largest_first, largest_first[:, :1])
    links = shortest_links(between[parts[:, :, None], parts[:, None]])
    excess = np.where(np.isfinite(links), links - spacing.usual_between, 0)
    # A link no longer than the usual one between groups is free, and a longer one costs more and more.
    stretch = (excess.clip(0) ** 2).sum(axis=1) * _STRETCH_WEIGHT
    together = stretch + excess.sum(axis=1) * _NEARNESS_WEIGHT
    apart = np.where(np.isfinite(links), links - spacing.group_limit, 0).sum(axis=1)

    counts = sets @ sizes
    odd_groups = (sizes[parts] * is_member > _ROOM[: parts.shape[1]]).sum(axis=1)
    short_price = np.where(by_the_frame & (counts < HAND_SIZE), _CUT_BY_THE_FRAME, _price(counts, HAND_SIZE))
    as_a_hand = together + short_price + _EACH_ODD_GROUP * odd_groups
    as_the_table = stretch + apart + _price(counts, TABLE_SIZE)
    as_loose = together + np.where(by_the_frame, _CUT_BY_THE_FRAME, _LOOSE)
    allowed = [counts > TABLE_SIZE, counts <= TABLE_SIZE + 1, counts <= TABLE_SIZE]
    return np.where(allowed, [as_a_hand, as_the_table, as_loose], np.inf)


def _price(counts: Array, due: int) -> Array:
    return np.where(counts == due, 0, _ONE_TILE_AMISS + _EACH_FURTHER_TILE * (abs(counts - due) - 1))
