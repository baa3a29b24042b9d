"""A second opinion on each chosen domino, from a network that does nothing but read faces."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, widths
from vision.networks.encodings import FINE_DETAIL, FOREIGN, HIDDEN, straighten_finely
from vision.networks.runtime import softmax
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.plane import Plane

# The proofreader knows only these classes, and cannot say that no domino lies there.
_DOMINOES = [*range(HIDDEN), HIDDEN, FOREIGN]
# How much each network's log odds count, by a fit on unseen close-ups. The two often err together.
_PIP_WEIGHT, _PROOF_WEIGHT = 0.2, 1.1
# A less sure domino is also read from its other end, and in an outline of the set's exact shape.
_BEYOND_DOUBT = 0.997


def proofread(photo: Photo, dominoes: list[Sighting], plane: Plane, proofreader: Network) -> list[Sighting]:
    """The same dominoes, each with the classes that both networks together give it."""
    whole = [one for one in dominoes if not one.cut]
    if not whole:
        return dominoes
    outlines = outlines_of(whole)
    earlier = np.log([one.classes[_DOMINOES] + 1e-12 for one in whole]) * _PIP_WEIGHT
    logits = proofreader_logits(photo, outlines, proofreader)
    again = softmax(earlier + logits * _PROOF_WEIGHT).max(axis=1) < _BEYOND_DOUBT
    if again.any():
        turned = np.roll(plane.squared(outlines[again]), 2, axis=1)
        logits[again] = (logits[again] + proofreader_logits(photo, turned, proofreader)) / 2
    odds = dict(zip(whole, softmax(earlier + logits * _PROOF_WEIGHT), strict=True))
    return [_with_odds(one, odds[one]) if one in odds else one for one in dominoes]


def proofreader_logits(photo: Photo, outlines: Array, proofreader: Network) -> Array:
    """For each outline: the faces, then hidden, then foreign."""
    pixels, scale = photo.detailed(widths(outlines).min(), FINE_DETAIL)
    return proofreader(straighten_finely(pixels, outlines * scale))[0][:, _DOMINOES]


def _with_odds(domino: Sighting, odds: Array) -> Sighting:
    classes = domino.classes.copy()
    classes[_DOMINOES] = odds * domino.presence
    return replace(domino, classes=classes)
