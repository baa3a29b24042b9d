"""Which stored scenes are drawn, and the changes that make one look new each time."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, widths
from vision.training.render.paint import clouds, pick, spread
from vision.training.render.scene import Scene

# An unpainted set is a Western one, and those are the hardest to read.
_UNPAINTED_ODDS = 1.4


def odds_of(scenes: Sequence[Scene]) -> Array:
    """How often each scene is to be drawn."""
    odds = np.array([1 if scene.painted else _UNPAINTED_ODDS for scene in scenes])
    return np.asarray(odds / odds.sum())


def recoloured(rng: Generator, pixels: Array, painted: bool) -> Array:
    # Only a painted set has a colour that means something.
    if not painted and rng.random() < 0.35:
        pixels = cv2.transform(pixels, np.eye(3)[rng.permutation(3)])
    curves = np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.8, 1.2) * rng.normal(255, 12, 3)
    return cv2.LUT(pixels, curves.clip(0, 255).astype(np.uint8)[:, None])


def greyed(pixels: Array) -> Array:
    return spread(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))


def at_times_softened(rng: Generator, pixels: Array, outlines: Array) -> Array:
    """A little out of focus, though a person could still read the tiles."""
    if not len(outlines) or rng.random() > 0.05:
        return pixels
    return cv2.GaussianBlur(pixels, (0, 0), float(np.median(widths(outlines))) * rng.uniform(0.04, 0.11))


def at_times_faded(rng: Generator, pixels: Array) -> Array:
    """In part under deep shadow or strong glare, where the rest of the photo sets the exposure."""
    if rng.random() > 0.1:
        return pixels
    share = (clouds(rng, pixels.shape[1::-1], (3, 3)) * 3 + 1.5).clip(0, 1) * np.float32(
        rng.uniform(0.6, 0.88)
    )
    return cv2.blendLinear(np.full_like(pixels, pick(rng, [0, 255], [2, 1])), pixels, share, 1 - share)
