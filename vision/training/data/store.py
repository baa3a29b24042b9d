"""Practice scenes on disk, in shards, so that an interrupted render resumes."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from enum import IntEnum
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from vision.training.render.drills import (
    scene_of_a_hard_set,
    scene_of_camouflage,
    scene_of_faces,
    scene_of_lookalikes,
    scene_on_squares,
)
from vision.training.render.practice import practice_scene
from vision.training.render.scene import Scene
from vision.training.render.windows import window_scenes

_SCENES_A_SHARD, _WHOLE_PHOTOS_A_SHARD = 100, 10
_BY_TILE = ("labels", "outlines", "covered", "blurred", "pips")


class Stream(IntEnum):
    """Part of every scene's seed, so that no purpose sees another's scenes or tile sets."""

    TRAINING = 0
    CALIBRATION = 1
    FAIR_ROUNDS = 2
    SPOILED_ROUNDS = 3
    WINDOWS = 4
    FACES = 5
    LOOKALIKES = 6
    HARD_SETS = 7
    CAMOUFLAGE = 8
    SQUARES = 9


_DRILLS = {
    Stream.CAMOUFLAGE: scene_of_camouflage,
    Stream.FACES: scene_of_faces,
    Stream.LOOKALIKES: scene_of_lookalikes,
    Stream.HARD_SETS: scene_of_a_hard_set,
    Stream.SQUARES: scene_on_squares,
}


def render_scenes(folder: Path, seed: int, stream: Stream, count: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    size = _WHOLE_PHOTOS_A_SHARD if stream == Stream.WINDOWS else _SCENES_A_SHARD
    batches = [range(start, min(start + size, count)) for start in range(0, count, size)]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        shards = pool.map(partial(_render_shard, folder, seed, stream), batches)
        return list(tqdm(shards, f"render {stream.name.lower()}", len(batches), unit="shard", mininterval=2))


def _render_shard(folder: Path, seed: int, stream: Stream, numbers: range) -> Path:
    path = folder / f"{seed}-{stream.value}-{numbers.start}-{numbers.stop}.npz"
    if path.exists():
        return path
    cv2.setNumThreads(1)
    rngs = [np.random.default_rng([seed, stream, number]) for number in numbers]
    if stream == Stream.WINDOWS:
        scenes = [scene for rng in rngs for scene in window_scenes(rng)]
    else:
        scenes = [_DRILLS.get(stream, practice_scene)(rng) for rng in rngs]
    return save_scenes(path, scenes)


def save_scenes(path: Path, scenes: list[Scene]) -> Path:
    draft = path.with_suffix(".draft.npz")
    np.savez(
        draft,
        counts=[(len(scene.jpeg), len(scene.labels), len(scene.decoys)) for scene in scenes],
        jpegs=np.frombuffer(b"".join(scene.jpeg for scene in scenes), np.uint8),
        labels=np.concatenate([scene.labels for scene in scenes]),
        outlines=np.concatenate([scene.outlines for scene in scenes]),
        covered=np.concatenate([scene.covered for scene in scenes]),
        blurred=np.concatenate([scene.blurred for scene in scenes]),
        pips=np.concatenate([scene.pips for scene in scenes]),
        decoys=np.concatenate([scene.decoys for scene in scenes]),
        painted=[scene.painted for scene in scenes],
    )
    return draft.replace(path)


def load_scenes(shards: Sequence[Path]) -> Iterator[Scene]:
    for path in shards:
        with np.load(path) as shard:
            byte_ends, tile_ends, decoy_ends = shard["counts"].cumsum(axis=0)[:-1].T
            columns = (
                [jpeg.tobytes() for jpeg in np.split(shard["jpegs"], byte_ends)],
                *(np.split(shard[key], tile_ends) for key in _BY_TILE),
                np.split(shard["decoys"], decoy_ends),
                shard["painted"].tolist(),
            )
        yield from (Scene(*row) for row in zip(*columns, strict=True))
