"""A rendered photo with the truth about it, and the floor space that its things take up."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.networks.encodings import NOT_A_TILE
from vision.training.render.light import photograph
from vision.training.render.stage import Camera, Slab, draw
from vision.training.render.surfaces import surface

_MOST_PIPS = 24


@dataclass(frozen=True)
class Scene:
    """The arrays other than `decoys` have a row for each domino, face up or down."""

    jpeg: bytes
    labels: Array  # the pip classifier's class: a face, FOREIGN or BACK
    outlines: Array
    covered: Array  # the share that other things hide
    blurred: Array  # how far each lies in a patch that is blurred past reading, from 0 to 1
    pips: Array  # as `pip_places` gives them
    decoys: Array  # outlines of everything else
    painted: bool = True  # whether the set has the red pips of a Chinese one


def shoot(
    rng: Generator,
    camera: Camera,
    slabs: Sequence[Slab],
    lights: set[str],
    tile_pixels: float | None = None,
    cloth: Array | None = None,
    extent: Array | None = None,
) -> Scene:
    """Blur and compression are scaled to `tile_pixels`, which is by default the width in mid-frame.

    `cloth` is a texture for the table, in place of a random one, and `extent` its size if it is oblong.
    """
    ground = surface(rng, min(max(camera.size) * 3 // 4, 1024)) if cloth is None else cloth
    image, covered = draw(rng, camera, ground, slabs, extent)
    outlines = np.array([camera.project(slab.corners, slab.height) for slab in slabs]).reshape(-1, 4, 2)
    labels = np.array([slab.label for slab in slabs], int)
    domino = labels != NOT_A_TILE
    return Scene(
        jpeg=photograph(rng, image, lights, tile_pixels or camera.zoom * float(np.cos(camera.tilt))),
        labels=labels[domino],
        outlines=outlines[domino],
        covered=covered[domino],
        blurred=np.zeros(domino.sum()),
        pips=pip_places(slabs)[domino],
        decoys=outlines[~domino],
    )


def pip_places(slabs: Sequence[Slab]) -> Array:
    """For each, its pips as fractions across and along from its middle, and then rows of NaN."""
    places = unknown_pips(len(slabs))
    for row, slab in zip(places, slabs, strict=True):
        row[: len(slab.pips)] = np.reshape(slab.pips, (-1, 3))[:, :2] / slab.size
    return places


def unknown_pips(tiles: int) -> Array:
    return np.full((tiles, _MOST_PIPS, 2), np.nan, np.float16)


class Floor:
    """Keeps things from lying on one another."""

    def __init__(self) -> None:
        self._taken: list[Array] = []

    def claim(self, corners: Array, clearance: float = 0) -> bool:
        """Take the space round some points if it is free, and say whether it was."""
        centre, size, angle = cv2.minAreaRect(corners.reshape(-1, 2).astype(np.float32))
        roomy = cv2.boxPoints((centre, (size[0] + 2 * clearance, size[1] + 2 * clearance), angle))
        if any(cv2.intersectConvexConvex(roomy, other)[0] > 0 for other in self._taken):
            return False
        self._taken.append(cv2.boxPoints((centre, size, angle)))
        return True

    def is_free(self, points: Array) -> bool:
        hull = cv2.convexHull(points.astype(np.float32))
        return not any(cv2.intersectConvexConvex(hull, other)[0] > 0 for other in self._taken)

    def occupy(self, corners: Array) -> None:
        self._taken.append(corners.astype(np.float32))
