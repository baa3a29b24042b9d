"""Step 4, reconcile: the likeliest faces that one set allows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorer.tiles import FACES, Tile
from vision.geometry import Array
from vision.networks.encodings import RED_CLASS
from vision.table.doubts import Code
from vision.tiles.classify import Sighting

# A face is taken without asking at this calibrated probability.
SURE = 0.98
# The set may choose between close readings, but not overrule one this clear.
_CLEAR = 0.8
_MOST_HIDDEN = 0.3
_LEAST_PRESENCE = 0.8
# The colour classifier objects when it gives the face's red count less than this.
LEAST_RED_SUPPORT = 0.5


class Verdict(NamedTuple):
    ranking: tuple[Tile, ...]  # every face, likeliest first
    confidence: float
    doubt: Code | None


def judge(sighting: Sighting, allowed: Array | None = None) -> Verdict:
    """Name one tile, from all faces or from those that a mask allows."""
    odds, overruled = sighting.faces, False
    if allowed is not None:
        overruled = odds[~allowed].sum() > _CLEAR
        odds = odds if overruled else odds * allowed / odds[allowed].sum()
    order = np.argsort(-odds)
    confidence = float(odds[order[0]])
    findings: list[tuple[bool, Code]] = [
        (sighting.cut, "cut-tile"),
        (sighting.hidden > _MOST_HIDDEN, "covered-tile"),
        (overruled, "extra-copy"),
        (sighting.reds[RED_CLASS[order[0]]] < LEAST_RED_SUPPORT, "colour-clash"),
        (confidence < SURE or sighting.presence < _LEAST_PRESENCE or sighting.shares_pips, "unsure-face"),
    ]
    doubt = next((code for found, code in findings if found), None)
    return Verdict(
        tuple(FACES[face] for face in order), confidence * sighting.presence * (1 - sighting.hidden), doubt
    )


def reconcile(sightings: Sequence[Sighting]) -> list[Verdict]:
    """Deal the set to the surest tiles first. Only a tile beyond doubt uses up a copy."""
    verdicts = [judge(sighting) for sighting in sightings]
    left = np.array([face.copies for face in FACES])
    for number in sorted(range(len(sightings)), key=lambda n: -verdicts[n].confidence):
        verdicts[number] = verdict = judge(sightings[number], left > 0)
        if not verdict.doubt:
            left[FACES.index(verdict.ranking[0])] -= 1
    return verdicts
