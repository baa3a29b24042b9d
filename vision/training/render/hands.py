"""Whole tables from overhead, on which the scout learns what is a hand and what only lies about."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from scorer.rounds import HAND_SIZE
from vision.geometry import Array, centres, mapped
from vision.networks.encodings import BACK, NOT_A_TILE
from vision.photos.photo import Photo
from vision.tiles.plane import fit_plane
from vision.tiles.views import overhead_view
from vision.training.render.clutter import CLUTTER
from vision.training.render.light import to_jpeg
from vision.training.render.lookalikes import dice
from vision.training.render.paint import any_colour, pick
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import Floor, Scene, unknown_pips
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import TileSet

# How many pixels wide a tile is in such a scene.
TILE_PIXELS = 10
# The scout sees little detail, so the photo is this share of the usual size.
_SHRINK, _SPRITE_PIXELS = 0.5, 36
_FACE_DOWN, _OTHER_BACKS = 0.5, 0.12
_WITH_STAKES, _STAKES_ALONE = 0.5, 0.4


def scene_of_hands(rng: Generator) -> Scene:
    """Its rows are the table pair, each hand in turn, and then the stakes. Spares are among the decoys."""
    conditions = Conditions.random(rng)
    table = Table(rng, conditions, tiles=TileSet(rng, conditions.material, _SPRITE_PIXELS))
    face_down = np.flatnonzero(rng.random(conditions.players) < _FACE_DOWN)
    table.placed = [replace(one, tile=None) if one.seat in face_down else one for one in table.placed]
    table.has_stakes = rng.random() < _WITH_STAKES
    things = _lookalikes(table)
    slabs = table.slabs()
    # A hand must be known by its tiles, and not by the stakes beside it. So some stakes have no hand.
    if table.has_stakes and rng.random() < _STAKES_ALONE:
        slabs = slabs[:-HAND_SIZE]
    if rng.random() < _OTHER_BACKS:
        colour = any_colour(rng)
        slabs, *things = (_with_backs_painted(thing, colour) for thing in (slabs, *things))
    table.more_clutter = things
    camera = _shrunk(table.aim())
    scene = table.photograph(camera, slabs)
    stakes = np.reshape([camera.project(chip.corners, chip.height) for chip in table.stakes], (-1, 4, 2))
    return _from_overhead(scene, len(slabs), stakes)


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


def _from_overhead(scene: Scene, in_play: int, stakes: Array) -> Scene:
    tiles = scene.outlines[:in_play]
    photo = Photo(scene.jpeg)
    view = overhead_view(photo, fit_plane(tiles), tiles, TILE_PIXELS, tiles)
    to_view = np.linalg.inv(view.to_photo)
    decoys = np.concatenate([scene.outlines[in_play:], scene.decoys])
    decoys = mapped(decoys[((centres(decoys) > 0) & (centres(decoys) < photo.size)).all(axis=1)], to_view)
    # One decoy will do for a stack of chips.
    _, apart = np.unique(centres(decoys) // (2 * TILE_PIXELS), axis=0, return_index=True)
    rows = in_play + len(stakes)
    return Scene(
        jpeg=to_jpeg(view.pixels, 95),
        labels=np.concatenate([scene.labels[:in_play], np.full(len(stakes), NOT_A_TILE)]),
        outlines=mapped(np.concatenate([tiles, stakes]), to_view),
        covered=np.zeros(rows),
        blurred=np.zeros(rows),
        pips=unknown_pips(rows),
        decoys=decoys[apart],
        painted=scene.painted,
    )
