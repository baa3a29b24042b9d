"""Better outlines for what is still unclear. Most misreadings come from an outline that is slightly off."""

import numpy as np

from vision.geometry import Array, centres, in_tile_frame
from vision.networks.encodings import HIDDEN
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.area import AreaMap
from vision.tiles.classify import Sighting, ask_classifiers, classify, outlines_of
from vision.tiles.detect import Detections
from vision.tiles.plane import Plane
from vision.tiles.pooling import pooled, same_outlines
from vision.tiles.selection import select

# Even odds, so that a tile that the detector did not outline counts only if the classifier is sure.
_GUESS_SCORE = 0.45
# A guess is worth classifying if the area map marks this share of it, or less beside a tile.
_LEAST_MARKED, _LEAST_MARKED_BESIDE = 0.6, 0.35
# Places are offered beside each sighting that is a whole domino with this probability.
_FIRM = 0.9
_LIKED = 0.5
# Each tile that is found so offers places of its own, this many times over.
_MOST_STEPS = 3
_MOST_GUESSES = 40
# As shares of the set's size and shape.
_WRONG_LENGTH, _MISSHAPEN = 0.12, 0.08
# Below this presence, no better outline would make a sighting a tile, unless the area map marks it.
_HOPELESS = 0.05


def with_unclear_ones_squared(
    photo: Photo, sightings: list[Sighting], plane: Plane, area: AreaMap, networks: Networks
) -> list[Sighting]:
    """Unclear sightings are read again from outlines of the set's exact size and shape."""
    # A misshapen outline can leave out some pips, and so show another face quite plainly.
    fits = plane.misfits(outlines_of(sightings)) < _MISSHAPEN
    plain = [one for one, fitting in zip(sightings, fits, strict=True) if one.plain and fitting]
    marked = area.share_of(outlines_of(sightings)) > _LEAST_MARKED
    hopeful = [
        one for one, on_map in zip(sightings, marked, strict=True) if on_map or one.presence > _HOPELESS
    ]
    # What is hidden stays so: another outline could only leave out the thing that covers it.
    unclear = [one for one in hopeful if one.classes[HIDDEN] < 0.5 * max(one.presence, 0.5)]
    unclear = [one for one in unclear if one not in plain and not _lie_on(one.outline[None], plain)[0]]
    if not unclear:
        return sightings
    outlines, scores = outlines_of(unclear), np.array([one.score for one in unclear])
    # An outline of the wrong length mostly has one end right.
    off = np.abs(plane.errors(outlines)[:, 1]) > _WRONG_LENGTH
    squared = Detections(
        np.concatenate([plane.squared(outlines[~off]), plane.squared_from_each_end(outlines[off])]),
        np.concatenate([scores[~off], scores[off], scores[off]]),
    )
    return pooled(sightings + classify(photo, squared, networks))


def with_neighbours_tried(
    photo: Photo, sightings: list[Sighting], plane: Plane, area: AreaMap, networks: Networks
) -> list[Sighting]:
    """Where the area map marks a place beside a tile, and no plain tile lies, try an outline there."""
    tried = np.empty((0, 4, 2))
    for _ in range(_MOST_STEPS):
        chosen = select(sightings, plane, photo.size)
        plain = [one for one in chosen if one.plain]
        whole = [one for one in chosen if one.presence * (1 - one.hidden) > _FIRM]
        # An outline that the detector likes and the classifier does not may lie across a seam.
        suspect = [one for one in sightings if one.score > _LIKED and not one.plain and one.hidden < 0.5]
        shifted, beside = plane.sharing_a_half(outlines_of(suspect)), plane.beside(outlines_of(whole))
        shifted = shifted[area.share_of(shifted) > _LEAST_MARKED]
        places = np.concatenate([shifted, beside[area.share_of(beside) > _LEAST_MARKED_BESIDE]])
        places = places[~_lie_on(places, plain) & ~same_outlines(places, tried).any(axis=1)]
        places = places[~np.tril(same_outlines(places, places), -1).any(axis=1)][:_MOST_GUESSES]
        if not len(places):
            break
        tried = np.concatenate([tried, places])
        corrected = ask_classifiers(photo, places, networks).outlines
        guesses = classify(photo, Detections(corrected, np.full(len(places), _GUESS_SCORE)), networks)
        hidden = [one for one in chosen if one.hidden > 0.5]
        guesses = [one for one in guesses if one.hidden < 0.5 and not _lie_on(one.outline[None], hidden)[0]]
        sightings = pooled(sightings + guesses)
    return sightings


def _lie_on(outlines: Array, tiles: list[Sighting]) -> Array:
    """Whether the middle of either half of each outline lies on one of the tiles."""
    ends = outlines.reshape(-1, 2, 2, 2).mean(axis=2)
    halves = (ends + centres(outlines)[:, None]) / 2
    offsets = np.abs(in_tile_frame(outlines_of(tiles), halves.reshape(-1, 2)))
    return np.asarray((offsets < 0.5).all(axis=2).any(axis=0).reshape(-1, 2).any(axis=1))
