"""The ways in which six tiles may be split, the likeliest first."""

from itertools import combinations
from math import dist
from statistics import fmean

import numpy as np

from daling.sheet import Hand, Piece, faces
from scorer.rounds import is_hand
from vision import internal

Split = tuple[list[Piece], ...]

# Centres of touching tiles lie about 1.05 widths apart; those of separate groups, 1.5 or more.
_TOUCHING_WIDTHS = 1.4


def likeliest_splits(hand: Hand) -> list[Split]:
    """Every split of a whole hand that shows different faces. The one that it has now comes first."""
    pieces = hand.pieces
    if len({piece.photo for piece in pieces}) == 1 and pieces[0].photo:
        ranked = internal.rank_splits(np.array([piece.corners for piece in pieces], float))
        splits = [tuple([pieces[number] for number in group] for group in split) for split in ranked]
    else:
        splits = sorted(_every_split(pieces), key=lambda split: _disagreement(split, hand))
    if is_hand(hand.groups):
        splits.insert(0, tuple(hand.groups))
    distinct: dict[object, Split] = {}
    for split in splits:
        distinct.setdefault(tuple(tuple(sorted(faces(group))) for group in split), split)
    return list(distinct.values())


def group_beside(hand: Hand, piece: Piece) -> list[Piece]:
    """The group that a tile touches, or else the emptiest."""
    for group in hand.groups:
        if widths_apart(piece, group) < _TOUCHING_WIDTHS:
            return group
    return min(reversed(hand.groups), key=len)


def widths_apart(piece: Piece, others: list[Piece]) -> float:
    """How far a tile is from the nearest of others in its photo, centre to centre."""
    distances = [
        dist(_centre(piece), _centre(one)) for one in others if piece.photo and one.photo == piece.photo
    ]
    if not distances:
        return float("inf")
    first, second, third, _ = piece.corners
    return min(distances) / max(min(dist(first, second), dist(second, third)), 1)


def _centre(piece: Piece) -> list[float]:
    return [fmean(axis) for axis in zip(*piece.corners, strict=True)]


def _every_split(pieces: list[Piece]) -> list[Split]:
    splits: list[Split] = []
    for single in pieces:
        rest = [piece for piece in pieces if piece is not single]
        for pair in combinations(rest, 2):
            splits.append(([single], list(pair), [piece for piece in rest if piece not in pair]))
    return splits


def _disagreement(split: Split, hand: Hand) -> int:
    """How many pairs it joins or parts, against what the photo shows. A hidden tile fits anywhere."""

    def together(groups: Split) -> set[frozenset[int]]:
        seen = [[piece.id for piece in group if piece.photo] for group in groups]
        return {frozenset(pair) for group in seen for pair in combinations(group, 2)}

    proposed, photographed = together(split), together(tuple(hand.groups))
    # A hidden tile can leave a gap inside a group, but cannot make two groups touch. So parting costs more.
    return 2 * len(photographed - proposed) + len(proposed - photographed)
