"""A maker's set: its pattern, finish, gloss and wear."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES, Tile
from vision.geometry import Array
from vision.networks.encodings import BACK, FOREIGN
from vision.training.render.finishes import random_finish
from vision.training.render.lamp import Reflection
from vision.training.render.paint import clouds, disc, flat, hsv, pick, scribble, spread, stroke, turn
from vision.training.render.pips import Halves, Pip, PipPattern
from vision.training.render.stage import Slab, rounded_box
from vision.training.render.western import WesternPattern, foreign_halves


class TileSet:
    """A random set, whose tiles are painted `resolution` pixels wide."""

    def __init__(self, rng: Generator, material: str, resolution: int) -> None:
        self.rng, self.material, self.resolution = rng, material, resolution
        western = material == "western"
        self.pattern = WesternPattern.random(rng) if western else PipPattern.random(rng)
        self.finish = random_finish(rng, material)
        self.reflection: Reflection | None = None
        self.length = self.pattern.length
        self.thickness = pick(rng, [rng.uniform(0.25, 0.55), rng.uniform(0.05, 0.3)], [3, 1])
        self.rim = rounded_box(1, self.length, rng.uniform(0.02, pick(rng, [0.07, 0.2 if western else 0.14])))
        self.gloss = pick(rng, [0, rng.uniform(0, 40), rng.uniform(30, 110)], [3, 4, 2])
        self.gloss_tint = hsv(rng.uniform(150, 260), rng.uniform(0, 0.25), 1) / 255
        self.bevel = pick(rng, [0, rng.uniform(10, 60), rng.uniform(50, 190)], [3, 3, 2.5])
        self.bevel_width = max(1, round(resolution * rng.uniform(0.02, 0.06)))
        self.bevel_sides = rng.random(4) ** 2 if rng.random() < 0.8 else np.full(4, 0.5)
        self.wear = pick(rng, [0, rng.uniform(0, 0.55)], [3, 2])
        self.glints = rng.random() < 0.12 and not self.finish.dark
        self.ornate_back = rng.random() < (0.3 if western else 0.06)
        self._choose_hollows()
        self._choose_bar()
        self._stamps: dict[tuple[float, bytes, int], tuple[Array, Array]] = {}

    def _choose_hollows(self) -> None:
        rng, body = self.rng, self.finish.body
        self.pip_depth = pick(rng, [0, rng.uniform(0.05, 0.5)], [1, 5])
        self.pip_shine = pick(rng, [0, rng.uniform(0.1, 0.95)], [2, 3])
        self.shine_offset, self.shine_sharpness = rng.uniform(0.1, 0.6), rng.uniform(6, 25)
        self.pip_crescent = pick(rng, [0, rng.uniform(0.1, 0.6)], [2, 1])
        # An unpainted or darkened lip round each pip, as a share of its radius.
        self.pip_lip = pick(rng, [0, rng.uniform(0.1, 0.28)], [5, 1])
        self.lip_colour = pick(rng, [body * 0.4, body * 0.5 + 70])

    def _choose_bar(self) -> None:
        rng, body = self.rng, self.finish.body
        ink = pick(rng, [self.finish.plain[2], body * 0.1 + 220 * self.finish.dark])
        self.bar_colour = ink + (body - ink) * pick(rng, [0, rng.uniform(0.2, 0.8)], [2, 1])
        self.bar_inset = pick(rng, [0, rng.uniform(0.04, 0.2)], [1, 4])
        self.pin = pick(rng, [0, rng.uniform(0.035, 0.075)], [2, 1])
        self.pin_colour = hsv(rng.uniform(20, 50), rng.uniform(0, 0.7), rng.uniform(0.35, 0.9))
        self.socket_relief = rng.uniform(8, 40) * (self.finish.dark and rng.random() < 0.3)

    def slab(self, tile: Tile | None, centre: Array, angle: float, base: float = 0) -> Slab:
        """A tile on the table; None lies face down."""
        if tile is None:
            return self._slab(None, BACK, centre, angle, base)
        return self._slab((tile.high, tile.low), FACES.index(tile), centre, angle, base)

    def foreign_slab(self, centre: Array, angle: float) -> Slab:
        """One of a Western set's other tiles."""
        return self._slab(foreign_halves(self.rng), FOREIGN, centre, angle, 0)

    def _slab(self, halves: Halves | None, label: int, centre: Array, angle: float, base: float) -> Slab:
        if self.rng.random() < 0.5:
            angle += np.pi
        top = self._body()
        if halves and isinstance(self.pattern, WesternPattern):
            self._mould(top, self.pattern)
        elif not halves and self.ornate_back:
            self._ornament(top)
        # A hollow pip faces another way, so the lamp washes out only the face round it.
        self._reflect(top, centre, angle)
        pips = self.pattern.face(self.rng, halves) if halves else []
        for pip in pips:
            self._drill(top, pip, eighth=int(angle / (np.pi / 4)) % 8)
        self._weather(top)
        size = (1, self.length)
        slab = Slab(top, size, self.rim, self.finish.side, centre, angle, base, self.thickness, label)
        places = tuple((pip.across, pip.along - self.length / 2, pip.diameter / 2) for pip in pips)
        return replace(slab, pips=places)

    def _body(self) -> Array:
        rng, size = self.rng, (self.resolution, round(self.resolution * self.length))
        top = flat(size, self.finish.body * rng.uniform(0.93, 1.05))
        if not self.finish.dark:
            streaks = rng.uniform(0.02, 0.08) if self.material == "bamboo" else rng.uniform(0, 0.025)
            top *= spread(1 + streaks * clouds(rng, size, (int(rng.integers(6, 24)), 3)))
        if self.gloss:
            sheen = (rng.random() + 0.25 * clouds(rng, size, (2, 3))).clip(0, 1.2) * self.gloss
            top += spread(sheen) * (flat(size, self.gloss_tint) - top / 255)
        edge = self.bevel_width
        edges = (top[:edge], top[-edge:], top[:, :edge], top[:, -edge:])
        for strip, share in zip(edges, self.bevel_sides, strict=True):
            if self.finish.dark:
                strip += self.bevel * share * rng.uniform(0.3, 1) - 6
            elif self.bevel:
                strip *= 0.97 - 0.45 * share * rng.uniform(0.3, 1)
        return top

    def _mould(self, top: Array, pattern: WesternPattern) -> None:
        """What a Western face has besides its pips: a bar, a pin, or empty sockets."""
        middle, unit = np.array(top.shape[1::-1]) / 2, self.resolution
        if pattern.bar_width:
            inset, rows = round(self.bar_inset * unit), np.arange(len(top), dtype=np.float32) + 0.5
            cover = (pattern.bar_width * unit / 2 + 0.5 - np.abs(rows - middle[1])).clip(0, 1)
            span = top[:, inset : unit - inset]
            span += (self.bar_colour - span) * cover[:, None, None]
            if self.pin:
                disc(top, middle, self.pin * unit, self.pin_colour)
        for socket in pattern.sockets() if self.socket_relief else []:
            centre = np.array([socket.across + 0.5, socket.along]) * unit
            lit = self.finish.body + self.socket_relief * self.rng.uniform(0.5, 1.2)
            disc(top, centre, socket.diameter * unit * 0.48, lit, max(1, unit // 24))

    def _ornament(self, top: Array) -> None:
        relief = np.full(top.shape, 128, np.uint8)
        scribble(self.rng, relief, 25, self.resolution * 0.2)
        top += spread(relief[..., 0] - np.float32(128)) * self.rng.uniform(0.05, 0.25)

    def _reflect(self, top: Array, centre: Array, angle: float) -> None:
        if not self.reflection:
            return
        across, along = np.linspace(-0.5, 0.5, 12), np.linspace(-0.5, 0.5, 28) * self.length
        # No tile lies quite level, so each mirrors the lamp in a slightly different place.
        grid = (
            np.stack(np.meshgrid(across, along), axis=-1) @ turn(angle) + centre + self.rng.normal(0, 0.3, 2)
        )
        top += (255 - top) * spread(cv2.resize(self.reflection.share_at(grid), top.shape[1::-1]))

    def _drill(self, top: Array, pip: Pip, eighth: int) -> None:
        colour = self.finish.paint_of(pip)
        key = (pip.diameter, colour.tobytes(), eighth)
        if key not in self._stamps:
            self._stamps[key] = self._stamp(pip.diameter, colour, eighth * np.pi / 4)
        paint, cover = self._stamps[key]
        slip_x, slip_y, fade = self.rng.random(3)
        side = len(cover)
        x = round((pip.across + 0.5 + (slip_x - 0.5) * 0.02) * self.resolution - side / 2)
        y = round((pip.along + (slip_y - 0.5) * 0.02) * self.resolution - side / 2)
        x, y = min(max(x, 0), top.shape[1] - side), min(max(y, 0), top.shape[0] - side)
        hollow = top[y : y + side, x : x + side]
        hollow += (paint - hollow) * cover * (1 - self.wear * fade**3)

    def _stamp(self, diameter: float, colour: Array, light: float) -> tuple[Array, Array]:
        """A hollow pip lit from one side: its colours, and how much of each pixel it covers."""
        radius = diameter * self.resolution / 2
        steps = (np.arange(int(2 * radius) + 2, dtype=np.float32) - (int(2 * radius) + 1) / 2) / radius
        x, y = steps[None], steps[:, None]
        reach, toward = np.hypot(x, y), x * np.cos(light) - y * np.sin(light)
        shade = 1 + self.pip_depth * (toward * 0.7 - 0.3) - self.pip_crescent / (1 + np.exp(8 * toward + 3))
        paint = shade[..., None] * colour
        from_shine = np.hypot(x - self.shine_offset * np.cos(light), y + self.shine_offset * np.sin(light))
        paint += (255 - paint) * (np.exp(-(from_shine**2) * self.shine_sharpness) * self.pip_shine)[..., None]
        if self.pip_lip:
            paint += (self.lip_colour - paint) * ((reach - 1 + self.pip_lip) * radius).clip(0, 1)[..., None]
        cover = ((1 - reach) * radius + 0.5).clip(0, 1)
        return paint.astype(np.float32), spread(cover.astype(np.float32))

    def _weather(self, top: Array) -> None:
        rng, size = self.rng, top.shape[1::-1]
        if self.glints and rng.random() < 0.5:
            sparkle = clouds(rng, size, (14, 28)) * 0.6 + clouds(rng, size, (2, 4)) - rng.uniform(0.8, 1.8)
            top += (255 - top) * spread(sparkle.clip(0, 0.8))
        if rng.random() >= self.wear:
            return
        marks = np.zeros(top.shape[:2], np.uint8)
        for _ in range(rng.integers(1, 6)):
            start = rng.random(2) * size
            reach = self.resolution * pick(rng, [0.02, 0.35])
            stroke(marks, start + rng.normal(0, reach, (2, 2)), np.array([255]))
        top += (128 - top) * spread(cv2.blur(marks, (2, 2)) * np.float32(rng.uniform(0.2, 0.7) / 255))
