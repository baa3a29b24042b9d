"""Where tiles lie that cannot be read: patches of the area map that are large, or that a classifier sees."""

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

# In widths. Patches this near each other are added up, since a blur leaves some parts plainer than others.
_NEARBY = 6
# In tiles. Chips and patterned cloth make smaller patches than this, and a blurred row larger ones.
_TOO_LARGE_FOR_CLUTTER = 2.8
# A smaller patch counts if the pip classifier too sees a cut or a blurred tile there, with this probability.
# At the frame, half of it will do for a patch larger than a tile.
_AGREEMENT = 0.6
# In widths: how near a patch's middle a sighting must lie to speak for it.
_ON_THE_PATCH = 1.3
_MOST_PATCHES = 12
# A few chips that touch can pass for a tile, but seldom within this share of the set's size and shape.
_TILE_SHAPED = 0.2
_EVEN_ODDS, _PART_OF_A_TILE = 0.5, 0.3
# A detector that is sure makes up for a pip classifier that is not, as with a face that glints.
_JOINT_ODDS = 0.2
# The clutter classifier clears a patch that is less like the set than this, and adds one that is more.
# It gets least say over a blur, where there is least to see.
_FAINTLY_ALIKE, _SOMEWHAT_ALIKE, _VERY_ALIKE = 0.05, 0.22, 0.93
# In tiles: how large a patch must be once that likeness is allowed for, and the largest that it may clear.
_MORE_THAN_A_TILE, _NEVER_CLUTTER = 1.3, 4.5
# In widths, from middle to middle: how far apart the groups of a loosely laid hand can lie.
BESIDE = 5


def unread_patches(
    photo: Photo,
    patches: list[Patch],
    tiles: Array,
    rejected: list[Sighting],
    plane: Plane,
    networks: Networks,
    comparer: Comparer | None,
) -> list[Patch]:
    patches = patches[:_MOST_PATCHES]
    if not patches:
        return []
    points = np.array([patch.point for patch in patches])
    totals = (plane.distances(points, points) < _NEARBY) @ [patch.tiles for patch in patches]
    # The detector need not outline a blur, so outlines are tried on each patch, turned every way.
    probes = plane.turned_about(points, ways=4)
    sightings = rejected + classify(photo, Detections(probes, np.zeros(len(probes))), networks)
    on_patch = plane.distances(points, centres(outlines_of(sightings))) < _ON_THE_PATCH
    blurred = (on_patch * [one.classes[BLURRED] for one in sightings]).max(axis=1) > _AGREEMENT
    # A probe lies askew on whatever is there, so only the detector's own outlines can show a cut tile.
    hidden = [one.classes[HIDDEN] * (one.score > 0) for one in sightings]
    agreement = np.where(totals > 1, _AGREEMENT / 2, _AGREEMENT)
    cut = ((on_patch * hidden).max(axis=1) > agreement) & [patch.at_the_frame for patch in patches]
    # A tile that was only just refused may be a hand's, whose place a spare beside it would take.
    liked = [_is_half_believed(one) for one in sightings]
    near_miss = (plane.misfits(outlines_of(sightings)) < _TILE_SHAPED) & liked
    beside_a_tile = plane.distances(points, centres(tiles)).min(axis=1) < BESIDE
    marked = [patch.tiles > _PART_OF_A_TILE for patch in patches]
    refused = (on_patch & near_miss).any(axis=1) & beside_a_tile & marked
    blurred &= totals > 1
    large = totals > _TOO_LARGE_FOR_CLUTTER
    if comparer:
        likeness = _likeness(patches, refused | blurred | cut | (totals > _MORE_THAN_A_TILE), comparer)
        large = (totals * likeness > _MORE_THAN_A_TILE) | (totals > _NEVER_CLUTTER)
        blurred &= likeness > _FAINTLY_ALIKE
        refused &= likeness > _SOMEWHAT_ALIKE
        cut &= likeness > _SOMEWHAT_ALIKE
        cut |= _ends_of_faces(patches, rejected, comparer)
    unread = large | refused | blurred | cut
    return [patch for patch, counts in zip(patches, unread, strict=True) if counts]


def _is_half_believed(one: Sighting) -> bool:
    return min(one.score, one.likeness) > _EVEN_ODDS and one.score * one.presence > _JOINT_ODDS


def _likeness(patches: list[Patch], asked: Array, comparer: Comparer) -> Array:
    """For each patch that is asked about, the probability of a domino on its likeliest peak."""
    likeness = np.zeros(len(patches))
    for number in np.flatnonzero(asked):
        likeness[number] = 1 - comparer.odds_on(patches[number].peaks)[:, ON_CLUTTER].min()
    return likeness


def _ends_of_faces(patches: list[Patch], rejected: list[Sighting], comparer: Comparer) -> Array:
    """Which patches lie on a cut sighting that looks just like the end of one of the set."""
    points = np.array([patch.point for patch in patches])
    outlines = outlines_of([one for one in rejected if one.cut])
    on_patch = comparer.plane.distances(points, centres(outlines)) < _ON_THE_PATCH
    asked = on_patch.any(axis=0)
    faces = comparer.odds_at(outlines[asked])[:, ON_A_FACE] > _VERY_ALIKE
    return np.asarray((on_patch[:, asked] & faces).any(axis=1))
