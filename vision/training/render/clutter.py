"""Things on a table that are not face-up Chinese dominoes. Each maker builds one at the origin."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.training.render.cards import cards
from vision.training.render.household import arm, keyboard, match, notepad, plate
from vision.training.render.lookalikes import dice, mahjong, printed_box
from vision.training.render.paint import (
    any_colour,
    clouds,
    disc,
    hsv,
    ink,
    pick,
    spread,
    turn,
)
from vision.training.render.props import BLACK, BLUE, GREEN, RED, blank, off_white, solid
from vision.training.render.stage import Slab

Maker = Callable[[Generator], list[Slab]]

_CHIP_THICKNESS = 0.133


def chips(rng: Generator) -> list[Slab]:
    """A few chips, stacked or spilt."""
    return _chips(rng, int(rng.integers(1, 6)), rng.uniform(1.1, 1.9), pick(rng, [0.05, 0.6]))


def stake(rng: Generator, count: int) -> list[Slab]:
    """A stack of chips of the usual size: 39 mm across, and 50 mm tall for 15."""
    return _chips(rng, count, 1.56, 0.035)


def any_stake(rng: Generator) -> list[Slab]:
    return stake(rng, pick(rng, [3, 7, 15], [3, 2, 1]))


def _chips(rng: Generator, count: int, size: float, scatter: float) -> list[Slab]:
    body = pick(rng, [RED, BLACK, GREEN, BLUE, off_white(rng), any_colour(rng)]) + rng.uniform(0, 35)
    top = blank(size, size, body.clip(0, 255))
    middle, trim = np.full(2, len(top) / 2), pick(rng, [off_white(rng), any_colour(rng)], [4, 1])
    side_spots = []
    for angle in np.linspace(0, 2 * np.pi, pick(rng, [4, 6, 6, 8]), endpoint=False):
        disc(top, middle + np.array([len(top) * 0.45, 0]) @ turn(angle), len(top) * 0.085, trim)
        edge = np.array([[0.5, -0.08], [0.5, 0.08], [0.5, 0.08], [0.5, -0.08]]) @ turn(angle) * size
        side_spots.append((np.column_stack([edge, np.array([0, 0, 1, 1]) * _CHIP_THICKNESS]), trim * 0.8))
    if rng.random() < 0.6:
        disc(top, middle, len(top) * rng.uniform(0.15, 0.3), trim, pick(rng, [-1, 1, 2]))
    chip = replace(solid(top, _CHIP_THICKNESS, size), side=body * 0.7, side_spots=tuple(side_spots))
    return [
        replace(
            chip,
            centre=rng.normal(0, scatter, 2) * min(n, 1),
            angle=rng.uniform(0, 6),
            base=n * chip.thickness,
        )
        for n in range(count)
    ]


def card(rng: Generator) -> list[Slab]:
    """A plain slip, about as large as a tile."""
    colour = pick(rng, [off_white(rng) * rng.uniform(0.6, 1), any_colour(rng)])
    return [solid(blank(rng.uniform(1, 1.3), rng.uniform(2.2, 3), colour), 0.02, 0.02)]


def coin(rng: Generator) -> list[Slab]:
    """Or a counter, which may have the very colour of a pip."""
    size = rng.uniform(0.6, 1.2)
    metal = hsv(rng.uniform(20, 55), rng.uniform(0, 0.7), rng.uniform(0.45, 0.9))
    metal = pick(rng, [metal, off_white(rng), RED, BLACK + 30], [4, 1, 1, 1])
    top = blank(size, size, metal)
    relief = top * spread(1 + 0.13 * clouds(rng, top.shape[1::-1], (9, 9)))
    return [solid(relief, 0.08, size)]


def small_change(rng: Generator) -> list[Slab]:
    """A stake of coins or matches, as they fell."""
    piece, scatter = pick(rng, [coin, match], [2, 1]), rng.uniform(0.4, 1.1)
    return [
        replace(slab, centre=rng.normal(0, scatter, 2), angle=rng.uniform(0, 6), base=n * 0.01)
        for n in range(rng.integers(2, 8))
        for slab in piece(rng)
    ]


def paper(rng: Generator) -> list[Slab]:
    paper_colour, ink_colour = pick(
        rng, [(off_white(rng), BLACK), (BLACK, off_white(rng)), (any_colour(rng), any_colour(rng))], [3, 1, 1]
    )
    top, scale = blank(rng.uniform(1, 6), rng.uniform(1, 6), paper_colour), rng.uniform(0.3, 1.1)
    for y in range(int(28 * scale), len(top), int(34 * scale)):
        words = "".join(rng.choice(list("aeo08OB5%:. xnmrst"), 30))
        cv2.putText(top, words, (4, y), 0, scale, ink(pick(rng, [ink_colour, RED], [6, 1])), 1 + int(scale))
    return [solid(top, 0.02, 0.02)]


def gadget(rng: Generator) -> list[Slab]:
    """A phone, or a remote control with its grid of buttons."""
    top = blank(rng.uniform(1.6, 3.2), rng.uniform(4, 7), hsv(220, 0.1, rng.uniform(0.03, 0.3)))
    if rng.random() < 0.6:
        pitch, colour = top.shape[1] / int(rng.integers(2, 6)), pick(rng, [off_white(rng), any_colour(rng)])
        for y in np.arange(pitch, len(top) - pitch / 2, pitch):
            for x in np.arange(pitch / 2, top.shape[1], pitch):
                disc(top, np.array([x, y]), pitch * 0.3, pick(rng, [colour, RED, any_colour(rng)], [8, 1, 1]))
    return [solid(top, 0.4, 0.35)]


def remote(rng: Generator) -> list[Slab]:
    """A slim one, whose buttons have the colours of pips. Only its size and their number give it away."""
    width, columns = rng.uniform(1.5, 2.3), pick(rng, [2, 3], [3, 1])
    body, keys = pick(rng, [(BLACK + rng.uniform(0, 50), off_white(rng)), (off_white(rng), BLACK)], [4, 1])
    top = blank(width, width * rng.uniform(2.9, 4.4), body)
    pitch, radius = top.shape[1] * rng.uniform(0.3, 0.5), top.shape[1] / columns * rng.uniform(0.16, 0.3)
    red_rows = pick(rng, [0, 1, 2], [1, 3, 1])
    for row, y in enumerate(np.arange(pitch * 0.8, len(top) - pitch / 2, pitch)):
        for x in np.linspace(0, top.shape[1], 2 * columns + 1)[1::2]:
            disc(top, np.array([x, y]), radius, RED if row < red_rows else keys)
    return [solid(top, rng.uniform(0.3, 0.7), rng.uniform(0.03, 0.3))]


def cup(rng: Generator) -> list[Slab]:
    size = rng.uniform(2.2, 3.5)
    top = blank(size, size, pick(rng, [off_white(rng), any_colour(rng)]))
    disc(
        top, np.full(2, len(top) / 2), len(top) * 0.42, hsv(25, rng.uniform(0.2, 0.9), rng.uniform(0.1, 0.7))
    )
    disc(top, rng.uniform(0.3, 0.7, 2) * len(top), len(top) * 0.04, off_white(rng))
    return [solid(top, rng.uniform(1, 2.5), size)]


def fingers(rng: Generator) -> list[Slab]:
    """One to four fingers, the first with its tip on the origin."""
    skin, width = (
        hsv(rng.uniform(10, 30), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.98)),
        rng.uniform(0.6, 0.9),
    )
    top = blank(width, 3.6, skin)
    disc(
        top,
        np.array([0.5, 0.6]) * top.shape[1],
        top.shape[1] * 0.3,
        pick(rng, [skin * 0.7 + 70, RED], [8, 1]),
    )
    roundness = 1 - 0.35 * np.linspace(-1, 1, top.shape[1], dtype=np.float32)[:, None] ** 2
    count = int(rng.integers(1, 5))
    hand = [
        solid(top * roundness, 0.2, width, (n * width * 1.1, 1.4 + 0.3 * n), -0.07 * n, 0.1)
        for n in range(count)
    ]
    if count > 2:
        hand.append(solid(blank(3.4, 4, skin * 0.92), 0.35, 1.2, (1.3, 5), 0, 0.1))
    return hand


CLUTTER: list[Maker] = [
    chips,
    any_stake,
    coin,
    dice,
    dice,
    cards,
    cards,
    mahjong,
    paper,
    gadget,
    remote,
    cup,
    fingers,
    printed_box,
    small_change,
    small_change,
    plate,
    notepad,
    keyboard,
    arm,
]
COVERS: list[Maker] = [chips, chips, coin, fingers, fingers, fingers, cards, paper, card]
