"""Whole rounds, photographed as a player might."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from scorer.rounds import Round
from vision.training.render.clutter import CLUTTER, chips
from vision.training.render.layouts import LAYOUTS, Placed, corners_of, deal, lay_out
from vision.training.render.light import LIGHTS
from vision.training.render.paint import pick
from vision.training.render.props import moved
from vision.training.render.scene import Floor, Scene, shoot
from vision.training.render.stage import Camera, Slab
from vision.training.render.tileset import MATERIALS, TileSet

_SPRITE_PIXELS = 80


@dataclass(frozen=True)
class Conditions:
    players: int
    material: str
    layout: str
    light: str
    tilt: float  # degrees from overhead

    @classmethod
    def random(cls, rng: Generator) -> Self:
        return cls(
            int(rng.integers(2, 6)),
            pick(rng, MATERIALS),
            pick(rng, LAYOUTS),
            pick(rng, LIGHTS),
            rng.uniform(0, 50),
        )


class Table:
    """A dealt round, laid out. Change `placed` to spoil it, then aim and photograph."""

    def __init__(self, rng: Generator, conditions: Conditions, played: Round | None = None) -> None:
        self.rng, self.conditions = rng, conditions
        self.round = played or deal(rng, conditions.players)
        self.set = TileSet(rng, conditions.material, _SPRITE_PIXELS)
        self.placed = lay_out(rng, self.round, conditions.layout, self.set.length)

    def aim(self, subject: list[Placed] | None = None, heading: float | None = None) -> Camera:
        """A camera that takes in all of the subject, from near or far."""
        rng, points = self.rng, corners_of(subject or self.placed, self.set.length)
        if heading is None:
            heading = rng.normal(0, 0.08) if self.conditions.layout == "lines" else rng.uniform(0, 2 * np.pi)
        distance = np.linalg.norm(points, axis=1).max() * rng.uniform(2.3, 3.5)
        size = pick(rng, [(1600, 1200), (1200, 1600)], [3, 1])
        camera = Camera(size, 1, distance, np.radians(self.conditions.tilt), heading, rng.normal(0, 0.04))
        seen = camera.project(points, self.set.thickness) - np.divide(size, 2)
        zoom = float((size / np.ptp(seen, axis=0)).min()) * rng.uniform(0.6, 0.95)
        spare = size - np.ptp(seen, axis=0) * zoom
        shift = -(seen.min(axis=0) + seen.max(axis=0)) / 2 * zoom + spare * rng.uniform(-0.3, 0.3, 2)
        return replace(camera, zoom=zoom, shift=tuple(shift))

    def slabs(self) -> list[Slab]:
        return [self.set.slab(one.tile, one.centre, one.angle) for one in self.placed]

    def clutter(self, camera: Camera) -> list[Slab]:
        """Spare tiles face down, stakes and odds and ends, none of which hides a tile."""
        rng, floor, slabs = self.rng, Floor(), list[Slab]()
        for one in self.placed:
            floor.occupy(one.corners(self.set.length))
        spares = 6 * (5 - self.conditions.players)
        things = [self._backs(int(count)) for count in rng.multinomial(spares, [0.6, 0.3, 0.1]) if count]
        things += [chips(rng) for _ in range(rng.integers(0, 7))]
        things += [pick(rng, CLUTTER)(rng) for _ in range(rng.integers(0, 5))]
        for thing in things:
            for spot in camera.unproject(rng.random((6, 2)) * camera.size):
                there = moved(thing, spot, rng.uniform(0, 2 * np.pi))
                # A tall thing hides what lies behind it.
                if floor.claim(
                    np.array([slab.corners for slab in there]), 0.3 + 2.2 * max(slab.height for slab in there)
                ):
                    slabs += there
                    break
        return slabs

    def _backs(self, count: int) -> list[Slab]:
        layers = int(self.rng.integers(1, 4))
        return [
            self.set.slab(None, np.array([n // layers * 1.03, 0]), 0, n % layers * self.set.thickness)
            for n in range(count)
        ]

    def photograph(self, camera: Camera | None = None, slabs: list[Slab] | None = None) -> Scene:
        camera = camera or self.aim()
        return shoot(
            self.rng, camera, (slabs or self.slabs()) + self.clutter(camera), {self.conditions.light}
        )
