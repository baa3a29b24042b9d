"""What is drawn over the live picture: an outline for each tile, rings round doubts, and the seats."""

from dataclasses import dataclass, field

import numpy as np

from daling.play.live.table import View
from vision.internal import Array, mapped

# The drawing's long side, in its own units.
_SIDE = 1000
# In shares of that side: how far a name stands from its seat, and at least from the frame.
_NAME_OFFSET, _NAME_MARGIN = 0.1, 0.04


@dataclass
class Marks:
    size: list[int]
    seats: dict[int, list[int]]  # where each name is written
    outlines: list[tuple[str, bool]] = field(default_factory=list)  # SVG points, and whether it is in doubt
    rings: list[list[int]] = field(default_factory=list)  # doubted places where no tile was read


def marks_of(view: View) -> Marks:
    size = np.array(view.size)
    names = {player: _drawn(_beside(seat, size)) for player, seat in view.seats.items()}
    marks = Marks(_drawn(size), names)
    sight, motion = view.sight, view.motion
    if not sight or motion is None:
        return marks

    def followed(points: object) -> Array:
        """From the frame that was read to the latest, which a hand-held camera has shifted."""
        return mapped(np.array(points) / max(sight.photo.size), motion)

    doubts = sight.examination.doubts if sight.in_doubt else ()
    doubted = {tile for doubt in doubts for tile in doubt.tiles}
    outlines = followed(np.reshape([tile.corners for tile in sight.reading.tiles], (-1, 4, 2)))
    for number, outline in enumerate(outlines):
        points = " ".join(map(str, _drawn(outline.ravel())))
        marks.outlines.append((points, number in doubted))
    marks.rings = [_drawn(followed(doubt.point)) for doubt in doubts if doubt.point and not doubt.tiles]
    return marks


def _beside(seat: Array, size: Array) -> Array:
    """On the player's side of their tiles, so that the name hides none."""
    outwards = seat - size / 2
    place = seat + outwards / (np.linalg.norm(outwards) + 1e-9) * _NAME_OFFSET
    return np.asarray(place.clip(_NAME_MARGIN, size - _NAME_MARGIN))


def _drawn(shares: Array) -> list[int]:
    return [round(share * _SIDE) for share in shares.tolist()]
