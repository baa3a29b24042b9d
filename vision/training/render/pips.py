"""Where a Chinese maker puts the pips of each face."""

from dataclasses import dataclass
from typing import NamedTuple, Self

from numpy.random import Generator

from scorer.tiles import Tile
from vision.training.render.paint import pick

Halves = tuple[int, int]  # how many pips each has, the higher first


class Pip(NamedTuple):
    across: float  # from the tile's long middle line
    along: float  # from one end
    diameter: float
    red: bool  # on a painted set
    of_half: int  # how many pips its half has


@dataclass(frozen=True)
class PipPattern:
    """One maker's proportions. A span runs from a half's first row of pips to its last."""

    length: float
    diameter: float
    one_diameter: float
    four_diameter: float
    column: float
    first_row: float
    one_row: float
    two_row: float
    three_span: float
    three_slant: float
    four_span: float
    five_span: float
    six_span: float
    even_fours: bool
    crossed_threes: bool
    swapping_sixes: bool

    @classmethod
    def random(cls, rng: Generator) -> Self:
        length = pick(rng, [rng.uniform(1.7, 2.85), rng.uniform(1.68, 2)], [6, 1])
        largest = min(0.43, (length - 0.1) / 6)
        diameter = rng.uniform(0.17, largest) if rng.random() < 0.55 else largest * rng.uniform(0.82, 1)
        first_row = diameter / 2 + rng.uniform(0.05, min(0.22, (length - 6 * diameter) / 2 + 0.01))
        widest = min(0.27, 0.46 - diameter / 2)
        column = rng.uniform(min(max(diameter * 0.51, 0.14), widest), widest)
        full = (length - 2 * first_row) * 2 / 5
        six_span = (
            full if rng.random() < 0.4 else rng.uniform(min(full, max(2 * diameter, 0.72 * full)), full)
        )
        four_span = pick(rng, [min(2 * column, six_span), six_span * rng.uniform(0.6, 1)], [3, 2])
        one_diameter = diameter if rng.random() < 0.5 else rng.uniform(diameter, 0.62)
        one_row = first_row + pick(rng, [0, rng.uniform(0, six_span / 2), six_span / 2], [4, 1.5, 1.5])
        return cls(
            length=length,
            diameter=diameter,
            one_diameter=one_diameter,
            four_diameter=min(diameter * pick(rng, [1, 1, 1.15]), 2 * column),
            column=column,
            first_row=first_row,
            one_row=max(one_row, one_diameter / 2 + 0.07),
            two_row=first_row + pick(rng, [0, rng.uniform(0, six_span / 3)], [6, 1]),
            three_span=six_span * rng.uniform(0.85, 1.08),
            three_slant=column * pick(rng, [1, rng.uniform(0.45, 1.15)]),
            four_span=max(four_span, diameter * 1.02),
            five_span=six_span * pick(rng, [1, rng.uniform(0.82, 1.05)]),
            six_span=six_span,
            even_fours=rng.random() < 0.6,
            crossed_threes=rng.random() < 0.7,
            swapping_sixes=rng.random() < 0.92,
        )

    def face(self, rng: Generator, halves: Halves) -> list[Pip]:
        tile = Tile(*halves)
        near, far = self._half(rng, tile, tile.high), self._half(rng, tile, tile.low)
        if tile.low == 6:
            side = pick(rng, [-1, 1])
            if self.swapping_sixes:
                near = [pip._replace(red=pip.across * side > 0) for pip in near]
                far = [pip._replace(red=pip.across * side < 0) for pip in far]
            else:
                near = [pip._replace(red=True) for pip in near]
        return near + [pip._replace(along=self.length - pip.along) for pip in far]

    def _half(self, rng: Generator, tile: Tile, count: int) -> list[Pip]:
        if count == 1:
            return [Pip(0, self.one_row, self.one_diameter, True, 1)]
        diameter = self.four_diameter if count == 4 else self.diameter
        first = self.two_row if count == 2 else self.first_row
        spots = self._spots(rng, count, double=tile.high == tile.low)
        return [Pip(across, first + along, diameter, count == 4, count) for across, along in spots]

    def _spots(self, rng: Generator, count: int, double: bool) -> list[tuple[float, float]]:
        def rows(*offsets: float) -> list[tuple[float, float]]:
            return [(side * self.column, offset) for offset in offsets for side in (-1, 1)]

        inner = self.length - 2 * self.first_row
        if count == 2:
            return rows(0)
        if count == 3 and double and self.crossed_threes:
            # Both halves draw the middle pair, one upon the other.
            return [(0, 0), (0, inner * (0.25 - self.column / 12)), *rows(inner / 2)]
        if count == 3:
            slant = self.three_slant * pick(rng, [-1, 1])
            return [(slant * (step - 1), self.three_span * step / 2) for step in range(3)]
        if count == 4 and double and self.even_fours:
            return rows(0, inner / 3)
        if count == 4:
            return rows(0, pick(rng, [self.four_span, max(self.four_span, self.six_span * 0.8)], [5, 1]))
        if count == 5:
            return [*rows(0, self.five_span), (0, self.five_span / 2)]
        return rows(0, self.six_span / 2, self.six_span)
