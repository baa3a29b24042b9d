"""The ways in which six tiles may be split, the likeliest first."""

from collections.abc import Sequence
from itertools import combinations
from math import dist
from statistics import fmean

import numpy as np

from daling.sheet import Hand, Piece, faces
from scorer.rounds import is_hand
from scorer.settlement import SPLITS
from vision import internal

Split = tuple[list[Piece], ...]

# In tile widths. Two tiles with a smaller gap are more likely in one group than in two.
_USUAL_LIMIT_OF_A_GROUP = 0.6
# A gap up to this wide may be where a hidden tile lies, in the middle of a group.
_ROOM_FOR_A_TILE = 2


def likeliest_splits(hand: Hand) -> list[Split]:
    """Every split of a whole hand that shows different faces."""
    pieces = hand.pieces
    splits: list[Split] = [tuple(hand.groups)] if is_hand(hand.groups) else []
    if pieces[0].photo and all(piece.photo == pieces[0].photo for piece in pieces):
        ranked = internal.rank_splits(np.array([piece.corners for piece in pieces], float))
        splits += [_grouped(pieces, positions) for positions in ranked]
    else:
        splits += [_grouped(pieces, positions) for positions in SPLITS]
        splits.sort(key=lambda split: sum(map(_looseness, split)))
    distinct: dict[object, Split] = {}
    for split in splits:
        distinct.setdefault(tuple(tuple(sorted(faces(group))) for group in split), split)
    return list(distinct.values())


def group_beside(hand: Hand, piece: Piece) -> list[Piece]:
    """The group that a tile touches, or else the emptiest."""
    for group in hand.groups:
        if widths_apart(piece, group) < _USUAL_LIMIT_OF_A_GROUP:
            return group
    return min(reversed(hand.groups), key=len)


def widths_apart(piece: Piece, others: list[Piece]) -> float:
    """The gap between a tile and the nearest of some others in its photo."""
    gaps = [_gap(piece, other) for other in others if piece.photo and other.photo == piece.photo]
    return min(gaps, default=float("inf"))


def _gap(one: Piece, other: Piece) -> float:
    """Tiles that touch, side by side or end to end, meet at two corners."""
    nearest = sorted(min(dist(corner, far) for far in other.corners) for corner in one.corners)
    first, second, third, _ = one.corners
    width = max(min(dist(first, second), dist(second, third)), 1)
    return fmean(nearest[:2]) / width


def _looseness(group: list[Piece]) -> float:
    """Below zero where the tiles lie as a group does. One that no photo shows fits anywhere."""
    seen = [piece for piece in group if piece.photo]
    gaps = sorted(_gap(one, other) for one, other in combinations(seen, 2) if one.photo == other.photo)
    links = gaps[: len(seen) - 1]  # the shortest gaps that join them all
    if len(seen) < len(group):
        links = [min(gap, _USUAL_LIMIT_OF_A_GROUP) if gap < _ROOM_FOR_A_TILE else gap for gap in links]
    return sum(gap - _USUAL_LIMIT_OF_A_GROUP for gap in links)


def _grouped(pieces: list[Piece], positions: Sequence[Sequence[int]]) -> Split:
    return tuple([pieces[position] for position in group] for group in positions)
