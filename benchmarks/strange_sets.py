"""Three rendered sets unlike any that the shipped weights have seen, and photos of rounds with them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES, Tile
from vision.datasets.labels import Label
from vision.geometry import Array
from vision.networks.encodings import BACK, HIDDEN
from vision.photos.photo import Photo
from vision.training.render.paint import clouds, disc, flat, polygon, spread, stroke
from vision.training.render.pips import PipPattern
from vision.training.render.rounds import Conditions, Table
from vision.training.render.stage import Slab, rounded_box
from vision.training.render.tileset import TileSet

_WIDTH = 80  # pixels
_PIPS = PipPattern(
    length=2.6,
    diameter=0.3,
    one_diameter=0.3,
    four_diameter=0.3,
    column=0.22,
    first_row=0.26,
    one_row=0.26,
    two_row=0.26,
    three_span=0.8,
    three_slant=0.22,
    four_span=0.44,
    five_span=0.8,
    six_span=0.8,
    even_fours=True,
    crossed_threes=True,
    swapping_sixes=True,
)


def _rings(rng: Generator, top: Array, tile: Tile | None) -> None:
    """Pale rings on tortoiseshell, whose blotches differ from tile to tile."""
    blotches = clouds(rng, top.shape[1::-1], (5, 11)).clip(0, 1)
    top += spread(blotches) * (np.array([190, 115, 35]) - top) * 0.8
    for pip in _PIPS.face(rng, (tile.high, tile.low)) if tile else []:
        colour = np.array([90, 220, 230] if pip.red else [240, 230, 200])
        disc(top, np.array([pip.across + 0.5, pip.along]) * _WIDTH, 0.14 * _WIDTH, colour, 4)


def _bars(rng: Generator, top: Array, tile: Tile | None) -> None:
    """Counting rods on jade: one upright bar for each pip up to three, and a crossbar for three more."""
    top *= spread(1 + 0.06 * clouds(rng, top.shape[1::-1], (3, 6)))
    for count, half in ((tile.high, top), (tile.low, top[::-1])) if tile else []:
        painted = half.copy()
        colour = np.array([200, 30, 30] if count in (1, 4) else [15, 35, 30])
        uprights = (count - 1) % 3 + 1
        for place in np.arange(uprights) - (uprights - 1) / 2:
            stroke(painted, np.array([[0.5 + place * 0.27, end] for end in (0.5, 1.1)]) * _WIDTH, colour, 9)
        if count > 3:
            stroke(painted, np.array([[0.17, 0.23], [0.83, 0.23]]) * _WIDTH, colour, 9)
        half[:] = painted


def _diamonds(rng: Generator, top: Array, tile: Tile | None) -> None:
    """Gold diamonds on striped red lacquer, either side of a white stud."""
    down, across = np.indices(top.shape[:2])
    top[(down + across + rng.integers(28)) % 28 < 12] = (40, 25, 70)
    if not tile:
        return
    disc(top, np.array(top.shape[1::-1]) / 2, 0.13 * _WIDTH, np.array([235, 235, 235]))
    for count, half in ((tile.high, top), (tile.low, top[::-1])):
        painted = half.copy()
        # The marks of a half lie in a ring.
        for angle in (np.arange(count) / count + 0.5) * 2 * np.pi:
            middle = (0.5, 0.58) + np.array([0.29 * np.sin(angle), 0.37 * np.cos(angle)]) * (count > 1)
            points = middle + np.array([[1, 0], [0, 1], [-1, 0], [0, -1]]) * 0.16
            polygon(painted, points * _WIDTH, np.array([245, 205, 70]))
        half[:] = painted


@dataclass(frozen=True)
class Design:
    body: tuple[int, int, int]
    length: float
    paint: Callable[[Generator, Array, Tile | None], None]


DESIGNS = {
    "rings": Design((60, 28, 14), _PIPS.length, _rings),
    "rods": Design((120, 185, 150), 2.8, _bars),
    "diamonds": Design((165, 30, 35), 2.5, _diamonds),
}


class StrangeSet(TileSet):
    def __init__(self, rng: Generator, design: Design) -> None:
        super().__init__(rng, "black", _WIDTH)
        self._design, self.length, self.thickness = design, design.length, 0.4
        self.rim = rounded_box(1, self.length, 0.08)
        self.finish = replace(self.finish, body=np.array(design.body), side=np.array(design.body) * 0.7)

    def slab(self, tile: Tile | None, centre: Array, angle: float, base: float = 0) -> Slab:
        angle += np.pi * self.rng.integers(2)
        top = flat((_WIDTH, round(_WIDTH * self.length)), self.finish.body)
        self._design.paint(self.rng, top, tile)
        top = cv2.GaussianBlur(top, (0, 0), 0.7)
        self._reflect(top, centre, angle)
        label = FACES.index(tile) if tile else BACK
        return Slab(
            top, (1, self.length), self.rim, self.finish.side, centre, angle, base, self.thickness, label
        )


def labelled_photo(rng: Generator, design: Design, conditions: Conditions) -> tuple[bytes, list[Label]]:
    """A round on a random cloth, among clutter, with exact labels."""
    scene = Table(rng, conditions, tiles=StrangeSet(rng, design)).photograph()
    size, faces = Photo(scene.jpeg).size, scene.labels < HIDDEN
    tiles = zip(scene.labels[faces], scene.outlines[faces], strict=True)
    return scene.jpeg, [Label(FACES[face], outline / size) for face, outline in tiles]
