"""The pieces of other games that have pips: dice, mahjong tiles and Western dominoes."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import (
    any_colour,
    disc,
    hsv,
    pick,
    stroke,
)
from vision.training.render.props import BLACK, BLUE, GREEN, PIXELS, RED, blank, moved, off_white, solid
from vision.training.render.stage import Slab

_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_DIE_FACES = [
    np.array(spots, float).reshape(-1, 2)
    for spots in (
        [],
        [(0, 0)],
        _CORNERS[:2],
        [*_CORNERS[:2], (0, 0)],
        _CORNERS,
        [*_CORNERS, (0, 0)],
        [*_CORNERS, (-1, 0), (1, 0)],
        # Mahjong tiles and the larger Western sets go on to nine.
        [*_CORNERS, (-1, 0), (1, 0), (0, 0)],
        [*_CORNERS, (-1, 0), (1, 0), (0, -1), (0, 1)],
        [*_CORNERS, (-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)],
    )
]


def dice(rng: Generator) -> list[Slab]:
    size = rng.uniform(0.6, 1.6)
    body, spots = pick(
        rng,
        [
            (off_white(rng), BLACK),
            (off_white(rng), BLUE),
            (BLACK, off_white(rng)),
            (any_colour(rng), off_white(rng)),
        ],
        [5, 1, 1, 1],
    )
    chinese, in_a_row, pitch = rng.random() < 0.5, rng.random() < 0.4, size * rng.uniform(1.02, 1.7)
    body = body * pick(rng, [1, rng.uniform(0.2, 0.7)], [3, 1])
    slabs = []
    for n in range(rng.integers(1, 4)):
        top, count = blank(size, size, body), int(rng.integers(1, 7))
        for spot in _DIE_FACES[count]:
            colour = RED if chinese and count in (1, 4) else spots
            disc(
                top,
                (0.5 + spot * 0.25) * len(top),
                len(top) * (0.18 if chinese and count == 1 else 0.1),
                colour,
            )
        at = (n * pitch, 0) if in_a_row else (n * size * 1.3, rng.normal(0, size / 2))
        slabs.append(solid(top, size, size * 0.2, at, rng.normal(0, 0.08 if in_a_row else 2)))
    return slabs


def mahjong(rng: Generator) -> list[Slab]:
    width, body = rng.uniform(0.8, 1.5), off_white(rng)
    length, columns = width * rng.uniform(1.25, 1.45), int(rng.integers(1, 6))
    places = [
        (x * width * 1.02, y * length * 1.02) for y in range(rng.integers(1, 4)) for x in range(columns)
    ]
    return [solid(_mahjong_face(rng, blank(width, length, body)), width * 0.6, 0.12, at) for at in places]


def _mahjong_face(rng: Generator, top: Array) -> Array:
    size, suit = np.array(top.shape[1::-1]), pick(rng, ["circles", "sticks", "characters", "honour"])
    if suit in ("characters", "honour"):
        # A dense red character blurs into something like the pip of a one.
        rows = [(0.3, pick(rng, [BLACK, BLUE])), (0.7, RED)]
        for row, colour in rows if suit == "characters" else [(0.5, pick(rng, [BLACK, RED, GREEN]))]:
            reach = np.array([0.3, 0.17 if suit == "characters" else 0.3]) * rng.uniform(0.6, 1)
            for _ in range(rng.integers(2, 14)):
                ends = ((0.5, row) + rng.uniform(-1, 1, (2, 2)) * reach) * size
                stroke(top, ends, colour, pick(rng, [1, 2]))
        return top
    count = int(rng.integers(1, 10))
    radius = size[0] * (0.33 if count == 1 else 0.14 if count < 7 else 0.11)
    for spot in (0.5 + _DIE_FACES[count] * (0.22, 0.28)) * size:
        colour = pick(rng, [RED, GREEN, BLUE, BLACK])
        if suit == "sticks":
            stroke(top, spot + np.array([[0, -0.1], [0, 0.1]]) * size, colour, size[0] / 10)
        else:
            disc(top, spot, radius, colour, pick(rng, [2, 3, -1]))
            disc(top, spot, radius * 0.3, pick(rng, [colour, RED, top[0, 0]]))
    return top


def western_dominoes(rng: Generator) -> list[Slab]:
    """A row or a chain from one Western set."""
    make = western_set(rng)
    chain = rng.random() < 0.4
    return [
        moved([make()], np.array([0, 2.05 * n] if chain else [1.04 * n, 0]), 0)[0]
        for n in range(rng.integers(1, 5))
    ]


def western_set(rng: Generator) -> Callable[[], Slab]:
    """Western tiles have a dividing line, and pips laid as on dice."""
    body, line = pick(
        rng,
        [(off_white(rng), BLACK), (BLACK, off_white(rng)), (any_colour(rng) * 0.5, off_white(rng))],
        [5, 3, 1],
    )
    colours = (
        [any_colour(rng) * 0.8 if line is BLACK else line for _ in range(10)]
        if rng.random() < 0.3
        else [line] * 10
    )
    radius, reach, thickness = rng.uniform(0.07, 0.12), rng.uniform(0.23, 0.29), rng.uniform(0.2, 0.45)
    groove, pin = pick(rng, [1, 2, 2, 3]), rng.random() < 0.4
    highest, inset = pick(rng, [6, 9], [5, 1]), rng.uniform(0, 0.18)
    line = line + (body - line) * pick(rng, [0, rng.uniform(0, 0.5)])
    shine, gloss = pick(rng, [0, rng.uniform(0.2, 0.5)]), pick(rng, [0, rng.uniform(0, 0.2)])

    def make() -> Slab:
        top = blank(1, 2, body + (255 - body) * gloss * rng.random())
        stroke(top, np.array([[inset, 1], [1 - inset, 1]]) * PIXELS, line, groove)
        if pin:
            disc(top, np.array([0.5, 1]) * PIXELS, 2.2, hsv(45, 0.6, 0.75))
        for middle, count in zip((0.5, 1.5), rng.integers(0, highest + 1, 2), strict=True):
            for spot in _DIE_FACES[count]:
                centre = ((0.5, middle) + spot * reach) * PIXELS
                disc(top, centre, radius * PIXELS, colours[count])
                if shine:
                    disc(top, centre + 1, radius * PIXELS * shine, colours[count] * 0.5 + 110)
        return solid(top, thickness, 0.08)

    return make
