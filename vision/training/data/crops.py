"""Scenes turned into the classifiers' batches, cut afresh each time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from vision.geometry import USUAL_LENGTH, Array, axes, centres, from_axes, in_tile_frame, overhang, widths
from vision.networks.encodings import (
    BACK,
    BLURRED,
    HIDDEN,
    NOT_A_TILE,
    RED_CLASS,
    mirrored_nudges,
    nudge,
    nudge_between,
    straighten,
)
from vision.training.data.mistakes import across_seams, cut_some_by_a_frame, in_frame_share, likely_mistakes
from vision.training.data.variation import at_times_softened, greyed, odds_of, recoloured
from vision.training.render.light import from_jpeg
from vision.training.render.paint import pick
from vision.training.render.scene import Scene, unknown_pips

Size = tuple[int, int]

NO_COLOUR = -1
# In pixels for each tile width, the way that the tile is foreshortened most. Less shows no pips.
_LEAST_DETAIL = 8
_SCENES_A_POOL = 200
# The detector's usual errors, in the six numbers of `nudge`.
_USUAL_SLIP = (0.075, 0.035, 0.07, 0.03, 0.1, 0.045)
_LARGEST_PULL = 0.2


class Crops(NamedTuple):
    pixels: Array
    classes: Array
    red_classes: Array  # NO_COLOUR where there is no face, or the crop is grey
    nudges: Array
    pips: Array  # as fractions across and along each outline, and then rows of NaN
    weights: Array  # in the pip classifier's loss


def crop_batches(
    rng: Generator, scenes: Sequence[Scene], false_finds: Sequence[Array], size: int, crop: Size
) -> Iterator[Crops]:
    """`false_finds` holds, for each scene, outlines that the detector offered where no tile lies."""
    odds = odds_of(scenes)
    while True:
        # Many scenes are mixed, or a batch would show only a few sets.
        numbers = rng.choice(len(scenes), _SCENES_A_POOL, p=odds)
        pool = [_crops(rng, scenes[number], false_finds[number], crop) for number in numbers]
        mixed = Crops(*map(np.concatenate, zip(*pool, strict=True)))
        count = len(mixed.classes)
        for chosen in rng.permutation(count)[: count // size * size].reshape(-1, size):
            yield Crops(*(column[chosen] for column in mixed))


def mirrored(rng: Generator, crops: Crops) -> Crops:
    """The crops flipped left to right, top to bottom, or both."""
    across, along = pick(rng, [(-1, 1), (1, -1), (-1, -1)])
    nudges = mirrored_nudges(crops.nudges, across, along)
    pips = crops.pips * np.array([across, along], np.float32)
    flipped = crops._replace(pixels=crops.pixels[:, ::along, ::across], nudges=nudges, pips=pips)
    return Crops(*map(np.ascontiguousarray, flipped))


def as_detected(rng: Generator, outlines: Array) -> Array:
    """Exact outlines, with errors like the detector's."""
    slips = rng.normal(0, _USUAL_SLIP, (len(outlines), 6)) * rng.uniform(0.2, 1.3, (len(outlines), 1))
    # Where tiles lie end to end, the detector may misplace the seam by a row of pips.
    slips[:, [1, 5]] += rng.uniform(-0.16, 0.16, (len(outlines), 2)) * (rng.random((len(outlines), 1)) < 0.04)
    # It also draws a slanted or foreshortened tile nearer to its shape from overhead than it is.
    squaring = axes(outlines)
    square = squaring[:, 1, ::-1] * (1, -1) / USUAL_LENGTH
    squaring[:, 0] = square * np.sign((square * squaring[:, 0]).sum(axis=1, keepdims=True))
    pull = nudge_between(outlines, from_axes(centres(outlines), squaring)) * rng.uniform(
        -0.5, 0.7, (len(outlines), 1)
    ).clip(0)
    return nudge(outlines, slips + pull.clip(-_LARGEST_PULL, _LARGEST_PULL))


def large_enough(outlines: Array) -> Array:
    detail = np.linalg.svd(axes(outlines) / [[1], [USUAL_LENGTH]], compute_uv=False)[:, 1]
    return np.asarray((widths(outlines) > 13) & (detail > _LEAST_DETAIL))


def any_way_up(rng: Generator, outlines: Array) -> Array:
    return from_axes(centres(outlines), axes(outlines) * rng.choice([-1, 1], (len(outlines), 2, 1)))


def _crops(rng: Generator, scene: Scene, false_finds: Array, crop: Size) -> Crops:
    picture, grey = recoloured(rng, from_jpeg(scene.jpeg), scene.painted), rng.random() < 0.03
    picture = at_times_softened(rng, greyed(picture) if grey else picture, scene.outlines)
    frame = (picture.shape[1], picture.shape[0])

    tiles, classes = _tiles_to_name(rng, scene, frame)
    exact = scene.outlines[tiles]
    outlines = any_way_up(rng, exact)
    seen = as_detected(rng, outlines)
    offered = np.concatenate([rng.permutation(false_finds)[:5], across_seams(rng, scene, frame, 2)])
    offered = nudge(offered, rng.normal(0, 0.03, (len(offered), 6)))
    mistakes = any_way_up(rng, np.concatenate([likely_mistakes(rng, scene, frame), offered]))
    pixels = straighten(picture, np.concatenate([seen, mistakes]), crop)
    cut_some_by_a_frame(rng, scene, mistakes, pixels[len(seen) :])

    classes = np.concatenate([classes, np.full(len(mistakes), NOT_A_TILE)])
    red_classes = np.full(len(classes), NO_COLOUR)
    if not grey:
        faces = classes < HIDDEN
        red_classes[faces] = RED_CLASS[classes[faces]] if scene.painted else 0
    nudges = np.concatenate([nudge_between(seen, outlines), np.zeros((len(mistakes), 6))], dtype=np.float32)
    pips = in_tile_frame(seen, centres(exact)[:, None] + scene.pips[tiles] @ axes(exact))
    pips = np.concatenate([pips, unknown_pips(len(mistakes))], dtype=np.float32)
    return Crops(pixels, classes, red_classes, nudges, pips, np.ones(len(classes), np.float32))


def _tiles_to_name(rng: Generator, scene: Scene, frame: Size) -> tuple[Array, Array]:
    """The numbers of some tiles whose class is beyond dispute, and their classes."""
    in_frame, reach = in_frame_share(scene.outlines, frame), overhang(scene.outlines, frame)
    face_up, sharp, chance = scene.labels != BACK, scene.blurred < 0.05, rng.random(len(reach))
    whole = face_up & sharp & (scene.covered < 0.06) & (reach < 0.14)
    hidden = (scene.covered > 0.12) | ((in_frame < 0.85) & (chance < 0.3))
    hidden &= face_up & sharp & (in_frame > 0.2) & (scene.covered < 0.6) & ~whole
    blurred = face_up & (scene.blurred > 0.95) & (in_frame > 0.8) & (chance < 0.6)
    back = ~face_up & (scene.covered < 0.3) & (in_frame > 0.35) & (chance < 0.4)
    classes = np.select([hidden, blurred], [HIDDEN, BLURRED], scene.labels)

    usable = np.flatnonzero((whole | hidden | blurred | back) & large_enough(scene.outlines))
    # Decoding a scene costs more than a crop does, so its tiles are each cut twice.
    chosen = np.tile(rng.permutation(usable), 2)[:20]
    return chosen, classes[chosen]
