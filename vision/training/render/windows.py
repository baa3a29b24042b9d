"""Training scenes cut from photos of whole rounds.

Most of a real photo is bare table. A detector that knows only crowded scenes sees tiles in its grain.
"""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import UNIT_CORNERS, Array, between_pixel_middles, centres, mapped, overhang, widths
from vision.networks.encodings import HIDDEN, OUT_OF_FRAME
from vision.tiles.plane import fit_plane
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.paint import log_uniform
from vision.training.render.practice import SIDE
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import Scene

# For each look: how many windows are cut round a tile, and how many anywhere.
_FROM_OVERHEAD, _AS_IT_IS = (7, 5), (4, 2)


def window_scenes(rng: Generator) -> list[Scene]:
    table = Table(rng, Conditions.random(rng))
    if rng.random() < 0.4:
        table.placed = [replace(one, tile=None) if one.seat == 0 else one for one in table.placed]
    return windows_of(rng, table.photograph())


def windows_of(rng: Generator, whole: Scene) -> list[Scene]:
    """Windows of the photo as the detector's two looks have it: as it is, and from overhead."""
    pixels, tiles = from_jpeg(whole.jpeg), whole.outlines[whole.labels < HIDDEN]
    overhead = np.diag([*[log_uniform(rng, 26, 38)] * 2, 1]) @ fit_plane(tiles).overhead
    # A window is halved for the detector, whose first look has the whole photo in some 700 pixels.
    scale = min(log_uniform(rng, 1100, 2000) / max(pixels.shape), 40 / float(np.median(widths(tiles))))
    views = [(overhead, _FROM_OVERHEAD), (np.diag([scale, scale, 1]), _AS_IT_IS)]
    return [window for view in views for window in _windows(rng, whole, pixels, *view)]


def _windows(
    rng: Generator, whole: Scene, pixels: Array, to_view: Array, counts: tuple[int, int]
) -> list[Scene]:
    in_frame = overhang(whole.outlines, pixels.shape[1::-1]) < 0
    middles = mapped(centres(whole.outlines[in_frame]), to_view)
    frame = (UNIT_CORNERS + 0.5) * pixels.shape[1::-1]
    anywhere = rng.dirichlet(np.full(4, 0.5), counts[1]) @ frame
    spots = np.concatenate([rng.permutation(middles)[: counts[0]], mapped(anywhere, to_view)])
    corners = spots - SIDE * rng.uniform(0.2, 0.8, spots.shape)
    return [
        _window(whole, pixels, np.array([[1, 0, -x], [0, 1, -y], [0, 0, 1]]) @ to_view) for x, y in corners
    ]


def _window(whole: Scene, pixels: Array, to_window: Array) -> Scene:
    outlines, decoys = mapped(whole.outlines, to_window), mapped(whole.decoys, to_window)
    inside = _in_view(outlines)
    window = cv2.warpPerspective(
        pixels, between_pixel_middles(to_window), (SIDE, SIDE), borderValue=OUT_OF_FRAME
    )
    # A spare that the photo's own frame cuts is partly hidden, wherever the window's edge lies.
    covered = np.where(overhang(whole.outlines, pixels.shape[1::-1]) > 0, 1, whole.covered)
    return Scene(
        jpeg=to_jpeg(window, 92),
        labels=whole.labels[inside],
        outlines=outlines[inside],
        covered=covered[inside],
        blurred=whole.blurred[inside],
        pips=whole.pips[inside],
        decoys=decoys[_in_view(decoys)],
        painted=whole.painted,
    )


def _in_view(outlines: Array) -> Array:
    return np.asarray(((outlines.max(axis=1) > 0) & (outlines.min(axis=1) < SIDE)).all(axis=1))
