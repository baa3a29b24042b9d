"""A rendered photo with the truth about it, and the floor space that its things take up."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import Tile
from vision.geometry import Array
from vision.training.render.light import photograph
from vision.training.render.stage import Camera, Slab, draw
from vision.training.render.surfaces import surface


@dataclass(frozen=True)
class Scene:
    jpeg: bytes
    tiles: list[Tile]
    outlines: Array  # of each face-up tile
    covered: Array  # the share of each that other things hide
    decoys: Array  # outlines of everything else


def shoot(rng: Generator, camera: Camera, slabs: Sequence[Slab], lights: set[str]) -> Scene:
    image, covered = draw(rng, camera, surface(rng, min(max(camera.size) * 3 // 4, 1024)), slabs)
    outlines = np.array([camera.project(slab.corners, slab.height) for slab in slabs]).reshape(-1, 4, 2)
    face_up = np.array([slab.tile is not None for slab in slabs], bool)
    return Scene(
        jpeg=photograph(rng, image, lights, camera.zoom * float(np.sqrt(np.cos(camera.tilt)))),
        tiles=[slab.tile for slab in slabs if slab.tile],
        outlines=outlines[face_up],
        covered=covered[face_up],
        decoys=outlines[~face_up],
    )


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

    def occupy(self, corners: Array) -> None:
        self._taken.append(corners.astype(np.float32))
