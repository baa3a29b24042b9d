"""Five players use every tile, so a reading that is exactly the set checks itself.

A false tile, an outline across a seam or a misread face would each leave one face short and another over.
Only misreadings that undo one another get past that.
"""

from collections.abc import Sequence

import numpy as np

from scorer.tiles import FACES, FULL_SET, Tile
from vision.geometry import Array
from vision.tiles.classify import Sighting

COPIES = np.array([face.copies for face in FACES])
# No network is trusted to rule a face out further than this.
_LEAST_ODDS = 1e-4
# A home-made set can be made wrongly, so no tile is given a face that is less likely than this by itself.
_LEAST_ODDS_OF_A_DEALT_FACE = 0.05
# Tiles that swap their faces must be this much less likely than the reading as it stands.
_MOST_ODDS_OF_A_SWAP = 0.002
_MOST_STEPS = 200


def faces_confirmed_by_the_set(tiles: Sequence[Sighting]) -> list[Tile | None]:
    """For each tile, its face if the others leave no doubt of it."""
    unconfirmed: list[Tile | None] = [None] * len(tiles)
    if len(tiles) != len(FULL_SET):
        return unconfirmed
    own_odds = np.array([one.faces for one in tiles]).clip(_LEAST_ODDS)
    odds = _as_exactly_the_set(own_odds)
    if odds is None:
        return unconfirmed
    faces = odds.argmax(axis=1)
    if own_odds[np.arange(len(tiles)), faces].min() < _LEAST_ODDS_OF_A_DEALT_FACE:
        return unconfirmed
    certain = _odds_of_the_likeliest_swap(odds) < _MOST_ODDS_OF_A_SWAP
    return [FACES[face] if is_certain else None for face, is_certain in zip(faces, certain, strict=True)]


def _as_exactly_the_set(odds: Array) -> Array | None:
    """Lowers the odds of surplus faces and raises those of missing ones, until the likeliest are the set.

    A face is weighed alike on every tile, so the odds of a swap stay as they were.
    """
    for _ in range(_MOST_STEPS):
        if (np.bincount(odds.argmax(axis=1), minlength=len(FACES)) == COPIES).all():
            return odds
        odds = odds * COPIES / odds.sum(axis=0)
        odds = odds / odds.sum(axis=1, keepdims=True)
    return None


def _odds_of_the_likeliest_swap(odds: Array) -> Array:
    """For each tile: it has another's face, which has a third's, and so on until one has the first's."""
    faces = odds.argmax(axis=1)
    # The odds that the tile of each row has the face that was read on the tile of each column.
    chains = odds[:, faces] / odds.max(axis=1, keepdims=True)
    chains[faces[:, None] == faces] = 0
    for via in range(len(chains)):
        chains = np.maximum(chains, np.outer(chains[:, via], chains[via]))
    return np.diagonal(chains)
