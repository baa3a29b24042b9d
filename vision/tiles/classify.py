"""Step 3, identify: what each candidate is, by both classifiers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, median, overhang, widths
from vision.networks.encodings import HIDDEN, NOT_A_TILE, nudge, straighten
from vision.networks.runtime import Networks, softmax
from vision.photos.photo import Photo
from vision.tiles.detect import Candidates

# A tile is this many pixels wide in a crop, so a finer decode adds nothing.
FULL_DETAIL = 22
_PLAIN_ENOUGH = 0.99
_SMALL_NUDGE = 0.1
# Pips start about a tenth of a width from a tile's edge.
_CUT_WIDTHS = 0.2


@dataclass(frozen=True, eq=False)
class Sighting:
    outline: Array
    score: float  # the detector's
    presence: float  # the probability that it is a face-up tile at all
    hidden: float  # and, if so, that part of it cannot be seen
    cut: bool
    faces: Array  # a probability for each of FACES
    reds: Array  # the colour classifier's own, for each of RED_COUNTS
    shares_pips: bool = False  # with a neighbour's outline, so that one of the two is misplaced


class Looks(NamedTuple):
    outlines: Array
    pip_logits: Array
    colour_logits: Array


def identify(
    photo: Photo, candidates: Candidates, networks: Networks, detail: float = FULL_DETAIL
) -> list[Sighting]:
    """`detail` is how many pixels wide a tile must be in the decode that it is cut from."""
    if not len(candidates.scores):
        return []
    outlines, pip_logits, colour_logits = examine(photo, candidates.outlines, networks, detail)
    calibration = networks.calibration
    classes = softmax(pip_logits / calibration.pip_temperature)
    presence = classes[:, :NOT_A_TILE].sum(axis=1)
    hidden, reach = classes[:, HIDDEN] / presence.clip(1e-12), overhang(outlines, photo.size)
    # The outline of a cut tile often stops at the frame.
    cut = (reach > _CUT_WIDTHS) | ((hidden > 0.5) & (reach > -_CUT_WIDTHS))
    columns = (
        outlines,
        candidates.scores.tolist(),
        presence.tolist(),
        hidden.tolist(),
        cut.tolist(),
        calibration.faces(pip_logits, colour_logits),
        calibration.reds(colour_logits),
    )
    return [Sighting(*row) for row in zip(*columns, strict=True)]


def examine(photo: Photo, outlines: Array, networks: Networks, detail: float = FULL_DETAIL) -> Looks:
    """Classify each outline; where that is not plain, correct the outline and look from both ends."""
    pixels = photo.pixels(max(photo.size) * detail / median(widths(outlines)))
    scale = np.divide(pixels.shape[1::-1], photo.size)
    first, moved = _look(pixels, outlines * scale, networks)
    classes = softmax(first.pip_logits)
    again = ((classes.max(axis=1) < _PLAIN_ENOUGH) | (moved > _SMALL_NUDGE)) & (
        classes[:, NOT_A_TILE] < _PLAIN_ENOUGH
    )
    if again.any():
        corrected = first.outlines[again]
        second, _ = _look(pixels, np.concatenate([corrected, np.roll(corrected, 2, axis=1)]), networks)
        second.outlines[len(corrected) :] = np.roll(second.outlines[len(corrected) :], 2, axis=1)
        for column, both_ends in zip(first, second, strict=True):
            column[again] = np.mean(np.split(both_ends, 2), axis=0)
    return first._replace(outlines=first.outlines / scale)


def _look(pixels: Array, outlines: Array, networks: Networks) -> tuple[Looks, Array]:
    crops = straighten(pixels, outlines)
    logits, nudges = np.split(networks.pips(crops)[0], [NOT_A_TILE + 1], axis=1)
    # Corrections are learnt on whole faces only, and in tenths.
    nudges = (nudges / 10).clip(-0.3, 0.3) * softmax(logits)[:, :HIDDEN].sum(axis=1, keepdims=True)
    return Looks(nudge(outlines, nudges), logits, networks.colour(crops)[0]), np.abs(nudges).max(axis=1)
