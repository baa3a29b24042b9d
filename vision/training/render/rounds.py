"""Whole rounds, photographed as a player might."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

import numpy as np
from numpy.random import Generator

from scorer.rounds import Round
from vision.geometry import Array, axes
from vision.training.render.clutter import CLUTTER, chips, small_change, stake
from vision.training.render.finishes import MATERIALS
from vision.training.render.household import arm
from vision.training.render.lamp import Reflection, reflection_in_the_table
from vision.training.render.layouts import LAYOUTS, TABLE, Manner, Placed, corners_of, deal, lay_out
from vision.training.render.light import LIGHTS
from vision.training.render.paint import pick
from vision.training.render.practice import heap
from vision.training.render.props import moved
from vision.training.render.scene import Floor, Scene, shoot
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import TileSet

_SPRITE_PIXELS = 80
# In tile widths of 25 mm: how far hands lie from the middle of a table, and how high a seated player
# holds a phone.
_HAND_RADII = (9.2, 17.6)
_CHAIR_HEIGHTS = (15.2, 19.2)
# In tile widths: how far an oblong table reaches beyond the tiles.
_TABLE_MARGINS = (1.5, 7)
_STEEPEST = np.radians(70)
# The focal length as a share of the long side. This is a 24 mm lens, the widest that a phone opens with.
_SHORTEST_LENS = 0.67
# A stronger reflection hides white pips from a person too.
_STRONGEST_FAIR_REFLECTION = 0.55
_STAKES = {1: 3, 2: 7, 3: 15}


@dataclass(frozen=True)
class Conditions:
    players: int
    material: str
    layout: str
    light: str  # one of LIGHTS, or "lamp"
    tilt: float  # degrees from overhead, in mid-frame
    loose: bool = False
    chair: bool = False  # a wide lens, held low at a table of real size, with stakes beside the groups

    @classmethod
    def random(cls, rng: Generator) -> Self:
        chair = rng.random() < 0.6
        return cls(
            players=int(rng.integers(2, 6)),
            material=pick(rng, MATERIALS, [3, 2, 1, 1, 3]),
            layout=pick(rng, ["seated", "oblong"]) if chair else pick(rng, LAYOUTS),
            light=pick(rng, [*LIGHTS, "lamp"]),
            tilt=rng.uniform(25, 56) if chair else rng.uniform(0, 50),
            loose=rng.random() < 0.5,
            chair=chair,
        )


class Table:
    """A dealt round, laid out. Change `placed` to spoil it, then aim and photograph."""

    def __init__(
        self,
        rng: Generator,
        conditions: Conditions,
        played: Round | None = None,
        tiles: TileSet | None = None,
    ) -> None:
        self.rng, self.conditions = rng, conditions
        self.round = played or deal(rng, conditions.players)
        self.set = tiles or TileSet(rng, conditions.material, _SPRITE_PIXELS)
        self.cloth: Array | None = None  # a random one for each photo
        self.has_stakes = conditions.chair
        self.manner = Manner.loose(rng) if conditions.loose else Manner.tidy(rng)
        radius = rng.uniform(*_HAND_RADII) if conditions.chair else 3
        self.placed = lay_out(rng, self.round, conditions.layout, self.set.length, self.manner, radius)
        if conditions.light == "lamp":
            self.set.reflection = Reflection.random(
                rng, pick(rng, self.placed).centre, _STRONGEST_FAIR_REFLECTION
            )

    def aim(self, subject: list[Placed] | None = None, heading: float | None = None) -> Camera:
        """A camera that takes in all of the subject, from near or far."""
        rng, points = self.rng, corners_of(subject or self.placed, self.set.length)
        if heading is None:
            heading = rng.normal(0, 0.08) if self.conditions.layout == "lines" else rng.uniform(0, 2 * np.pi)
        size = (2016, 1512) if self.conditions.chair else pick(rng, [(1600, 1200), (1200, 1600)], [3, 1])
        if self.conditions.layout == "oblong":
            size = (2560, 1920)  # Its tiles are smaller in the frame.
        fill = rng.uniform(0.8 if self.conditions.chair else 0.6, 0.95)
        roll = rng.normal(0, 0.04)
        for distance, tilt in self._viewpoints(float(np.linalg.norm(points, axis=1).max())):
            camera = Camera(size, 1, distance, tilt, heading, roll)
            seen = camera.project(points, self.set.thickness) - np.divide(size, 2)
            zoom = float((size / np.ptp(seen, axis=0)).min()) * fill
            if zoom * distance > _SHORTEST_LENS * max(size):
                break
        spare = size - np.ptp(seen, axis=0) * zoom
        shift = -(seen.min(axis=0) + seen.max(axis=0)) / 2 * zoom + spare * rng.uniform(-0.3, 0.3, 2)
        return replace(camera, zoom=zoom, shift=tuple(shift))

    def _viewpoints(self, reach: float) -> Iterator[tuple[float, float]]:
        """A distance and a tilt, then ever higher ones, for a player whose lens cannot take in the table."""
        tilt = np.radians(self.conditions.tilt)
        if not self.conditions.chair:
            yield reach * self.rng.uniform(2.3, 3.5), tilt
            return
        for height in count(self.rng.uniform(*_CHAIR_HEIGHTS)):
            allowed = min(tilt, np.arctan(np.tan(_STEEPEST) - reach / height))
            yield height / np.cos(allowed), allowed

    def slabs(self) -> list[Slab]:
        return [self.set.slab(one.tile, one.centre, one.angle) for one in self.placed]

    def clutter(self, camera: Camera, extent: Array | None = None) -> list[Slab]:
        """Stakes, spare tiles face down, and odds and ends, none of which hides a tile."""
        rng, on_table, in_view, slabs = self.rng, Floor(), Floor(), list[Slab]()
        for one in self.placed:
            on_table.occupy(one.corners(self.set.length))
            in_view.occupy(camera.project(one.corners(self.set.length), self.set.thickness))

        def put(thing: list[Slab], spots: Array, clearance: float) -> None:
            for spot in spots:
                there = moved(thing, spot, rng.uniform(0, 2 * np.pi))
                rims = np.concatenate([slab.on_table(slab.rim) for slab in there])
                tall = max(slab.height for slab in there)
                silhouette = np.concatenate([camera.project(rims), camera.project(rims, tall)])
                if in_view.is_free(silhouette) and on_table.claim(rims, clearance):
                    slabs.extend(there)
                    return

        in_chips = rng.random() < 0.55
        for size, middle in self._group_middles() if self.has_stakes else []:
            inwards = -middle / (np.linalg.norm(middle) + 1e-9)
            steps = self.set.length / 2 + np.array([[1], [1.4], [2], [3]])
            pile = stake(rng, _STAKES[size]) if in_chips else small_change(rng)
            put(pile, middle + inwards * steps + rng.normal(0, 0.25, (4, 2)), 0)
        spares = 6 * (5 - self.conditions.players)
        if rng.random() < 0.5:
            things = [self.spares(int(pile)) for pile in rng.multinomial(spares, [0.6, 0.3, 0.1]) if pile]
        else:
            things = [self.shuffled_spares(spares)] if spares else []
        things += [arm(rng) for _ in range(rng.integers(-2, 3))]
        things += [chips(rng) for _ in range(rng.integers(0, 5))]
        things += [pick(rng, CLUTTER)(rng) for _ in range(rng.integers(0, 5))]
        reach = max(float(np.linalg.norm(one.centre)) for one in self.placed) + 5
        for thing in things:
            put(thing, rng.uniform(-1, 1, (10, 2)) * (reach if extent is None else extent / 2 - 2), 0.6)
        if self.set.reflection:
            slabs += reflection_in_the_table(rng, self.set.reflection)
        return slabs

    def _group_middles(self) -> list[tuple[int, Array]]:
        """Each player's group, as its size and its place."""
        members = defaultdict[tuple[int, int], list[Array]](list)
        for one in self.placed:
            if one.seat != TABLE:
                members[one.seat, one.group].append(one.centre)
        return [(size, np.mean(places, axis=0)) for (_, size), places in members.items()]

    def spares(self, tiles: int) -> list[Slab]:
        """A row of tiles face down, up to three deep."""
        layers = int(self.rng.integers(1, 4))
        return [
            self.set.slab(None, np.array([n // layers * 1.03, 0]), 0, n % layers * self.set.thickness)
            for n in range(tiles)
        ]

    def shuffled_spares(self, tiles: int) -> list[Slab]:
        places = heap(self.rng, self.set.length, tiles)
        return [self.set.slab(None, np.array([x, y]), angle) for x, y, angle in places]

    def photograph(self, camera: Camera | None = None, slabs: list[Slab] | None = None) -> Scene:
        camera = camera or self.aim()
        outlines = np.array([camera.project(one.corners(self.set.length)) for one in self.placed])
        # Shake and compression are scaled to the smallest tile, so that a person could read them all.
        smallest = float(np.linalg.svd(axes(outlines) / [[1], [self.set.length]])[1].min())
        extent = None
        if self.conditions.layout == "oblong":
            reach = np.abs(corners_of(self.placed, self.set.length)).max(axis=0)
            extent = 2 * (reach + self.rng.uniform(*_TABLE_MARGINS, 2))
        slabs = (slabs or self.slabs()) + self.clutter(camera, extent)
        scene = shoot(self.rng, camera, slabs, {self.conditions.light}, smallest, self.cloth, extent)
        return replace(scene, painted=self.set.finish.red is not None)
