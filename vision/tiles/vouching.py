"""A tile that the detector or the pip classifier half doubts counts, if the other networks vouch for it."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, centres
from vision.networks.encodings import HIDDEN, ON_A_FACE
from vision.networks.runtime import softmax
from vision.networks.session import Network
from vision.tiles.classify import ABSENT, Sighting, outlines_of
from vision.tiles.clutter import Comparer
from vision.tiles.pooling import same_outlines
from vision.tiles.proofreading import proofreader_logits
from vision.tiles.selection import clashes_of, evidence_of, select
from vision.tiles.unread import BESIDE

# Only a sighting with at least this much evidence is worth asking about, and one this present needs no help.
_LEAST_EVIDENCE, _VOUCHED_FOR = -7, 0.998
_PLAINLY_PRESENT, _AMPLE_EVIDENCE = 0.97, 3
_MOST_MISFIT = 0.35
# The proofreader calls almost any clutter a hidden tile. It reads dice, but they are unlike the set.
_LEGIBLE, _ALIKE = 0.995, 0.9
# Less will do for a thing of the set's very shape that the pip classifier half believes, and so is no
# tile's cover. Its face is still asked about unless it is sure.
TILE_SHAPED, HALF_BELIEVED, _FAIRLY_LEGIBLE = 0.12, 0.5, 0.85
# It must look just like the set, unless it lies within this many widths of a heap that lacks a tile.
_JUST_ALIKE, _ALIKE_IN_A_GAP, _NEAR_A_GAP = 0.99, 0.1, 9
# What the pip classifier refuses must look just like the set wherever it lies, and be this legible.
_LEGIBLE_IF_REFUSED = 0.97


def vouched(
    sightings: list[Sighting], comparer: Comparer, proofreader: Network, gaps: Array
) -> list[Sighting]:
    """The same sightings. Those that look like the set, and that both readers name alike, are present.

    `gaps` are points near which a tile is known to be lacking.
    """
    in_question = _in_question(sightings, comparer)
    if not in_question:
        return sightings
    outlines = comparer.plane.squared(outlines_of(in_question))
    odds = softmax(proofreader_logits(comparer.photo, outlines, proofreader))
    pips_faces = [one.faces.argmax() for one in in_question]
    agreement = odds[np.arange(len(odds)), pips_faces]
    sound = [
        one
        for one, outline, legibility in zip(in_question, outlines, agreement, strict=True)
        if legibility > _FAIRLY_LEGIBLE and _is_sound(one, outline, legibility, comparer, gaps)
    ]
    return [surely_present(one) if one in sound else one for one in sightings]


def _is_sound(one: Sighting, outline: Array, legibility: float, comparer: Comparer, gaps: Array) -> bool:
    plane = comparer.plane
    [likeness] = comparer.odds_at(outline[None])[:, ON_A_FACE]
    if legibility > _LEGIBLE and likeness > _ALIKE:
        return True
    if plane.misfits(one.outline[None])[0] > TILE_SHAPED:
        return False
    if one.presence < HALF_BELIEVED:
        return bool(likeness > _JUST_ALIKE and legibility > _LEGIBLE_IF_REFUSED)
    in_a_gap = (plane.distances(centres(outline[None]), gaps) < _NEAR_A_GAP).any()
    return bool(likeness > (_ALIKE_IN_A_GAP if in_a_gap else _JUST_ALIKE))


def _in_question(sightings: list[Sighting], comparer: Comparer) -> list[Sighting]:
    plane, size = comparer.plane, comparer.photo.size
    evidence = evidence_of(sightings, plane)
    hopeful = (evidence > _LEAST_EVIDENCE) & (plane.misfits(outlines_of(sightings)) < _MOST_MISFIT)
    presences = np.array([one.presence for one in sightings])
    doubted = (presences < _PLAINLY_PRESENT) | ((evidence < _AMPLE_EVIDENCE) & (presences < _VOUCHED_FOR))
    whole = np.array([not one.cut and one.hidden < 0.5 for one in sightings])
    candidates = [sightings[number] for number in np.flatnonzero(hopeful & doubted & whole)]

    dominoes = select(sightings, plane, size)
    outlines, chosen = outlines_of(candidates), outlines_of(dominoes)
    # An outline across the seam of two tiles reads as well as a true one, so no contest is decided here.
    uncontested = same_outlines(outlines, outlines_of([one for one in dominoes if not one.contested]))
    clashes = clashes_of(np.concatenate([outlines, chosen]), size)[: len(outlines), len(outlines) :]
    beside = plane.distances(centres(outlines), centres(chosen)) < BESIDE
    eligible = uncontested.any(axis=1) | (beside.any(axis=1) & ~clashes.any(axis=1))
    return [candidates[number] for number in np.flatnonzero(eligible)]


def surely_present(sighting: Sighting) -> Sighting:
    """What was given to there being no domino goes to the faces."""
    classes = sighting.classes.copy()
    classes[ABSENT] *= (1 - _VOUCHED_FOR) / (1 - sighting.presence)
    classes[:HIDDEN] += sighting.faces * (_VOUCHED_FOR - sighting.presence)
    return replace(sighting, classes=classes)
