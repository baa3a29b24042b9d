"""What each detection is, by both classifiers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from scorer.tiles import FACES, Tile
from vision.geometry import Array, overhang, widths
from vision.networks.encodings import (
    BACK,
    BLURRED,
    CLASS_COUNT,
    FOREIGN,
    HIDDEN,
    NOT_A_TILE,
    NUDGE_SCALE,
    nudge,
    straighten,
)
from vision.networks.runtime import Networks, softmax
from vision.photos.photo import Photo
from vision.tiles.detect import Detections

# A tile is 24 pixels wide in a crop. From this width up, a finer decode adds next to nothing.
_FULL_DETAIL = 18
# A crop that the pip classifier is this sure of, and would hardly move, is not looked at again.
_PLAIN = 0.98
_SMALL_NUDGE = 0.1
# Training shows no outline that is further off than this.
_LARGEST_NUDGE = 0.3
# Pips start about a tenth of a width from a tile's edge.
_CUT_WIDTHS = 0.2
# The classes that are no face-up domino to ask about.
ABSENT = [NOT_A_TILE, BACK, BLURRED]


@dataclass(frozen=True, eq=False)
class Sighting:
    """An outline in the photo, and what the networks make of it."""

    outline: Array
    score: float  # the detector's
    classes: Array  # the pip classifier's probabilities
    reds: Array  # the colour classifier's, for each of RED_COUNTS
    cut: bool = False  # by the frame
    shade: float = 0  # the grey level of the face between the pips
    contested: bool = False  # other outlines would explain the same pips nearly as well
    crossed: bool = False  # and they all lie at right angles to it, as a square's other halves do
    likeness: float = 1  # the clutter classifier's probability of a face like the photo's others

    @cached_property
    def presence(self) -> float:
        """The probability of a face-up domino that is sharp enough to ask about."""
        return float(1 - self.classes[ABSENT].sum())

    @cached_property
    def hidden(self) -> float:
        """If there is one, the probability that part of it cannot be seen."""
        return float(self.classes[HIDDEN] / max(self.presence, 1e-9))

    @cached_property
    def foreign(self) -> float:
        """If there is one, the probability that it is none of the game's."""
        return float(self.classes[FOREIGN] / max(self.presence, 1e-9))

    @cached_property
    def faces(self) -> Array:
        """If it is a whole tile of the game, the probability of each face."""
        return np.asarray(self.classes[:HIDDEN] / self.classes[:HIDDEN].sum())

    @cached_property
    def likeliest_face(self) -> Tile:
        return FACES[self.faces.argmax()]

    @cached_property
    def plain(self) -> bool:
        """Whether it is a whole domino whose class is beyond doubt."""
        return bool(max(self.classes[:HIDDEN].max(), self.classes[FOREIGN]) > _PLAIN)


class Answers(NamedTuple):
    """The classifiers' raw answers, and the outlines as the pip classifier has corrected them."""

    outlines: Array
    pip_logits: Array
    colour_logits: Array
    shades: Array


def outlines_of(sightings: Sequence[Sighting]) -> Array:
    return np.array([one.outline for one in sightings]).reshape(-1, 4, 2)


def classify(photo: Photo, detections: Detections, networks: Networks) -> list[Sighting]:
    if not len(detections.scores):
        return []
    answers = ask_classifiers(photo, detections.outlines, networks)
    classes = softmax(answers.pip_logits / networks.calibration.pip_temperature)
    reds = softmax(answers.colour_logits / networks.calibration.colour_temperature)
    reach = overhang(answers.outlines, photo.size)
    # The outline of a cut tile often stops at the frame.
    cut = (reach > _CUT_WIDTHS) | ((classes[:, HIDDEN] > 0.5) & (reach > -_CUT_WIDTHS))
    columns = (
        answers.outlines,
        detections.scores.tolist(),
        classes,
        reds,
        cut.tolist(),
        answers.shades.tolist(),
    )
    return [Sighting(*row) for row in zip(*columns, strict=True)]


def ask_classifiers(photo: Photo, outlines: Array, networks: Networks) -> Answers:
    """Classify each outline; where that is not plain, correct the outline and look from both ends."""
    # The very smallest outlines are mostly false.
    pixels, scale = photo.detailed(np.sort(widths(outlines))[len(outlines) // 8], _FULL_DETAIL)
    answers, moved = _ask_once(pixels, outlines * scale, networks)
    classes = softmax(answers.pip_logits)
    unclear = (classes.max(axis=1) < _PLAIN) | (moved > _SMALL_NUDGE)
    again = unclear & (classes[:, [NOT_A_TILE, BACK]].sum(axis=1) < _PLAIN)
    if again.any():
        upright, _ = _ask_once(pixels, answers.outlines[again], networks)
        turned, _ = _ask_once(pixels, _half_turned(answers.outlines[again]), networks)
        turned = turned._replace(outlines=_half_turned(turned.outlines))
        for column, one_way, other_way in zip(answers, upright, turned, strict=True):
            column[again] = (one_way + other_way) / 2
    return answers._replace(outlines=answers.outlines / scale)


def _half_turned(outlines: Array) -> Array:
    return np.roll(outlines, 2, axis=1)


def _ask_once(pixels: Array, outlines: Array, networks: Networks) -> tuple[Answers, Array]:
    """The answers, and how far each outline was moved."""
    crops = straighten(pixels, outlines)
    logits, nudges = np.split(networks.pips(crops)[0], [CLASS_COUNT], axis=1)
    # Corrections are learnt on whole dominoes only.
    whole = softmax(logits)[:, [*range(HIDDEN), FOREIGN]].sum(axis=1, keepdims=True)
    nudges = (nudges / NUDGE_SCALE).clip(-_LARGEST_NUDGE, _LARGEST_NUDGE) * whole
    answers = Answers(nudge(outlines, nudges), logits, networks.colour(crops)[0], _shades(crops))
    return answers, np.abs(nudges).max(axis=1)


def _shades(crops: Array) -> Array:
    """Only a dark face is washed out by a lamp, and there the darkest quarter is never pips."""
    greens = np.sort(crops[:, 8:-8:2, 6:-6:2, 1].reshape(len(crops), -1), axis=1)
    return np.asarray(greens[:, greens.shape[1] // 4], float)
