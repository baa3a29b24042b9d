"""Scenes that each practise one hard thing: faint faces, faint edges, or things that pass for a tile."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES
from vision.training.render.cards import cards
from vision.training.render.clutter import CLUTTER, COVERS, gadget, remote
from vision.training.render.finishes import MATERIALS
from vision.training.render.lamp import Reflection
from vision.training.render.light import LIGHTS
from vision.training.render.lookalikes import dice, printed_box
from vision.training.render.paint import flat, log_uniform, pick
from vision.training.render.practice import SIDE, cluster, drop, lay, practice_scene
from vision.training.render.props import moved
from vision.training.render.scene import Floor, Scene, shoot
from vision.training.render.stage import Camera, Slab
from vision.training.render.surfaces import squared
from vision.training.render.tileset import TileSet

_ROWS, _COLUMNS = 2, 4
_COVERED, _FOREIGN = 0.05, 0.08


def scene_of_faces(rng: Generator) -> Scene:
    """Two rows of tiles and little else, which is several times quicker for each face than a whole scene."""
    zoom = log_uniform(rng, *pick(rng, [(21, 54), (19, 36)], [2, 3]))
    tiles = _hard_set(rng, resolution=max(32, int(zoom * 1.3)))
    tiles.reflection = _at_times_a_lamp(rng)
    slabs = _rows_of_faces(rng, tiles)
    camera = _framing(_any_camera(rng, zoom), slabs)
    for slab in [slab for slab in slabs if rng.random() < _COVERED]:
        spot = slab.on_table(rng.uniform(-0.5, 0.5, 2) * slab.size)
        slabs += moved(pick(rng, COVERS)(rng)[:2], spot, rng.uniform(0, 2 * np.pi), slab.height)
    return _shot_in_hard_light(rng, camera, slabs, tiles)


def scene_of_a_hard_set(rng: Generator) -> Scene:
    """A practice scene in which faint faces lie among worn backs of the same set."""
    return practice_scene(rng, _hard_set)


def scene_of_camouflage(rng: Generator) -> Scene:
    """Tiles pushed together on a table of their own colour, in soft light, where hardly an edge shows."""
    camera = _any_camera(rng, log_uniform(rng, 22, 50), tilts=(2, 3, 5))
    tiles = TileSet(rng, pick(rng, MATERIALS, [2, 1.5, 0.3, 0.3, 6]), int(camera.zoom * 1.4))
    body = tiles.finish.body
    tiles.finish = replace(tiles.finish, side=body * rng.uniform(0.75, 1.02))
    tiles.bevel *= rng.uniform(0, 0.3)
    tiles.gloss *= rng.uniform(0, 0.5)
    floor, slabs = Floor(), list[Slab]()
    for _ in range(10):
        slabs += lay(rng, camera, floor, tiles, cluster(rng, tiles.length), None)
    cloth = flat((8, 8), (body * rng.uniform(0.8, 1.1) + rng.normal(0, 4, 3)).clip(0, 255)).astype(np.uint8)
    scene = shoot(rng, camera, slabs, {pick(rng, LIGHTS, [6, 1, 1, 1, 1, 1])}, cloth=cloth)
    return replace(scene, painted=tiles.finish.red is not None)


def scene_of_lookalikes(rng: Generator) -> Scene:
    """A few tiles among much clutter. Half of the dice have the colours of the set."""
    camera = _any_camera(rng, log_uniform(rng, 24, 42))
    tiles = TileSet(rng, pick(rng, MATERIALS, [3, 2, 1, 1, 3]), int(camera.zoom * 1.4))
    floor, slabs = Floor(), list[Slab]()
    slabs += drop(rng, camera, floor, pick(rng, [remote, cards, gadget], [4, 2, 1])(rng), None)
    for _ in range(3):
        slabs += lay(rng, camera, floor, tiles, cluster(rng, tiles.length)[:3], None)
    for _ in range(4):
        colours = pick(rng, [None, (tiles.finish.body, tiles.finish.plain[2])])
        slabs += drop(rng, camera, floor, dice(rng, colours), None)
        if rng.random() < 0.4:
            slabs += drop(rng, camera, floor, pick(rng, [*CLUTTER, gadget, gadget, printed_box])(rng), None)
    return replace(shoot(rng, camera, slabs, {pick(rng, LIGHTS)}), painted=tiles.finish.red is not None)


def scene_on_squares(rng: Generator) -> Scene:
    """A few tiles, half of them face down, on a ground of squares. There may be a remote control too."""
    camera = _any_camera(rng, log_uniform(rng, 20, 42))
    tiles = TileSet(rng, pick(rng, MATERIALS, [3, 2, 1, 1, 3]), int(camera.zoom * 1.4))
    floor, slabs = Floor(), list[Slab]()
    if rng.random() < 0.4:
        slabs += drop(rng, camera, floor, remote(rng), None)
    for _ in range(pick(rng, [0, 3, 7], [1, 2, 2])):
        slabs += lay(rng, camera, floor, tiles, cluster(rng, tiles.length)[:3], None, pick(rng, [0, 1]))
    scene = shoot(rng, camera, slabs, {pick(rng, LIGHTS, [5, 1, 1, 1, 1, 1])}, cloth=squared(rng, SIDE))
    return replace(scene, painted=tiles.finish.red is not None)


def _at_times_a_lamp(rng: Generator) -> Reflection | None:
    return Reflection.random(rng, rng.normal(0, 2, 2), 0.65) if rng.random() < 0.13 else None


def _shot_in_hard_light(rng: Generator, camera: Camera, slabs: list[Slab], tiles: TileSet) -> Scene:
    lights = {pick(rng, LIGHTS, [2, 3, 1.5, 1.5, 3, 2]) for _ in range(pick(rng, [1, 2], [7, 1]))}
    return replace(shoot(rng, camera, slabs, lights), painted=tiles.finish.red is not None)


def _hard_set(rng: Generator, resolution: int) -> TileSet:
    """More often than by chance, it has small or faint pips, wear, glints or empty sockets."""
    material = pick(rng, MATERIALS, [1.4, 0.6, 0.4, 1.1, 6.5])
    tiles = min((TileSet(rng, material, resolution) for _ in range(rng.integers(1, 7))), key=_boldness)
    if rng.random() < 0.2:
        tiles.wear = rng.uniform(0.3, 0.55)
    if not tiles.finish.dark:
        tiles.glints |= rng.random() < 0.4
    elif rng.random() < 0.2:
        tiles.socket_relief = rng.uniform(8, 40)
    return tiles


def _boldness(tiles: TileSet) -> float:
    """How well its faintest pips stand out, by their size and their colour."""
    finish = tiles.finish
    paints = finish.plain[1:7] if finish.red is None else [finish.plain[2], finish.red]
    return float(np.linalg.norm(paints - finish.body, axis=1).min()) * tiles.pattern.diameter


def _rows_of_faces(rng: Generator, tiles: TileSet) -> list[Slab]:
    gap = pick(rng, [0.03, 0.15, 0.5])
    pitch = np.array([1 + gap, tiles.length + pick(rng, [gap, 0.8], [1, 3])])
    slabs = []
    for row, column in np.ndindex(_ROWS, _COLUMNS):
        centre = (np.array([column, row]) - np.array([_COLUMNS - 1, _ROWS - 1]) / 2) * pitch
        centre, angle = centre + rng.uniform(-gap, gap, 2) / 4, rng.uniform(-gap, gap) / 4
        if tiles.material == "western" and rng.random() < _FOREIGN:
            slabs.append(tiles.foreign_slab(centre, angle))
        else:
            slabs.append(tiles.slab(pick(rng, FACES), centre, angle))
    return slabs


def _any_camera(rng: Generator, zoom: float, tilts: tuple[int, int, int] = (3, 4, 3)) -> Camera:
    tilt = pick(rng, [rng.uniform(0, 35), rng.uniform(35, 55), rng.uniform(55, 70)], tilts)
    # The long lens keeps the horizon out of the frame.
    return Camera(
        (SIDE, SIDE), zoom, 1800 / zoom, np.radians(tilt), rng.uniform(0, 2 * np.pi), rng.normal(0, 0.2)
    )


def _framing(camera: Camera, slabs: list[Slab]) -> Camera:
    """The same view, with a frame only just large enough."""
    corners = camera.project(np.concatenate([slab.corners for slab in slabs]), slabs[0].height)
    width, height = 2 * np.abs(corners - SIDE / 2).max(axis=0) + camera.zoom * 0.7
    return replace(camera, size=(int(width), int(height)))
