"""Five players use every tile, so a reading that is exactly the set checks itself.

Only misreadings that undo one another get past that.
"""

import numpy as np

from scorer.tiles import FACES, FULL_SET
from vision.geometry import Array
from vision.networks.detections import normalised

COPIES = np.array([face.copies for face in FACES])
# No network is trusted to rule a face out further than this.
_LEAST_ODDS = 1e-4
# A home-made set can be made wrongly, so no tile is given a face that is less likely than this by itself.
_LEAST_ODDS_OF_A_DEALT_FACE = 0.05
_MOST_STEPS = 200


def as_the_whole_set(own_odds: Array) -> Array | None:
    """Each tile's odds of each face, given that together they are the set. None if they cannot be."""
    if len(own_odds) != len(FULL_SET):
        return None
    odds = _balanced(own_odds.clip(_LEAST_ODDS))
    if odds is None:
        return None
    tiles, faces = np.arange(len(odds)), odds.argmax(axis=1)
    if own_odds[tiles, faces].min() < _LEAST_ODDS_OF_A_DEALT_FACE:
        return None
    # For a tile to have another's face, that one needs a third's, and so on until one has the first's.
    swaps = odds[:, faces] / odds.max(axis=1, keepdims=True)
    chains = swaps
    for via in tiles:
        chains = np.maximum(chains, np.outer(chains[:, via], chains[via]))
    rings = (swaps * chains.T)[:, :, None] * (faces[:, None] == np.arange(len(FACES)))
    return normalised(rings.max(axis=1))


def _balanced(odds: Array) -> Array | None:
    """Lowers the odds of surplus faces and raises those of missing ones, until the likeliest are the set.

    A face is weighed alike on every tile, so the odds of a swap stay as they were.
    """
    for _ in range(_MOST_STEPS):
        if (np.bincount(odds.argmax(axis=1), minlength=len(FACES)) == COPIES).all():
            return odds
        odds = normalised(odds * COPIES / odds.sum(axis=0))
    return None
