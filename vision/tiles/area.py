"""The detector's map of where face-up tiles lie, and the patches of it that no outline explains."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import UNIT_CORNERS, Array, axes, centres, from_axes, mapped
from vision.networks.encodings import CELL

# A cell is marked from this share up. A blur is marked only faintly.
MARKED = 0.25
# A tile explains the map this far round it, across and along, as a multiple of its own size.
_EXPLAINED = np.array([[1.8], [1.35]])
# In tiles. Less is noise.
_SMALLEST_PATCH = 0.12
_MOST_PEAKS, _CELLS_BETWEEN_PEAKS = 4, 2


class Patch(NamedTuple):
    """Tiles seem to lie here, though none was read."""

    point: Array
    tiles: float  # how many would cover it
    at_the_frame: bool
    peaks: Array  # a few points, some way apart, where it is marked most


@dataclass(frozen=True, eq=False)
class AreaMap:
    shares: Array  # (rows, columns): how much of each cell face-up tiles seem to take
    to_photo: Array  # the homography from the view's pixels

    def share_of(self, outlines: Array) -> Array:
        """How much of each outline is marked, judged at its least marked end."""
        spots = centres(outlines)[:, None] + UNIT_CORNERS * (0.4, 0.6) @ axes(outlines)
        last_cell = np.array(self.shares.shape[::-1]) - 1
        cells = self._in_cells(spots).clip(0, last_cell).astype(int)
        marks = self.shares[cells[..., 1], cells[..., 0]]
        return np.asarray(marks.reshape(-1, 2, 2).mean(axis=2).min(axis=1))

    def takes_in(self, points: Array) -> bool:
        """Whether the map reaches all these points of the photo."""
        cells = self._in_cells(points)
        return bool(((cells > 0) & (cells < self.shares.shape[::-1])).all())

    def marked_above(self, share: float) -> Array:
        """The middles of the cells that are marked more than this, in the photo."""
        return mapped((np.argwhere(self.shares > share)[:, ::-1] + 0.5) * CELL, self.to_photo)

    def unexplained(self, outlines: Array, size: tuple[int, int]) -> list[Patch]:
        """The patches that lie on none of these outlines, largest first. The view must be from overhead."""
        marked = (self.shares > MARKED).astype(np.uint8)
        for corners in self._in_cells(from_axes(centres(outlines), axes(outlines) * _EXPLAINED)):
            cv2.fillConvexPoly(marked, np.rint((corners - 0.5) * 16).astype(np.int32), (0,), shift=4)
        cells_a_tile = np.median(np.abs(np.linalg.det(axes(self._in_cells(outlines)))))
        count, patch_of = cv2.connectedComponents(cv2.dilate(marked, np.ones((2, 2), np.uint8)))
        patches = []
        for number in range(1, count):
            rows, columns = np.nonzero((patch_of == number) & (marked > 0))
            cells = np.column_stack([columns, rows]) + 0.5
            around = mapped((cells[:, None] + UNIT_CORNERS * 3) * CELL, self.to_photo)
            at_the_frame = bool(((around < 0) | (around > size)).any())
            tiles = float(self.shares[rows, columns].sum() / cells_a_tile)
            if tiles > _SMALLEST_PATCH:
                point = mapped(cells.mean(axis=0) * CELL, self.to_photo).clip(0, size)
                peaks = mapped(_peaks(cells, self.shares[rows, columns]) * CELL, self.to_photo)
                patches.append(Patch(point, tiles, at_the_frame, peaks.clip(0, size)))
        return sorted(patches, key=lambda patch: -patch.tiles)

    def _in_cells(self, points: Array) -> Array:
        return np.asarray(mapped(points, np.linalg.inv(self.to_photo)) / CELL)


def _peaks(cells: Array, shares: Array) -> Array:
    cells, peaks = cells[np.argsort(-shares)], list[Array]()
    while len(cells) and len(peaks) < _MOST_PEAKS:
        peaks.append(cells[0])
        cells = cells[np.linalg.norm(cells - cells[0], axis=1) > _CELLS_BETWEEN_PEAKS]
    return np.array(peaks)
