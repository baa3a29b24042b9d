"""A half-trained detector's errors: outlines for the classifier to refuse, and scenes to practise."""

from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from tqdm import tqdm

from vision.geometry import Array, in_tile_frame, overhang, same_outlines, widths
from vision.networks.detections import Detections
from vision.networks.detector import Detector, Marks, detect_by_cells
from vision.networks.encodings import BACK, CELL, brighten
from vision.networks.session import Session
from vision.training.data.mistakes import off_tiles
from vision.training.data.store import load_scenes
from vision.training.data.views import VIEW
from vision.training.render.light import from_jpeg
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

_LEAST_SCORE, _FIRM_SCORE = 0.15, 0.4
# In a scene's pixels: the widths at which recognition shows tiles to the detector.
_USUAL_WIDTHS = (24, 56)
# The area map may spill this far from a tile's middle, in its widths and lengths.
_SPILL = 0.9
_CELLS_AN_ERROR = 4


class Errors(NamedTuple):
    """Each list has an item for each scene."""

    false_finds: list[Array]  # outlines where no tile lies
    rates: list[float]  # firm false finds, missed tiles and stray marks on the area map, for each tile


def mine_errors(pool: Executor, run: Path, shards: list[Path], stage: int) -> None:
    false_finds, rates = list[Array](), list[float]()
    by_shard = pool.map(partial(_mine_shard, run / "models/detector.onnx"), shards)
    for errors in tqdm(by_shard, "errors", len(shards), unit="shard", mininterval=2):
        false_finds += errors.false_finds
        rates += errors.rates
    draft = run / "draft.npz"
    scenes = np.repeat(np.arange(len(rates)), list(map(len, false_finds)))
    np.savez(draft, scenes=scenes, outlines=np.concatenate(false_finds), rates=rates)
    draft.replace(errors_path(run, stage))


def errors_path(run: Path, stage: int | str) -> Path:
    return run / f"errors-{stage}.npz"


def load_errors(run: Path, scene_count: int) -> Errors:
    """The false finds of every stage, and the rates of the latest."""
    by_scene: list[list[Array]] = [[] for _ in range(scene_count)]
    rates = [0.0] * scene_count
    for path in sorted(run.glob(errors_path(run, "*").name)):
        with np.load(path) as stage:
            rates = stage["rates"].tolist()
            for scene, outline in zip(stage["scenes"], stage["outlines"], strict=True):
                by_scene[scene].append(outline)
    return Errors([np.array(outlines).reshape(-1, 4, 2) for outlines in by_scene], rates)


def look_at(scene: Scene, detector: Detector) -> tuple[Detections, Marks]:
    detections, marks = detector(brighten(cv2.resize(from_jpeg(scene.jpeg), (VIEW, VIEW))))
    zoom = SIDE / VIEW
    return replace(detections, outlines=detections.outlines * zoom), marks._replace(
        points=marks.points * zoom
    )


def _mine_shard(weights: Path, shard: Path) -> Errors:
    cv2.setNumThreads(1)
    detector, errors = partial(detect_by_cells, Session(weights, threads=1)), Errors([], [])
    for scene in load_scenes([shard]):
        detections, marks = look_at(scene, detector)
        errors.false_finds.append(off_tiles(scene, detections.outlines[detections.scores > _LEAST_SCORE]))
        errors.rates.append(_error_rate(scene, detections, marks))
    return errors


def _error_rate(scene: Scene, detections: Detections, marks: Marks) -> float:
    firm = detections.outlines[detections.scores * (1 - detections.face_down) > _FIRM_SCORE]
    face_up, sizes = scene.labels != BACK, widths(scene.outlines)
    due = face_up & (sizes > _USUAL_WIDTHS[0]) & (sizes < _USUAL_WIDTHS[1])
    due &= (scene.covered < 0.1) & (scene.blurred < 0.1) & (overhang(scene.outlines, (SIDE, SIDE)) < 0)
    missed = ~same_outlines(scene.outlines[due], firm).any(axis=1)
    marked = marks.points[marks.areas > _FIRM_SCORE * CELL**2]
    on_a_tile = (np.abs(in_tile_frame(scene.outlines[face_up], marked)) < _SPILL).all(axis=2).any(axis=0)
    count = len(off_tiles(scene, firm)) + missed.sum() + (~on_a_tile).sum() / _CELLS_AN_ERROR
    # Every crowded scene has some, and one false find on a bare table is the graver fault.
    return float(count / (1 + len(scene.outlines)))
