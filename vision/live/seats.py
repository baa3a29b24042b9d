"""Where each player's tiles lie, and so whose each hand is."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vision.geometry import Array, mapped
from vision.live.tracking import Pinned, Pose
from vision.table.doubts import Doubt
from vision.table.readings import Reading
from vision.table.summary import ending_with

# A camera that shifts a seat by more than this share of the frame has been moved, not nudged.
_LARGEST_NUDGE = 0.2
# A hand is at a seat if that is no further than this share of the way to any other.
_CLEARLY_NEARER = 0.6


def with_unknown_seats(reading: Reading) -> Reading:
    """The reading, with the doubt that nobody knows whose its hands are."""
    message = (
        "The camera has moved, or the hands no longer lie at the seats, so it is not known whose each is. "
        "Name the seats again."
    )
    return replace(reading, doubts=ending_with(reading.doubts, Doubt("unknown-seats", message)))


class Seats:
    """A player is any number that the caller chooses."""

    def __init__(self) -> None:
        self._places: dict[int, Pinned] = {}

    def place(self, player: int, point: Array, pose: Pose) -> None:
        self._places[player] = Pinned(point, pose)

    def swap(self, one: int, other: int) -> None:
        if {one, other} <= self._places.keys():
            self._places[one], self._places[other] = self._places[other], self._places[one]

    def clear(self) -> None:
        self._places.clear()

    def were_named(self, players: Sequence[int]) -> bool:
        return any(player in self._places for player in players)

    def in_frame(self, players: Sequence[int], pose: Pose) -> dict[int, Array]:
        """Where the seats are now, apart from any that the camera has lost or moved away from."""
        known = {}
        for player in players:
            place = self._places.get(player)
            point = place.seen_from(pose) if place else None
            if place and point is not None and np.linalg.norm(point - place.points) < _LARGEST_NUDGE:
                known[player] = point
        return known

    def have_moved(self, players: Sequence[int], pose: Pose) -> bool:
        return len(self.in_frame(players, pose)) < len(self._places.keys() & players)

    def owners(self, players: Sequence[int], hands: Array, pose: Pose, overhead: Array) -> list[int | None]:
        """For each hand's middle, the player at whose seat it alone clearly lies.

        Distances are taken through `overhead`, since from a chair the far seats look close together.
        """
        seats = self.in_frame(players, pose)
        if len(seats) < max(len(players), 2):
            return [None] * len(hands)
        from_above = mapped(np.array([seats[player] for player in players]), overhead)
        nearest: list[int | None] = []
        for hand in mapped(hands, overhead):
            distances = np.linalg.norm(from_above - hand, axis=1)
            least, next_least = np.sort(distances)[:2]
            nearest.append(players[distances.argmin()] if least < _CLEARLY_NEARER * next_least else None)
        return [player if nearest.count(player) == 1 else None for player in nearest]

    def follow(self, owners: Sequence[int], hands: Array, pose: Pose) -> None:
        """Move each seat halfway to its hand. That mends a rough tap, and the drift of a long evening."""
        seats = self.in_frame(owners, pose)
        for player, hand in zip(owners, hands, strict=True):
            self.place(player, (seats.get(player, hand) + hand) / 2, pose)
