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
from vision.tiles.second_look import detect_backs_round
from vision.tiles.selection import clashes_of, log_odds

# A back that is off the set's size or shape by more than this share is something else, such as a phone.
_MOST_MISFIT = 0.3
# The best are enough to take in a whole set, and a tiled floor can offer hundreds.
_MOST_BACKS = 48
# A back's log odds add up those of the detector, the pip classifier and the clutter classifier, its misfit
# and 1, with these weights. They are a logistic fit on rendered rounds.
_WEIGHTS = np.array([0.44, 0.28, 0.61, -3, -0.9])
_USUAL_LIKENESS = 0.95  # where there is no clutter classifier to ask
# The least belief in a back: by itself, near another of its shade, and to need no second reading.
_FIRM, _LIKELY, _CERTAIN = 0.8, 0.5, 0.97
# In widths: backs this near each other share a second look, which then covers those within the other.
_ONE_HEAP, _LOOKED_AT = 4.5, 5.5
_MOST_LOOKS = 3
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
    sightings = _classified(photo, detections, dominoes, plane, networks)
    # The detector takes some backs for faces.
    mistaken = [one for one in rejected if one.classes[BACK] > 0.5]
    sightings += [mistaken[number] for number in _could_be_backs(outlines_of(mistaken), dominoes, plane)]
    beliefs = _beliefs(sightings, plane, comparer)
    backs = _believed(sightings, beliefs, plane, photo.size)

    # One look often finds only part of a hand, or leaves a row of spares with gaps like a hand's.
    detections = detect_backs_round(photo, _heaps_of(backs.outlines, plane), plane, networks.detector)
    taken = np.concatenate([dominoes, backs.outlines[backs.scores > _CERTAIN]])
    further = _classified(photo, detections, taken, plane, networks)
    beliefs = np.concatenate([beliefs, _beliefs(further, plane, comparer)])
    return _believed(sightings + further, beliefs, plane, photo.size)


def faces_taken_for_backs(
    photo: Photo, detections: Detections, dominoes: Array, plane: Plane, networks: Networks
) -> list[Sighting]:
    """The detector can miss small or shaded pips that are plain to the pip classifier."""
    sightings = _classified(photo, detections.in_frame(photo.size), dominoes, plane, networks)
    # A worn back can pass for a foreign domino.
    return [one for one in sightings if one.plain and one.foreign < 0.5]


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


def _classified(
    photo: Photo, detections: Detections, taken: Array, plane: Plane, networks: Networks
) -> list[Sighting]:
    return classify(photo, detections.where(_could_be_backs(detections.outlines, taken, plane)), networks)


def _could_be_backs(outlines: Array, taken: Array, plane: Plane) -> Array:
    free = ~_lie_on(taken, outlines).any(axis=0)
    return np.flatnonzero(free & (plane.misfits(outlines) < _MOST_MISFIT))[:_MOST_BACKS]


def _beliefs(sightings: list[Sighting], plane: Plane, comparer: Comparer | None) -> Array:
    outlines, ones = outlines_of(sightings), np.ones(len(sightings))
    likeness = comparer.odds_at(outlines)[:, ON_A_BACK] if comparer else ones * _USUAL_LIKENESS
    opinions = np.array(
        [[one.score for one in sightings], [one.classes[BACK] for one in sightings], likeness]
    )
    return sigmoid(_WEIGHTS @ np.vstack([log_odds(opinions), plane.misfits(outlines), ones]))


def _believed(sightings: list[Sighting], beliefs: Array, plane: Plane, size: tuple[int, int]) -> Detections:
    """The firm ones and their likely neighbours. Of two that overlap, only the likelier counts."""
    best_first = np.argsort(-beliefs, kind="stable")[: (beliefs > _LIKELY).sum()]
    if not len(best_first):
        return NO_DETECTIONS
    clear = np.zeros(len(best_first), bool)
    for number, rivals in enumerate(clashes_of(outlines_of(sightings)[best_first], size)):
        clear[number] = not (rivals & clear).any()
    likely = [sightings[number] for number in best_first[clear]]
    outlines, beliefs = outlines_of(likely), beliefs[best_first[clear]]
    shades = np.log([one.shade + _NOISE for one in likely])
    alike = (gaps(plane.from_above(outlines)) < _NEAR_WIDTHS) & (abs(shades[:, None] - shades) < _SAME_SHADE)
    kept = beliefs > _FIRM
    while (neighbours := alike[kept].any(axis=0) & ~kept).any():
        kept |= neighbours
    return Detections(outlines, beliefs).where(kept)


def _heaps_of(backs: Array, plane: Plane) -> Array:
    """The middles of a few heaps. The smallest come first, since they may be part of a hand."""
    middles = centres(backs)
    together = plane.distances(middles, middles) < _ONE_HEAP
    spots = np.empty((0, 2))
    for number in np.argsort(together.sum(axis=1), kind="stable"):
        if (plane.distances(spots, middles[[number]]) > _LOOKED_AT).all():
            spots = np.vstack([spots, middles[together[number]].mean(axis=0)])
    return spots[:_MOST_LOOKS]


def _lie_on(tiles: Array, others: Array) -> Array:
    """For each tile, which of the others have their middle on it."""
    return np.asarray((np.abs(in_tile_frame(tiles, centres(others))) < 0.5).all(axis=2))


def _contrasts(photo: Photo, outlines: Array) -> list[float]:
    """How far the plainest mark on each face stands out. Infinite where none of the face is in the frame."""
    pixels, scale = photo.detailed(float(np.median(widths(outlines))), CROP_WIDTH / 2)
    contrasts = []
    for crop in straighten(pixels, outlines * scale):
        in_frame = cv2.erode((crop != OUT_OF_FRAME).any(axis=2).astype(np.uint8), np.ones((7, 7), np.uint8))
        face = cv2.medianBlur(crop, 3)[_PIPS][in_frame[_PIPS] > 0]
        contrasts.append(float(np.abs(face - np.median(face, axis=0)).max()) if len(face) else np.inf)
    return contrasts
