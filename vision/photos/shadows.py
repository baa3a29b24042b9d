"""Where a photo lies in shadow, and a copy of it that is evenly lit."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from PIL import Image

from vision.geometry import Array
from vision.photos.photo import Photo

_CELLS_A_SIDE = 96
# In cells. A narrower dark patch is a thing or a pattern, and no shadow.
_NARROWEST = 7
# The well-lit table is as bright as this percentile of the cells.
_WELL_LIT = 90
# More would only show the camera's noise.
_MOST_GAIN = 3.5
# A place is in shadow if it needs this gain.
_IN_SHADOW = 1.7
# Gains are stretched over the photo as bytes, in this many steps, which takes a quarter of the memory.
_STEPS_OF_A_GAIN = 64


@dataclass(frozen=True, eq=False)
class Shadows:
    photo: Photo
    gains: Array  # (rows, columns): by how much each cell must be brightened to match the well-lit table

    @classmethod
    def of(cls, photo: Photo) -> Self:
        size = np.ceil(np.multiply(photo.size, _CELLS_A_SIDE / max(photo.size))).astype(int)
        cells = cv2.resize(photo.reduced(_CELLS_A_SIDE), size.tolist(), interpolation=cv2.INTER_AREA)
        window = np.ones((_NARROWEST, _NARROWEST), np.uint8)
        light = cv2.morphologyEx(cv2.medianBlur(cells.max(axis=2), 3), cv2.MORPH_CLOSE, window)
        # The light is smoothed before it is inverted, or the edge of a shadow would glow.
        light = cv2.GaussianBlur(light.astype(np.float32), (0, 0), 0.8).clip(1)
        return cls(photo, (np.percentile(light, _WELL_LIT) / light).clip(1, _MOST_GAIN))

    def cover(self, points: Array) -> Array:
        """Whether each point of the photo is in shadow. One beyond the frame counts as at the frame."""
        cells = np.array(self.gains.shape[::-1])
        columns, rows = (points / self.photo.size * cells).clip(0, cells - 1).astype(int).T
        return np.asarray(self.gains[rows, columns] > _IN_SHADOW)

    def points(self) -> Array:
        """Points of the photo, close enough together for each shadow to have some."""
        shares = np.linspace(0, 1, 2 * _CELLS_A_SIDE // _NARROWEST)
        grid = np.dstack(np.meshgrid(shares, shares)).reshape(-1, 2) * self.photo.size
        return np.asarray(grid[self.cover(grid)])

    def lifted(self) -> Photo:
        """The copy. It is as large as the photo has been decoded, which may be less than its full size."""
        pixels, steps = self.photo.pixels(), np.rint(self.gains * _STEPS_OF_A_GAIN).astype(np.uint8)
        steps = cv2.resize(np.dstack([steps] * 3), pixels.shape[1::-1])
        return Photo(Image.fromarray(cv2.multiply(pixels, steps, scale=1 / _STEPS_OF_A_GAIN)))
