"""Five players use every tile, so a reading that is exactly the set checks itself.

A false tile, an outline across a seam or a misread face would each leave one face short and another over.
Only misreadings that undo one another get past that.
"""

from collections.abc import Sequence

import numpy as np

from scorer.tiles import FULL_SET
from vision.geometry import Array
from vision.tiles.classify import Sighting

# No network is trusted to rule a face out further than this.
_LEAST_ODDS = 1e-4
# Tiles that swap their faces must be this much less likely than the reading as it stands.
_MOST_ODDS_OF_A_SWAP = 0.002


def confirmed_by_the_set(tiles: Sequence[Sighting]) -> list[bool]:
    """For each tile, whether the others leave no doubt of its likeliest face."""
    if sorted(one.likeliest_face for one in tiles) != sorted(FULL_SET):
        return [False] * len(tiles)
    odds = np.array([one.faces for one in tiles]).clip(_LEAST_ODDS)
    return [bool(rival < _MOST_ODDS_OF_A_SWAP) for rival in _odds_of_the_likeliest_swap(odds)]


def _odds_of_the_likeliest_swap(odds: Array) -> Array:
    """For each tile: it has another's face, which has a third's, and so on until one has the first's."""
    faces = odds.argmax(axis=1)
    # The odds that the tile of each row has the face that was read on the tile of each column.
    chains = odds[:, faces] / odds.max(axis=1, keepdims=True)
    chains[faces[:, None] == faces] = 0
    for via in range(len(chains)):
        chains = np.maximum(chains, np.outer(chains[:, via], chains[via]))
    return np.diagonal(chains)
