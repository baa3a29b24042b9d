"""Fits the calibration on scenes that training never saw, with the detector's own outlines."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from vision.geometry import Array, centres, in_tile_frame, overhang, widths
from vision.networks.detections import softmax
from vision.networks.encodings import HIDDEN, RED_CLASS
from vision.networks.manifest import Calibration, write_manifest
from vision.networks.runtime import Networks, load_networks
from vision.photos.photo import Photo
from vision.table.naming import LEAST_RED_SUPPORT
from vision.tiles.identify import identify
from vision.tiles.looks import FIRM_SCORE, look
from vision.tiles.paint import SURE
from vision.tiles.plane import fit_plane
from vision.tiles.views import Place
from vision.training.data.store import load_scenes
from vision.training.render.scene import Scene

_TEMPERATURES = np.arange(0.5, 2.5, 0.05).round(2).tolist()
_WEIGHTS = np.arange(0, 1.01, 0.05).round(2).tolist()
# A taught set's scenes reuse the very faces that were learnt, and so flatter the pip classifier. Its
# temperature is fitted this much higher.
_CAUTION = 1.08
_BANDS = (0, 0.5, 0.9, 0.98, 0.999, 1.01)


class Examples(NamedTuple):
    face_logits: Array
    colour_logits: Array
    faces: Array  # the true ones
    painted: Array

    def reds(self, calibration: Calibration) -> Array:
        return softmax(self.colour_logits / calibration.colour_temperature)

    def odds(self, calibration: Calibration) -> Array:
        colour = self.colour_logits[:, RED_CLASS] / calibration.colour_temperature * self.painted[:, None]
        return softmax(self.face_logits / calibration.pip_temperature + calibration.colour_weight * colour)


def calibrate(models: Path, shards: list[Path], least: Calibration | None = None) -> None:
    """`least`, for a fit on few scenes, is a floor for the temperatures, and silences the tables."""
    path = models / "calibration.json"
    path.write_text(json.dumps(asdict(least or Calibration())))
    write_manifest(models)
    networks = load_networks(models)
    scenes = tqdm(list(load_scenes(shards)), "calibrate", unit="scene", mininterval=2)
    by_scene = list(filter(None, (_examples_in(scene, networks) for scene in scenes)))
    if not by_scene:
        print("The detector finds no tiles yet, so the calibration is not fitted.")
        return
    examples = Examples(*map(np.concatenate, zip(*by_scene, strict=True)))
    if least:
        examples = examples._replace(face_logits=examples.face_logits * _CAUTION)
    true_reds = RED_CLASS[examples.faces] * examples.painted
    pip_heats = [max(heat, least.pip_temperature) if least else heat for heat in _TEMPERATURES]
    colour_heats = [max(heat, least.colour_temperature) if least else heat for heat in _TEMPERATURES]
    colour_heat = min(
        colour_heats, key=lambda heat: _surprise(examples.reds(Calibration(1, heat)), true_reds)
    )
    fitted = min(
        (Calibration(heat, colour_heat, weight) for heat in pip_heats for weight in _WEIGHTS),
        key=lambda one: _surprise(examples.odds(one), examples.faces),
    )
    path.write_text(json.dumps(asdict(fitted), indent=2) + "\n")
    if least:
        return
    _report_confidence(examples.odds(fitted), examples.faces)
    _report_colour(fitted, Examples(*(column[examples.painted] for column in examples)))


def _surprise(odds: Array, truth: Array) -> float:
    return float(-np.log(odds[np.arange(len(truth)), truth] + 1e-12).mean())


def _examples_in(scene: Scene, networks: Networks) -> Examples | None:
    """Each whole tile that the detector finds."""
    photo = Photo(scene.jpeg)
    whole = (scene.labels < HIDDEN) & (scene.covered < 0.05) & (scene.blurred < 0.05)
    whole &= (widths(scene.outlines) > 14) & (overhang(scene.outlines, photo.size) < 0)
    if not whole.any():
        return None
    due = scene.outlines[whole]
    detections, _ = look(photo, fit_plane(due), Place(centres(due), reach=4), networks.detector)
    detections = detections[detections.scores > FIRM_SCORE]
    tiles, found = np.nonzero((np.abs(in_tile_frame(due, centres(detections.outlines))) < 0.25).all(axis=2))
    if not len(found):
        return None
    # The best come first already, so the order stays. With no calibration, these are the networks' logits.
    order = np.argsort(found, kind="stable")
    read = identify(photo, detections[found[order]], replace(networks, calibration=Calibration()))
    faces = scene.labels[whole][tiles[order]]
    return Examples(np.log(read.faces), np.log(read.reds), faces, np.full(len(faces), scene.painted))


def _report_confidence(odds: Array, faces: Array) -> None:
    stated, right = odds.max(axis=1), odds.argmax(axis=1) == faces
    bands = np.digitize(stated, _BANDS)
    print("| stated confidence | tiles | mean stated | right |\n| --- | --- | --- | --- |")
    for band in np.unique(bands):
        within = bands == band
        shares = f"{stated[within].mean():.2%} | {right[within].mean():.2%}"
        print(f"| from {_BANDS[band - 1]} | {within.sum()} | {shares} |")


def _report_colour(fitted: Calibration, painted: Examples) -> None:
    alone, both = painted.odds(Calibration(fitted.pip_temperature, colour_weight=0)), painted.odds(fitted)
    support = painted.reds(fitted)[np.arange(len(both)), RED_CLASS[both.argmax(axis=1)]]
    print(f"\n| on {len(both)} painted tiles | doubted | misread | misread with no doubt |")
    print("| --- | --- | --- | --- |")
    for name, odds, objected in (
        ("pips alone", alone, False),
        ("pips and colour", both, support < LEAST_RED_SUPPORT),
    ):
        doubted, misread = (odds.max(axis=1) < SURE) | objected, odds.argmax(axis=1) != painted.faces
        print(f"| {name} | {doubted.sum()} | {misread.sum()} | {(misread & ~doubted).sum()} |")
