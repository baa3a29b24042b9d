"""Small grey copies of frames, and what two of them tell: how the camera moved, and what else did.

Throughout `live`, a point is in shares of the frame's long side, so it means the same at any size.
"""

from functools import cached_property

import cv2
import numpy as np

from vision.geometry import Array

SIDE = 480
# In pixels of a thumbnail: changes are noted in each square of one side, and a corner followed in the other.
CELL, _CORNER_CELL = 20, 36

# Brightness as a logarithm, so that a change of light only adds to it. The offset tames noise in the dark.
_LOGARITHM = np.rint(85 * np.log1p(np.arange(256) / 16)).astype(np.uint8)
_SURROUNDINGS = (41, 41)

# In levels of that logarithm: a pixel has changed if it is about a seventh brighter or darker.
_LEAST_CHANGE = 11
_NOISE_MARGIN = 5
# Two frames never line up exactly, so an edge that both show may differ by this share of its height.
_EDGE_SLACK = 0.4
_FEWEST_CHANGED_PIXELS = 3

_FAINTEST_CORNER = 2e-5
_PATCH = np.arange(-5, 6, dtype=np.float32)
# Correlations: of a corner with where it has been followed to, and with a place that it has not left.
_LEAST_LIKENESS, _UNMOVED_LIKENESS = 0.7, 0.97
_FOLLOWING_ENDS = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.03)
# In pixels: a corner this near to where it was has stayed, and one this near to the rest's motion shares it.
_STAYED, _SHARED = 0.35, 1.2
# Arms and a new deal change most of a table's corners, but not all of them.
_FEWEST_CORNERS, _LEAST_SHARE = 8, 0.25


class Thumbnail:
    """A frame's contrast with its own surroundings, which the room's light and the exposure leave alone."""

    def __init__(self, pixels: Array) -> None:
        levels = cv2.GaussianBlur(cv2.LUT(_small_and_grey(pixels), _LOGARITHM), (3, 3), 0)
        height, width = levels.shape
        self.contrast: Array = cv2.addWeighted(levels, 1, cv2.blur(levels, _SURROUNDINGS), -1, 128)
        self.long_side = max(width, height)
        self.cells = (-(-height // CELL), -(-width // CELL))  # rows and columns

    @cached_property
    def corners(self) -> Array:
        """The sharpest in each cell that has one, so that plain wood counts for as much as pips do."""
        strengths = _by_cell(cv2.cornerMinEigenVal(self.contrast, 7), _CORNER_CELL)
        rows, columns = np.nonzero(strengths.max(axis=2) > _FAINTEST_CORNER)
        down, across = np.divmod(strengths.argmax(axis=2)[rows, columns], _CORNER_CELL)
        cells = np.column_stack([columns, rows]) * _CORNER_CELL
        return np.asarray(cells + np.column_stack([across, down]), np.float32)

    def motion_to(self, later: "Thumbnail") -> Array | None:
        """The homography that the camera's motion makes, or None if the two show too little in common."""
        if later.contrast.shape != self.contrast.shape or len(self.corners) < _FEWEST_CORNERS:
            return None
        patches = self._patches(self.corners)
        if np.median((patches * later._patches(self.corners)).sum(axis=1)) > _UNMOVED_LIKENESS:
            return np.eye(3)
        motion = self._follow_corners(later, patches, self.corners.copy())
        if motion is None:
            # Corners are followed only a short way, so a jerk needs a guess at the whole frame's shift.
            shift, _ = cv2.phaseCorrelate(self.contrast.astype(np.float32), later.contrast.astype(np.float32))
            motion = self._follow_corners(later, patches, self.corners + np.array(shift, np.float32))
        return motion

    def _follow_corners(self, later: "Thumbnail", patches: Array, guesses: Array) -> Array | None:
        found, _, _ = cv2.calcOpticalFlowPyrLK(
            self.contrast,
            later.contrast,
            self.corners,
            guesses,
            winSize=(15, 15),
            criteria=_FOLLOWING_ENDS,
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        alike = (patches * later._patches(found)).sum(axis=1) > _LEAST_LIKENESS
        before, after = self.corners[alike], found[alike]
        enough = max(_FEWEST_CORNERS, _LEAST_SHARE * len(self.corners))
        if len(before) < enough:
            return None
        # Tiles that are swept along together must not pass for the camera's motion.
        if (np.linalg.norm(after - before, axis=1) < _STAYED).sum() >= max(enough, len(before) / 3):
            return np.eye(3)
        homography, sharing = cv2.findHomography(before, after, cv2.RANSAC, _SHARED, maxIters=200)
        if homography is None or sharing.sum() < enough:
            return None
        return np.asarray(np.linalg.inv(self._to_pixels) @ homography @ self._to_pixels)

    def changes_to(self, later: "Thumbnail", motion: Array | None = None) -> Array:
        """For each cell of the later one, whether it has changed, apart from the camera's motion."""
        before, after = self.contrast, later.contrast
        if before.shape != after.shape:
            return np.ones(later.cells, bool)
        if motion is not None:
            in_pixels = self._to_pixels @ motion @ np.linalg.inv(self._to_pixels)
            # What has only now come into the frame counts as unchanged.
            before = cv2.warpPerspective(
                before, in_pixels, after.shape[::-1], after.copy(), borderMode=cv2.BORDER_TRANSPARENT
            )
        difference = cv2.absdiff(before, after)
        noise = float(np.median(difference[::7, ::7]))
        shared_edges = cv2.min(_edges(before), _edges(after))
        excess = cv2.addWeighted(difference, 1, shared_edges, -_EDGE_SLACK, 0)
        changed = excess > max(_LEAST_CHANGE, _NOISE_MARGIN * min(noise, _LEAST_CHANGE / 2))
        return np.asarray(_by_cell(changed, CELL).sum(axis=2) >= _FEWEST_CHANGED_PIXELS)

    def cells_within(self, points: Array) -> Array:
        """For each cell, whether it lies in the convex hull of the points."""
        inside = np.zeros(self.cells, np.uint8)
        in_cells = np.floor(points.reshape(-1, 2) * self.long_side / CELL).astype(np.int32)
        cv2.fillConvexPoly(inside, cv2.convexHull(in_cells), (1,))
        return inside.astype(bool)

    @property
    def _to_pixels(self) -> Array:
        return np.diag([self.long_side, self.long_side, 1.0])

    def _patches(self, points: Array) -> Array:
        """A row for each point's surroundings, scaled so that the product of two is their correlation."""
        across, down = (offsets.ravel() for offsets in np.meshgrid(_PATCH, _PATCH))
        patches = cv2.remap(self.contrast, points[:, :1] + across, points[:, 1:] + down, cv2.INTER_LINEAR)
        centred = patches - patches.mean(axis=1, keepdims=True)
        return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-6))


def _small_and_grey(pixels: Array) -> Array:
    """Halving is several times as quick as averaging areas, and cannot alias."""
    small = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY) if pixels.ndim == 3 else pixels
    while max(small.shape) > SIDE:
        scale = max(SIDE / max(small.shape), 0.5)
        height, width = (max(1, round(side * scale)) for side in small.shape)
        small = cv2.resize(small, (width, height))
    return small


def _by_cell(values: Array, side: int) -> Array:
    """The values of each square, by row and column. Those at the far edges are filled up with zeros."""
    padded = np.pad(values, [(0, -length % side) for length in values.shape])
    rows, columns = padded.shape[0] // side, padded.shape[1] // side
    return padded.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(rows, columns, -1)


def _edges(contrast: Array) -> Array:
    return cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
