"""Training scenes cut from photos of whole rounds.

Most of a real photo is bare table. A detector that knows only crowded scenes sees tiles in its grain.
"""

from itertools import product

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, widths
from vision.tiles.views import View, evened
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.paint import log_uniform
from vision.training.render.practice import SIDE
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import Scene

_MOST_WINDOWS = 12


def window_scenes(rng: Generator) -> list[Scene]:
    whole = Table(rng, Conditions.random(rng)).photograph()
    tile_pixels, pixels = log_uniform(rng, 28, 46), from_jpeg(whole.jpeg)
    scale = max(tile_pixels / float(np.median(widths(whole.outlines))), (SIDE + 1) / min(pixels.shape[:2]))
    pixels = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    # One of the looks is at a copy with evened contrast, where the grain is stronger still.
    if rng.random() < 0.25:
        pixels = evened(View(pixels, np.eye(3)), tile_pixels).pixels
    starts = [np.linspace(0, side - SIDE, round(side / SIDE), dtype=int) for side in pixels.shape[1::-1]]
    corners = rng.permutation(np.array(list(product(*starts))))[:_MOST_WINDOWS]
    return [_window(whole, pixels, scale, corner) for corner in corners]


def _window(whole: Scene, pixels: Array, scale: float, corner: Array) -> Scene:
    left, top = corner
    outlines, decoys = whole.outlines * scale - corner, whole.decoys * scale - corner
    inside = _in_view(outlines)
    return Scene(
        jpeg=to_jpeg(pixels[top : top + SIDE, left : left + SIDE], 92),
        tiles=[tile for tile, shows in zip(whole.tiles, inside, strict=True) if shows],
        outlines=outlines[inside],
        covered=whole.covered[inside],
        decoys=decoys[_in_view(decoys)],
    )


def _in_view(outlines: Array) -> Array:
    return np.asarray(((outlines.max(axis=1) > 0) & (outlines.min(axis=1) < SIDE)).all(axis=1))
