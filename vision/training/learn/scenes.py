"""The scenes that fine-tuning mixes: the photos themselves, their tiles on other tables, and other sets."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from tqdm import tqdm

from vision.training.data.store import save_scenes
from vision.training.learn.own_set import OwnSet, PhotographedSet
from vision.training.learn.photos import Study
from vision.training.render.practice import practice_scene
from vision.training.render.scene import Scene
from vision.training.render.windows import window_scenes, windows_of

# Scenes for each training step.
_OWN_SCENES, _OTHER_SCENES, _CALIBRATION_SCENES = 0.9, 2.0, 0.12
# Whole photos for each training step, each cut into a dozen scenes.
_OWN_PHOTOS, _OTHER_PHOTOS = 0.03, 0.04
# No run of `vision.training` begins a scene's seed with this.
_SEED = 2**40

Maker = Callable[[Generator], list[Scene]]


class Shards(NamedTuple):
    training: list[Path]
    calibration: list[Path]


def render_mix(pool: Executor, folder: Path, studies: Sequence[Study], own: OwnSet, steps: int) -> Shards:
    """Shards that are already in the folder are kept."""

    def shards_of(maker: Maker, count: float, at_a_time: int = 20) -> list[tuple[Maker, int]]:
        total = ceil(count * steps)
        return [(maker, min(at_a_time, total - done)) for done in range(0, total, at_a_time)]

    own_scene = partial(_own_scene, own)
    training = shards_of(_other_scene, _OTHER_SCENES) + shards_of(window_scenes, _OTHER_PHOTOS, 3)
    training += shards_of(own_scene, _OWN_SCENES)
    # However many photos there are, they make the same share of the mix.
    windows_a_photo = ceil(12 * _OWN_PHOTOS * steps / len(studies))
    wholes = [replace(one.scene, painted=own.painted) for one in studies]
    training += [(partial(_some_windows, whole, windows_a_photo), 1) for whole in wholes]
    jobs = training + shards_of(_other_scene, _CALIBRATION_SCENES) + shards_of(own_scene, _CALIBRATION_SCENES)

    folder.mkdir(parents=True, exist_ok=True)
    rendered = pool.map(partial(_render_shard, folder), range(len(jobs)), *zip(*jobs, strict=True))
    paths = list(tqdm(rendered, "render", len(jobs), unit="shard", mininterval=2))
    return Shards(paths[: len(training)], paths[len(training) :])


def _render_shard(folder: Path, number: int, maker: Maker, times: int) -> Path:
    path = folder / f"{number}.npz"
    if path.exists():
        return path
    rng = np.random.default_rng([_SEED, number])
    return save_scenes(path, [scene for _ in range(times) for scene in maker(rng)])


def _other_scene(rng: Generator) -> list[Scene]:
    return [practice_scene(rng)]


def _own_scene(own: OwnSet, rng: Generator) -> list[Scene]:
    return [practice_scene(rng, partial(PhotographedSet, own))]


def _some_windows(whole: Scene, count: int, rng: Generator) -> list[Scene]:
    windows = list[Scene]()
    while len(windows) < count:
        windows += windows_of(rng, whole)
    return [windows[number] for number in rng.permutation(len(windows))[:count]]
