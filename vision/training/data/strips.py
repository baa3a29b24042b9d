"""Scenes turned into the sentry's batches: strips along a frame that is drawn afresh through something."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, axes, between_pixel_middles, centres, mapped, widths
from vision.networks.encodings import (
    BACK,
    FACE_DOWN_HAND,
    FACE_UP_HAND,
    HIDDEN,
    NO_HAND,
    OUT_OF_FRAME,
    SCOUT_CELL,
    SENTRY_LOOK,
    STRIP_FRAME,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    below_a_swatch,
    brighten,
    colour_of_set,
)
from vision.tiles.plane import fit_plane
from vision.training.data.hand_views import HandViews
from vision.training.render.light import from_jpeg
from vision.training.render.paint import log_uniform, pick, turn
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

_COLUMNS, _ROWS = (np.arange(side // SCOUT_CELL) + 0.5 for side in (STRIP_WIDTH, STRIP_HEIGHT))
_CELLS = np.dstack(np.meshgrid(_COLUMNS, _ROWS)).reshape(-1, 2) * SCOUT_CELL
_NO_STAKES = np.empty((len(_CELLS), 0), np.float32)
_SPOTS = np.dstack(np.meshgrid([-0.3, 0, 0.3], np.linspace(-0.42, 0.42, 6))).reshape(-1, 2)
# Decoding costs more than cutting, so each scene gives several.
_STRIPS_A_SCENE = 6
# In widths. A cell this near the middle of what shows of a tile lies on it, and one this far from all of it
# does not. Nothing is due between, nor on a face that shows less than this share, or is covered or blurred.
_ON_A_TILE, _OFF_A_TILE, _SHOWN, _SPOILED = 0.75, 1.1, 0.3, 0.25
# The other networks find a whole tile.
_WEIGHT_IF_WHOLE = 0.2
_WAYS_TO_TRY = 4
# In a scene's pixels. Smaller tiles show no pips, and larger ones no surroundings.
_USUAL_WIDTHS = (16, 55)


class Surveyed(NamedTuple):
    scene: Scene
    overhead: Array
    colour: Array


def survey(scenes: Iterable[Scene]) -> Iterator[Surveyed]:
    """A scene with no face takes the plane and the set of the one before, which is mostly of its photo."""
    last = None
    for scene in scenes:
        faces = scene.outlines[_in_the_scene(centres(scene.outlines)) & (scene.labels < HIDDEN)]
        if len(faces):
            colour = colour_of_set(brighten(from_jpeg(scene.jpeg)), faces)
            usual = _USUAL_WIDTHS[0] < np.median(widths(faces)) < _USUAL_WIDTHS[1]
            last = Surveyed(scene, fit_plane(faces).overhead, colour) if usual else None
        if last:
            yield last._replace(scene=scene)


def _in_the_scene(points: Array) -> Array:
    return np.asarray(((points > 0) & (points < SIDE)).all(axis=-1))


def strip_batches(rng: Generator, scenes: Sequence[Surveyed], size: int) -> Iterator[HandViews]:
    while True:
        chosen = [scenes[number] for number in rng.integers(len(scenes), size=size // _STRIPS_A_SCENE)]
        strips = [strip for one in chosen for strip in _strips_of(rng, one)]
        yield HandViews(*map(np.stack, zip(*strips, strict=True)))


def _strips_of(rng: Generator, surveyed: Surveyed) -> Iterator[HandViews]:
    scene, overhead, colour = surveyed
    picture = brighten(from_jpeg(scene.jpeg))
    spots = centres(scene.outlines)[:, None] + _SPOTS @ axes(scene.outlines)
    in_scene = _in_the_scene(spots)
    spots = mapped(spots, overhead)
    faces = spots[scene.labels != BACK].mean(axis=1)
    whole = in_scene.all(axis=1)
    kinds = [scene.outlines[whole & (scene.labels < HIDDEN)], scene.outlines[whole & (scene.labels == BACK)]]
    kinds.append(scene.decoys[_in_the_scene(scene.decoys).all(axis=1)])
    kinds.append(rng.uniform(0.15, 0.85, (_STRIPS_A_SCENE, 1, 2)) * SIDE)
    odds = [weight * bool(len(kind)) for kind, weight in zip(kinds, (4, 3, 3, 0.7), strict=True)]
    for _ in range(_STRIPS_A_SCENE):
        kind = pick(rng, kinds, odds)
        linear, shift = _any_frame(rng, mapped(kind[rng.integers(len(kind))], overhead), faces)
        to_strip = np.vstack([np.column_stack([linear.T, shift]), [0, 0, 1]]) @ overhead
        pixels = cv2.warpPerspective(
            picture, between_pixel_middles(to_strip), (STRIP_WIDTH, STRIP_HEIGHT), borderValue=OUT_OF_FRAME
        )
        pixels = _in_other_light(rng, pixels)
        pixels[STRIP_FRAME:] = OUT_OF_FRAME
        channels = rng.permutation(3) if rng.random() < 0.25 else np.arange(3)
        classes, weights = _due(scene, spots @ linear + shift, in_scene)
        yield HandViews(below_a_swatch(pixels, colour)[..., channels], classes, weights, _NO_STAKES)


def _any_frame(rng: Generator, subject: Array, faces: Array) -> tuple[Array, Array]:
    """From the table to a strip whose frame cuts the subject, with few other faces left in view."""
    turns = np.array([turn(angle) for angle in rng.uniform(0, 2 * np.pi, _WAYS_TO_TRY)])
    across, down = ((faces - subject.mean(axis=0)) @ turns).transpose(2, 0, 1)
    in_view = ((np.abs(across) < 2.5) & (down < 0)).sum(axis=1)
    errors = np.eye(2) * (log_uniform(rng, 0.9, 1.1) * SENTRY_LOOK) + rng.normal(
        0, 0.04 * SENTRY_LOOK, (2, 2)
    )
    linear = turns[in_view.argmin()] * (pick(rng, [1, -1]), 1) @ errors
    across, down = (subject @ linear).T
    edge = down.min() + np.ptp(down) * rng.uniform(0.3, pick(rng, [0.65, 1.1], [3, 1]))
    return linear, np.array([STRIP_WIDTH * rng.uniform(0.35, 0.65) - across.mean(), STRIP_FRAME - edge])


def _in_other_light(rng: Generator, pixels: Array) -> Array:
    """The edge of a photo may lie in shadow or glare, where the tiles that gave the swatch do not."""
    gain, haze = log_uniform(rng, 0.8, 1.2), 0.0
    if rng.random() < 0.12:
        gain = log_uniform(rng, 0.25, 0.8)
        haze = pick(rng, [0, 255 * (1 - gain)])
    return cv2.convertScaleAbs(pixels, alpha=gain, beta=haze)


def _due(scene: Scene, spots: Array, in_scene: Array) -> tuple[Array, Array]:
    """Each cell's class and weight."""
    classes, weights = np.full(len(_CELLS), NO_HAND), np.ones(len(_CELLS), np.float32)
    shown = in_scene & ((spots > 0) & (spots < (STRIP_WIDTH, STRIP_FRAME))).all(axis=2)
    near = (np.abs(spots.mean(axis=1) - _CELLS.mean(axis=0)) < STRIP_WIDTH).all(axis=1)
    for tile in np.flatnonzero(near & (shown.any(axis=1) | (scene.labels != BACK))):
        around = spots[tile, shown[tile]] if shown[tile].any() else spots[tile]
        distances = np.linalg.norm(_CELLS[:, None] - around, axis=2).min(axis=1)
        if scene.labels[tile] == BACK:
            classes[(distances < SENTRY_LOOK / 2) & (classes == NO_HAND)] = FACE_DOWN_HAND
            continue
        weights[(distances < _OFF_A_TILE * SENTRY_LOOK) & (classes != FACE_UP_HAND)] = 0
        sound = scene.labels[tile] < HIDDEN and max(scene.covered[tile], scene.blurred[tile]) < _SPOILED
        if sound and shown[tile].mean() > _SHOWN:
            on_it = np.linalg.norm(_CELLS - around.mean(axis=0), axis=1) < _ON_A_TILE * SENTRY_LOOK
            classes[on_it], weights[on_it] = FACE_UP_HAND, _WEIGHT_IF_WHOLE if shown[tile].all() else 1
    return classes, weights
