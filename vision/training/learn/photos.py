"""What a labelled photo has to teach: itself as a scene, and each of its faces as a picture."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from scorer.tiles import FACES, Tile
from vision.datasets.outlines import tile_outlines
from vision.datasets.reading import Example
from vision.geometry import UNIT_CORNERS, Array, axes, centres, in_tile_frame, overhang, widths
from vision.networks.encodings import BACK, FOREIGN, RED_CLASS, straighten
from vision.networks.runtime import Networks
from vision.pipeline import examine_round
from vision.tiles.plane import fit_plane
from vision.training.render.light import to_jpeg
from vision.training.render.scene import Scene, unknown_pips

# Pixels for each tile width: about the most that a training scene shows.
_TILE_PIXELS = 56
# In widths. A label is clipped at the frame, so one that comes this near may be of a cut tile.
_AT_THE_FRAME = -0.02


class Cutting(NamedTuple):
    """One tile's face, stood upright."""

    face: Tile
    pixels: Array
    detail: float  # pixels for each tile width in the photo, the way that it is foreshortened most


@dataclass(frozen=True)
class Study:
    scene: Scene
    cuttings: list[Cutting]
    length: float  # of the set's tiles, in widths
    reds_seen: list[bool]  # for each face that calls for red pips, whether the colour classifier counts them


def study(example: Example, networks: Networks) -> Study:
    with example.opened() as photo:
        outlines = tile_outlines(example.outlines(photo.size))
        [findings] = examine_round([photo], networks).findings
        wanted = max(photo.size) * _TILE_PIXELS / float(np.median(widths(outlines)))
        pixels = photo.pixels(wanted)
    if (shrink := wanted / max(pixels.shape)) < 1:
        pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    scale = np.divide(pixels.shape[1::-1], photo.size)
    faces = np.array([FACES.index(label.face) for label in example.labels])
    whole = overhang(outlines, photo.size) < _AT_THE_FRAME

    # A dataset has no class for these, so the models' own reading keeps them from passing for bare table.
    backs, foreign = (_clear_of(outlines, some) for some in (findings.sure_backs, findings.foreign.outlines))
    labels = np.concatenate([faces, np.full(len(backs), BACK), np.full(len(foreign), FOREIGN)])
    scene = Scene(
        jpeg=to_jpeg(pixels, 95),
        labels=labels,
        outlines=np.concatenate([outlines, backs, foreign]) * scale,
        covered=np.concatenate([~whole, np.zeros(len(backs) + len(foreign))]),
        blurred=np.zeros(len(labels)),
        pips=unknown_pips(len(labels)),
        decoys=_clear_of(outlines, findings.tiles.outlines) * scale,
    )
    length = fit_plane(outlines).length
    cuttings = [
        _cutting(FACES[face], pixels, outline * scale, length)
        for face, outline in zip(faces[whole], outlines[whole], strict=True)
    ]
    due = RED_CLASS[faces]
    counted = networks.colour(straighten(pixels, outlines * scale, networks.colour.size)).argmax(axis=1)
    return Study(scene, cuttings, length, (counted == due)[due > 0].tolist())


def _clear_of(tiles: Array, others: Array) -> Array:
    """Those of the others that lie on none of the tiles, with neither end."""
    halves = centres(others)[:, None] + [[-0.25], [0.25]] * axes(others)[:, 1:]
    on_a_tile = (np.abs(in_tile_frame(tiles, halves.reshape(-1, 2))) < 0.6).all(axis=2).any(axis=0)
    return np.asarray(others[~on_a_tile.reshape(-1, 2).any(axis=1)])


def _cutting(face: Tile, pixels: Array, outline: Array, length: float) -> Cutting:
    size = (_TILE_PIXELS, round(_TILE_PIXELS * length))
    # OpenCV measures from the middle of the first pixel.
    source, target = (
        np.asarray(points - 0.5, np.float32) for points in (outline, (UNIT_CORNERS + 0.5) * size)
    )
    upright = cv2.warpPerspective(
        pixels, cv2.getPerspectiveTransform(source, target), size, flags=cv2.INTER_CUBIC
    )
    detail = np.linalg.svd(axes(outline) / [[1], [length]], compute_uv=False)[1]
    return Cutting(face, upright, float(detail))
