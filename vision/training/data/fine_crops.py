"""Scenes turned into the proofreader's batches, with a map of where each crop's pips lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from vision.geometry import Array, axes, centres, in_tile_frame
from vision.networks.encodings import (
    CLASS_COUNT,
    FINE_HEIGHT,
    FINE_WIDTH,
    HIDDEN,
    TILE_IN_FINE_CROP,
    straighten,
    straighten_finely,
)
from vision.networks.runtime import Networks, softmax
from vision.training.data.crops import any_way_up, as_detected, large_enough
from vision.training.data.variation import greyed, recoloured
from vision.training.render.light import from_jpeg
from vision.training.render.scene import Scene

# The map has a cell for each 2 by 2 pixels of the crop, and a pip is a blur of this many pixels.
MAP_CELL, _PIP_BLUR = 2, 1.6
_ACROSS, _ALONG = (np.arange(1, side, MAP_CELL) - side / 2 for side in (FINE_WIDTH, FINE_HEIGHT))
# A tile is whole if less than the first share is covered, and hidden between the other two.
_BARELY, _PARTLY, _MOSTLY = 0.05, 0.11, 0.6
# Past the second, a doubt is as likely to be of a tile that nobody could read.
_LEAST_DOUBT, _MOST_DOUBT = 0.001, 0.3
_BATCHES_A_DRAW = 50


class Exercise(NamedTuple):
    scene: Scene
    tile: int
    due: int  # its class
    odds: float  # how often it is to be drawn


class FineCrops(NamedTuple):
    pixels: Array
    classes: Array
    pip_maps: Array


def exercises_in(scenes: Sequence[Scene], networks: Networks) -> list[Exercise]:
    """Each face-up tile whose class is beyond dispute, with higher odds where these networks hesitate.

    The odds never depend on the right answer, so what is learnt from them stays calibrated.
    """
    exercises = []
    for scene in tqdm(scenes, "exercises", unit="scene", mininterval=5):
        hidden = (scene.covered > _PARTLY) & (scene.covered < _MOSTLY)
        tiles = np.flatnonzero((hidden | (scene.covered < _BARELY)) & large_enough(scene.outlines))
        if not len(tiles):
            continue
        classes = np.where(hidden, HIDDEN, scene.labels)[tiles]
        doubts = _doubts_of(networks, from_jpeg(scene.jpeg), scene.outlines[tiles])
        odds = np.sqrt(doubts.clip(_LEAST_DOUBT, _MOST_DOUBT))
        exercises += [Exercise(scene, *row) for row in zip(tiles.tolist(), classes, odds, strict=True)]
    return exercises


def _doubts_of(networks: Networks, pixels: Array, outlines: Array) -> Array:
    """What the best reader of faces gives to other classes than its likeliest."""
    if networks.proofreader:
        logits = networks.proofreader(straighten_finely(pixels, outlines))[0]
    else:
        logits = networks.pips(straighten(pixels, outlines))[0][:, :CLASS_COUNT]
    return np.asarray(1 - softmax(logits).max(axis=1))


def fine_batches(rng: Generator, exercises: Sequence[Exercise], size: int) -> Iterator[FineCrops]:
    odds = np.array([one.odds for one in exercises])
    while True:
        for numbers in rng.choice(len(odds), (_BATCHES_A_DRAW, size), p=odds / odds.sum()):
            yield _batch(rng, [exercises[number] for number in numbers])


def _batch(rng: Generator, exercises: list[Exercise]) -> FineCrops:
    exact = np.array([one.scene.outlines[one.tile] for one in exercises])
    outlines = as_detected(rng, any_way_up(rng, exact))
    crops = [_crop(rng, one.scene, outline) for one, outline in zip(exercises, outlines, strict=True)]
    pips = centres(exact)[:, None] + np.array([one.scene.pips[one.tile] for one in exercises]) @ axes(exact)
    classes = np.array([one.due for one in exercises])
    return FineCrops(np.array(crops), classes, _pip_maps(outlines, pips))


def _crop(rng: Generator, scene: Scene, outline: Array) -> Array:
    [crop] = straighten_finely(from_jpeg(scene.jpeg), outline[None])
    return greyed(crop) if rng.random() < 0.02 else recoloured(rng, crop, scene.painted)


def _pip_maps(outlines: Array, pips: Array) -> Array:
    """`pips` has a row of points in the scene for each outline."""
    places = in_tile_frame(outlines, pips) * TILE_IN_FINE_CROP
    across, along = (
        np.nan_to_num(np.exp(-(((cells - places[..., axis, None]) / _PIP_BLUR) ** 2) / 2))
        for axis, cells in enumerate((_ACROSS, _ALONG))
    )
    return np.asarray((along.transpose(0, 2, 1) @ across).clip(0, 1), np.float32)
