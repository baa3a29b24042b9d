"""Collects what a half-trained detector takes for tiles, so that the classifier learns to refuse it."""

from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from vision.geometry import Array
from vision.networks.encodings import brighten
from vision.networks.session import Session
from vision.tiles.detect import detect
from vision.tiles.views import View
from vision.training.data.mistakes import off_tiles
from vision.training.data.store import load_scenes
from vision.training.data.views import VIEW
from vision.training.render.light import from_jpeg
from vision.training.render.practice import SIDE

_LEAST_SCORE = 0.15


def mine_false_finds(pool: Executor, run: Path, shards: list[Path], stage: int) -> None:
    found = pool.map(partial(_mine_shard, run / "models/detector.onnx"), shards)
    by_scene = [
        outlines
        for shard in tqdm(found, "false finds", len(shards), unit="shard", mininterval=2)
        for outlines in shard
    ]
    draft = run / "draft.npz"
    np.savez(
        draft,
        scenes=np.repeat(np.arange(len(by_scene)), list(map(len, by_scene))),
        outlines=np.concatenate(by_scene),
    )
    draft.replace(false_finds_path(run, stage))


def false_finds_path(run: Path, stage: int | str) -> Path:
    return run / f"false-finds-{stage}.npz"


def load_false_finds(run: Path, scene_count: int) -> list[Array]:
    by_scene: list[list[Array]] = [[] for _ in range(scene_count)]
    for path in sorted(run.glob(false_finds_path(run, "*").name)):
        with np.load(path) as found:
            for scene, outline in zip(found["scenes"], found["outlines"], strict=True):
                by_scene[scene].append(outline)
    return [np.array(outlines).reshape(-1, 4, 2) for outlines in by_scene]


def _mine_shard(weights: Path, shard: Path) -> list[Array]:
    cv2.setNumThreads(1)
    detector, by_scene = Session(weights, threads=1), []
    for scene in load_scenes([shard]):
        pixels = brighten(cv2.resize(from_jpeg(scene.jpeg), (VIEW, VIEW)))
        outlines, scores = detect(View(pixels, np.diag([SIDE / VIEW, SIDE / VIEW, 1])), detector).face_up
        by_scene.append(off_tiles(scene, outlines[scores > _LEAST_SCORE]))
    return by_scene
