"""Whole tables from overhead, on which the scout learns what is a hand and what only lies about."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.geometry import Array, centres, mapped
from vision.networks.encodings import BACK
from vision.photos.photo import Photo
from vision.tiles.plane import fit_plane
from vision.tiles.views import overhead_view
from vision.training.render.clutter import CLUTTER
from vision.training.render.light import to_jpeg
from vision.training.render.lookalikes import dice
from vision.training.render.paint import any_colour, pick
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import Floor, Scene
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import TileSet

# How many pixels wide a tile is in such a scene.
TILE_PIXELS = 10
# The scout sees little detail, so the photo is this share of the usual size.
_SHRINK, _SPRITE_PIXELS = 0.5, 36
_FACE_DOWN, _OTHER_BACKS = 0.5, 0.12


def scene_of_hands(rng: Generator) -> Scene:
    """Its dominoes are the table pair and then each hand in turn. Spares are among the decoys."""
    conditions = Conditions.random(rng)
    table = Table(rng, conditions, tiles=TileSet(rng, conditions.material, _SPRITE_PIXELS))
    face_down = np.flatnonzero(rng.random(conditions.players) < _FACE_DOWN)
    table.placed = [replace(one, tile=None) if one.seat in face_down else one for one in table.placed]
    # A hand must be known by its tiles, and not by the stakes beside it.
    table.has_stakes = rng.random() < 0.3
    things = _lookalikes(table)
    slabs = table.slabs()
    if rng.random() < _OTHER_BACKS:
        colour = any_colour(rng)
        slabs, *things = (_with_backs_painted(thing, colour) for thing in (slabs, *things))
    table.more_clutter = things
    return _from_overhead(table.photograph(_shrunk(table.aim()), slabs), len(table.placed))


def _lookalikes(table: Table) -> list[list[Slab]]:
    rng, finish = table.rng, table.set.finish
    things = [table.spares(int(rng.integers(1, 10))) for _ in range(rng.integers(1, 4))]
    things += [dice(rng, (finish.body, finish.plain[2])) for _ in range(rng.integers(0, 3))]
    things += [pick(rng, CLUTTER)(rng) for _ in range(4)]
    if rng.random() < 0.25:
        things.append(_pool(table))
    return things


def _pool(table: Table) -> list[Slab]:
    """Spares as they were shuffled."""
    rng, floor = table.rng, Floor()
    spots = rng.normal(0, rng.uniform(1.2, 2.5), (rng.integers(4, 24), 2))
    backs = [table.set.slab(None, spot, rng.uniform(0, np.pi)) for spot in spots]
    return [back for back in backs if floor.claim(back.corners)]


def _with_backs_painted(slabs: list[Slab], colour: Array) -> list[Slab]:
    return [
        replace(slab, top=slab.top - slab.top.mean(axis=(0, 1)) + colour) if slab.label == BACK else slab
        for slab in slabs
    ]


def _shrunk(camera: Camera) -> Camera:
    width, height = (int(side * _SHRINK) for side in camera.size)
    right, down = (shift * _SHRINK for shift in camera.shift)
    return replace(camera, size=(width, height), zoom=camera.zoom * _SHRINK, shift=(right, down))


def _from_overhead(scene: Scene, in_play: int) -> Scene:
    tiles = scene.outlines[:in_play]
    photo = Photo(scene.jpeg)
    view = overhead_view(photo, fit_plane(tiles), tiles, TILE_PIXELS, tiles)
    to_view = np.linalg.inv(view.to_photo)
    decoys = np.concatenate([scene.outlines[in_play:], scene.decoys])
    decoys = mapped(decoys[((centres(decoys) > 0) & (centres(decoys) < photo.size)).all(axis=1)], to_view)
    # One decoy will do for a stack of chips.
    _, apart = np.unique(centres(decoys) // (2 * TILE_PIXELS), axis=0, return_index=True)
    return Scene(
        jpeg=to_jpeg(view.pixels, 95),
        labels=scene.labels[:in_play],
        outlines=mapped(tiles, to_view),
        covered=scene.covered[:in_play],
        blurred=scene.blurred[:in_play],
        pips=scene.pips[:in_play],
        decoys=decoys[apart],
        painted=scene.painted,
    )
