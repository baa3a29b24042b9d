"""Chooses which detections are dominoes: the likeliest set in which none lies on another."""

from dataclasses import replace

import numpy as np

from vision.geometry import (
    UNIT_CORNERS,
    Array,
    axes,
    centres,
    end_overlaps,
    in_tile_frame,
    same_outlines,
    within,
)
from vision.networks.detections import Detections, softmax
from vision.networks.encodings import BACK
from vision.tiles.packing import Packing
from vision.tiles.plane import Plane

# The detector sees the surroundings too, so it knows a print or a card better than the classifier does.
_DETECTOR_WEIGHT = 1.5
# It can miss faint pips, so its score for a back counts this much towards a face, and the other way round.
_OTHER_SIDE = 0.3
# In log odds. A doubtful back is kept, since only a hand's worth of them is ever asked about.
_BACK_ODDS = 1.5
# No network is trusted beyond these odds.
_SUREST = 0.998
# An outline that is off the set's size or shape by this share loses one unit of evidence.
_MISFIT_SCALE = 0.16
# A very clear tile still counts when it is the wrong size: it may be from a second set.
_MOST_MISFIT_PENALTY = 8
# Two outlines clash if this share of either lies on the other.
_MOST_OVERLAP = 0.3
# Tiles that lie end to end, with outlines that share this much of a length, may count one row twice.
_MOST_END_OVERLAP = 0.12
# A choice is contested if a rival that reads the pips otherwise comes within this much evidence.
_CLEAR_LEAD = 2.5
# Points spread over a face, by which overlap is measured.
_SPOTS = np.concatenate([UNIT_CORNERS * (0.5, 0.75), UNIT_CORNERS * (0.5, 0.25)])


def merged(detections: Detections) -> Detections:
    """One for each outline, with the best score and the mean of the classifiers' log odds."""
    if not len(detections):
        return detections
    detections = detections[np.argsort(-detections.scores * detections.presence, kind="stable")]
    alike = same_outlines(detections.outlines, detections.outlines)
    leaders = np.flatnonzero(~np.triu(alike, 1).any(axis=0))
    weights = alike[leaders] * (detections.scores * detections.presence)
    weights /= weights.sum(axis=1, keepdims=True)
    return replace(
        detections[leaders],
        scores=(alike[leaders] * detections.scores).max(axis=1),
        classes=softmax(weights @ np.log(detections.classes)),
        reds=softmax(weights @ np.log(detections.reds)),
    )


def evidence_of_faces(detections: Detections, plane: Plane | None) -> Array:
    """In log odds, that each is a face-up domino."""
    scores = detections.scores * (1 - (1 - _OTHER_SIDE) * detections.face_down)
    evidence = _log_odds(detections.presence) + _DETECTOR_WEIGHT * _log_odds(scores)
    return np.asarray(evidence - (_misfit_penalties(detections, plane) if plane else 0))


def select_faces(detections: Detections, plane: Plane, size: tuple[int, int]) -> Detections:
    evidence = evidence_of_faces(detections, plane)
    likely = detections[evidence > 0]
    if not len(likely):
        return likely
    packing = Packing(evidence[evidence > 0], _clashes(likely.outlines, size))
    chosen = packing.best()
    contested = end_overlaps(likely.outlines[chosen]) > _MOST_END_OVERLAP
    for row, number in enumerate(chosen):
        lead, rivals = packing.best_without(number)
        contested[row] |= lead < _CLEAR_LEAD and any(_disagree(likely, number, rival) for rival in rivals)
    return replace(likely[chosen], contested=contested)


def select_backs(
    detections: Detections, faces: Detections, plane: Plane, size: tuple[int, int]
) -> Detections:
    """Those that lie on none of the faces. A back's class and its outline say half as much as theirs."""
    scores = detections.scores * (_OTHER_SIDE + (1 - _OTHER_SIDE) * detections.face_down)
    evidence = _log_odds(detections.classes[:, BACK]) / 2 + _DETECTOR_WEIGHT * _log_odds(scores) + _BACK_ODDS
    evidence -= _misfit_penalties(detections, plane) / 2
    likely = detections[evidence > 0]
    if not len(likely):
        return likely
    clashes = _clashes((likely + faces).outlines, size)[: len(likely)]
    free = np.flatnonzero(~clashes[:, len(likely) :].any(axis=1))
    return likely[free[Packing(evidence[evidence > 0][free], clashes[np.ix_(free, free)]).best()]]


def belief_in_backs(backs: Detections, plane: Plane) -> Array:
    """From 0 to 1. The detector alone can be sure of a floor's slabs, which are seldom of the set's size."""
    by_class_and_outline = backs.classes[:, BACK] * np.exp(-_misfit_penalties(backs, plane))
    return np.asarray(backs.scores * np.sqrt(by_class_and_outline))


def _disagree(detections: Detections, one: int, rival: int) -> bool:
    """Whether two detections read another face, or take in other rows of pips."""
    [(_, along)] = np.abs(in_tile_frame(detections.outlines[one], centres(detections.outlines[[rival]])))
    shifted = along > 2 * _MOST_END_OVERLAP
    # From a chair, a thick tile's near half and its bare side pass for a domino with a blank half.
    if shifted and detections.foreign[rival] > 0.5 > detections.foreign[one]:
        return False
    return bool(detections.classes[one].argmax() != detections.classes[rival].argmax() or shifted)


def _misfit_penalties(detections: Detections, plane: Plane) -> Array:
    return np.asarray(
        np.minimum((plane.misfits(detections.outlines) / _MISFIT_SCALE) ** 2, _MOST_MISFIT_PENALTY)
    )


def _log_odds(probabilities: Array) -> Array:
    probabilities = probabilities.clip(1 - _SUREST, _SUREST)
    return np.asarray(np.log(probabilities / (1 - probabilities)))


def _clashes(outlines: Array, size: tuple[int, int]) -> Array:
    count = len(outlines)
    spots = centres(outlines)[:, None] + _SPOTS @ axes(outlines)
    lies_on = within(in_tile_frame(outlines, spots.reshape(-1, 2)), 0.5, 0.5).reshape(
        count, count, len(_SPOTS)
    )
    # A cut tile is judged by its part in the frame.
    shown = ((spots > 0) & (spots < size)).all(axis=2)
    shown[~shown.any(axis=1)] = True
    overlaps = (lies_on & shown).sum(axis=2) / shown.sum(axis=1)
    return np.asarray((np.maximum(overlaps, overlaps.T) > _MOST_OVERLAP) & ~np.eye(count, dtype=bool))
