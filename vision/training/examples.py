"""Scenes turned into batches for the networks, varied afresh each time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES
from vision.geometry import Array, axes, centres, from_axes, in_tile_frame, overhang, widths
from vision.networks.encodings import (
    CELL,
    HIDDEN,
    NOT_A_TILE,
    brighten,
    encode_axes,
    nudge,
    nudge_between,
    straighten,
)
from vision.training.mistakes import cut_some_by_a_frame, in_frame_share, likely_mistakes
from vision.training.render.light import from_jpeg
from vision.training.render.paint import pick, spread
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

VIEW = 192
# A wider tile is background to the detector, and is found in a smaller copy of the photo.
_WIDEST_TILE = 46
_CELLS = np.stack(np.meshgrid(*[(np.arange(VIEW // CELL) + 0.5) * CELL] * 2), axis=-1).reshape(-1, 2)


class Views(NamedTuple):
    pixels: Array
    owned: Array  # 1 where a cell must report a tile, 0 where it must not, -1 where either will do
    outlines: Array  # the centre's offset in cells, and the encoded axes


class Crops(NamedTuple):
    pixels: Array
    classes: Array
    nudges: Array


def view_batches(rng: Generator, scenes: Sequence[Scene], size: int) -> Iterator[Views]:
    while True:
        views = [_view(rng, scenes[number]) for number in rng.integers(len(scenes), size=size)]
        yield Views(*map(np.stack, zip(*views, strict=True)))


def crop_batches(
    rng: Generator, scenes: Sequence[Scene], false_finds: Sequence[Array], size: int
) -> Iterator[Crops]:
    """`false_finds` holds, for each scene, outlines that the detector offered where no tile lies."""
    while True:
        # Many scenes are mixed, or a batch would show only a few sets.
        pool = [
            _crops(rng, scenes[number], false_finds[number])
            for number in rng.integers(len(scenes), size=2 * size)
        ]
        pixels, classes, nudges = map(np.concatenate, zip(*pool, strict=True))
        for chosen in rng.permutation(len(classes))[: len(classes) // size * size].reshape(-1, size):
            yield Crops(pixels[chosen], classes[chosen], nudges[chosen])


def _recoloured(rng: Generator, pixels: Array) -> Array:
    if rng.random() < 0.04:
        return spread(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
    curves = np.linspace(0, 1, 256)[:, None] ** rng.uniform(0.8, 1.2) * rng.normal(255, 12, 3)
    return cv2.LUT(pixels, curves.clip(0, 255).astype(np.uint8)[:, None])


def _at_times_out_of_focus(rng: Generator, pixels: Array, outlines: Array) -> Array:
    """A hand too blurred to read must still be noticed, or the others would be paid without it."""
    if not len(outlines) or rng.random() > 0.07:
        return pixels
    return cv2.GaussianBlur(pixels, (0, 0), float(np.median(widths(outlines))) * rng.uniform(0.06, 0.2))


def _view(rng: Generator, scene: Scene) -> tuple[Array, Array, Array]:
    side = pick(rng, [SIDE, int(rng.integers(SIDE * 3 // 4, SIDE))])
    left, top = rng.integers(0, SIDE - side + 1, 2)
    window = from_jpeg(scene.jpeg)[top : top + side, left : left + side]
    pixels = cv2.resize(window, (VIEW, VIEW), interpolation=pick(rng, [cv2.INTER_AREA, cv2.INTER_LINEAR]))
    outlines = (scene.outlines - (left, top)) * VIEW / side
    if rng.random() < 0.5:
        pixels, outlines = cv2.transpose(pixels), outlines[..., ::-1].copy()
    for axis in (0, 1):
        if rng.random() < 0.5:
            pixels = cv2.flip(pixels, 1 - axis)
            outlines[..., axis] = VIEW - outlines[..., axis]
    pixels = _at_times_out_of_focus(rng, _recoloured(rng, pixels), outlines)
    return brighten(pixels), *_cell_targets(outlines, scene.covered)


def _cell_targets(outlines: Array, covered: Array) -> tuple[Array, Array]:
    owned, targets = np.zeros(len(_CELLS), np.float32), np.zeros((len(_CELLS), 8), np.float32)
    visible = in_frame_share(outlines, VIEW) * np.where(covered < 0.5, 1 - covered, 0.1)
    wanted = (visible > 0) & (widths(outlines) < _WIDEST_TILE)
    if not wanted.any():
        return owned, targets
    outlines, visible = outlines[wanted], visible[wanted]
    across, along = np.abs(in_tile_frame(outlines, _CELLS)).transpose(2, 0, 1)
    off_centre = np.maximum(across / 0.42, along / 0.27)
    # A small or cut tile may hold no cell near its centre, so each also takes its nearest.
    nearest = off_centre <= off_centre.min(axis=1, keepdims=True) * 1.1
    claims = np.where((off_centre < 1) | nearest, off_centre, np.inf)
    owner, claimed = claims.argmin(axis=0), np.isfinite(claims.min(axis=0))
    owned[claimed] = np.where(visible[owner[claimed]] > 0.3, 1, -1)
    targets[:, :2] = (centres(outlines)[owner] - _CELLS) / CELL
    targets[:, 2:] = encode_axes(axes(outlines))[owner]
    return owned, targets


def _crops(rng: Generator, scene: Scene, false_finds: Array) -> tuple[Array, Array, Array]:
    outlines, classes = _tiles_to_name(rng, scene)
    slips = rng.normal(0, (0.075, 0.035, 0.07, 0.03, 0.1, 0.045), (len(outlines), 6))
    slips *= rng.uniform(0.2, 1.4, (len(outlines), 1))
    # Where tiles lie end to end, the detector may misplace the seam by a row of pips.
    slips[:, [1, 5]] += rng.uniform(-0.18, 0.18, (len(outlines), 2)) * (rng.random((len(outlines), 1)) < 0.05)
    seen = nudge(outlines, slips)
    offered = rng.permutation(false_finds)[:3]
    mistakes = np.concatenate(
        [likely_mistakes(rng, scene), nudge(offered, rng.normal(0, 0.03, (len(offered), 6)))]
    )
    mistakes = _any_way_up(rng, mistakes)
    picture = _at_times_out_of_focus(rng, _recoloured(rng, from_jpeg(scene.jpeg)), scene.outlines)
    pixels = straighten(picture, np.concatenate([seen, mistakes]))
    cut_some_by_a_frame(rng, scene, mistakes, pixels[len(seen) :])
    return (
        pixels,
        np.concatenate([classes, np.full(len(mistakes), NOT_A_TILE)]),
        np.concatenate([nudge_between(seen, outlines), np.zeros((len(mistakes), 6))]).astype(np.float32),
    )


def _tiles_to_name(rng: Generator, scene: Scene) -> tuple[Array, Array]:
    """Tiles that are plainly whole or plainly hidden, each mirrored and turned at random."""
    in_frame, reach = in_frame_share(scene.outlines, SIDE), overhang(scene.outlines, (SIDE, SIDE))
    whole = (scene.covered < 0.05) & (reach < 0.14)
    hidden = (scene.covered > 0.11) | ((in_frame < 0.85) & (rng.random(len(reach)) < 0.25))
    hidden &= (in_frame > 0.3) & (scene.covered < 0.5) & ~whole
    # Decoding a scene costs more than a crop does, so its tiles may each be cut twice.
    usable = np.flatnonzero((whole | hidden) & (widths(scene.outlines) > 12))
    chosen = np.tile(rng.permutation(usable), 2)[:20]
    classes = np.where(hidden, HIDDEN, np.array([FACES.index(tile) for tile in scene.tiles], int))
    return _any_way_up(rng, scene.outlines[chosen]), classes[chosen]


def _any_way_up(rng: Generator, outlines: Array) -> Array:
    return from_axes(centres(outlines), axes(outlines) * rng.choice([-1, 1], (len(outlines), 2, 1)))
