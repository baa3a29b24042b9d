"""Small, crowded scenes to train on: every arrangement, and no need to be a legal round."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES
from vision.geometry import UNIT_CORNERS, Array
from vision.networks.encodings import HIDDEN
from vision.training.render.blurring import with_some_tiles_blurred
from vision.training.render.cards import cards
from vision.training.render.clutter import CLUTTER, COVERS, any_stake, paper
from vision.training.render.finishes import MATERIALS
from vision.training.render.lamp import Reflection, reflection_in_the_table
from vision.training.render.light import LIGHTS
from vision.training.render.lookalikes import dice, mahjong
from vision.training.render.paint import log_uniform, pick, turn
from vision.training.render.props import moved
from vision.training.render.scene import Floor, Scene, shoot
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import TileSet

SIDE = 384
# Shake causes the most misreadings, so it gets the most practice.
_ODDS = {"shake": 0.2}

Place = tuple[float, float, float]  # x, y and angle


def _any_set(rng: Generator, resolution: int) -> TileSet:
    return TileSet(rng, pick(rng, MATERIALS, [2.8, 1.4, 0.7, 0.9, 4.2]), resolution)


def practice_scene(rng: Generator, make_set: Callable[[Generator, int], TileSet] = _any_set) -> Scene:
    camera = _any_camera(rng)
    resolution = int(np.clip(camera.zoom * 1.4, 32, 160))
    tiles = make_set(rng, resolution)
    floor, slabs = Floor(), list[Slab]()
    square_on = pick(rng, [None, rng.normal(0, 0.05), rng.uniform(0, np.pi)], [2, 1, 1])

    tileless = rng.random() < 0.08
    for _ in range(10 if tileless else pick(rng, [0, 1, 3], [3, 3, 3])):
        thing = pick(rng, [*CLUTTER, dice, mahjong, any_stake, any_stake])(rng)
        slabs.extend(drop(rng, camera, floor, thing, square_on))
    if rng.random() < 0.08:
        # Tiles may lie on cards or paper, so these claim no floor.
        for _ in range(3):
            slabs.extend(drop(rng, camera, Floor(), pick(rng, [cards, paper])(rng), square_on))
    if rng.random() < 0.22:
        tiles.reflection = Reflection.random(rng, camera.unproject(rng.random((1, 2)) * SIDE)[0])
        slabs.extend(reflection_in_the_table(rng, tiles.reflection))
    room = min((SIDE / camera.zoom) ** 2 / np.sqrt(np.cos(camera.tilt)), 240)
    for _ in range(0 if tileless else int(room / 17 * rng.uniform(0.5, 1.3) + 1)):
        slabs.extend(lay(rng, camera, floor, tiles, cluster(rng, tiles.length), square_on))
    for slab in [slab for slab in slabs if slab.label < HIDDEN and rng.random() < 0.03]:
        spot = slab.on_table(rng.uniform(-0.6, 0.6, 2) * slab.size)
        slabs.extend(moved(pick(rng, COVERS)(rng)[:2], spot, rng.uniform(0, 2 * np.pi), slab.height))

    lights = {light for light in LIGHTS if rng.random() < _ODDS.get(light, 0.13)}
    scene = replace(shoot(rng, camera, slabs, lights), painted=tiles.finish.red is not None)
    return with_some_tiles_blurred(rng, scene) if rng.random() < 0.09 else scene


def _any_camera(rng: Generator) -> Camera:
    zoom = log_uniform(rng, *pick(rng, [(24, 48), (11, 24), (48, 75), (75, 230)], [68, 21, 7.5, 3.5]))
    tilt = pick(rng, [rng.uniform(0, 25), rng.uniform(25, 52), rng.uniform(50, 76)], [4, 3, 3])
    # A steep view needs a long lens, or this small frame would take in the horizon.
    focal_pixels = 750 if tilt < 52 else 1800
    return Camera(
        size=(SIDE, SIDE),
        zoom=zoom,
        distance=max(rng.uniform(12, 50), focal_pixels / zoom),
        tilt=np.radians(tilt),
        roll=pick(rng, [rng.normal(0, 0.1), rng.uniform(0, 2 * np.pi)]),
    )


def cluster(rng: Generator, length: float) -> list[Place]:
    """Tiles side by side, in a block, in a loose heap, or in a chain that may turn corners."""
    gap, slip = pick(rng, [(0.01, 0.02), (0.05, 0.1), (0.2, 0.2), (0.5, 0.3)], [4, 3.5, 1.5, 1.5])
    shape = pick(rng, ["row", "block", "chain", "snake", "heap"], [5, 1.7, 2, 1.5, 1.2])
    count = pick(rng, [1, 2, 3, 4, 5, 7], [2, 4, 5, 2, 1, 1])
    if shape == "snake":
        return _snake(rng, length, count + 1)
    if shape == "heap":
        return heap(rng, length, count + 3)
    places, reach = [], 0.0
    for _ in range(count):
        lengthwise = shape == "chain" and rng.random() < 0.85
        extent = (length if lengthwise else 1) + rng.uniform(0, 2 * gap)
        angle = rng.normal(0, min(gap, 0.35) * 0.35) + lengthwise * np.pi / 2
        places.append((reach + extent / 2, rng.normal(0, slip) * (shape != "block"), angle))
        reach += extent
    if shape == "block":
        stagger = pick(rng, [0, rng.uniform(-0.5, 0.5)])
        apart = pick(rng, [2 * gap, rng.uniform(0.3, 1.2)], [2, 1])
        places += [(x + stagger, length + apart, angle) for x, _, angle in places]
    return [(x - reach / 2, y, angle) for x, y, angle in places]


def heap(rng: Generator, length: float, count: int) -> list[Place]:
    """As tiles lie once they are shuffled: any way round, or pushed together until they nearly line up."""
    floor, places = Floor(), list[Place]()
    scatter, askew = rng.uniform(0.1, 0.5) * np.sqrt(count), pick(rng, [0.15, 2], [1, 2])
    while len(places) < count:
        centre, angle = rng.normal(0, scatter, 2), rng.normal(0, askew)
        if floor.claim(UNIT_CORNERS * (1, length) @ turn(angle) + centre):
            places.append((centre[0], centre[1], angle))
        else:
            scatter *= 1.01
    return places


def _snake(rng: Generator, length: float, count: int) -> list[Place]:
    """Each tile butts its end on the end or the side of the one before, as in a game of dominoes."""
    floor, places = Floor(), list[Place]()
    last_half, heading = np.zeros(2), 0.0
    for _ in range(count):
        heading += pick(rng, [0, np.pi / 2, -np.pi / 2], [2, 1, 1])
        forward = np.array([0, 1]) @ turn(heading)
        centre = last_half + forward * (0.5 + length / 2 + rng.uniform(0.005, 0.04))
        if not floor.claim(UNIT_CORNERS * (0.9, length - 0.1) @ turn(heading) + centre):
            break
        places.append((centre[0], centre[1], heading + rng.normal(0, 0.012)))
        last_half = centre + forward * (length - 1) / 2
    middle = np.mean(places, axis=0)
    return [(x - middle[0], y - middle[1], angle) for x, y, angle in places]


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


def drop(
    rng: Generator, camera: Camera, floor: Floor, thing: list[Slab], square_on: float | None
) -> list[Slab]:
    found = _free_spot(rng, camera, floor, np.array([slab.corners for slab in thing]), square_on)
    return moved(thing, *found) if found else []


def lay(
    rng: Generator,
    camera: Camera,
    floor: Floor,
    tiles: TileSet,
    places: list[Place],
    square_on: float | None,
    face_down: float | None = None,
) -> list[Slab]:
    """`face_down` is the chance that each tile lies so. Without it, any may be."""
    corners = np.array([UNIT_CORNERS * (1, tiles.length) @ turn(angle) + (x, y) for x, y, angle in places])
    found = _free_spot(rng, camera, floor, corners, square_on)
    if not found:
        return []
    spot, heading = found
    if face_down is None:
        face_down = pick(rng, [0, 0.3, 1], [75, 5, 20])
    layers = pick(rng, [1, 2, 3], [4, 1, 1]) if face_down == 1 else 1
    # Two ones look most like other things, so they get more practice.
    twin = pick(rng, [None, pick(rng, FACES), FACES[0]], [86, 11, 3])

    def slab(centre: Array, angle: float, base: float) -> Slab:
        if rng.random() < face_down:
            return tiles.slab(None, centre, angle, base)
        if tiles.material == "western" and rng.random() < 0.22:
            return tiles.foreign_slab(centre, angle)
        return tiles.slab(twin or pick(rng, FACES), centre, angle, base)

    return [
        slab(np.array([x, y]) @ turn(heading) + spot, heading + angle, layer * tiles.thickness)
        for x, y, angle in places
        for layer in range(layers)
    ]
