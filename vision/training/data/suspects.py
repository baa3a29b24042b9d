"""Places in a scene where the detector sees something, rightly or not, for the clutter classifier."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from vision.geometry import Array, centres, in_tile_frame, overhang, widths
from vision.networks.encodings import BACK, HIDDEN, ON_A_BACK, ON_A_FACE, ON_CLUTTER
from vision.networks.session import Network
from vision.tiles.area import MARKED
from vision.tiles.detect import Look
from vision.tiles.plane import Plane, fit_plane
from vision.training.data.mining import look_at
from vision.training.data.store import load_scenes
from vision.training.render.practice import SIDE
from vision.training.render.scene import Scene

DISPUTED = -1
# In a scene's pixels. Smaller tiles show no pips, and larger ones no surroundings.
_USUAL_WIDTHS = (14, 70)
# In a tile's widths and lengths from its middle: a place on it, and one clear of it.
_ON, _CLEAR = (0.45, 0.47), (0.8, 0.65)


class Suspects(NamedTuple):
    scene: Scene
    plane: Plane
    samples: tuple[Scene, Array]  # outlines of tiles that are not in question, and the scene that shows them
    false_finds: Array  # outlines on clutter, face up or down
    stray_marks: Array  # points of clutter that the area map marks


def find_suspects(shards: list[Path], detector: Network) -> Iterator[Suspects]:
    """A scene with no clear tile borrows those of the one before, which may be of the same photo."""
    last = None
    for scene in tqdm(list(load_scenes(shards)), "suspects", unit="scene", mininterval=5):
        sizes = widths(scene.outlines)
        if len(sizes) and not _USUAL_WIDTHS[0] < np.median(sizes) < _USUAL_WIDTHS[1]:
            continue
        clear = (scene.labels < HIDDEN) & (scene.covered < 0.1) & (scene.blurred < 0.1)
        clear &= overhang(scene.outlines, (SIDE, SIDE)) < 0
        if clear.any():
            last = fit_plane(scene.outlines), (scene, scene.outlines[clear])
        # With dominoes of its own, it would show one set beside a sample of another.
        if last and (clear.any() or not len(sizes)):
            yield Suspects(scene, *last, *_false_sightings(scene, look_at(scene, detector)))


def what_lies_at(scene: Scene, points: Array) -> Array:
    """The clutter classifier's class for each point, or DISPUTED."""
    offsets = np.abs(in_tile_frame(scene.outlines, points))
    on = (offsets < _ON).all(axis=2) & (scene.covered < 0.5)[:, None]
    near = (offsets < _CLEAR).all(axis=2).any(axis=0)
    face_up = scene.labels != BACK
    out_of_frame = ((points < 0) | (points > SIDE)).any(axis=1)
    cases = [out_of_frame, on[face_up].any(axis=0), on[~face_up].any(axis=0), near]
    return np.select(cases, [DISPUTED, ON_A_FACE, ON_A_BACK, DISPUTED], ON_CLUTTER)


def _false_sightings(scene: Scene, look: Look) -> tuple[Array, Array]:
    outlines = np.concatenate([look.face_up.outlines, look.face_down.outlines])
    marks = look.area.marked_above(MARKED)
    return (
        outlines[what_lies_at(scene, centres(outlines)) == ON_CLUTTER],
        marks[what_lies_at(scene, marks) == ON_CLUTTER],
    )
