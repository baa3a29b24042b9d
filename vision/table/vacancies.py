"""Where one more player could have laid a hand, judged by where the others have laid theirs.

Chips, dice and spares lie anywhere, but a hand lies before a seat. So the same faint sign of tiles is worth a
question at a vacant seat, and none between two hands or on the floor. Tables differ, so this never outweighs
a plain sign.
"""

from dataclasses import dataclass

import numpy as np

from vision.geometry import Array, unit_ring
from vision.table.layout import Layout
from vision.table.seating import direction_of

# A player's room is the distance to the next hand, as a share of the least that the others have. That counts
# as no more than this many times their distance from the pair, since two players may sit opposite.
_MOST_ROOM = 1.3
# Vacancy is nil at the first of these, and changes by one over the second. Reach is the distance from the
# pair, as a share of the farthest hand's.
_ROOM, _ROOM_STEP = 0.62, 0.15
_REACH, _REACH_STEP = 1.3, 0.2
# Where hands lie in lines, the next line lies beyond them all, but within this much room.
_NEXT_LINE = 1.5
_AMPLE_ROOM = 0.8
# A seat counts as vacant from this vacancy.
_VACANT = 0.7
_BEARINGS = 24


@dataclass(frozen=True, eq=False)
class Seats:
    """A faultless round, from above and in tile widths."""

    pair: Array
    middles: Array  # of the hands
    directions: Array  # of the hands, as `direction_of` gives them
    round_table: bool

    def vacancy(self, point: Array) -> float:
        """From -1, where no hand is to be expected, to 1 at a vacant seat."""
        room = _room_at(point, self.pair, self.middles)
        reach = np.linalg.norm(point - self.pair) / np.linalg.norm(self.middles - self.pair, axis=1).max()
        within_reach = (_REACH - reach) / _REACH_STEP
        if not self.round_table and room < _NEXT_LINE:
            within_reach = max(within_reach, 0)
        return float(np.clip(min((room - _ROOM) / _ROOM_STEP, within_reach), -1, 1))

    def is_vacant(self, point: Array) -> bool:
        return self.vacancy(point) > _VACANT

    def alignment(self, row: Array) -> float:
        """From -1 to 1: how well some tiles run as the hands do, be that round the pair or in parallel."""
        direction = direction_of(row)
        round_the_pair = np.mean(self.directions / self._from_the_pair(self.middles))
        due = [round_the_pair * self._from_the_pair(row.mean(axis=0)), self.directions.mean()]
        return float((direction * np.conj(due)).real.max())

    def _from_the_pair(self, points: Array) -> Array:
        """Bearings as unit numbers with the angle doubled, to compare with the hands' directions."""
        return np.asarray(np.exp(2j * np.angle((points - self.pair) @ (1, 1j))))


def seats_of(layout: Layout, on_table: Array, round_table: bool) -> Seats | None:
    """None unless the round is faultless. `on_table` has each tile's middle from above."""
    if layout.faults or not layout.table or len(layout.hands) < 2:
        return None
    hands = [on_table[list(sum(hand, ()))] for hand in layout.hands]
    return Seats(
        pair=on_table[list(layout.table)].mean(axis=0),
        middles=np.array([hand.mean(axis=0) for hand in hands]),
        directions=np.array([direction_of(hand) for hand in hands]),
        round_table=round_table,
    )


def vacant_places(pair: Array, hands: Array) -> list[Array]:
    """Points on the ring of hands that have room for another, the roomiest first."""
    reach = np.median(np.linalg.norm(hands - pair, axis=1))
    ring = pair + reach * unit_ring(_BEARINGS)
    rooms = np.array([_room_at(point, pair, hands) for point in ring])
    return [ring[number] for number in np.argsort(-rooms) if rooms[number] > _AMPLE_ROOM]


def _room_at(point: Array, pair: Array, hands: Array) -> float:
    apart = np.linalg.norm(hands[:, None] - hands, axis=2)[np.triu_indices(len(hands), 1)]
    usual = apart.min(initial=_MOST_ROOM * np.median(np.linalg.norm(hands - pair, axis=1)))
    return float(np.linalg.norm(hands - point, axis=1).min() / usual)
