"""Scenes turned into the detector's batches, seen afresh each time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array, axes, between_pixel_middles, centres, in_tile_frame, mapped, widths
from vision.networks.encodings import BACK, CELL, FOREIGN, OUT_OF_FRAME, brighten, encode_axes
from vision.training.data.mistakes import face_points
from vision.training.data.variation import at_times_faded, at_times_softened, greyed, odds_of, recoloured
from vision.training.render.blurring import with_some_tiles_blurred
from vision.training.render.light import from_jpeg
from vision.training.render.paint import log_uniform, pick, polygon, turn
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

VIEW = 192
# A wider tile is background to the detector, and is found in a smaller copy of the photo.
_WIDEST_TILE = 46
# A tile that shows less than this share need not be outlined. The area map still marks it.
_LEAST_TO_OUTLINE = 0.3
# Blurred and cut tiles are rare, and they are what the area map is for.
_CUT_AREA_WEIGHT, _BLURRED_AREA_WEIGHT = 2, 4
# In errors for each tile. More is as likely to mean a scene that nobody could read.
_HIGHEST_RATE = 0.3
_ODDS_OF_THE_HARDEST = 2
_CELLS_A_SIDE = VIEW // CELL
_CELLS = np.stack(np.meshgrid(*[(np.arange(_CELLS_A_SIDE) + 0.5) * CELL] * 2), axis=-1).reshape(-1, 2)


class Views(NamedTuple):
    """Pictures, and what is due from each of their cells."""

    pixels: Array
    outlined: Array  # whether the cell must outline a tile
    excused: Array  # whether it may, but need not
    face_down: Array  # whether that tile lies face down
    codes: Array  # the offset of its centre in cells, and its encoded axes
    area: Array  # the share of the cell that face-up tiles take
    area_weights: Array


def view_batches(
    rng: Generator, scenes: Sequence[Scene], error_rates: Sequence[float], size: int
) -> Iterator[Views]:
    """A scene in which the detector has erred is drawn more often."""
    odds = odds_of(scenes) * (1 + _ODDS_OF_THE_HARDEST * np.minimum(np.divide(error_rates, _HIGHEST_RATE), 1))
    odds /= odds.sum()
    while True:
        views = [_view(rng, scenes[number]) for number in rng.choice(len(scenes), size, p=odds)]
        yield Views(*map(np.stack, zip(*views, strict=True)))


def _view(rng: Generator, scene: Scene) -> Views:
    if not scene.blurred.any() and rng.random() < 0.12:
        scene = with_some_tiles_blurred(rng, scene)
    to_view = _any_viewpoint(rng, scene)
    outlines = mapped(scene.outlines, to_view)
    side = int(np.clip(SIDE * np.linalg.norm(to_view[:2, :2], ord=2), SIDE // 3, SIDE))
    source = cv2.resize(from_jpeg(scene.jpeg), (side, side))
    source = recoloured(rng, source, scene.painted)
    source = brighten(greyed(source) if rng.random() < 0.03 else source)
    warp = between_pixel_middles(to_view @ np.diag([SIDE / side, SIDE / side, 1]))[:2]
    pixels = at_times_softened(rng, cv2.warpAffine(source, warp, (VIEW, VIEW)), outlines)
    pixels = at_times_faded(rng, pixels)
    in_frame = cv2.warpAffine(np.full((side, side), 255, np.uint8), warp, (VIEW, VIEW)) == 255
    if rng.random() < 0.3:
        in_frame &= _inside_a_frame(rng, outlines)
    pixels[~in_frame] = OUT_OF_FRAME
    shown = _share_inside(outlines, in_frame)
    return Views(
        pixels, *_outline_targets(scene, outlines, shown), *_area_targets(scene, outlines, shown, in_frame)
    )


def _any_viewpoint(rng: Generator, scene: Scene) -> Array:
    """An affine map to the view: the scene much as it is, or as from overhead."""
    if len(scene.outlines) > 2 and np.median(widths(scene.outlines)) > 14 and rng.random() < 0.5:
        unit_axes = (axes(scene.outlines) / [[1], [rng.uniform(2, 2.5)]]).reshape(-1, 2)
        spreads, directions = np.linalg.eigh(unit_axes.T @ unit_axes / len(scene.outlines))
        width = max(log_uniform(rng, 13, 23), np.sqrt(spreads[1]) * 0.4)
        linear = turn(rng.uniform(0, 2 * np.pi)) @ (directions / np.sqrt(spreads)).T * width
    else:
        zoom = pick(rng, [1, rng.uniform(1, 1.33), rng.uniform(0.55, 0.85)], [2, 1, 1.5])
        linear = turn(rng.integers(4) * np.pi / 2) * VIEW / SIDE * zoom
    # As from a lower seat, or by a plane that is not quite right.
    if rng.random() < 0.35:
        way = turn(rng.uniform(0, np.pi))
        linear = way.T * (rng.uniform(0.7, 1), rng.uniform(1, 1.25)) @ way @ linear
    linear = linear * [[pick(rng, [-1, 1])], [1]]
    play = (SIDE - VIEW / np.linalg.norm(linear, axis=0)).clip(0) / 2
    middle = SIDE / 2 + rng.uniform(-1, 1, 2) * play
    return np.vstack([np.column_stack([linear, VIEW / 2 - linear @ middle]), [0, 0, 1]])


def _inside_a_frame(rng: Generator, outlines: Array) -> Array:
    """The pixels on one side of a line, which runs through one of the outer tiles if there are any."""
    angle = rng.integers(4) * np.pi / 2 + rng.normal(0, pick(rng, [0.02, 0.6]))
    cos, sin = np.cos(angle), np.sin(angle)
    reaches = (centres(outlines) - VIEW / 2) @ (cos, sin)
    outer = reaches[(reaches > VIEW * 0.1) & (reaches < VIEW * 0.47)]
    edge = rng.choice(outer) + rng.uniform(-12, 4) if len(outer) else VIEW * rng.uniform(0.2, 0.45)
    steps = np.arange(VIEW, dtype=np.float32) - VIEW / 2
    return np.asarray(steps * cos + steps[:, None] * sin < edge)


def _share_inside(outlines: Array, in_frame: Array) -> Array:
    spots = np.floor(face_points(outlines)).clip(-1, VIEW).astype(int) + 1
    return np.asarray(np.pad(in_frame, 1)[spots[..., 1], spots[..., 0]].mean(axis=1))


def _outline_targets(scene: Scene, outlines: Array, shown: Array) -> tuple[Array, Array, Array, Array]:
    outlined, excused, face_down = np.zeros((3, len(_CELLS)), bool)
    codes = np.zeros((len(_CELLS), 8), np.float32)
    face_up = scene.labels != BACK
    # The backs at the bottom of a stack are not there to be seen.
    wanted = (shown > 0) & (widths(outlines) < _WIDEST_TILE) & (face_up | (scene.covered < 0.5))
    if not wanted.any():
        return outlined, excused, face_down, codes
    plain = (shown * (1 - scene.covered) > _LEAST_TO_OUTLINE) & (scene.covered < 0.5) & (scene.blurred < 0.4)
    outlines, plain, face_up = outlines[wanted], plain[wanted], face_up[wanted]
    across, along = np.abs(in_tile_frame(outlines, _CELLS)).transpose(2, 0, 1)
    off_centre = np.maximum(across / 0.42, along / 0.27)
    # A small or cut tile may hold no cell near its centre, so each also takes its nearest.
    nearest = off_centre <= off_centre.min(axis=1, keepdims=True) * 1.1
    claims = np.where((off_centre < 1) | nearest, off_centre, np.inf)
    owner, claimed = claims.argmin(axis=0), np.isfinite(claims.min(axis=0))
    codes[:, :2] = (centres(outlines)[owner] - _CELLS) / CELL
    codes[:, 2:] = encode_axes(axes(outlines))[owner]
    return claimed & plain[owner], claimed & ~plain[owner], ~face_up[owner], codes


def _area_targets(scene: Scene, outlines: Array, shown: Array, in_frame: Array) -> tuple[Array, Array]:
    area, weights = np.zeros((VIEW, VIEW), np.uint8), np.ones((VIEW, VIEW), np.uint8)
    for number in np.flatnonzero((scene.labels != BACK) & (shown > 0)):
        polygon(area, outlines[number], np.array([255]))
        # A blank half is like a back, which must stay unmarked.
        foreign = scene.labels[number] == FOREIGN
        if foreign or scene.covered[number] > 0.5 or widths(outlines[number]) > _WIDEST_TILE:
            polygon(weights, outlines[number], np.array([0]))
        elif shown[number] < 0.7:
            polygon(weights, outlines[number], np.array([_CUT_AREA_WEIGHT]))
        elif scene.blurred[number] > 0.4:
            polygon(weights, outlines[number], np.array([_BLURRED_AREA_WEIGHT]))

    def by_cell(picture: Array) -> Array:
        cells = (_CELLS_A_SIDE, _CELLS_A_SIDE)
        return cv2.resize(picture.astype(np.float32), cells, interpolation=cv2.INTER_AREA).ravel()

    return by_cell(area * in_frame) / 255, by_cell(weights)
