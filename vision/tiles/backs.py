"""Tiles that lie face down. A back has no pips to go by, so its neighbours speak for it."""

import cv2
import numpy as np

from vision.geometry import Array, centres, gaps, in_tile_frame, widths
from vision.networks.encodings import BACK, CROP_WIDTH, ON_A_BACK, OUT_OF_FRAME, straighten
from vision.networks.runtime import Networks, sigmoid
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.clutter import Comparer
from vision.tiles.detect import NO_DETECTIONS, Detections
from vision.tiles.plane import Plane
from vision.tiles.selection import log_odds

# A back that is off the set's size or shape by more than this share is something else, such as a phone.
_MOST_MISFIT = 0.3
# The best are enough to take in a whole set, and a tiled floor can offer hundreds.
_MOST_BACKS = 48
# All the networks must believe in a back, since checked cloth half persuades each. These bound its score:
# for a back by itself, and for one near another back of its shade.
_FIRM, _LIKELY = 0.45, 0.18
_HOPELESS = 0.03
_NEAR_WIDTHS = 3
_SAME_SHADE = 0.25
# Added to grey levels before they are compared as a ratio, since dark ones are mostly noise.
_NOISE = 20
# A face whose plainest mark has less than this share of the contrast of the set's pips is blank.
_FAINTEST_PIP = 0.25
# The part of a crop where pips lie.
_PIPS = np.s_[9:-9, 8:-8]


def find_backs(
    photo: Photo,
    detections: Detections,
    rejected: list[Sighting],
    dominoes: Array,
    plane: Plane,
    networks: Networks,
    comparer: Comparer | None,
) -> Detections:
    """Each is scored by how far the networks together believe in it."""

    def could_be_backs(outlines: Array) -> Array:
        return np.flatnonzero(
            ~_lie_on(dominoes, outlines).any(axis=0) & (plane.misfits(outlines) < _MOST_MISFIT)
        )

    sightings = classify(photo, detections.where(could_be_backs(detections.outlines)[:_MOST_BACKS]), networks)
    # The detector takes some backs for faces.
    sightings += [
        rejected[n] for n in could_be_backs(outlines_of(rejected)) if rejected[n].classes[BACK] > 0.5
    ]
    beliefs = _beliefs(sightings, comparer)
    best_first = np.argsort(-beliefs, kind="stable")[: (beliefs > _LIKELY).sum()]
    if not len(best_first):
        return NO_DETECTIONS
    likely = [sightings[number] for number in best_first]
    outlines, beliefs = outlines_of(likely), beliefs[best_first]
    repeats = np.triu(_lie_on(outlines, outlines), 1).any(axis=0)
    shades = np.log([one.shade + _NOISE for one in likely])
    alike = (gaps(plane.from_above(outlines)) < _NEAR_WIDTHS) & (abs(shades[:, None] - shades) < _SAME_SHADE)
    kept = beliefs > _FIRM
    while (neighbours := alike[kept].any(axis=0) & ~kept).any():
        kept |= neighbours
    return Detections(outlines, beliefs).where(kept & ~repeats)


def without_cut_backs(photo: Photo, sightings: list[Sighting]) -> list[Sighting]:
    """The networks can take the end of a back for that of a face. But every half of a face has a pip."""
    cut = [one for one in sightings if one.cut]
    plain = [one for one in sightings if one.plain]
    if not cut or not plain:
        return sightings
    least = _FAINTEST_PIP * np.median(_contrasts(photo, outlines_of(plain)))
    contrasts = _contrasts(photo, outlines_of(cut))
    blank = [one for one, contrast in zip(cut, contrasts, strict=True) if contrast < least]
    return [one for one in sightings if one not in blank]


def _beliefs(sightings: list[Sighting], comparer: Comparer | None) -> Array:
    """The product of the detector's and the pip classifier's, met half way by the clutter classifier's."""
    beliefs = np.array([one.score * one.classes[BACK] for one in sightings])
    if comparer:
        asked = beliefs > _HOPELESS
        likeness = comparer.odds_at(outlines_of(sightings)[asked])[:, ON_A_BACK]
        beliefs[asked] = sigmoid((log_odds(beliefs[asked]) + log_odds(likeness)) / 2)
    return beliefs


def _lie_on(tiles: Array, others: Array) -> Array:
    """For each tile, which of the others have their middle on it."""
    return np.asarray((np.abs(in_tile_frame(tiles, centres(others))) < 0.5).all(axis=2))


def _contrasts(photo: Photo, outlines: Array) -> list[float]:
    """How far the plainest mark on each face stands out. Infinite where none of the face is in the frame."""
    pixels = photo.pixels(max(photo.size) * CROP_WIDTH / 2 / np.median(widths(outlines)))
    contrasts = []
    for crop in straighten(pixels, outlines * np.divide(pixels.shape[1::-1], photo.size)):
        in_frame = cv2.erode((crop != OUT_OF_FRAME).any(axis=2).astype(np.uint8), np.ones((7, 7), np.uint8))
        face = cv2.medianBlur(crop, 3)[_PIPS][in_frame[_PIPS] > 0]
        contrasts.append(float(np.abs(face - np.median(face, axis=0)).max()) if len(face) else np.inf)
    return contrasts
