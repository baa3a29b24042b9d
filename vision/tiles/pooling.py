"""Joins the sightings that several looks give of one tile."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.geometry import Array, axes, centres, in_tile_frame
from vision.tiles.classify import Sighting, outlines_of

# Two outlines are the same if, as shares of one's width and length, their centres differ by less than this,
_SAME_PLACE = (0.3, 0.15)
# and their vectors across and along by less than this.
_SAME_AXES = ((0.3, 0.25), (0.5, 0.22))


def same_outlines(outlines: Array, others: Array) -> Array:
    """For each outline and each of the others, whether they draw the same tile."""
    offsets = np.abs(in_tile_frame(outlines, centres(others)))
    relative_axes = axes(others)[None] @ np.linalg.inv(axes(outlines))[:, None]
    misshapen = np.abs(np.abs(relative_axes) - np.eye(2))
    return np.asarray((offsets < _SAME_PLACE).all(axis=2) & (misshapen < _SAME_AXES).all(axis=(2, 3)))


def pooled(sightings: Sequence[Sighting]) -> list[Sighting]:
    """One sighting for each outline, with the best score and the mean of the classifiers' answers."""
    ranked = sorted(sightings, key=_weight, reverse=True)
    alike = same_outlines(outlines_of(ranked), outlines_of(ranked))
    unclaimed, joined = np.ones(len(ranked), bool), []
    for leader in range(len(ranked)):
        if unclaimed[leader]:
            members = np.flatnonzero(alike[leader] & unclaimed)
            unclaimed[members] = False
            joined.append(_averaged([ranked[member] for member in members]))
    return joined


def _weight(sighting: Sighting) -> float:
    return sighting.score * sighting.presence + 1e-9


def _averaged(alike: list[Sighting]) -> Sighting:
    if len(alike) == 1:
        return alike[0]
    weights = [_weight(one) for one in alike]

    def mean_of_logs(rows: list[Array]) -> Array:
        """So that a sure answer counts for more than an unsure one."""
        odds = np.exp(np.average(np.log(np.array(rows) + 1e-12), axis=0, weights=weights))
        return np.asarray(odds / odds.sum())

    return replace(
        alike[0],
        score=max(one.score for one in alike),
        classes=mean_of_logs([one.classes for one in alike]),
        reds=mean_of_logs([one.reds for one in alike]),
    )
