"""What the pip classifier must learn to refuse."""

import numpy as np
from numpy.random import Generator

from vision.geometry import Array, axes, centres, from_axes, in_tile_frame, widths
from vision.networks.encodings import BACK, OUT_OF_FRAME, nudge
from vision.training.render.paint import pick, turn
from vision.training.render.scene import Scene

_FACE_GRID = np.stack(np.meshgrid(np.linspace(-0.4, 0.4, 4), np.linspace(-0.45, 0.45, 8)), axis=-1).reshape(
    -1, 2
)
# In widths: a Western tile's length, and how far apart two halves can lie and still pass for one tile.
_WESTERN_LENGTH, _FURTHEST_HALVES = 2, 1.2


def in_frame_share(outlines: Array, frame: tuple[int, int]) -> Array:
    points = face_points(outlines)
    return np.asarray(((points > 0) & (points < frame)).all(axis=2).mean(axis=1))


def face_points(outlines: Array) -> Array:
    return np.asarray(centres(outlines)[:, None] + _FACE_GRID @ axes(outlines))


def likely_mistakes(rng: Generator, scene: Scene, frame: tuple[int, int]) -> Array:
    """What a detector might offer in error: other things, parts of two tiles, bare table."""
    width = float(np.median(widths(scene.outlines))) if len(scene.outlines) else rng.uniform(20, 50)
    offers = [from_axes(rng.uniform(0, frame), turn(rng.uniform(0, 7)) * [[width], [2.4 * width]])]
    for decoy in rng.permutation(scene.decoys)[:1]:
        tile_shaped = axes(decoy) * [
            [1],
            [rng.uniform(1.8, 2.8) / np.divide(*np.linalg.norm(axes(decoy), axis=1)[::-1])],
        ]
        shape = pick(rng, [axes(decoy), tile_shaped * rng.uniform(0.5, 1.1)], [3, 2])
        offers.append(nudge(from_axes(centres(decoy), shape)[None], rng.normal(0, 0.05, 6))[0])
    if len(scene.outlines):
        side, sign = rng.uniform(0.4, 0.8), pick(rng, [-1, 1])
        astride = [
            (sign * side, 0, 0, 0, 0, 0),
            (0, sign * (side - 0.1), 0, 0, 0, 0),
            (sign * 0.5, rng.uniform(-0.3, 0.3), -1, 0.42, -2.2, -1),
        ]
        offers.append(nudge(rng.permutation(scene.outlines)[:1], np.array(pick(rng, astride)))[0])
        step = sign * rng.uniform(0.85, 1.4)
        beside = pick(rng, [(step, 0, 0, 0, 0, 0), (0, step, 0, 0, 0, 0)], [3, 1])
        offers.append(nudge(rng.permutation(scene.outlines)[:1], np.array(beside))[0])
    mistakes = np.array(offers[int(rng.random() < 0.7) :]).reshape(-1, 4, 2)
    return off_tiles(scene, mistakes[in_frame_share(mistakes, frame) > 0.7])


def across_seams(rng: Generator, scene: Scene, frame: tuple[int, int], count: int) -> Array:
    """Outlines that take a half from each of two neighbouring tiles. A Western set's look just like tiles."""
    tiles = scene.outlines[scene.labels != BACK]
    if len(tiles) < 2:
        return np.empty((0, 4, 2))
    halves = (centres(tiles)[:, None] + [[-0.25], [0.25]] * axes(tiles)[:, 1:]).reshape(-1, 2)
    owners = np.arange(len(halves)) // 2
    # In each tile's own frame, with both axes in widths.
    stretch = np.array([1, _WESTERN_LENGTH])
    places = in_tile_frame(tiles, halves) * stretch
    steps = places[owners] - places[owners, np.arange(len(halves))][:, None]
    distances = np.linalg.norm(steps, axis=2)
    near = (distances > 0.8) & (distances < _FURTHEST_HALVES) & (owners[:, None] < owners)
    one, other = rng.permutation(np.argwhere(near))[:count].T
    along = steps[one, other] / distances[one, other, None]
    turned = np.stack([along[:, ::-1] * (1, -1), along * _WESTERN_LENGTH], axis=1)
    outlines = from_axes((halves[one] + halves[other]) / 2, turned / stretch @ axes(tiles)[owners[one]])
    return off_tiles(scene, outlines[in_frame_share(outlines, frame) > 0.85])


def off_tiles(scene: Scene, mistakes: Array) -> Array:
    """Those outlines that could not pass for any tile of the scene."""
    offsets = np.abs(in_tile_frame(scene.outlines, centres(mistakes)))
    shapes = np.abs(axes(mistakes)[None, :, 1:] @ np.linalg.inv(axes(scene.outlines))[:, None])[:, :, 0]
    on_a_tile = (offsets < (0.33, 0.28)).all(axis=2) & (shapes[..., 1] > 0.6)
    return np.asarray(mistakes[~on_a_tile.any(axis=0)])


def cut_some_by_a_frame(rng: Generator, scene: Scene, mistakes: Array, crops: Array) -> None:
    """Blank part of some crops. If only tiles were ever cut, any strip of table at the frame would be one."""
    offsets = np.abs(in_tile_frame(scene.outlines, face_points(mistakes).reshape(-1, 2)))
    on_tiles = (offsets < 0.5).all(axis=2).any(axis=0).reshape(-1, len(_FACE_GRID)).mean(axis=1)
    # With part of a tile in it, a cut mistake would look just like a cut tile.
    for number in np.flatnonzero((on_tiles < 0.15) & (rng.random(len(mistakes)) < 0.35)):
        # People tend to hold the camera square to the tiles.
        angle = rng.integers(4) * np.pi / 2 + rng.normal(0, pick(rng, [0.06, 0.6]))
        reach = np.tensordot([np.sin(angle), np.cos(angle)], np.indices(crops.shape[1:3]), 1)
        beyond = (reach - reach.min() - np.ptp(reach) * rng.uniform(0.25, 0.85)).clip(0, 1)[..., None]
        crops[number] = crops[number] * (1 - beyond) + beyond * OUT_OF_FRAME
