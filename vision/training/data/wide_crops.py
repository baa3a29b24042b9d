"""Scenes turned into the clutter classifier's batches, cut afresh each time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, axes, centres
from vision.networks.encodings import (
    BACK,
    OUT_OF_FRAME,
    WIDE_HEIGHT,
    WIDE_WIDTH,
    nudge,
    straighten_widely,
)
from vision.training.data.suspects import DISPUTED, Suspects, what_lies_at
from vision.training.render.blurring import with_some_tiles_blurred
from vision.training.render.light import from_jpeg
from vision.training.render.paint import log_uniform, pick
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

_SCENES_A_POOL = 150
# A scene that fools the detector is drawn up to this many times more often than one that does not.
_ODDS_OF_THE_HARDEST = 4
# Now and then the sample is of another set, since a home-made one may be of two makes.
_OTHER_SET = 0.04
_NEWLY_BLURRED = 0.08
# Each pixel's place from the middle of a crop.
_ACROSS, _ALONG = np.meshgrid(
    *(np.arange(side, dtype=np.float32) - side / 2 for side in (WIDE_WIDTH, WIDE_HEIGHT))
)


class WideCrops(NamedTuple):
    pixels: Array  # each place above its sample
    classes: Array


def wide_batches(rng: Generator, scenes: Sequence[Suspects], size: int) -> Iterator[WideCrops]:
    errors = np.array([len(one.false_finds) + len(one.stray_marks) / 4 for one in scenes])
    odds = np.minimum(1 + errors, _ODDS_OF_THE_HARDEST)
    while True:
        numbers = rng.choice(len(scenes), _SCENES_A_POOL, p=odds / odds.sum())
        pool = [_wide_crops(rng, scenes[number]) for number in numbers]
        pixels, classes = map(np.concatenate, zip(*pool, strict=True))
        swapped = np.flatnonzero(rng.random(len(classes)) < _OTHER_SET)
        pixels[swapped, WIDE_HEIGHT:] = pixels[rng.permutation(swapped), WIDE_HEIGHT:]
        # Cutting costs as much as learning, so each crop comes twice, once mirrored.
        for way in (1, -1):
            for chosen in rng.permutation(len(classes))[: len(classes) // size * size].reshape(-1, size):
                yield WideCrops(np.ascontiguousarray(pixels[chosen, :, ::way]), classes[chosen])


def _wide_crops(rng: Generator, suspects: Suspects) -> WideCrops:
    scene, (sample_scene, samples) = suspects.scene, suspects.samples
    if not scene.blurred.any() and rng.random() < _NEWLY_BLURRED:
        scene = with_some_tiles_blurred(rng, scene)
    places = _places(rng, suspects._replace(scene=scene))
    classes = what_lies_at(scene, centres(places))
    places, classes = places[classes != DISPUTED], classes[classes != DISPUTED]

    picture = from_jpeg(scene.jpeg)
    sample_picture = picture if sample_scene is scene else from_jpeg(sample_scene.jpeg)
    samples = rng.permutation(samples)[:3]
    sample_crops = straighten_widely(sample_picture, _slipped(rng, samples))
    # A tile is never its own sample, unless there is no other.
    distances = np.linalg.norm(centres(places)[:, None] - centres(samples), axis=2)
    chosen = (distances * rng.uniform(0.2, 1, distances.shape)).argmax(axis=1)
    pairs = [
        np.vstack([_mirrored(rng, _spoiled(rng, crop)), _mirrored(rng, sample_crops[sample])])
        for crop, sample in zip(straighten_widely(picture, places), chosen, strict=True)
    ]
    pixels = np.array(pairs, np.uint8).reshape(-1, 2 * WIDE_HEIGHT, WIDE_WIDTH, 3)
    # Red means nothing here, and other colours make new sets and new clutter.
    return WideCrops(pixels[..., rng.permutation(3)] if rng.random() < 0.3 else pixels, classes)


def _places(rng: Generator, suspects: Suspects) -> Array:
    """Outlines of the set's size: some as the detector would draw them, and some turned at random."""
    scene, plane = suspects.scene, suspects.plane
    dominoes = _some_dominoes(rng, scene)
    outlined = rng.random(len(dominoes)) < 0.5
    others = dominoes[~outlined]
    on_dominoes = centres(others) + (rng.uniform(-0.42, 0.42, (len(others), 1, 2)) @ axes(others))[:, 0]
    points = np.concatenate(
        [
            on_dominoes,
            rng.permutation(suspects.stray_marks)[:4],
            centres(rng.permutation(scene.decoys)[:3]),
            rng.uniform(0, SIDE, (1, 2)),
        ]
    )
    outlines = np.concatenate([dominoes[outlined], rng.permutation(suspects.false_finds)[:4]])
    # The place next to a tile may be a gap between groups, or a tile that the detector missed.
    steps = rng.choice([-1, 1], (len(dominoes[:2]), 1)) * rng.uniform(0.85, 1.15)
    beside = dominoes[:2] + (steps * axes(dominoes[:2])[:, 0])[:, None]
    turned = plane.centred_on(points, rng.uniform(0, np.pi, len(points)))
    return _slipped(rng, np.concatenate([plane.squared(outlines), beside, turned]))


def _some_dominoes(rng: Generator, scene: Scene) -> Array:
    """Blurred faces and backs are the hardest to tell from clutter, so they come first more often."""
    urgency = rng.random(len(scene.labels)) + 0.6 * scene.blurred + 0.15 * (scene.labels == BACK)
    return np.asarray(scene.outlines[np.argsort(-urgency * (scene.covered < 0.5))[:7]])


def _slipped(rng: Generator, outlines: Array) -> Array:
    return nudge(outlines, rng.normal(0, (0.06, 0.03, 0.05, 0.02, 0.08, 0.04), (len(outlines), 6)))


def _mirrored(rng: Generator, crop: Array) -> Array:
    return crop[:: 1 if rng.random() < 0.5 else -1, :: 1 if rng.random() < 0.5 else -1]


def _spoiled(rng: Generator, crop: Array) -> Array:
    """Across a table the light and the focus change more than in a scene, and the frame may cut anything."""
    in_frame = (crop != OUT_OF_FRAME).any(axis=2)
    if rng.random() < 0.15:
        crop = cv2.GaussianBlur(crop, (0, 0), log_uniform(rng, 0.5, 2.5))
    gain, haze = log_uniform(rng, 0.75, 1.3), 0.0
    if rng.random() < 0.16:
        gain = log_uniform(rng, 0.12, 0.7)
        haze = pick(rng, [0, 255 * (1 - gain)])
    crop = cv2.convertScaleAbs(crop, alpha=gain, beta=haze)
    if rng.random() < 0.1:
        angle = rng.uniform(0, 2 * np.pi)
        in_frame &= np.cos(angle) * _ACROSS + np.sin(angle) * _ALONG < rng.uniform(1, 12)
    crop[~in_frame] = OUT_OF_FRAME
    return crop
