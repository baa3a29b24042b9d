"""The table's plane, worked out from the tiles: they are all one size, and their corners are square."""

from dataclasses import dataclass

import numpy as np

from vision.geometry import USUAL_LENGTH, Array, axes, centres, from_axes, mapped, median, widths

# A sound outline's size and shape are within about this share of the set's.
_USUAL_MISFIT = 0.1
# Across and along, with the little play that touching tiles have.
_NEIGHBOURS = np.array([[1.06, 0], [-1.06, 0], [0, 1.03], [0, -1.03]])


@dataclass(frozen=True, eq=False)
class Plane:
    overhead: Array  # the homography from the photo to a view from above, in tile widths
    length: float  # of the set's tiles

    def misfits(self, outlines: Array) -> Array:
        """How far each outline is from the set's width, length and square corners, as a share."""
        across, along = axes(mapped(outlines, self.overhead)).transpose(1, 0, 2)
        width, length = np.linalg.norm(across, axis=1), np.linalg.norm(along, axis=1)
        skew = (across * along).sum(axis=1) / (width * length)
        return np.asarray(np.abs([np.log(width), np.log(length / self.length), skew * 0.7]).max(axis=0))

    def squared(self, outlines: Array) -> Array:
        """Each outline with its own place and direction, but the set's size and square corners."""
        return self._tiles_at(*self._poses(outlines))

    def beside(self, outlines: Array) -> Array:
        """Where a tile would lie that touched either side or either end of each."""
        middles, tile_axes = self._poses(outlines)
        places = middles[:, None] + _NEIGHBOURS @ tile_axes
        return self._tiles_at(places.reshape(-1, 2), tile_axes.repeat(len(_NEIGHBOURS), axis=0))

    def _poses(self, outlines: Array) -> tuple[Array, Array]:
        from_above = mapped(outlines, self.overhead)
        # The nearest rotation. The long axis counts for more, since its direction is the surer.
        left, _, right = np.linalg.svd(axes(from_above))
        return centres(from_above), left @ right * [[1], [self.length]]

    def _tiles_at(self, middles: Array, tile_axes: Array) -> Array:
        return mapped(from_axes(middles, tile_axes), np.linalg.inv(self.overhead))


def fit_plane(outlines: Array) -> Plane:
    """A robust fit, so that a few false outlines do not bend it."""
    trust = 1 / (1 + (np.log(widths(outlines) / median(widths(outlines))) / 0.3) ** 2)
    for _ in range(3):
        levelling = _without_perspective(outlines, trust)
        squaring, length = _without_stretch(axes(mapped(outlines, levelling)), trust)
        plane = Plane(squaring @ levelling, length)
        trust = 1 / (1 + (plane.misfits(outlines) / _USUAL_MISFIT) ** 4)
    return plane


def _solve(rows: Array, due: Array, trust: Array, prior_rows: Array, prior_due: Array) -> Array:
    weights = np.sqrt(trust / trust.max())
    rows, due = np.vstack([rows * weights[:, None], prior_rows]), np.append(due * weights, prior_due)
    return np.asarray(np.linalg.lstsq(rows, due)[0])


def _without_perspective(outlines: Array, trust: Array) -> Array:
    """On a tilted plane, the cube root of a tile's area changes linearly across the photo."""
    origin, unit = centres(outlines).mean(axis=0), median(widths(outlines))
    places = (centres(outlines) - origin) / unit
    rows = np.column_stack([places, np.ones(len(places))])
    # The prior holds the slope at zero in a direction along which the tiles do not spread.
    *slope, level = _solve(rows, (widths(outlines) / unit) ** (2 / 3), trust, 3 * np.eye(2, 3), np.zeros(2))
    centring = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, unit]]) / unit
    return np.asarray(np.array([[1, 0, 0], [0, 1, 0], [*(np.array(slope) / level), 1]]) @ centring)


def _without_stretch(tile_axes: Array, trust: Array) -> tuple[Array, float]:
    """Find the metric in which every tile is one wide, square-cornered, and of one length."""

    def product(one: Array, other: Array, of_length: float) -> Array:
        mixed = one[:, 0] * other[:, 1] + one[:, 1] * other[:, 0]
        return np.column_stack(
            [one[:, 0] * other[:, 0], mixed, one[:, 1] * other[:, 1], np.full(len(one), of_length)]
        )

    across, along = tile_axes[:, 0], tile_axes[:, 1] / USUAL_LENGTH
    rows = np.vstack([product(across, across, 0), product(across, along, 0), product(along, along, -1)])
    # Where all tiles lie parallel, the photo cannot tell their length, and the prior supplies it.
    xx, xy, yy, square = _solve(
        rows,
        np.repeat([1, 0, 0], len(across)),
        np.tile(trust, 3),
        np.array([[0, 0, 0, 0.5]]),
        np.array([0.5]),
    )
    scales, directions = np.linalg.eigh([[xx, xy], [xy, yy]])
    squaring = np.eye(3)
    squaring[:2, :2] = directions * np.sqrt(scales.clip(0.1, 10)) @ directions.T
    return squaring, USUAL_LENGTH * float(np.sqrt(np.clip(square, 0.4, 1.8)))
