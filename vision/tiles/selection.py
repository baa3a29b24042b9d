"""Chooses which sightings are dominoes: the likeliest set in which none lies on another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.geometry import UNIT_CORNERS, Array, axes, centres, end_overlaps, in_tile_frame
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.packing import Packing
from vision.tiles.plane import Plane

# Evidence is in log odds, less this, so that a sighting counts as a domino from zero up.
_LEAST_LOG_ODDS = 2.5
# The detector sees the surroundings too, so it knows a print or a card better than the classifier does.
_DETECTOR_WEIGHT = 1.5
_LIKENESS_WEIGHT = 2.5
# No network is trusted beyond these odds.
_SUREST = 0.998
# An outline that is off the set's size or shape by this share loses one unit of evidence.
_MISFIT_SCALE = 0.14
# A very clear tile still counts when it is the wrong size: it may be from a second set.
_MOST_MISFIT_PENALTY = 6.5
# Two outlines clash if this share of either lies on the other.
_MOST_OVERLAP = 0.3
# Tiles that lie end to end, with outlines that share this much of a length, may count one row twice.
MOST_END_OVERLAP = 0.12
# A choice is contested if a rival that reads the pips otherwise comes within this much evidence.
_CLEAR_LEAD = 2.5
# In lengths of a tile: how far along it another can reach and still lie at right angles.
_MOST_SLANT = 0.3
# Points spread over a face, by which overlap is measured.
_SPOTS = np.concatenate([UNIT_CORNERS * (0.5, 0.75), UNIT_CORNERS * (0.5, 0.25)])


def select(sightings: Sequence[Sighting], plane: Plane | None, size: tuple[int, int]) -> list[Sighting]:
    evidence = evidence_of(sightings, plane)
    likely = [one for one, weight in zip(sightings, evidence, strict=True) if weight > 0]
    if not likely:
        return []
    clashes = clashes_of(outlines_of(likely), size)
    packing = Packing(evidence[evidence > 0], clashes)
    chosen = packing.best()
    sharing_pips = end_overlaps(outlines_of([likely[number] for number in chosen])) > MOST_END_OVERLAP

    def judged(number: int, shares_pips: bool) -> Sighting:
        one, (lead, others) = likely[number], packing.best_without(number)
        rivals = [likely[other] for other in others if lead < _CLEAR_LEAD and _disagree(one, likely[other])]
        crossed = bool(rivals) and not shares_pips and all(_lie_crosswise(one, rival) for rival in rivals)
        return replace(one, contested=shares_pips or bool(rivals), crossed=crossed)

    return list(map(judged, chosen, sharing_pips.tolist()))


def _lie_crosswise(one: Sighting, other: Sighting) -> bool:
    across, along = np.abs(axes(other.outline)[1] @ np.linalg.inv(axes(one.outline)))
    return bool(across > 1 and along < _MOST_SLANT)


def _disagree(one: Sighting, other: Sighting) -> bool:
    """Whether two sightings read another face, or take in other rows of pips."""
    [(_, along)] = np.abs(in_tile_frame(one.outline, centres(other.outline)[None]))
    shifted = along > 2 * MOST_END_OVERLAP
    # From a chair, a thick tile's near half and its bare side pass for a domino with a blank half.
    if shifted and other.foreign > 0.5 > one.foreign:
        return False
    return bool(one.classes.argmax() != other.classes.argmax() or shifted)


def evidence_of(sightings: Sequence[Sighting], plane: Plane | None) -> Array:
    presences, scores = np.array([(one.presence, one.score) for one in sightings]).reshape(-1, 2).T
    evidence = log_odds(presences) + _DETECTOR_WEIGHT * log_odds(scores) - _LEAST_LOG_ODDS
    # Likeness can only take away, since a die beside a set of its own colours is very like it.
    evidence += _LIKENESS_WEIGHT * np.log([max(one.likeness, 1 - _SUREST) for one in sightings])
    if plane:
        misfits = plane.misfits(outlines_of(sightings))
        evidence -= np.minimum((misfits / _MISFIT_SCALE) ** 2, _MOST_MISFIT_PENALTY)
    return np.asarray(evidence)


def log_odds(probabilities: Array) -> Array:
    probabilities = probabilities.clip(1 - _SUREST, _SUREST)
    return np.asarray(np.log(probabilities / (1 - probabilities)))


def clashes_of(outlines: Array, size: tuple[int, int]) -> Array:
    count = len(outlines)
    spots = centres(outlines)[:, None] + _SPOTS @ axes(outlines)
    lies_on = np.abs(in_tile_frame(outlines, spots.reshape(-1, 2))).max(axis=2) < 0.5
    lies_on = lies_on.reshape(count, count, len(_SPOTS))
    # A cut tile is judged by its part in the frame.
    shown = ((spots > 0) & (spots < size)).all(axis=2)
    shown[~shown.any(axis=1)] = True
    overlaps = (lies_on & shown).sum(axis=2) / shown.sum(axis=1)
    return np.asarray((np.maximum(overlaps, overlaps.T) > _MOST_OVERLAP) & ~np.eye(count, dtype=bool))
