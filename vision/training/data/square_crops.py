"""Scenes turned into the seam finder's batches, cut afresh each time."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from vision.geometry import Array, side_by_side
from vision.networks.encodings import SQUARE_SIDE, squares_above_samples
from vision.training.data.crops import any_way_up, as_detected
from vision.training.data.variation import recoloured
from vision.training.render.light import from_jpeg
from vision.training.render.scene import Scene

_SCENES_A_POOL = 200
# Now and then the sample is of another set, since a home-made one may be of two makes.
_OTHER_SET = 0.03


def square_batches(rng: Generator, scenes: Sequence[Scene], size: int) -> Iterator[Array]:
    """Each square is halved rightly, and stands above its sample."""
    while True:
        numbers = rng.choice(len(scenes), _SCENES_A_POOL)
        pixels = np.concatenate([_crops(rng, scenes[number]) for number in numbers])
        swapped = np.flatnonzero(rng.random(len(pixels)) < _OTHER_SET)
        pixels[swapped, SQUARE_SIDE:] = pixels[rng.permutation(swapped), SQUARE_SIDE:]
        for chosen in rng.permutation(len(pixels))[: len(pixels) // size * size].reshape(-1, size):
            yield pixels[chosen]


def _crops(rng: Generator, scene: Scene) -> Array:
    pairs = side_by_side(scene.outlines)
    samples = rng.choice(np.setdiff1d(np.arange(len(scene.outlines)), pairs), len(pairs))
    outlines = as_detected(rng, any_way_up(rng, scene.outlines))
    picture = recoloured(rng, from_jpeg(scene.jpeg), painted=False)
    return squares_above_samples(picture, outlines[pairs], outlines[samples])
