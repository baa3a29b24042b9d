"""Small, crowded scenes to train on: every arrangement, and no need to be a legal round."""

import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES
from vision.geometry import UNIT_CORNERS, Array
from vision.training.render.cards import cards
from vision.training.render.clutter import CLUTTER, COVERS, paper
from vision.training.render.light import LIGHTS
from vision.training.render.lookalikes import mahjong, western_dominoes
from vision.training.render.paint import log_uniform, pick, turn
from vision.training.render.props import moved
from vision.training.render.scene import Floor, Scene, shoot
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import MATERIALS, TileSet

SIDE = 384
# Shake causes the most misreadings, so it gets the most practice.
_ODDS = {"shake": 0.27}

Place = tuple[float, float, float]  # x, y and angle


def practice_scene(rng: Generator) -> Scene:
    zoom = log_uniform(rng, *pick(rng, [(22, 48), (10, 22), (48, 75), (75, 230)], [78, 12, 7, 3]))
    camera = Camera(
        size=(SIDE, SIDE),
        zoom=zoom,
        distance=max(rng.uniform(12, 50), 750 / zoom),
        tilt=np.radians(pick(rng, [rng.uniform(0, 25), rng.uniform(25, 50), rng.uniform(45, 63)], [4, 3, 3])),
        roll=pick(rng, [rng.normal(0, 0.1), rng.uniform(0, 2 * np.pi)]),
    )
    tiles = TileSet(rng, pick(rng, MATERIALS, [5, 2.8, 2.2]), int(np.clip(zoom * 1.4, 32, 160)))
    room = min((SIDE / zoom) ** 2, 330)
    floor, slabs = Floor(), list[Slab]()
    square_on = pick(rng, [None, rng.normal(0, 0.05), rng.uniform(0, np.pi)], [2, 1, 1])

    def scatter(make_at_origin: list[Slab]) -> None:
        slabs.extend(_drop(rng, camera, floor, make_at_origin, square_on))

    tileless = rng.random() < 0.1
    for _ in range(12 if tileless else pick(rng, [0, 1, 3, 5], [2, 3, 3, 1])):
        scatter(pick(rng, [*CLUTTER, cards, mahjong, paper, *[western_dominoes] * 3])(rng))
    if rng.random() < 0.1:
        # Tiles may lie on cards or paper, so these claim no floor.
        for _ in range(3):
            slabs.extend(_drop(rng, camera, Floor(), pick(rng, [cards, paper])(rng), square_on))
    for _ in range(0 if tileless else int(room / 19 * rng.uniform(0.5, 1.3) + 1)):
        places = _cluster(rng, tiles.length)
        slabs.extend(_lay(rng, camera, floor, tiles, places, square_on))
    for slab in [slab for slab in slabs if slab.tile and rng.random() < 0.03]:
        spot = slab.on_table(rng.uniform(-0.6, 0.6, 2) * slab.size)
        slabs.extend(moved(pick(rng, COVERS)(rng)[:2], spot, rng.uniform(0, 2 * np.pi), slab.height))
    return shoot(rng, camera, slabs, {light for light in LIGHTS if rng.random() < _ODDS.get(light, 0.17)})


def _cluster(rng: Generator, length: float) -> list[Place]:
    """Tiles side by side, in a block, or in a chain with some laid across it."""
    gap, slip = pick(rng, [(0.01, 0.02), (0.05, 0.1), (0.2, 0.2), (0.55, 0.2)], [4, 4, 1.5, 1])
    shape = pick(rng, ["row", "block", "chain"], [5, 2, 3])
    places, reach = [], 0.0
    for _ in range(pick(rng, [1, 2, 3, 4, 5, 7], [2, 4, 5, 2, 1, 1])):
        lengthwise = shape == "chain" and rng.random() < 0.85
        extent = (length if lengthwise else 1) + rng.uniform(0, 2 * gap)
        angle = rng.normal(0, min(gap, 0.25) * 0.3) + lengthwise * np.pi / 2
        places.append((reach + extent / 2, rng.normal(0, slip) * (shape != "block"), angle))
        reach += extent
    if shape == "block":
        stagger = pick(rng, [0, rng.uniform(-0.5, 0.5)])
        apart = pick(rng, [2 * gap, rng.uniform(0.3, 1.2)], [2, 1])
        places += [(x + stagger, length + apart, angle) for x, _, angle in places]
    return [(x - reach / 2, y, angle) for x, y, angle in places]


def _free_spot(
    rng: Generator, camera: Camera, floor: Floor, corners: Array, square_on: float | None
) -> tuple[Array, float] | None:
    for spot in camera.unproject(rng.uniform(0.04, 0.96, (8, 2)) * SIDE):
        angle = (
            rng.uniform(0, 2 * np.pi)
            if square_on is None
            else square_on + rng.normal(0, 0.03) + pick(rng, [0, 0, np.pi / 2])
        )
        if floor.claim(corners @ turn(angle) + spot):
            return spot, angle
    return None


def _drop(
    rng: Generator, camera: Camera, floor: Floor, thing: list[Slab], square_on: float | None
) -> list[Slab]:
    found = _free_spot(rng, camera, floor, np.array([slab.corners for slab in thing]), square_on)
    return moved(thing, *found) if found else []


def _lay(
    rng: Generator, camera: Camera, floor: Floor, tiles: TileSet, places: list[Place], square_on: float | None
) -> list[Slab]:
    corners = np.array([UNIT_CORNERS * (1, tiles.length) @ turn(angle) + (x, y) for x, y, angle in places])
    found = _free_spot(rng, camera, floor, corners, square_on)
    if not found:
        return []
    spot, heading = found
    face_down = pick(rng, [0, 0.3, 1], [84, 8, 8])
    layers = int(rng.integers(1, 4)) if face_down == 1 else 1
    twin = pick(rng, FACES) if rng.random() < 0.12 else None
    return [
        tiles.slab(
            None if rng.random() < face_down else twin or pick(rng, FACES),
            np.array([x, y]) @ turn(heading) + spot,
            heading + angle,
            layer * tiles.thickness,
        )
        for x, y, angle in places
        for layer in range(layers)
    ]
