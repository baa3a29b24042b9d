"""What the rest of the table says of a further player: its stakes, and how many tiles are left.

A stack of chips shows in shadow and beside the frame, where a tile may not. And a set has 32 tiles, so spares
can leave too few for another hand. But chips lie about for other reasons too, and so may the dominoes that a
home-made set left over. So these only weigh on other signs, and make none alone.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from scorer.rounds import HAND_SIZE
from scorer.tiles import FULL_SET
from vision.geometry import Array, centres
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.scouting import HandMap, StakeMap
from vision.tiles.unread import reach_of_a_hand

# In widths. A stake this near a read tile is that hand's, and one this near a point speaks for the point.
_OF_A_HAND, _ROUND_A_POINT = 4.5, 6
# In log odds. Stakes are in use if most tiles have some this plain beside them.
_IN_USE = 1
# Stakes with these log odds speak neither for a hand nor against one.
_NEUTRAL = -1.5
# The most that either circumstance weighs. A hand at the frame often has its stakes out of sight too.
_MOST_WEIGHT, _MOST_AGAINST_AT_THE_FRAME = 3, 0.75
# Once every tile of the set lies face up, no network is sure enough to outweigh that.
_WHOLE_SET_READ = -20.0
# In widths. Nearer the frame, the rest of a hand could lie out of sight.
_CLEAR_OF_THE_FRAME = 2.5
# A back counts as a spare if it is this sure, and more widths from the point than a loose hand is long.
_SURE_BACK, _LONGEST_HAND = 0.97, 10
# Most cells of a map are this surely bare. No weight would make a sign of them, so that work is spared.
_BARE = -5


@dataclass(frozen=True, eq=False)
class Circumstances:
    """Its points are the photo's."""

    tiles: Array  # the middles of the read ones
    spares: Array
    stakes: StakeMap  # the cells that lie beside no read tile. It is empty where no stakes are in use
    plane: Plane
    size: tuple[int, int]

    @classmethod
    def beyond(cls, tiles: Array, findings: Findings, plane: Plane) -> Self:
        points, evidence = findings.stake_map or (np.empty((0, 2)), np.empty(0))
        beside = plane.distances(tiles, points) < _OF_A_HAND
        in_use = np.median(_plainest(evidence, beside)) > _IN_USE
        unclaimed = in_use & ~beside.any(axis=0)
        spares = centres(findings.backs.outlines[findings.backs.scores > _SURE_BACK])
        return cls(tiles, spares, StakeMap(points[unclaimed], evidence[unclaimed]), plane, findings.size)

    def weighed(self, cells: HandMap) -> HandMap:
        evidence, marked = cells.evidence.astype(float), cells.evidence > _BARE
        evidence[marked] += self.weights_at(cells.points[marked])
        return cells._replace(evidence=evidence)

    def weights_at(self, points: Array) -> Array:
        """In log odds, for a further hand at each point. They say nothing of a read hand's own tiles."""
        if len(self.tiles) >= len(FULL_SET):
            weights = np.full(len(points), _WHOLE_SET_READ)
        else:
            weights = self._weights_of_stakes(points) - _MOST_WEIGHT * self.leave_no_hand(points)
        return np.where(self.beside_a_hand(points), 0, weights)

    def leave_no_hand(self, points: Array) -> Array:
        """Whether so many spares lie elsewhere that the set has no six tiles for each point."""
        spares = (self.plane.distances(points, self.spares) > _LONGEST_HAND).sum(axis=1)
        return np.asarray(len(self.tiles) + spares + HAND_SIZE > len(FULL_SET))

    def beside_a_hand(self, points: Array) -> Array:
        reach = reach_of_a_hand(self.tiles, self.plane)
        return np.asarray(self.plane.distances(points, self.tiles).min(axis=1) < reach)

    def is_clear_of_the_frame(self, point: Array) -> bool:
        (x, y), (right, bottom) = point, self.size
        on_the_frame = np.array([[0, y], [right, y], [x, 0], [x, bottom]])
        return bool(self.plane.distances(point[None], on_the_frame).min() > _CLEAR_OF_THE_FRAME)

    def _weights_of_stakes(self, points: Array) -> Array:
        near = self.plane.distances(points, self.stakes.points) < _ROUND_A_POINT
        clear = [self.is_clear_of_the_frame(point) for point in points]
        least = -np.where(clear, _MOST_WEIGHT, _MOST_AGAINST_AT_THE_FRAME)
        weights = (_plainest(self.stakes.evidence, near) - _NEUTRAL).clip(least, _MOST_WEIGHT)
        return np.where(near.any(axis=1), weights, 0)


def _plainest(evidence: Array, chosen: Array) -> Array:
    """For each row of chosen cells."""
    return np.asarray(np.where(chosen, evidence, -np.inf).max(axis=1, initial=-np.inf))
