"""A patch of a photo blurred past reading, as when a hand is pushed or lies out of focus."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, centres, widths
from vision.training.render.light import from_jpeg, smear, to_jpeg
from vision.training.render.paint import polygon
from vision.training.render.scene import Scene

# A blur this strong leaves no detail to lose, so it is worked out on a copy with tiles this wide.
_WORKING_WIDTH = 14


def with_some_tiles_blurred(rng: Generator, scene: Scene) -> Scene:
    if not len(scene.outlines):
        return scene
    middles = centres(scene.outlines)
    nearest = np.argsort(np.linalg.norm(middles - rng.permutation(middles)[0], axis=1))
    return with_tiles_blurred(rng, scene, scene.outlines[nearest[: rng.integers(2, 8)]])


def with_tiles_blurred(rng: Generator, scene: Scene, outlines: Array) -> Scene:
    pixels, width = from_jpeg(scene.jpeg), float(np.median(widths(outlines)))
    scale = min(1, _WORKING_WIDTH / width)
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.65:
        small = cv2.filter2D(small, -1, smear(rng, width * scale * rng.uniform(0.75, 3)))
    else:
        small = cv2.GaussianBlur(small, (0, 0), width * scale * rng.uniform(0.22, 0.45))
    share = cv2.resize(_patch(small.shape[:2], outlines * scale, width * scale), pixels.shape[1::-1])
    blurred = cv2.resize(small, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    columns, rows = centres(scene.outlines).clip(0, np.array(pixels.shape[1::-1]) - 1).astype(int).T
    jpeg = to_jpeg(cv2.blendLinear(blurred, pixels, share, 1 - share), 88)
    return replace(scene, jpeg=jpeg, blurred=share[rows, columns])


def _patch(shape: tuple[int, ...], outlines: Array, width: float) -> Array:
    """1 over the outlines and a little beyond, fading to 0."""
    mask = np.zeros(shape, np.uint8)
    polygon(mask, cv2.convexHull(outlines.reshape(-1, 2).astype(np.float32))[:, 0], np.array([255]))
    reach = int(width * 1.3) | 1
    wider = cv2.dilate(mask, np.ones((reach, reach), np.uint8))
    return np.asarray(cv2.blur(wider, (reach // 2 | 1, reach // 2 | 1)) / np.float32(255))
