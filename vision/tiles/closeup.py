"""A closer look at what is still unclear. Most misreadings come from an outline that is slightly off."""

import numpy as np

from vision.geometry import Array, centres, in_tile_frame
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, examine, identify
from vision.tiles.detect import Candidates
from vision.tiles.selection import Survey, outlines_of, weigh

_PLAIN = 0.98
# A tile that the detector missed gets this score, so it counts only if the classifier is sure.
_GUESS_SCORE = 0.4
_LONGEST_GROUP = 3


def close_up(photo: Photo, found: Survey, networks: Networks) -> Survey:
    """Read unclear sightings again from exact outlines, then try the free places beside each tile."""
    if not (plane := found.plane):
        return found

    def read(outlines: Array, scores: list[float]) -> list[Sighting]:
        if not len(outlines):
            return []
        outlines = examine(photo, plane.squared(outlines), networks).outlines
        return identify(photo, Candidates(outlines, np.array(scores)).within(photo.size), networks)

    # What is hidden stays so: another outline could only leave out the thing that covers it.
    kept = [one for one in found.tiles if _is_plain(one) or one.hidden > 0.5]
    unclear = [one for one in found.tiles if one not in kept] + [one for one, _ in found.glimpses]
    sightings = kept + read(outlines_of(unclear), [one.score for one in unclear])
    found, tried = weigh(photo.size, [sightings]), list[Sighting]()
    for _ in range(_LONGEST_GROUP - 1):
        firm = [one for one in found.tiles if _is_plain(one)]
        places = plane.beside(outlines_of([one for one in firm if one not in tried]))
        places = places[~_taken(places, firm)]
        guesses = [one for one in read(places, [_GUESS_SCORE] * len(places)) if _is_plain(one)]
        if not guesses:
            break
        sightings, tried = sightings + guesses, firm
        found = weigh(photo.size, [sightings])
    return found


def _is_plain(one: Sighting) -> bool:
    return bool(one.presence * (1 - one.hidden) * one.faces.max() > _PLAIN)


def _taken(places: Array, tiles: list[Sighting]) -> Array:
    offsets = np.abs(in_tile_frame(outlines_of(tiles), centres(places)))
    return np.asarray((offsets < 0.6).all(axis=2).any(axis=0))
