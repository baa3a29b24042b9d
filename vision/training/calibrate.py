"""Fits the calibration on scenes that training never saw, with the detector's own outlines."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from scorer.tiles import FACES
from vision.geometry import Array, centres, in_tile_frame, overhang, widths
from vision.networks.encodings import RED_CLASS
from vision.networks.runtime import Calibration, Networks, load_networks
from vision.photos.photo import Photo
from vision.table.copies import LEAST_RED_SUPPORT, SURE
from vision.tiles.classify import examine
from vision.tiles.detect import locate
from vision.tiles.search import FIRST_LOOK
from vision.tiles.views import scaled_view
from vision.training.render.scene import Scene
from vision.training.store import load_scenes

_TEMPERATURES = np.arange(0.5, 2.5, 0.05).round(2).tolist()
_WEIGHTS = np.arange(0, 1.01, 0.05).round(2).tolist()
_BANDS = (0, 0.5, 0.9, 0.98, 0.999, 1.01)


def calibrate(models: Path, shards: list[Path]) -> None:
    path = models / "calibration.json"
    path.write_text("{}")
    networks = load_networks(models)
    looks = [
        _named_looks(scene, networks)
        for scene in tqdm(list(load_scenes(shards)), "calibrate", unit="scene", mininterval=2)
    ]
    if not any(looks):
        print("The detector finds no tiles yet, so the calibration stays neutral.")
        return
    pips, colour, faces = map(np.concatenate, zip(*filter(None, looks), strict=True))

    def surprise(odds: Array, truth: Array) -> float:
        return float(-np.log(odds[np.arange(len(truth)), truth] + 1e-12).mean())

    fitted = min(
        (Calibration(colour_temperature=heat) for heat in _TEMPERATURES),
        key=lambda one: surprise(one.reds(colour), RED_CLASS[faces]),
    )
    fitted = min(
        (
            replace(fitted, pip_temperature=heat, colour_weight=weight)
            for heat in _TEMPERATURES
            for weight in _WEIGHTS
        ),
        key=lambda one: surprise(one.faces(pips, colour), faces),
    )
    path.write_text(json.dumps(asdict(fitted), indent=2) + "\n")
    _report_confidence(fitted.faces(pips, colour), faces)
    _report_colour(fitted, pips, colour, faces)


def _named_looks(scene: Scene, networks: Networks) -> tuple[Array, Array, Array] | None:
    """Both classifiers' logits for each whole tile that the detector finds, and its true face."""
    whole = (scene.covered < 0.05) & (widths(scene.outlines) > 14)
    photo = Photo(scene.jpeg)
    whole &= overhang(scene.outlines, photo.size) < 0
    if not whole.any():
        return None
    side = max(photo.size) * FIRST_LOOK / float(np.median(widths(scene.outlines[whole])))
    outlines, scores = locate(scaled_view(photo, side), networks.detector)
    outlines = outlines[scores > 0.5]
    tiles, finds = np.nonzero(
        (np.abs(in_tile_frame(scene.outlines[whole], centres(outlines))) < 0.25).all(axis=2)
    )
    if not len(finds):
        return None
    looks = examine(photo, outlines[finds], networks)
    return (
        looks.pip_logits,
        looks.colour_logits,
        np.array([FACES.index(tile) for tile in scene.tiles])[whole][tiles],
    )


def _report_confidence(odds: Array, faces: Array) -> None:
    stated, right = odds.max(axis=1), odds.argmax(axis=1) == faces
    bands = np.digitize(stated, _BANDS)
    print("| stated confidence | tiles | mean stated | right |\n| --- | --- | --- | --- |")
    for band in np.unique(bands):
        within = bands == band
        shares = f"{stated[within].mean():.2%} | {right[within].mean():.2%}"
        print(f"| from {_BANDS[band - 1]} | {within.sum()} | {shares} |")


def _report_colour(fitted: Calibration, pips: Array, colour: Array, faces: Array) -> None:
    alone, both = fitted.faces(pips, np.zeros_like(colour)), fitted.faces(pips, colour)
    support = fitted.reds(colour)[np.arange(len(faces)), RED_CLASS[both.argmax(axis=1)]]
    print("\n| classifiers | tiles doubted | misread | misread with no doubt |\n| --- | --- | --- | --- |")
    for name, odds, objected in (
        ("pips alone", alone, False),
        ("pips and colour", both, support < LEAST_RED_SUPPORT),
    ):
        doubted, misread = (odds.max(axis=1) < SURE) | objected, odds.argmax(axis=1) != faces
        print(f"| {name} | {doubted.sum()} | {misread.sum()} | {(misread & ~doubted).sum()} |")
