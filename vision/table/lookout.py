"""What the scout and the sentry say of the places where no hand was read.

The scout knows a hand by its groups, where the other networks go by single tiles, so they seldom err
together. It often overlooks a hand that the frame cuts. That is the sentry's job.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from vision.geometry import Array, mapped
from vision.table.circumstances import Circumstances
from vision.table.vacancies import Seats
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.scouting import HandMap

# In widths. A cell this near a read tile is explained by it, and one this near a point speaks for that point.
_EXPLAINED, _ROUND_A_POINT, _ROUND_AN_END = 3, 4, 2.5
# In log odds: below the first the scout rules a hand out, and above the second it finds one by itself.
_NO_HAND, _SURELY_A_HAND = -1, 1
# That takes this many cells within these widths of one another, at a vacant seat.
_CELLS_OF_A_HAND, _ONE_HAND = 4, 6
# A glossy row of spares can half pass for a hand. But a hand of thick tiles can pass for a row, since their
# sides look like further backs. So on a row it takes this much.
_DESPITE_A_ROW = 4
# Where other networks have found a back or two, the scout need only half see the rest of their hand.
_WITH_BACKS = -1
# With this much evidence it is a hand wherever it lies.
_PLAINLY_A_HAND = 7
# The sentry rules out the end of a hand below the first, and finds one in a single cell above the second.
_NO_END, _SURELY_AN_END = -1, 0.75


@dataclass(frozen=True, eq=False)
class Lookout:
    # Of the scout's map and the sentry's, the cells that no read tile explains, as `around` weighs them.
    hands: HandMap
    ends: HandMap | None
    around: Circumstances

    @classmethod
    def beyond(cls, tiles: Array, findings: Findings) -> Self | None:
        """None for a photo that was not scouted."""
        plane, hands, ends = findings.plane, findings.hand_map, findings.end_map
        if plane is None or hands is None:
            return None
        around = Circumstances.beyond(tiles, findings, plane)
        hands = around.weighed(hands.where(~_is_near(tiles, hands, plane)))
        ends = None if ends is None else around.weighed(ends.where(~_is_near(tiles, ends, plane)))
        return cls(hands, ends, around)

    def rules_out_backs(self, point: Array) -> bool:
        """The sentry is no help at the frame, since the end of a hand's back is just like a spare's."""
        [no_tiles_left] = self.around.leave_no_hand(point[None])
        return self._sees_no_hand(point) and bool(no_tiles_left or self.around.is_clear_of_the_frame(point))

    def rules_out_a_tile(self, point: Array) -> bool:
        """One that matters is part of a further hand, or else lies beside the tiles that were read."""
        if self.around.beside_a_hand(point[None])[0] or not self._sees_no_hand(point):
            return False
        return self.around.is_clear_of_the_frame(point) or self._sees_no_end(point)

    def further_hand(self, seats: Seats, spares: Array, backs: Array) -> HandMap | None:
        """Its cells. `backs` are the middles of all that were found, and `spares` of those in a long row."""
        plain = self._hands_among(self.hands.evidence > _PLAINLY_A_HAND)
        on_a_row, on_backs = (_is_near(points, self.hands, self.around.plane) for points in (spares, backs))
        least = np.select([on_a_row, on_backs], [_DESPITE_A_ROW, _WITH_BACKS], _SURELY_A_HAND)
        sure = self._hands_among(self.hands.evidence > least)
        seated = [hand for hand in sure if self._is_vacant(hand.points.mean(axis=0), seats)]
        return next(iter(plain + seated), None)

    def end_at_a_vacant_seat(self, seats: Seats) -> Array | None:
        if self.ends is None:
            return None
        points = self.ends.points[self.ends.evidence > _SURELY_AN_END]
        return next((point for point in points if self._is_vacant(point, seats)), None)

    def _hands_among(self, chosen: Array) -> list[HandMap]:
        """The chosen cells round each one that has enough of them, the surest first."""
        cells = self.hands.where(chosen)
        surest_first = cells.points[np.argsort(-cells.evidence)]
        hands = [cells.where(self._distances(point, cells.points) < _ONE_HAND) for point in surest_first]
        return [hand for hand in hands if len(hand.points) >= _CELLS_OF_A_HAND]

    def _sees_no_hand(self, point: Array) -> bool:
        return self._all_below(_NO_HAND, self.hands, point, _ROUND_A_POINT)

    def _sees_no_end(self, point: Array) -> bool:
        """The map must reach the point, and be clear wherever another tile of the same hand could lie."""
        return self.ends is not None and all(
            self._all_below(_NO_END, self.ends, point, reach) for reach in (_ROUND_AN_END, _ONE_HAND)
        )

    def _all_below(self, evidence: float, cells: HandMap, point: Array, reach: float) -> bool:
        """False where the map does not reach the point."""
        near = cells.evidence[self._distances(point, cells.points) < reach]
        return bool(len(near) and near.max() < evidence)

    def _is_vacant(self, point: Array, seats: Seats) -> bool:
        return seats.is_vacant(mapped(point, self.around.plane.overhead))

    def _distances(self, point: Array, others: Array) -> Array:
        return np.asarray(self.around.plane.distances(point[None], others)[0])


def _is_near(tiles: Array, cells: HandMap, plane: Plane) -> Array:
    return np.asarray((plane.distances(cells.points, tiles) <= _EXPLAINED).any(axis=1))
