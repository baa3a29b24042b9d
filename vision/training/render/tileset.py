"""A maker's set: its material, paint, gloss and wear."""

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import Tile
from vision.geometry import Array
from vision.training.render.paint import clouds, flat, hsv, pick, spread, stroke
from vision.training.render.pips import Pip, PipPattern
from vision.training.render.stage import Slab, rounded_box

MATERIALS = ("black", "ivory", "bamboo")


class TileSet:
    """A random set, whose tiles are painted `resolution` pixels wide."""

    def __init__(self, rng: Generator, material: str, resolution: int) -> None:
        self.rng, self.material, self.resolution = rng, material, resolution
        self.pattern = PipPattern.random(rng)
        self.length = self.pattern.length
        self.thickness = pick(rng, [rng.uniform(0.25, 0.55), rng.uniform(0.05, 0.3)], [3, 1])
        self.rim = rounded_box(1, self.length, rng.uniform(0.02, 0.14))
        self._choose_colours()
        self.gloss = pick(rng, [0, rng.uniform(0, 40), rng.uniform(30, 110)], [2, 4, 2])
        self.gloss_tint = hsv(rng.uniform(150, 260), rng.uniform(0, 0.25), 1) / 255
        self.bevel = pick(rng, [0, rng.uniform(10, 60), rng.uniform(50, 190)], [2, 3, 3])
        self.bevel_width = max(1, round(resolution * rng.uniform(0.02, 0.06)))
        self.bevel_sides = rng.random(4) ** 2 if rng.random() < 0.8 else np.full(4, 0.5)
        self.wear = pick(rng, [0, rng.uniform(0, 0.55)], [3, 2])
        self.pip_depth = pick(rng, [0, rng.uniform(0.05, 0.5)], [1, 5])
        self.pip_shine = pick(rng, [0, rng.uniform(0.1, 0.95)])
        self.pip_crescent = pick(rng, [0, rng.uniform(0.1, 0.6)], [2, 1])
        # An unpainted or darkened lip round each pip, as a share of its radius.
        self.pip_lip = pick(rng, [0, rng.uniform(0.1, 0.28)], [5, 1])
        self.lip_colour = pick(rng, [self.body * 0.4, self.body * 0.5 + 70])
        self._stamps: dict[tuple[float, bool, int], tuple[Array, Array]] = {}

    def _choose_colours(self) -> None:
        uniform = self.rng.uniform
        self.red = hsv(uniform(-18, 16), uniform(0.6, 1), uniform(0.55, 1))
        if self.material == "black":
            self.body = hsv(
                uniform(0, 360), uniform(0, 0.3), pick(self.rng, [uniform(0.01, 0.14), uniform(0.1, 0.27)])
            )
            if self.rng.random() < 0.07:
                self.body = hsv(pick(self.rng, [20, 140, 220]), uniform(0.4, 0.9), uniform(0.15, 0.35))
            elif self.rng.random() < 0.25:
                self.red = hsv(uniform(-15, 8), uniform(0.75, 1), self.body.max() / 255 + uniform(0.2, 0.4))
            self.plain = hsv(uniform(20, 70), uniform(0, 0.2), uniform(0.72, 1))
            self.side = self.body * uniform(0.4, 1.2) + uniform(0, 12)
            return
        if self.material == "ivory":
            self.body = hsv(uniform(35, 60), uniform(0, 0.3), uniform(0.78, 1))
        else:
            self.body = hsv(uniform(28, 48), uniform(0.3, 0.62), uniform(0.58, 0.92))
        self.red *= uniform(0.6, 1)
        self.plain = hsv(uniform(0, 360), uniform(0, 0.5), uniform(0.02, 0.22))
        backing = hsv(pick(self.rng, [30, 35, 140]), uniform(0.4, 0.8), uniform(0.2, 0.7))
        self.side = pick(self.rng, [self.body * uniform(0.55, 0.9), backing], [3, 1])

    def slab(self, tile: Tile | None, centre: Array, angle: float, base: float = 0) -> Slab:
        """A tile on the table; None lies face down."""
        if self.rng.random() < 0.5:
            angle += np.pi
        top = self._body()
        if tile:
            for pip in self.pattern.face(self.rng, tile):
                self._drill(top, pip, quarter=int(angle / (np.pi / 4)) % 8)
        self._weather(top)
        return Slab(top, (1, self.length), self.rim, self.side, centre, angle, base, self.thickness, tile)

    def _body(self) -> Array:
        rng, size = self.rng, (self.resolution, round(self.resolution * self.length))
        top = flat(size, self.body * rng.uniform(0.93, 1.05))
        if self.material != "black":
            streaks = rng.uniform(0.02, 0.08) if self.material == "bamboo" else rng.uniform(0, 0.025)
            top *= spread(1 + streaks * clouds(rng, size, (int(rng.integers(6, 24)), 3)))
        if self.gloss:
            sheen = (rng.random() + 0.25 * clouds(rng, size, (2, 3))).clip(0, 1.2) * self.gloss
            top += spread(sheen) * (flat(size, self.gloss_tint) - top / 255)
        edge = self.bevel_width
        edges = (top[:edge], top[-edge:], top[:, :edge], top[:, -edge:])
        for strip, share in zip(edges, self.bevel_sides, strict=True):
            if self.material == "black":
                strip += self.bevel * share * rng.uniform(0.3, 1) - 6
            else:
                strip *= 0.97 - 0.45 * share * rng.uniform(0.3, 1)
        return top

    def _drill(self, top: Array, pip: Pip, quarter: int) -> None:
        key = (pip.diameter, pip.red, quarter)
        if key not in self._stamps:
            self._stamps[key] = self._stamp(pip, quarter * np.pi / 4)
        paint, cover = self._stamps[key]
        slip_x, slip_y, fade = self.rng.random(3)
        side = len(cover)
        x = round((pip.across + 0.5 + (slip_x - 0.5) * 0.02) * self.resolution - side / 2)
        y = round((pip.along + (slip_y - 0.5) * 0.02) * self.resolution - side / 2)
        x, y = min(max(x, 0), top.shape[1] - side), min(max(y, 0), top.shape[0] - side)
        hollow = top[y : y + side, x : x + side]
        hollow += (paint - hollow) * cover * (1 - self.wear * fade**3)

    def _stamp(self, pip: Pip, light: float) -> tuple[Array, Array]:
        """A hollow pip lit from one side: its colours, and how much of each pixel it covers."""
        radius = pip.diameter * self.resolution / 2
        steps = (np.arange(int(2 * radius) + 2, dtype=np.float32) - (int(2 * radius) + 1) / 2) / radius
        x, y = np.meshgrid(steps, steps)
        reach, toward = np.hypot(x, y), x * np.cos(light) - y * np.sin(light)
        shade = 1 + self.pip_depth * (toward * 0.7 - 0.3) - self.pip_crescent / (1 + np.exp(8 * toward + 3))
        paint = shade[..., None] * (self.red if pip.red else self.plain)
        spot = np.exp(-((x - 0.5 * np.cos(light)) ** 2 + (y + 0.5 * np.sin(light)) ** 2) * 11)
        paint += (255 - paint) * (spot * self.pip_shine)[..., None]
        if self.pip_lip:
            paint += (self.lip_colour - paint) * ((reach - 1 + self.pip_lip) * radius).clip(0, 1)[..., None]
        cover = ((1 - reach) * radius + 0.5).clip(0, 1)
        return paint.astype(np.float32), spread(cover.astype(np.float32))

    def _weather(self, top: Array) -> None:
        if self.rng.random() >= self.wear:
            return
        marks = np.zeros(top.shape[:2], np.uint8)
        for _ in range(self.rng.integers(1, 6)):
            start = self.rng.random(2) * top.shape[1::-1]
            reach = self.resolution * pick(self.rng, [0.02, 0.35])
            stroke(marks, start + self.rng.normal(0, reach, (2, 2)), np.array([255]))
        top += (128 - top) * spread(cv2.blur(marks, (2, 2)) * np.float32(self.rng.uniform(0.2, 0.7) / 255))
