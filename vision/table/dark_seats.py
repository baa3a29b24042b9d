"""Vacant seats that lie in shadow, where all the networks can overlook the little that shows of a hand.

Brightened, the same place is plain to them. So such a photo is read once more, from an evenly lit copy.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scorer.rounds import HAND_SIZE
from scorer.tiles import FULL_SET
from vision.geometry import Array, centres, mapped
from vision.photos.photo import Photo
from vision.photos.shadows import Shadows
from vision.table.doubts import Doubt
from vision.table.face_down import rows_of_spares
from vision.table.layout import lay_out_in_photo
from vision.table.seating import seat
from vision.table.spacing import Spacing
from vision.table.vacancies import Seats, seats_of
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.unread import Unread

# In widths. What the copy shows this near a known tile is that tile, such as one of the table pair.
_EXPLAINED = 2.5


@dataclass(frozen=True, eq=False)
class DarkSeats:
    shadows: Shadows
    seats: Seats
    known: Array  # the middles of the read tiles, and of spares in a row, which can pass for a shadow
    plane: Plane

    @classmethod
    def of(cls, photo: Photo, findings: Findings) -> Self | None:
        """None unless the photo shows a faultless round, with tiles for one more hand and a dark seat."""
        plane, outlines = findings.plane, outlines_of(findings.tiles)
        if plane is None or not 0 < len(outlines) <= len(FULL_SET) - HAND_SIZE:
            return None
        shadows = Shadows.of(photo)
        in_shadow = shadows.points()
        if not len(in_shadow):
            return None
        layout = lay_out_in_photo(outlines, plane, findings.size)
        _, round_table = seat(layout, outlines, plane)
        seats = seats_of(layout, mapped(centres(outlines), plane.overhead), round_table)
        if seats is None:
            return None
        spares = rows_of_spares(findings.backs.outlines, plane, Spacing(plane.from_above(outlines)))
        dark = cls(shadows, seats, np.concatenate([centres(outlines), spares]), plane)
        return dark if any(map(dark._has, in_shadow)) else None

    def signs_in(self, lit: Findings, matters: Sequence[Doubt]) -> list[Unread]:
        """Whatever the evenly lit copy shows at these seats: tiles, or anything else to ask about."""
        points = [*centres(outlines_of(lit.tiles)), *(one.point for one in matters if one.point)]
        in_photo = (np.reshape(points, (-1, 2)) / lit.size).clip(0, 1) * self.shadows.photo.size
        # The maps of the photo as it is were blind there, so they have no say against these.
        return [Unread(point, np.inf) for point in in_photo if self._has(point)]

    def _has(self, point: Array) -> bool:
        if not self.shadows.cover(point[None])[0]:
            return False
        unexplained = self.plane.distances(point[None], self.known).min() > _EXPLAINED
        return bool(unexplained) and self.seats.is_vacant(mapped(point, self.plane.overhead))
