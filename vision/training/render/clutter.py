"""Things on a table that are not face-up Chinese dominoes. Each maker builds one at the origin."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import (
    any_colour,
    clouds,
    disc,
    flat,
    hsv,
    ink,
    pick,
    polygon,
    scribble,
    spread,
    stroke,
    turn,
)
from vision.training.render.stage import Slab, rounded_box

Maker = Callable[[Generator], list[Slab]]

_PIXELS = 36  # for each tile width
_RED, _BLACK, _GREEN, _BLUE = hsv(355, 0.85, 0.8), hsv(0, 0, 0.08), hsv(150, 0.8, 0.45), hsv(225, 0.8, 0.55)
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


def moved(slabs: list[Slab], centre: Array, angle: float, lift: float = 0) -> list[Slab]:
    return [
        replace(
            slab, centre=slab.centre @ turn(angle) + centre, angle=slab.angle + angle, base=slab.base + lift
        )
        for slab in slabs
    ]


def _blank(width: float, length: float, colour: Array) -> Array:
    return flat((int(width * _PIXELS), int(length * _PIXELS)), colour).astype(np.uint8)


def _white(rng: Generator) -> Array:
    return hsv(rng.uniform(30, 70), rng.uniform(0, 0.3), rng.uniform(0.8, 1))


def _solid(
    top: Array,
    thickness: float,
    radius: float,
    at: tuple[float, float] = (0, 0),
    angle: float = 0,
    base: float = 0,
) -> Slab:
    width, length = top.shape[1] / _PIXELS, top.shape[0] / _PIXELS
    rim = rounded_box(width, length, min(radius, width / 2, length / 2))
    return Slab(
        top, (width, length), rim, top[2, top.shape[1] // 2] * 0.7, np.array(at), angle, base, thickness
    )


def chips(rng: Generator) -> list[Slab]:
    size = rng.uniform(1.1, 1.9)
    top = _blank(size, size, pick(rng, [_RED, _BLACK, _GREEN, _BLUE, _white(rng), any_colour(rng)]))
    middle, trim = np.full(2, len(top) / 2), pick(rng, [_white(rng), any_colour(rng)], [3, 1])
    for angle in np.linspace(0, 2 * np.pi, int(rng.integers(4, 11)), endpoint=False):
        disc(top, middle + np.array([len(top) * 0.43, 0]) @ turn(angle), len(top) * 0.075, trim)
    disc(top, middle, len(top) * rng.uniform(0.15, 0.3), trim, pick(rng, [-1, 1, 2]))
    scatter = pick(rng, [0.05, 0.6])
    return [
        _solid(top, 0.13, size, tuple(rng.normal(0, scatter, 2) * min(n, 1)), rng.uniform(0, 6), n * 0.13)
        for n in range(rng.integers(1, 6))
    ]


def coin(rng: Generator) -> list[Slab]:
    size = rng.uniform(0.7, 1.2)
    metal = hsv(rng.uniform(20, 55), rng.uniform(0, 0.7), rng.uniform(0.45, 0.9))
    top = _blank(size, size, metal)
    relief = top * spread(1 + 0.13 * clouds(rng, top.shape[1::-1], (9, 9)))
    return [_solid(relief, 0.08, size)]


def dice(rng: Generator) -> list[Slab]:
    size = rng.uniform(0.6, 1.6)
    body, spots = pick(
        rng,
        [(_white(rng), _BLACK), (_white(rng), _BLUE), (_BLACK, _white(rng)), (any_colour(rng), _white(rng))],
        [5, 1, 1, 1],
    )
    chinese, in_a_row, pitch = rng.random() < 0.5, rng.random() < 0.4, size * rng.uniform(1.02, 1.7)
    body = body * pick(rng, [1, rng.uniform(0.2, 0.7)], [3, 1])
    slabs = []
    for n in range(rng.integers(1, 4)):
        top, count = _blank(size, size, body), int(rng.integers(1, 7))
        for spot in _DIE_FACES[count]:
            colour = _RED if chinese and count in (1, 4) else spots
            disc(
                top,
                (0.5 + spot * 0.25) * len(top),
                len(top) * (0.18 if chinese and count == 1 else 0.1),
                colour,
            )
        at = (n * pitch, 0) if in_a_row else (n * size * 1.3, rng.normal(0, size / 2))
        slabs.append(_solid(top, size, size * 0.2, at, rng.normal(0, 0.08 if in_a_row else 2)))
    return slabs


def cards(rng: Generator) -> list[Slab]:
    width = pick(rng, [rng.uniform(1, 2), rng.uniform(1.6, 3.4)])
    length, fan, step = width * rng.uniform(1.35, 1.65), pick(rng, [0, 0.25]), width * pick(rng, [0.25, 1.1])
    painter = pick(rng, [_suit_card, _picture_card], [5, 4])
    return [
        _solid(painter(rng, width, length), 0.01, 0.12, (n * step, 0), n * fan, n * 0.01)
        for n in range(rng.integers(1, 4))
    ]


def _suit_card(rng: Generator, width: float, length: float) -> Array:
    suit = pick(rng, list(_SUITS))
    colour = _RED if suit in ("diamond", "heart") else _BLACK
    top = _blank(width * 2, length * 2, hsv(rng.uniform(0, 360), rng.uniform(0, 0.12), rng.uniform(0.8, 1)))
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
    top = _blank(width, length, pick(rng, [_white(rng), any_colour(rng)]))
    scribble(rng, top, int(rng.integers(3, 40)), width * _PIXELS * rng.uniform(0.05, 0.3))
    motif, colour, pitch = (
        pick(rng, ["none", "lattice", "sprigs"]),
        pick(rng, [_BLACK, _RED, any_colour(rng)]),
        rng.uniform(4, 11),
    )
    if motif == "lattice":
        top[:] = _white(rng)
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
        top, (0, 0), top.shape[1::-1], ink(pick(rng, [_RED, _white(rng), _BLACK])), int(rng.integers(3, 12))
    )
    return top


def mahjong(rng: Generator) -> list[Slab]:
    width, body = rng.uniform(0.8, 1.5), _white(rng)
    length, columns = width * rng.uniform(1.25, 1.45), int(rng.integers(1, 6))
    places = [
        (x * width * 1.02, y * length * 1.02) for y in range(rng.integers(1, 4)) for x in range(columns)
    ]
    return [_solid(_mahjong_face(rng, _blank(width, length, body)), width * 0.6, 0.12, at) for at in places]


def _mahjong_face(rng: Generator, top: Array) -> Array:
    size, suit = np.array(top.shape[1::-1]), pick(rng, ["circles", "sticks", "characters", "honour"])
    if suit in ("characters", "honour"):
        # A dense red character blurs into something like the pip of a one.
        rows = [(0.3, pick(rng, [_BLACK, _BLUE])), (0.7, _RED)]
        for row, colour in rows if suit == "characters" else [(0.5, pick(rng, [_BLACK, _RED, _GREEN]))]:
            reach = np.array([0.3, 0.17 if suit == "characters" else 0.3]) * rng.uniform(0.6, 1)
            for _ in range(rng.integers(2, 14)):
                ends = ((0.5, row) + rng.uniform(-1, 1, (2, 2)) * reach) * size
                stroke(top, ends, colour, pick(rng, [1, 2]))
        return top
    count = int(rng.integers(1, 10))
    radius = size[0] * (0.33 if count == 1 else 0.14 if count < 7 else 0.11)
    for spot in (0.5 + _DIE_FACES[count] * (0.22, 0.28)) * size:
        colour = pick(rng, [_RED, _GREEN, _BLUE, _BLACK])
        if suit == "sticks":
            stroke(top, spot + np.array([[0, -0.1], [0, 0.1]]) * size, colour, size[0] / 10)
        else:
            disc(top, spot, radius, colour, pick(rng, [2, 3, -1]))
            disc(top, spot, radius * 0.3, pick(rng, [colour, _RED, top[0, 0]]))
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
        rng, [(_white(rng), _BLACK), (_BLACK, _white(rng)), (any_colour(rng) * 0.5, _white(rng))], [5, 3, 1]
    )
    colours = (
        [any_colour(rng) * 0.8 if line is _BLACK else line for _ in range(10)]
        if rng.random() < 0.3
        else [line] * 10
    )
    radius, reach, thickness = rng.uniform(0.07, 0.12), rng.uniform(0.23, 0.29), rng.uniform(0.2, 0.45)
    groove, pin = pick(rng, [1, 2, 2, 3]), rng.random() < 0.4
    highest, inset = pick(rng, [6, 9], [5, 1]), rng.uniform(0, 0.18)
    line = line + (body - line) * pick(rng, [0, rng.uniform(0, 0.5)])
    shine, gloss = pick(rng, [0, rng.uniform(0.2, 0.5)]), pick(rng, [0, rng.uniform(0, 0.2)])

    def make() -> Slab:
        top = _blank(1, 2, body + (255 - body) * gloss * rng.random())
        stroke(top, np.array([[inset, 1], [1 - inset, 1]]) * _PIXELS, line, groove)
        if pin:
            disc(top, np.array([0.5, 1]) * _PIXELS, 2.2, hsv(45, 0.6, 0.75))
        for middle, count in zip((0.5, 1.5), rng.integers(0, highest + 1, 2), strict=True):
            for spot in _DIE_FACES[count]:
                centre = ((0.5, middle) + spot * reach) * _PIXELS
                disc(top, centre, radius * _PIXELS, colours[count])
                if shine:
                    disc(top, centre + 1, radius * _PIXELS * shine, colours[count] * 0.5 + 110)
        return _solid(top, thickness, 0.08)

    return make


def paper(rng: Generator) -> list[Slab]:
    paper_colour, ink_colour = pick(
        rng, [(_white(rng), _BLACK), (_BLACK, _white(rng)), (any_colour(rng), any_colour(rng))], [3, 1, 1]
    )
    top, scale = _blank(rng.uniform(1, 6), rng.uniform(1, 6), paper_colour), rng.uniform(0.3, 1.1)
    for y in range(int(28 * scale), len(top), int(34 * scale)):
        words = "".join(rng.choice(list("aeo08OB5%:. xnmrst"), 30))
        cv2.putText(top, words, (4, y), 0, scale, ink(pick(rng, [ink_colour, _RED], [6, 1])), 1 + int(scale))
    return [_solid(top, 0.02, 0.02)]


def gadget(rng: Generator) -> list[Slab]:
    """A phone, or a remote control with its grid of buttons."""
    top = _blank(rng.uniform(1.6, 3.2), rng.uniform(4, 7), hsv(220, 0.1, rng.uniform(0.03, 0.3)))
    if rng.random() < 0.6:
        pitch, colour = top.shape[1] / int(rng.integers(3, 6)), pick(rng, [_white(rng), any_colour(rng)])
        for y in np.arange(pitch, len(top) - pitch / 2, pitch):
            for x in np.arange(pitch / 2, top.shape[1], pitch):
                disc(
                    top, np.array([x, y]), pitch * 0.3, pick(rng, [colour, _RED, any_colour(rng)], [8, 1, 1])
                )
    return [_solid(top, 0.4, 0.35)]


def cup(rng: Generator) -> list[Slab]:
    size = rng.uniform(2.2, 3.5)
    top = _blank(size, size, pick(rng, [_white(rng), any_colour(rng)]))
    disc(
        top, np.full(2, len(top) / 2), len(top) * 0.42, hsv(25, rng.uniform(0.2, 0.9), rng.uniform(0.1, 0.7))
    )
    disc(top, rng.uniform(0.3, 0.7, 2) * len(top), len(top) * 0.04, _white(rng))
    return [_solid(top, rng.uniform(1, 2.5), size)]


def fingers(rng: Generator) -> list[Slab]:
    """One to four fingers, the first with its tip on the origin."""
    skin, width = (
        hsv(rng.uniform(10, 30), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.98)),
        rng.uniform(0.6, 0.9),
    )
    top = _blank(width, 3.6, skin)
    disc(
        top,
        np.array([0.5, 0.6]) * top.shape[1],
        top.shape[1] * 0.3,
        pick(rng, [skin * 0.7 + 70, _RED], [8, 1]),
    )
    roundness = 1 - 0.35 * np.linspace(-1, 1, top.shape[1], dtype=np.float32)[:, None] ** 2
    count = int(rng.integers(1, 5))
    hand = [
        _solid(top * roundness, 0.2, width, (n * width * 1.1, 1.4 + 0.3 * n), -0.07 * n, 0.1)
        for n in range(count)
    ]
    if count > 2:
        hand.append(_solid(_blank(3.4, 4, skin * 0.92), 0.35, 1.2, (1.3, 5), 0, 0.1))
    return hand


CLUTTER: list[Maker] = [chips, chips, coin, dice, dice, cards, cards, mahjong, paper, gadget, cup, fingers]
COVERS: list[Maker] = [chips, chips, coin, fingers, fingers, fingers, cards, paper]
