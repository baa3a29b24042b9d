"""The table's plane, worked out from the tiles: they are all one size, and their corners are square."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from vision.geometry import HORIZON, USUAL_LENGTH, Array, axes, centres, from_axes, mapped, widths

# A sound outline's size and shape are within about this share of the set's.
_USUAL_MISFIT = 0.1
# A corner that is out of square is measured less exactly than a side, so it counts for less.
_SKEW_WEIGHT = 0.7
# Where the tiles cannot tell, the fit is drawn to a level table and the usual length. These weigh each of
# the unknowns of `_planes_from` against one tile's misfit.
_PRIOR_WEIGHTS = np.array([1.5, 1.5, 0.001, 0.02, 0.02, 0.5])
# The least misfit that is distrusted, step by step. It starts wide, or a few near tiles that agree with
# one another would shut out the far ones.
_TOLERANCES = (1.5, 1, 0.7, 0.5, 0.3, 0.18, *[_USUAL_MISFIT] * 7)
# A step of the fit may change no unknown by more than this, or it could pass the horizon.
_LONGEST_STEP = np.array([0.03, 0.03, 0.4, 0.4, 0.4, 0.2])
# It ends once a step is this share of the longest.
_SETTLED = 0.02
# In widths. Where all tiles lie one way, a stretched table with stubby tiles would fit them as well.
LENGTHS = np.array([1.75, 3])
_SMALL_CHANGE = 1e-4
# In widths: the little play that touching tiles have.
_PLAY = 0.05
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])


@dataclass(frozen=True, eq=False)
class Plane:
    overhead: Array  # the homography from the photo to a view from above, in tile widths
    length: float  # of the set's tiles

    def misfits(self, outlines: Array) -> Array:
        """How far each outline is from the set's width, length and square corners, as a share."""
        return np.asarray(np.abs(self.errors(outlines)).max(axis=1))

    def errors(self, outlines: Array) -> Array:
        """For each outline, its signed errors of width, of length and of squareness."""
        return _errors(mapped(outlines, self.overhead), self.length)

    def distances(self, points: Array, others: Array) -> Array:
        """From each point of the photo to each of the others, on the table, in widths."""
        offsets = mapped(points, self.overhead)[:, None] - mapped(others, self.overhead)
        return np.asarray(np.linalg.norm(offsets, axis=2))

    def spread_out(self, points: Iterable[Array], apart: float) -> Array:
        """Each point of the photo in turn, unless it lies within `apart` widths of one already kept."""
        kept = np.empty((0, 2))
        for point in points:
            if (self.distances(kept, point[None]) > apart).all():
                kept = np.vstack([kept, point])
        return kept

    def from_above(self, outlines: Array) -> Array:
        """Each outline on the table, with its own place and direction but the set's size and shape."""
        return self._tiles_at(*self._poses(outlines))

    def squared(self, outlines: Array) -> Array:
        """The same, back in the photo."""
        return mapped(self.from_above(outlines), np.linalg.inv(self.overhead))

    def squared_from_each_end(self, outlines: Array) -> Array:
        """Two for each outline, which keep one of its ends in place and have the set's size and shape."""
        middles, turns = self._poses(outlines)
        along = turns[:, 1]
        shifts = (along * self.length - axes(mapped(outlines, self.overhead))[:, 1]) / 2
        tiles = np.concatenate([self._tiles_at(middles + way * shifts, turns) for way in (1, -1)])
        return mapped(tiles, np.linalg.inv(self.overhead))

    def beside(self, outlines: Array) -> Array:
        """Where a tile would lie that touched each: alongside, end to end, or round a corner."""
        middles, turns = self._poses(outlines)
        corner, half = (self.length + 1) / 2 + _PLAY, (self.length - 1) / 2
        signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        parallel = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]]) * (1 + _PLAY, self.length + _PLAY)
        crosswise = np.concatenate([signs * (corner, half), signs * (half, corner)])
        return self._places(middles, turns, parallel, crosswise)

    def sharing_a_half(self, outlines: Array) -> Array:
        """Where a tile would lie that has one half of each outline, and its other half elsewhere."""
        middles, turns = self._poses(outlines)
        half = self.length / 4
        signs = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
        return self._places(middles, turns, np.array([[0, 2], [0, -2]]) * half, signs * half)

    def turned_about(self, points: Array, ways: int) -> Array:
        """Tiles centred on each of these points of the photo, lying this many evenly spread ways."""
        angles = np.arange(ways) * np.pi / ways
        return self.centred_on(np.tile(points, (ways, 1)), np.repeat(angles, len(points)))

    def centred_on(self, points: Array, angles: Array) -> Array:
        """A tile centred on each of these points of the photo, turned on the table by its angle."""
        turns = np.multiply.outer(np.cos(angles), np.eye(2)) + np.multiply.outer(
            np.sin(angles), _QUARTER_TURN
        )
        return mapped(self._tiles_at(mapped(points, self.overhead), turns), np.linalg.inv(self.overhead))

    def _places(self, middles: Array, turns: Array, parallel: Array, crosswise: Array) -> Array:
        """Tiles at these steps from each pose, some lying as it does and some across it."""
        places = [
            self._tiles_at(middles + step @ turns, turned @ turns)
            for steps, turned in ((parallel, np.eye(2)), (crosswise, _QUARTER_TURN))
            for step in steps
        ]
        return mapped(np.concatenate(places), np.linalg.inv(self.overhead))

    def _poses(self, outlines: Array) -> tuple[Array, Array]:
        """Each tile's centre on the table, and its unit vectors across and along."""
        on_table = mapped(outlines, self.overhead)
        # The nearest rotation. The long axis counts for more, since its direction is the surer.
        left, _, right = np.linalg.svd(axes(on_table))
        return centres(on_table), left @ right

    def _tiles_at(self, middles: Array, turns: Array) -> Array:
        return from_axes(middles, turns * [[1], [self.length]])


def fit_plane(outlines: Array) -> Plane:
    """The plane on which the outlines misfit least, by Gauss-Newton steps that distrust false ones."""
    origin, unit = centres(outlines).mean(axis=0), np.median(widths(outlines))
    centring = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, unit]]) / unit
    corners = np.column_stack([outlines.reshape(-1, 2), np.ones(4 * len(outlines))]) @ centring.T
    unknowns = np.zeros(len(_PRIOR_WEIGHTS))
    for least_tolerance in _TOLERANCES:
        # The unknowns as they are, and then with each changed a little.
        overheads, lengths = _planes_from(
            unknowns + _SMALL_CHANGE * np.eye(len(unknowns) + 1, len(unknowns), -1)
        )
        lifted = (corners @ overheads.transpose(0, 2, 1)).reshape(len(lengths), -1, 4, 3)
        errors, *changed = _errors(lifted[..., :2] / lifted[..., 2:].clip(HORIZON), lengths[:, None])
        misfits = np.abs(errors).max(axis=1)
        tolerance = max(least_tolerance, 1.5 * np.median(misfits))
        trust = np.repeat((1 + (misfits / tolerance) ** 4) ** -0.5, 3)
        slopes = (changed - errors).reshape(len(unknowns), -1).T / _SMALL_CHANGE
        rows = np.vstack([slopes * trust[:, None], np.diag(_PRIOR_WEIGHTS)])
        move = np.linalg.lstsq(rows, -np.append(errors.ravel() * trust, unknowns * _PRIOR_WEIGHTS))[0]
        reach = np.abs(move / _LONGEST_STEP).max()
        unknowns += move / max(reach, 1)
        unknowns[-1] = unknowns[-1].clip(*np.log(LENGTHS / USUAL_LENGTH))
        if reach < _SETTLED and least_tolerance == _USUAL_MISFIT:
            break
    [overhead], [length] = _planes_from(unknowns[None])
    return Plane(overhead @ centring, float(length))


def _errors(from_above: Array, due_length: Array | float) -> Array:
    tile_axes = axes(from_above)
    sides = np.hypot(tile_axes[..., 0], tile_axes[..., 1]) + 1e-9
    width, length = sides[..., 0], sides[..., 1]
    skew = (tile_axes[..., 0, :] * tile_axes[..., 1, :]).sum(axis=-1) / (width * length)
    return np.stack([np.log(width), np.log(length / due_length), skew * _SKEW_WEIGHT], axis=-1)


def _planes_from(unknowns: Array) -> tuple[Array, Array]:
    """For each row, a homography and a tile's length. All zeros is a level table and the usual length."""
    slope_right, slope_down, scale, stretch, shear, length = unknowns.T
    # A symmetric matrix, so that the view from above is not turned against the photo.
    upright, zero = np.hypot(1, shear), np.zeros(len(unknowns))
    overheads = np.array(
        [
            [np.exp(scale + stretch) * upright, np.exp(scale) * shear, zero],
            [np.exp(scale) * shear, np.exp(scale - stretch) * upright, zero],
            [slope_right, slope_down, zero + 1],
        ]
    )
    return overheads.transpose(2, 0, 1), USUAL_LENGTH * np.exp(length)
