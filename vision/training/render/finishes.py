"""The colours of a set: its body, its sides, and the paint in its pips."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import any_colour, hsv, pick
from vision.training.render.pips import Pip

MATERIALS = ("black", "ivory", "bamboo", "coloured", "western")

_LUMA = np.array([0.3, 0.59, 0.11])
# In grey levels. No maker would choose a paint that stands out less from the body.
_LEAST_CONTRAST = 45
_MOST_PIPS_ON_A_HALF = 12


@dataclass(frozen=True, eq=False)
class Finish:
    body: Array
    side: Array
    plain: list[Array]  # the paint for each number of pips
    red: Array | None  # None where the ones and fours are not painted red

    @property
    def dark(self) -> bool:
        return bool(self.body @ _LUMA < 110)

    def paint_of(self, pip: Pip) -> Array:
        return self.red if pip.red and self.red is not None else self.plain[pip.of_half]


def random_finish(rng: Generator, material: str) -> Finish:
    makers = {"black": _black, "ivory": _ivory, "bamboo": _bamboo, "coloured": _coloured, "western": _western}
    return makers[material](rng)


def _red(rng: Generator) -> Array:
    return hsv(rng.uniform(-18, 16), rng.uniform(0.6, 1), rng.uniform(0.55, 1))


def _white_paint(rng: Generator) -> Array:
    return hsv(rng.uniform(20, 70), rng.uniform(0, 0.25), rng.uniform(0.72, 1))


def _dark_paint(rng: Generator) -> Array:
    black = hsv(rng.uniform(0, 360), rng.uniform(0, 0.5), rng.uniform(0.02, 0.25))
    blue = hsv(rng.uniform(205, 240), rng.uniform(0.4, 0.9), rng.uniform(0.2, 0.5))
    return pick(rng, [black, blue], [4, 1])


def _one_paint(colour: Array) -> list[Array]:
    return [colour] * (_MOST_PIPS_ON_A_HALF + 1)


def _black(rng: Generator) -> Finish:
    value = pick(rng, [rng.uniform(0.01, 0.14), rng.uniform(0.1, 0.36)])
    body, red = hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), value), _red(rng)
    if rng.random() < 0.2:
        body = hsv(rng.uniform(10, 35), rng.uniform(0.25, 0.6), rng.uniform(0.15, 0.4))  # dark wood
    elif rng.random() < 0.25:
        red = hsv(rng.uniform(-15, 8), rng.uniform(0.75, 1), value + rng.uniform(0.2, 0.4))
    side = body * rng.uniform(0.4, 1.2) + rng.uniform(0, 12)
    return Finish(body, side, _one_paint(_white_paint(rng)), red)


def _pale(rng: Generator, body: Array) -> Finish:
    backing = hsv(pick(rng, [30, 35, 140]), rng.uniform(0.4, 0.8), rng.uniform(0.2, 0.7))
    side = pick(rng, [body * rng.uniform(0.55, 1), backing], [4, 1])
    return Finish(body, side, _one_paint(_dark_paint(rng)), _red(rng) * rng.uniform(0.6, 1))


def _ivory(rng: Generator) -> Finish:
    return _pale(rng, hsv(rng.uniform(35, 60), rng.uniform(0, 0.3), rng.uniform(0.75, 1)))


def _bamboo(rng: Generator) -> Finish:
    return _pale(rng, hsv(rng.uniform(28, 48), rng.uniform(0.3, 0.62), rng.uniform(0.58, 0.92)))


def _coloured(rng: Generator) -> Finish:
    # Any hue on which a red pip still shows.
    hue = pick(rng, [rng.uniform(110, 170), rng.uniform(50, 280)])
    body = hsv(hue, rng.uniform(0.35, 1), rng.uniform(0.2, 0.8))
    paint = _white_paint(rng) if body @ _LUMA < rng.uniform(100, 135) else _dark_paint(rng)
    return Finish(body, body * rng.uniform(0.5, 1), _one_paint(paint), _red(rng))


def _western(rng: Generator) -> Finish:
    white = hsv(rng.uniform(20, 70), rng.uniform(0, 0.12), rng.uniform(0.75, 1))
    cream = hsv(rng.uniform(25, 58), rng.uniform(0.15, 0.55), rng.uniform(0.7, 1))
    black = hsv(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.03, 0.25))
    bright = hsv(rng.uniform(0, 360), rng.uniform(0.35, 0.95), rng.uniform(0.35, 1))
    body = pick(rng, [white, cream, black, bright], [3, 2, 3, 2])
    side = body * rng.uniform(0.55, 1)
    usual = _white_paint(rng) if body @ _LUMA < 125 else _dark_paint(rng)
    scheme = pick(rng, ["painted", "plain", "one colour", "by number"], [3, 3.5, 1.2, 2.3])
    if scheme == "by number":
        return Finish(body, side, [_stands_out(rng, body) for _ in range(_MOST_PIPS_ON_A_HALF + 1)], None)
    if scheme == "one colour" or (body is bright and rng.random() < 0.4):
        return Finish(body, side, _one_paint(_stands_out(rng, body)), None)
    red = _red(rng)
    painted = scheme == "painted" and np.linalg.norm(red - body) > 2 * _LEAST_CONTRAST
    return Finish(body, side, _one_paint(usual), red if painted else None)


def _stands_out(rng: Generator, body: Array) -> Array:
    while True:
        colour = any_colour(rng)
        in_grey, in_colour = abs((colour - body) @ _LUMA), np.linalg.norm(colour - body)
        if in_grey > _LEAST_CONTRAST or in_colour > 3 * _LEAST_CONTRAST:
            return colour
