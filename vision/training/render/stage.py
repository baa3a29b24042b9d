"""Flat-topped solids on a table, drawn through a pinhole camera."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import UNIT_CORNERS, Array
from vision.networks.encodings import NOT_A_TILE
from vision.training.render.paint import polygon, spread, turn
from vision.training.render.surfaces import flooring

_ARC_POINTS = 5


def rounded_box(width: float, length: float, radius: float) -> Array:
    angles = np.pi + np.arange(4)[:, None] * np.pi / 2 + np.linspace(0, np.pi / 2, _ARC_POINTS)
    hubs = UNIT_CORNERS * (width - 2 * radius, length - 2 * radius)
    arcs = hubs[:, None] + radius * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    return np.asarray(arcs.reshape(-1, 2))


@dataclass(frozen=True, eq=False)
class Slab:
    """Anything on the table: a convex rim, extruded upwards, with a picture on top."""

    top: Array
    size: tuple[float, float]
    rim: Array
    side: Array
    centre: Array
    angle: float
    base: float
    thickness: float
    label: int = NOT_A_TILE  # the pip classifier's class
    # Spots on the sides, such as a die's pips: each a polygon (x, y, height above the base), and its colour.
    side_spots: tuple[tuple[Array, Array], ...] = ()
    pips: tuple[tuple[float, float, float], ...] = ()  # on a domino's face: x, y and radius

    @property
    def height(self) -> float:
        return self.base + self.thickness

    def on_table(self, points: Array) -> Array:
        return np.asarray(points @ turn(self.angle) + self.centre)

    @cached_property
    def corners(self) -> Array:
        return self.on_table(UNIT_CORNERS * self.size)


@dataclass(frozen=True)
class Camera:
    """Looks at the table's origin. Angles are in radians; `zoom` is pixels a width there."""

    size: tuple[int, int]
    zoom: float
    distance: float
    tilt: float
    heading: float = 0
    roll: float = 0
    shift: tuple[float, float] = (0, 0)

    @cached_property
    def _lens(self) -> tuple[Array, Array, Array]:
        """What a place on the table, a height, and neither add to a point's (right, down, depth)."""
        cos, sin, focal = np.cos(self.tilt), np.sin(self.tilt), self.zoom * self.distance
        to_sensor = np.eye(3)
        to_sensor[:2, :2] = turn(self.roll) * focal
        by_place = turn(self.heading) @ np.array([[1, 0, 0], [0, cos, -sin]]) @ to_sensor
        return by_place, np.array([0, -sin, -cos]) @ to_sensor, np.array([0, 0, self.distance])

    @cached_property
    def _middle(self) -> Array:
        return np.asarray(np.array(self.size) / 2 + self.shift)

    def project(self, points: Array, height: float | Array = 0) -> Array:
        by_place, by_height, origin = self._lens
        seen = points @ by_place + (np.multiply.outer(height, by_height) + origin)
        return np.asarray(seen[:, :2] / np.maximum(seen[:, 2:], 0.5) + self._middle)

    def unproject(self, pixels: Array) -> Array:
        back = _homography(self.project(UNIT_CORNERS * 4), UNIT_CORNERS * 4)
        return cv2.perspectiveTransform(np.asarray(pixels, float)[None], back)[0]  # type: ignore[no-any-return]


def _homography(source: Array, target: Array) -> Array:
    return cv2.getPerspectiveTransform(source.astype(np.float32), target.astype(np.float32))


def draw(
    rng: Generator, camera: Camera, surface: Array, slabs: Sequence[Slab], extent: Array | None = None
) -> tuple[Array, Array]:
    """The picture, and for each slab the share of its top that other slabs cover.

    `extent` is an oblong table's length and breadth. Without it, the surface fills the picture.
    """
    image = _ground(rng, camera, surface)
    if extent is not None:
        _draw_the_floor(rng, camera, image, extent)
    _cast_shadows(rng, camera, image, slabs)
    # The sides that face one way are lit, and those that face the other are in shade.
    side_light = rng.normal(0, 0.13, 2)
    owners = np.full(image.shape[:2], -1, np.int16)
    areas = np.zeros(len(slabs))
    # Along any ray a higher top hides a lower one, and at one height tops hide sides.
    by_height = sorted(range(len(slabs)), key=lambda n: slabs[n].height)
    for _, level in groupby(by_height, key=lambda n: slabs[n].height):
        numbers = list(level)
        for number in numbers:
            _draw_sides(camera, image, owners, slabs[number], side_light)
        for number in numbers:
            areas[number] = _draw_top(camera, image, owners, slabs[number], number)
    seen = np.bincount(owners[owners >= 0], minlength=len(slabs))
    return image, (areas - seen) / np.maximum(areas, 1)


def _ground(rng: Generator, camera: Camera, surface: Array) -> Array:
    span = max(camera.size) / camera.zoom * rng.uniform(0.7, 1.7)
    patch = UNIT_CORNERS * 4 @ turn(rng.uniform(0, 2 * np.pi))
    mapping = _homography((UNIT_CORNERS * 4 / span + 0.5) * len(surface), camera.project(patch))
    return cv2.warpPerspective(surface, mapping, camera.size, borderMode=cv2.BORDER_REFLECT)


def _draw_the_floor(rng: Generator, camera: Camera, image: Array, extent: Array) -> None:
    side = 200
    mapping = _homography((UNIT_CORNERS * 4 / extent + 0.5) * side, camera.project(UNIT_CORNERS * 4))
    table = cv2.warpPerspective(
        np.ones((side, side), np.uint8), mapping, camera.size, flags=cv2.INTER_NEAREST
    )
    cv2.copyTo(_ground(rng, camera, flooring(rng, 640)), 1 - table, image)


def _cast_shadows(rng: Generator, camera: Camera, image: Array, slabs: Sequence[Slab]) -> None:
    fall = rng.normal(0, 0.7, 2)
    shade = np.zeros(image.shape[:2], np.uint8)
    for slab in slabs:
        if slab.base > 2:
            continue
        rim = slab.on_table(slab.rim)
        swept = camera.project(np.concatenate([rim + fall * slab.base, rim + fall * min(slab.height, 2)]))
        polygon(shade, _hull(swept), np.array([255]))
    softness = 2 * int(camera.zoom * rng.uniform(0.02, 0.25)) + 1
    light = 255 - cv2.stackBlur(shade, (softness, softness)) * np.float32(rng.uniform(0.1, 0.75))
    cv2.multiply(image, spread(light.astype(np.uint8)), image, scale=1 / 255)


def _hull(points: Array) -> Array:
    return cv2.convexHull(points.astype(np.float32)).reshape(-1, 2)


def _draw_sides(camera: Camera, image: Array, owners: Array, slab: Slab, light: Array) -> None:
    rim = slab.on_table(slab.rim)
    lower, upper = camera.project(rim, slab.base), camera.project(rim, slab.height)
    hull = _hull(np.concatenate([lower, upper]))
    polygon(image, hull, slab.side)
    cv2.fillConvexPoly(owners, hull.astype(np.int32), (-1,))
    # The four straight sides run between the rim's rounded corners.
    for start in range(_ARC_POINTS - 1, len(rim), _ARC_POINTS) if slab.thickness > 0.2 else []:
        end = (start + 1) % len(rim)
        wall, run = np.array([lower[start], lower[end], upper[end], upper[start]]), rim[end] - rim[start]
        if _faces_the_camera(wall):
            polygon(image, wall, slab.side * (1 + light @ run / (np.hypot(*run) + 1e-6)))
    for points, colour in slab.side_spots:
        spot = camera.project(slab.on_table(points[:, :2]), slab.base + points[:, 2])
        if _faces_the_camera(spot):
            polygon(image, spot, colour)


def _faces_the_camera(points: Array) -> bool:
    """For a patch of a side, whose points run along the rim first and then up."""
    return bool(cv2.contourArea(points.astype(np.float32), oriented=True) > 0)


def _draw_top(camera: Camera, image: Array, owners: Array, slab: Slab, number: int) -> int:
    corners = camera.project(slab.corners, slab.height)
    left, top = np.maximum(np.floor(corners.min(axis=0)), 0).astype(int)
    right, bottom = np.minimum(np.ceil(corners.max(axis=0)), camera.size).astype(int)
    if right <= left or bottom <= top:
        return 0
    picture: Array = slab.top.clip(0, 255).astype(np.uint8)
    shrink = float(np.linalg.norm(corners[1] - corners[0])) * 1.3 / picture.shape[1]
    if shrink < 0.7:
        size = np.maximum(np.array(picture.shape[1::-1]) * shrink, 4).astype(int).tolist()
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    mapping = _homography((UNIT_CORNERS + 0.5) * picture.shape[1::-1] - 0.5, corners - (left, top) - 0.5)
    warped = cv2.warpPerspective(
        picture, mapping, (right - left, bottom - top), borderMode=cv2.BORDER_REPLICATE
    )
    mask = np.zeros(warped.shape[:2], np.uint8)
    # The slight inset leaves the seam that rounded edges make between touching tiles.
    rim = camera.project(slab.on_table(slab.rim * (1 - 0.04 / np.array(slab.size))), slab.height)
    polygon(mask, rim - (left, top), np.array([255]))
    share = mask * np.float32(1 / 255)
    window = (slice(top, bottom), slice(left, right))
    image[window] = cv2.blendLinear(warped, image[window], share, 1 - share)
    solid = mask > 200
    owners[window][solid] = number
    return int(solid.sum())
