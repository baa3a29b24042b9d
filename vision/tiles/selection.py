"""Weighs the sightings from one or more looks at a photo, and keeps one for each tile."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from vision.geometry import UNIT_CORNERS, Array, axes, centres, end_overlaps, gaps, in_tile_frame, overhang
from vision.tiles.classify import Sighting
from vision.tiles.plane import Plane, fit_plane

# Evidence is in log odds. From here up a sighting counts as a tile; down to the next, as a glimpse.
_TILE_EVIDENCE = 2.5
_GLIMPSE_EVIDENCE = -6
_FEWEST_TILES_FOR_A_PLANE = 4
_MISFIT_SCALE = 0.14
# A very clear tile still counts when it is the wrong size: it may be from a second set.
_MOST_MISFIT_PENALTY = 6.5
# A playing card is squatter than any tile. So is a tile seen steeply, until a plane explains it.
_SHORTEST_LENGTH = 1.8
_MOST_SQUAT_PENALTY = 4
# Glimpses within this many widths of each other may be one hand.
_GLIMPSE_REACH = 2
_GLIMPSES_FOR_A_DOUBT = 1.2
# Tiles that lie end to end, with outlines that share this much of a length, may count one row twice.
_MOST_END_OVERLAP = 0.12
_SPOTS = np.concatenate([UNIT_CORNERS * (0.5, 0.75), UNIT_CORNERS * (0.5, 0.25)])


@dataclass(frozen=True)
class Survey:
    size: tuple[int, int]
    tiles: list[Sighting]
    glimpses: list[tuple[Sighting, float]]  # too faint to count as tiles, each with its evidence
    plane: Plane | None = None

    @property
    def hints_at_more(self) -> bool:
        """Whether the classifier takes any glimpse for a tile."""
        return any(one.presence > 0.5 for one, _ in self.glimpses)


def outlines_of(sightings: Sequence[Sighting]) -> Array:
    return np.array([one.outline for one in sightings]).reshape(-1, 4, 2)


def weigh(size: tuple[int, int], looks: Sequence[Sequence[Sighting]]) -> Survey:
    sightings = _pooled(looks) if len(looks) > 1 else list(looks[0])
    if not sightings:
        return Survey(size, [], [])
    outlines, plane = outlines_of(sightings), None
    seen = np.array([_log_odds(one.presence) + 1.5 * _log_odds(one.score) for one in sightings])
    evidence = seen - np.minimum((_squatness(outlines) / _MISFIT_SCALE) ** 2, _MOST_SQUAT_PENALTY)
    without_overlaps = _overlap_remover(outlines, size)
    kept = without_overlaps(evidence)
    firm = [number for number in kept if evidence[number] > _TILE_EVIDENCE and sightings[number].hidden < 0.5]
    if len(firm) >= _FEWEST_TILES_FOR_A_PLANE:
        plane = fit_plane(outlines[firm])
        evidence = seen - np.minimum((plane.misfits(outlines) / _MISFIT_SCALE) ** 2, _MOST_MISFIT_PENALTY)
        kept = without_overlaps(evidence)
    tiles = _with_shared_pips_marked([sightings[one] for one in kept if evidence[one] > _TILE_EVIDENCE])
    return Survey(
        size, tiles, [(sightings[number], evidence[number]) for number in kept[len(tiles) :]], plane
    )


def faint_spot(found: Survey) -> Array | None:
    """Where glimpses add up to a hand that was not read, or one lies cut by the frame."""
    if not found.glimpses:
        return None
    glimpses, evidence = zip(*found.glimpses, strict=True)
    outlines = outlines_of(glimpses)
    chances = 1 / (1 + np.exp(-np.array(evidence) / 2))
    chances *= np.where(overhang(outlines, found.size) > 0, 2, 1)
    near = gaps(outlines) < _GLIMPSE_REACH
    totals = near @ chances
    return (
        centres(outlines[near[totals.argmax()]]).mean(axis=0)
        if totals.max() > _GLIMPSES_FOR_A_DOUBT
        else None
    )


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 0.002), 0.998)
    return float(np.log(probability / (1 - probability)))


def _with_shared_pips_marked(tiles: list[Sighting]) -> list[Sighting]:
    sharing = (end_overlaps(outlines_of(tiles)) > _MOST_END_OVERLAP).tolist() if tiles else []
    return [
        one if one.shares_pips == shares else replace(one, shares_pips=shares)
        for one, shares in zip(tiles, sharing, strict=True)
    ]


def _squatness(outlines: Array) -> Array:
    width, length = np.linalg.norm(axes(outlines), axis=2).T
    return np.asarray(np.log(_SHORTEST_LENGTH * width / length).clip(0))


def _pooled(looks: Sequence[Sequence[Sighting]]) -> list[Sighting]:
    """Sightings with the same outline become one, which is weaker if only one look offered it."""
    sightings = sorted((one for look in looks for one in look), key=lambda one: -one.score * one.presence)
    outlines = outlines_of(sightings)
    offsets = np.abs(in_tile_frame(outlines, centres(outlines)))
    shapes = np.abs(np.abs(axes(outlines)[None] @ np.linalg.inv(axes(outlines))[:, None]) - np.eye(2))
    alike = (offsets < (0.3, 0.15)).all(axis=2) & (shapes < ((0.3, 0.25), (0.5, 0.22))).all(axis=(2, 3))
    unclaimed, pooled = np.ones(len(sightings), bool), []
    for leader in range(len(sightings)):
        if unclaimed[leader]:
            members = np.flatnonzero(np.asarray(alike)[leader] & unclaimed)
            unclaimed[members] = False
            pooled.append(_averaged([sightings[member] for member in members]))
    return pooled


def _averaged(alike: list[Sighting]) -> Sighting:
    best, second, *_ = [*sorted((one.score for one in alike), reverse=True), 0]
    weights = [one.score * one.presence + 1e-9 for one in alike]
    return replace(
        alike[0],
        score=0.6 * best + 0.4 * second,
        presence=float(np.average([one.presence for one in alike], weights=weights)),
        hidden=float(np.average([one.hidden for one in alike], weights=weights)),
        faces=np.average([one.faces for one in alike], axis=0, weights=weights),
        reds=np.average([one.reds for one in alike], axis=0, weights=weights),
    )


def _overlap_remover(outlines: Array, size: tuple[int, int]) -> Callable[[Array], list[int]]:
    """Tiles do not lie on one another, so each sighting gives way to better ones. Best first."""
    points = centres(outlines)[:, None] + _SPOTS @ axes(outlines)
    within = np.abs(in_tile_frame(outlines, points.reshape(-1, 2))).max(axis=2) < 0.5
    within = within.reshape(len(outlines), len(outlines), len(_SPOTS))
    # A cut tile is judged by its part in the frame, which must be its own.
    shown = ((points > 0) & (points < size)).all(axis=2)
    shown[~shown.any(axis=1)] = True
    covers = within.mean(axis=2) > 0.5
    touching = [np.flatnonzero(row).tolist() for row in within.any(axis=2).T | covers]

    def without_overlaps(evidence: Array) -> list[int]:
        kept: list[int] = []
        for number in np.argsort(-evidence).tolist():
            rivals = [other for other in touching[number] if other in kept]
            crowded = rivals and (
                within[rivals, number].any(axis=0)[shown[number]].mean() >= 0.3
                or covers[number, rivals].any()
            )
            if evidence[number] > _GLIMPSE_EVIDENCE and not crowded:
                kept.append(number)
        return kept

    return without_overlaps
