"""The table's plane, worked out from the tiles: they are all one size, and their corners are square."""

from dataclasses import dataclass

import numpy as np

from vision.geometry import HORIZON, UNIT_CORNERS, USUAL_LENGTH, Array, axes, centres, mapped, widths

# In widths. No two tiles of a round lie further apart than 1.2 m, and what does is mostly the floor.
WIDEST_TABLE = 50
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
_SETTLED = 0.04
# In widths. Where all tiles lie one way, a stretched table with stubby tiles would fit them as well.
_LOG_LENGTHS = np.log(np.array([1.75, 3]) / USUAL_LENGTH).tolist()
_SMALL_CHANGE = 1e-4
_CHANGES = _SMALL_CHANGE * np.eye(len(_PRIOR_WEIGHTS) + 1, len(_PRIOR_WEIGHTS), -1)


@dataclass(frozen=True, eq=False)
class Plane:
    overhead: Array  # the homography from the photo to a view from above, in tile widths
    length: float  # of the set's tiles

    def misfits(self, outlines: Array) -> Array:
        """How far each outline is from the set's width, length and square corners, as a share."""
        errors = _errors(mapped(outlines, self.overhead) @ (1, 1j), self.length)
        return np.asarray(np.abs(errors).max(axis=1))

    def distances(self, points: Array, others: Array) -> Array:
        """From each point of the photo to each of the others, on the table, in widths."""
        ours, theirs = (mapped(some, self.overhead) @ (1, 1j) for some in (points, others))
        return np.asarray(abs(ours[:, None] - theirs))

    def widths_a_pixel(self, points: Array) -> Array:
        """How much of the table a pixel takes in, at each point of the photo."""
        depths = (points @ self.overhead[2, :2] + self.overhead[2, 2]).clip(HORIZON)
        return np.asarray(np.sqrt(abs(np.linalg.det(self.overhead)) / depths**3))

    def from_above(self, outlines: Array) -> Array:
        """Each outline on the table, with its own place and direction but the set's size and shape."""
        on_table = mapped(outlines, self.overhead)
        across, along = (axes(on_table) @ (1, 1j)).T
        # The long axis counts for more, since its direction is the surer.
        across = across * np.where((along / across).imag < 0, -1, 1)
        return self._shaped(centres(on_table), np.angle(across - 1j * along * self.length))

    def squared(self, outlines: Array) -> Array:
        """The same, back in the photo."""
        return mapped(self.from_above(outlines), np.linalg.inv(self.overhead))

    def tiles_at(self, points: Array, turns: Array) -> Array:
        """A tile centred on each of these points of the photo, turned on the table by so many radians."""
        return mapped(self._shaped(mapped(points, self.overhead), turns), np.linalg.inv(self.overhead))

    def _shaped(self, middles: Array, turns: Array) -> Array:
        corners = np.outer(np.exp(1j * turns), UNIT_CORNERS @ (1, 1j * self.length))
        return np.asarray(middles[:, None] + np.stack([corners.real, corners.imag], axis=-1))


def level_plane(tile_pixels: float) -> Plane:
    """A table seen straight from above, for want of any tile to go by."""
    return Plane(np.diag([1 / tile_pixels, 1 / tile_pixels, 1]), USUAL_LENGTH)


def fit_plane(outlines: Array) -> Plane:
    """The plane on which the outlines misfit least, by Gauss-Newton steps that distrust false ones."""
    origin, unit = centres(outlines).mean(axis=0), np.median(widths(outlines))
    centring = np.array([[1, 0, -origin[0]], [0, 1, -origin[1]], [0, 0, unit]]) / unit
    corners = centring @ np.vstack([outlines.reshape(-1, 2).T, np.ones(4 * len(outlines))])
    unknowns = np.zeros(len(_PRIOR_WEIGHTS))
    for least_tolerance in _TOLERANCES:
        # The unknowns as they are, and then with each changed a little.
        overheads, lengths = _planes_from(trials := unknowns + _CHANGES)
        x, y, depth = (overheads @ corners).swapaxes(0, 1)
        errors = _errors(((x + 1j * y) / depth.clip(HORIZON)).reshape(len(lengths), -1, 4), lengths[:, None])
        misfits = np.abs(errors[0]).max(axis=1)
        tolerance = max(least_tolerance, 1.5 * np.sort(misfits)[len(misfits) // 2])
        trust = (1 + (misfits / tolerance) ** 4) ** -0.5
        now, *changed = np.hstack(
            [(errors * trust[:, None]).reshape(len(trials), -1), trials * _PRIOR_WEIGHTS]
        )
        slopes = (changed - now) / _SMALL_CHANGE
        move = np.linalg.solve(slopes @ slopes.T, -slopes @ now)
        reach = np.abs(move / _LONGEST_STEP).max()
        unknowns += move / max(reach, 1)
        unknowns[-1] = min(max(unknowns[-1], _LOG_LENGTHS[0]), _LOG_LENGTHS[1])
        if reach < _SETTLED and (least_tolerance == _USUAL_MISFIT or misfits.max() < _USUAL_MISFIT):
            break
    [overhead], [length] = _planes_from(unknowns[None])
    return Plane(overhead @ centring, float(length))


def _errors(corners: Array, due_length: Array | float) -> Array:
    """For corners on the table, as complex numbers: the signed errors of width, length and squareness."""
    across, along = corners @ UNIT_CORNERS[:, 0], corners @ UNIT_CORNERS[:, 1]
    width, length = abs(across) + 1e-9, abs(along) + 1e-9
    skew = (across * along.conj()).real / (width * length)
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
