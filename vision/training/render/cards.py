"""Playing cards, whose suit signs can pass for pips."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import (
    any_colour,
    disc,
    hsv,
    ink,
    pick,
    polygon,
    scribble,
    stroke,
)
from vision.training.render.props import BLACK, PIXELS, RED, blank, off_white, solid
from vision.training.render.stage import Slab

# Each suit sign as round lobes and a polygon.
_SUITS: dict[str, tuple[list[tuple[float, float]], list[tuple[float, float]]]] = {
    "diamond": ([], [(0, -1.35), (0.95, 0), (0, 1.35), (-0.95, 0)]),
    "heart": ([(-0.47, -0.55), (0.47, -0.55)], [(-0.95, -0.3), (0.95, -0.3), (0, 1.2)]),
    "spade": (
        [(-0.47, 0.35), (0.47, 0.35)],
        [(-0.95, 0.15), (0, -1.25), (0.95, 0.15), (0, 0.4), (0.3, 1.25), (-0.3, 1.25), (0, 0.4)],
    ),
    "club": ([(-0.55, 0.25), (0.55, 0.25), (0, -0.65)], [(0, -0.4), (0.3, 1.25), (-0.3, 1.25)]),
}
# Ace to ten: how many rows of two, and how far down the signs in the middle lie.
_CARD_LAYOUTS: list[tuple[int, list[float]]] = [
    (0, [0.5]),
    (0, [0, 1]),
    (0, [0, 1]),
    (0, [0, 0.5, 1]),
    (2, []),
    (2, []),
    (2, [0.5]),
    (3, []),
    (3, [0.25]),
    (3, [0.25, 0.75]),
    (4, [0.5]),
    (4, [0.17, 0.83]),
]


def cards(rng: Generator) -> list[Slab]:
    width = pick(rng, [rng.uniform(1, 2), rng.uniform(1.6, 3.4)])
    length, fan, step = width * rng.uniform(1.35, 1.65), pick(rng, [0, 0.25]), width * pick(rng, [0.25, 1.1])
    painter = pick(rng, [_suit_card, _picture_card], [5, 4])
    return [
        solid(painter(rng, width, length), 0.01, 0.12, (n * step, 0), n * fan, n * 0.01)
        for n in range(rng.integers(1, 4))
    ]


def _suit_card(rng: Generator, width: float, length: float) -> Array:
    suit = pick(rng, list(_SUITS))
    colour = RED if suit in ("diamond", "heart") else BLACK
    top = blank(width * 2, length * 2, hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.8, 1)))
    size, column, end = np.array(top.shape[1::-1]), rng.uniform(0.17, 0.24), rng.uniform(0.15, 0.24)
    sides, middles = pick(rng, _CARD_LAYOUTS)
    spots = [(0.5 + side * column, y) for y in np.linspace(end, 1 - end, sides) for side in (-1, 1)]
    spots += [(0.5, end + y * (1 - 2 * end)) for y in middles]
    radius = size[0] * rng.uniform(0.07, 0.12)
    marks = [(spot, radius) for spot in spots] + [((0.09, 0.19), radius / 2), ((0.91, 0.81), radius / 2)]
    for spot, scale in marks:
        upright = (1, 1) if spot[1] < 0.55 else (1, -1)
        lobes, body = _SUITS[suit]
        polygon(top, spot * size + np.array(body) * upright * scale, colour)
        for lobe in lobes:
            disc(top, spot * size + np.array(lobe) * upright * scale, scale * 0.52, colour)
    for corner in ((0.03, 0.13), (0.85, 0.97)):
        cv2.putText(
            top,
            str(len(spots)),
            np.multiply(corner, size).astype(int).tolist(),
            0,
            width / 2.8,
            ink(colour),
            2,
        )
    return cv2.resize(top, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _picture_card(rng: Generator, width: float, length: float) -> Array:
    top = blank(width, length, pick(rng, [off_white(rng), any_colour(rng)]))
    scribble(rng, top, int(rng.integers(3, 40)), width * PIXELS * rng.uniform(0.05, 0.3))
    motif, colour, pitch = (
        pick(rng, ["none", "lattice", "sprigs"]),
        pick(rng, [BLACK, RED, any_colour(rng)]),
        rng.uniform(4, 11),
    )
    if motif == "lattice":
        top[:] = off_white(rng)
        for start in np.arange(-len(top), 2 * len(top), pitch):
            for lean in (-0.7, 0.7):
                stroke(top, np.array([[start, 0], [start + lean * len(top), len(top)]]), colour, pitch / 3)
    for _ in range(rng.integers(1, 5) if motif == "sprigs" else 0):
        root, tip = rng.random((2, 2)) * top.shape[1::-1]
        stem = np.linspace(root, tip, int(rng.integers(4, 10)))
        stroke(top, stem, colour)
        for leaf in np.repeat(stem, 2, axis=0):
            disc(top, leaf + rng.normal(0, pitch / 2, 2), pitch * rng.uniform(0.2, 0.5), colour)
    cv2.rectangle(
        top, (0, 0), top.shape[1::-1], ink(pick(rng, [RED, off_white(rng), BLACK])), int(rng.integers(3, 12))
    )
    return top
