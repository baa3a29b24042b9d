"""Where a Western maker puts the pips: as on dice, in two square halves."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import pick
from vision.training.render.pips import Halves, Pip

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_SIX = [*_CORNERS, (-1, 0), (1, 0)]
_EIGHT = [*_SIX, (0, -1), (0, 1)]
_COLUMNS_OF_FOUR = [(x, y) for x in (-1, 1) for y in (-1, -1 / 3, 1 / 3, 1)]
# Across and along, from -1 to 1, for each number of pips. The larger sets go on to twelve.
DIE_SPOTS: list[Array] = [
    np.array(spots, float).reshape(-1, 2)
    for spots in (
        [],
        [(0, 0)],
        _CORNERS[:2],
        [*_CORNERS[:2], (0, 0)],
        _CORNERS,
        [*_CORNERS, (0, 0)],
        _SIX,
        [*_SIX, (0, 0)],
        _EIGHT,
        [*_EIGHT, (0, 0)],
        [*_COLUMNS_OF_FOUR, (0, -1), (0, 1)],
        [*_COLUMNS_OF_FOUR, (0, -1), (0, 1), (0, 0)],
        [*_COLUMNS_OF_FOUR, (0, -1), (0, -1 / 3), (0, 1 / 3), (0, 1)],
    )
]


@dataclass(frozen=True)
class WesternPattern:
    """One maker's proportions, in tile widths. A reach runs from a half's middle to its outer pips."""

    length: float
    diameter: float
    reach_across: float
    reach_along: float
    half_middle: float  # from the tile's end
    bar_width: float  # 0 where there is no bar
    sixes_lie_across: bool
    sixes_painted_by_column: bool

    @classmethod
    def random(cls, rng: Generator) -> Self:
        length = pick(rng, [rng.uniform(1.93, 2.07), rng.uniform(1.8, 2.25)])
        diameter = rng.uniform(0.12, 0.265)
        bar_width = pick(rng, [0, rng.uniform(0.015, 0.05), rng.uniform(0.04, 0.11)], [3, 3, 4])
        across = rng.uniform(max(0.2, diameter * 1.03), 0.46 - diameter / 2 + 0.02)
        most_along = (length - bar_width) / 4 - diameter / 2 - 0.03
        return cls(
            length=length,
            diameter=diameter,
            reach_across=across,
            reach_along=min(max(across * rng.uniform(0.92, 1.12), diameter * 1.03), most_along),
            half_middle=(length - bar_width) / 4 + rng.uniform(-0.02, 0.01),
            bar_width=bar_width,
            sixes_lie_across=rng.random() < 0.08,
            sixes_painted_by_column=rng.random() < 0.5,
        )

    def face(self, rng: Generator, halves: Halves) -> list[Pip]:
        near, far = (self._half(rng, count) for count in halves)
        if halves == (6, 6):
            by_column = self.sixes_painted_by_column and not self.sixes_lie_across
            near = [pip._replace(red=pip.across > 0 or not by_column) for pip in near]
            far = [pip._replace(red=pip.across < 0 and by_column) for pip in far]
        return near + [pip._replace(along=self.length - pip.along) for pip in far]

    def sockets(self) -> list[Pip]:
        """Every place for a pip. Cheap sets mould them all, and paint only some."""
        near = self._pips(DIE_SPOTS[9], self.diameter, 9)
        return near + [pip._replace(along=self.length - pip.along) for pip in near]

    def _half(self, rng: Generator, count: int) -> list[Pip]:
        spots = DIE_SPOTS[count] * (pick(rng, [-1, 1]), 1)
        if count == 6 and self.sixes_lie_across:
            spots = spots[:, ::-1]
        diameter = self.diameter if count < 10 else min(self.diameter, self.reach_along * 0.64)
        return self._pips(spots, diameter, count)

    def _pips(self, spots: Array, diameter: float, count: int) -> list[Pip]:
        return [
            Pip(
                x * self.reach_across,
                self.half_middle + y * self.reach_along,
                diameter,
                count in (1, 4),
                count,
            )
            for x, y in spots.tolist()
        ]


def foreign_halves(rng: Generator) -> Halves:
    """A Western tile that is none of the game's: it has a blank half, or one over six."""
    if rng.random() < 0.72:
        return int(rng.integers(0, 7)), 0
    high = int(rng.integers(7, 13))
    return high, int(rng.integers(0, high + 1))
