"""Where tiles may lie that cannot be read: a blurred row, an end at the frame, or one only just refused."""

from typing import NamedTuple

import numpy as np

from vision.geometry import Array, centres
from vision.networks.encodings import BLURRED, HIDDEN, ON_A_FACE, ON_CLUTTER
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.area import Patch
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.clutter import Comparer
from vision.tiles.detect import Detections
from vision.tiles.plane import Plane
from vision.tiles.selection import clashes_of, log_odds

# The weights are logistic fits on rendered rounds. Their constants are then set to favour asking.
# For a patch of the area map: the logarithm of its size, the log odds of a domino and of a blur there, and 1.
_PATCH_WEIGHTS = np.array([1.24, 0.62, 0.71, -0.7])
# For an end at the frame: the log odds of the detector, of a cut tile and of a face like the set's, and 1.
_END_WEIGHTS = np.array([0.24, 0.41, 0.64, -0.6])
# Where there is no clutter classifier to ask.
_USUAL_PATCH_LIKENESS, _USUAL_END_LIKENESS = 0.95, 0.6
# A faint hand need not look blurred at all.
_LEAST_BLUR = 0.02
# In widths. Patches this near each other are added up, since a blur leaves some parts plainer than others.
_NEARBY = 6
# In tiles. A smaller patch is no hand, and a larger one is never cleared by its looks alone.
_TOO_SMALL, _NEVER_CLUTTER = 0.7, 4.5
_SLIGHT_EVIDENCE = 0.5
# In widths: how near a patch's middle a sighting must lie to speak for it.
_ON_THE_PATCH = 1.3
_MOST_PATCHES, _MOST_ENDS = 12, 12
_FAINTEST_END = 0.02
# A few chips that touch can pass for a tile, but seldom within this share of the set's size and shape.
_TILE_SHAPED = 0.2
_EVEN_ODDS, _PART_OF_A_TILE = 0.5, 0.3
# A detector that is sure makes up for a pip classifier that is not, as with a face that glints.
_JOINT_ODDS = 0.2
_SOMEWHAT_ALIKE = 0.22
# In widths, from middle to middle: how far apart the groups of a loosely laid hand can lie.
BESIDE = 5
# A single lies up to this many times as far from its hand as the table's other singles, or these widths.
_FURTHEST_SINGLE, _LEAST_REACH = 1.3, 3.5


class Unread(NamedTuple):
    point: Array
    evidence: float  # in log odds. Above zero it is worth a question, unless its place speaks against it


def reach_of_a_hand(tiles: Array, plane: Plane) -> float:
    """In widths: how far from these middles a tile of the same hands could lie."""
    distances = plane.distances(tiles, tiles)
    np.fill_diagonal(distances, np.inf)
    return float(np.clip(distances.min(axis=1).max() * _FURTHEST_SINGLE, _LEAST_REACH, BESIDE))


def blurred_rows(
    photo: Photo,
    patches: list[Patch],
    rejected: list[Sighting],
    plane: Plane,
    networks: Networks,
    comparer: Comparer | None,
) -> list[Unread]:
    patches = patches[:_MOST_PATCHES]
    points = _points_of(patches)
    totals = (plane.distances(points, points) < _NEARBY) @ [patch.tiles for patch in patches]
    large = np.flatnonzero(totals > _TOO_SMALL)
    if not len(large):
        return []
    patches, points, totals = [patches[number] for number in large], points[large], totals[large]
    # The detector need not outline a blur, so outlines are tried on each patch, turned every way.
    probes = plane.turned_about(points, ways=4)
    sightings = rejected + classify(photo, Detections(probes, np.zeros(len(probes))), networks)
    on_patch = plane.distances(points, centres(outlines_of(sightings))) < _ON_THE_PATCH
    blurs = (on_patch * [one.classes[BLURRED] for one in sightings]).max(axis=1)
    blurs = blurs.clip(_LEAST_BLUR, 1 - _LEAST_BLUR)
    likeness = np.array([_likeness(patch, comparer) for patch in patches])
    evidence = _PATCH_WEIGHTS @ [np.log(totals), log_odds(likeness), log_odds(blurs), np.ones(len(patches))]
    evidence = np.where(totals > _NEVER_CLUTTER, evidence.clip(_SLIGHT_EVIDENCE), evidence)
    return list(map(Unread, points, evidence.tolist()))


def ends_at_the_frame(
    rejected: list[Sighting], tiles: Array, plane: Plane, size: tuple[int, int], comparer: Comparer | None
) -> list[Unread]:
    """Cut sightings that were too weak to count as tiles, yet may be all that shows of a hand."""
    ends = [one for one in rejected if one.cut and one.score * one.presence > _FAINTEST_END]
    on_a_tile = plane.distances(centres(outlines_of(ends)), centres(tiles)) < _ON_THE_PATCH
    # The last pips of a whole tile beside the frame can pass for the first of a cut one.
    on_a_tile |= clashes_of(np.concatenate([outlines_of(ends), tiles]), size)[: len(ends), len(ends) :]
    ends = [ends[number] for number in np.flatnonzero(~on_a_tile.any(axis=1))]
    ends = sorted(ends, key=lambda one: -one.score * one.presence)[:_MOST_ENDS]
    outlines, ones = outlines_of(ends), np.ones(len(ends))
    likeness = comparer.odds_at(outlines)[:, ON_A_FACE] if comparer else ones * _USUAL_END_LIKENESS
    opinions = np.array([[one.score for one in ends], [one.classes[HIDDEN] for one in ends], likeness])
    evidence = _END_WEIGHTS @ np.vstack([log_odds(opinions), ones])
    return list(map(Unread, centres(outlines).clip(0, size), evidence.tolist()))


def refused_beside_tiles(
    patches: list[Patch], rejected: list[Sighting], tiles: Array, plane: Plane, comparer: Comparer | None
) -> list[Unread]:
    """A tile that was only just refused may be a hand's, whose place a spare beside it would take."""
    patches = [patch for patch in patches[:_MOST_PATCHES] if patch.tiles > _PART_OF_A_TILE]
    near_misses = outlines_of([one for one in rejected if _is_half_believed(one)])
    near_misses = near_misses[plane.misfits(near_misses) < _TILE_SHAPED]
    on_one = (plane.distances(_points_of(patches), centres(near_misses)) < _ON_THE_PATCH).any(axis=1)
    distances = plane.distances(_points_of(patches), centres(tiles)).min(axis=1)
    evidence = np.where(distances < reach_of_a_hand(centres(tiles), plane), np.inf, _SLIGHT_EVIDENCE)
    return [
        Unread(patches[number].point, float(evidence[number]))
        for number in np.flatnonzero(on_one & (distances < BESIDE))
        if _likeness(patches[number], comparer) > _SOMEWHAT_ALIKE
    ]


def _points_of(patches: list[Patch]) -> Array:
    return np.array([patch.point for patch in patches]).reshape(-1, 2)


def _is_half_believed(one: Sighting) -> bool:
    return min(one.score, one.likeness) > _EVEN_ODDS and one.score * one.presence > _JOINT_ODDS


def _likeness(patch: Patch, comparer: Comparer | None) -> float:
    """The probability of a domino on the patch's likeliest peak."""
    if comparer is None:
        return _USUAL_PATCH_LIKENESS
    return float(1 - comparer.odds_on(patch.peaks)[:, ON_CLUTTER].min())
