"""Whether a person could read a rendered photo's tiles, judged from its pixels and with no network.

Worn paint, dim light, glare and shake are all drawn at random, and together they can wipe a pip out.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from vision.geometry import Array
from vision.networks.encodings import brighten
from vision.training.render.light import from_jpeg
from vision.training.render.stage import Camera, Slab

# A distance in CIELAB, where 100 parts black from white. A fainter pip is lost among the face's own marks.
_LEAST_CONTRAST = 10
_RING = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(12) * np.pi / 6])
# In radii of a pip: where its paint is sampled, and the face round it.
_INSIDE = np.concatenate([_RING * 0.25, _RING * 0.6])
_OUTSIDE = _RING * 1.45


def is_legible(jpeg: bytes, camera: Camera, tiles: Sequence[Slab]) -> bool:
    pixels = brighten(from_jpeg(jpeg))  # as eyes grow used to a dim room
    return all(faintest_pip(pixels, camera, tile) >= _LEAST_CONTRAST for tile in tiles)


def faintest_pip(pixels: Array, camera: Camera, tile: Slab) -> float:
    """The least contrast of any pip with the face round it."""

    def colours_at(points: Array) -> Array:
        x, y = (camera.project(tile.on_table(points), tile.height) - 0.5).T.astype(np.float32)
        samples = cv2.remap(pixels, x[None], y[None], cv2.INTER_LINEAR)
        return np.asarray(cv2.cvtColor(samples / np.float32(255), cv2.COLOR_RGB2Lab)[0])

    contrasts = []
    for x, y, radius in tile.pips:
        paint = np.median(colours_at(_INSIDE * radius + (x, y)), axis=0)
        differences = np.linalg.norm(colours_at(_OUTSIDE * radius + (x, y)) - paint, axis=1)
        # The median, since a neighbouring pip or the tile's edge may reach into the ring.
        contrasts.append(float(np.median(differences)))
    return min(contrasts, default=np.inf)
