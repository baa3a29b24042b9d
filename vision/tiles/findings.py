"""What lies on the table in one photo, by all the looks so far."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from vision.geometry import Array, centres, in_tile_frame, overhang, within
from vision.networks.detections import NO_DETECTIONS, Detections
from vision.networks.detector import NO_MARKS, Marks
from vision.networks.encodings import BACK
from vision.tiles.paint import is_painted, with_colour
from vision.tiles.plane import WIDEST_TABLE, Plane, fit_plane
from vision.tiles.selection import evidence_of_faces, select_backs, select_faces

# Playing cards can half pass for tiles. Where there is a set, some tile of it has this much evidence.
SURELY_A_DOMINO = 6
# A domino explains the marks this far from its middle, as shares of its width and its length.
_EXPLAINED = (0.9, 0.68)
# Pips start about a tenth of a width from a tile's edge.
_CUT_WIDTHS = 0.2


@dataclass(frozen=True, eq=False)
class Findings:
    size: tuple[int, int]
    plane: Plane
    detections: Detections = NO_DETECTIONS  # all of them, of which the next three are chosen
    tiles: Detections = NO_DETECTIONS
    foreign: Detections = NO_DETECTIONS
    backs: Detections = NO_DETECTIONS
    marks: Marks = NO_MARKS
    painted: bool = False

    @classmethod
    def of(
        cls, detections: Detections, marks: Marks, plane: Plane, size: tuple[int, int], colour_weight: float
    ) -> Self:
        """The plane is fitted afresh, since these outlines are better than those that gave it."""
        sure = evidence_of_faces(detections, None) > SURELY_A_DOMINO
        if not sure.any():
            return cls(size, plane, detections)
        # The outline of a hidden tile is a guess, and is used only for want of better.
        whole = sure & (detections.hidden < 0.5)
        plane = fit_plane(detections.outlines[whole if whole.any() else sure])
        dominoes = select_faces(detections, plane, size)
        tiles, foreign = dominoes[dominoes.foreign <= 0.5], dominoes[dominoes.foreign > 0.5]
        if painted := is_painted(tiles):
            tiles = with_colour(tiles, colour_weight)
        backs = select_backs(detections, dominoes, plane, size)
        return cls(size, plane, detections, tiles, foreign, backs, marks, painted)

    @cached_property
    def cut(self) -> Array:
        """Whether the frame cuts each tile. The outline of one that it does often stops at the frame."""
        reach = overhang(self.tiles.outlines, self.size)
        return np.asarray((reach > _CUT_WIDTHS) | ((self.tiles.hidden > 0.5) & (reach > -_CUT_WIDTHS)))

    @cached_property
    def evidence(self) -> Array:
        """In log odds, that each tile is one."""
        return evidence_of_faces(self.tiles, self.plane)

    @cached_property
    def sure_backs(self) -> Array:
        """The outlines of those that count even alone. A gap between tiles can half pass for one."""
        return np.asarray(self.backs.outlines[self.backs.scores * self.backs.classes[:, BACK] > 0.5])

    @cached_property
    def unread(self) -> Marks:
        """The marks on the table that no domino explains."""
        dominoes = np.concatenate([self.tiles.outlines, self.foreign.outlines, self.backs.outlines])
        explained = within(in_tile_frame(dominoes, self.marks.points), *_EXPLAINED).any(axis=0)
        return self.marks.where(~explained & self.on_the_table(self.marks.points))

    def on_the_table(self, points: Array) -> Array:
        spans = self.plane.distances(points, centres(self.tiles.outlines)).max(axis=1, initial=0)
        return np.asarray(spans < WIDEST_TABLE)
