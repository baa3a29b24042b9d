"""What lies on a kitchen table besides the game, and the arms of those who sit at it."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import any_colour, disc, hsv, ink, pick, scribble
from vision.training.render.props import BLACK, PIXELS, RED, blank, off_white, solid
from vision.training.render.stage import Slab


def match(rng: Generator) -> list[Slab]:
    stick = blank(0.14, 1.8, hsv(40, rng.uniform(0.2, 0.5), rng.uniform(0.7, 0.95)))
    stick[: PIXELS // 5] = pick(rng, [RED, BLACK, RED * 0.5])
    return [solid(stick, 0.09, 0.05)]


def plate(rng: Generator) -> list[Slab]:
    """With nuts or sweets, which are as round and as large as pips."""
    size = rng.uniform(3.5, 7)
    top = blank(size, size, pick(rng, [off_white(rng), any_colour(rng)], [3, 1]))
    colours = [any_colour(rng), pick(rng, [RED, BLACK, any_colour(rng)])]
    for spot in rng.normal(0.5, 0.12, (rng.integers(25), 2)):
        disc(top, spot * len(top), PIXELS * rng.uniform(0.12, 0.35), pick(rng, colours))
    return [solid(top, 0.3, size)]


def notepad(rng: Generator) -> list[Slab]:
    top = blank(rng.uniform(3, 6), rng.uniform(4, 8), off_white(rng))
    top[:: int(rng.integers(8, 16))] = hsv(220, rng.uniform(0, 0.5), rng.uniform(0.4, 0.8))
    if rng.random() < 0.5:
        scribble(rng, top, int(rng.integers(12)), PIXELS * 0.4)
    return [solid(top, rng.uniform(0.05, 0.4), 0.05)]


def keyboard(rng: Generator) -> list[Slab]:
    body, letters = pick(rng, [(BLACK, off_white(rng)), (off_white(rng), BLACK)], [3, 1])
    top, pitch = blank(rng.uniform(5, 10), rng.uniform(3, 5), body * 0.6), int(PIXELS * rng.uniform(0.5, 0.8))
    for y in range(2, len(top) - pitch, pitch):
        for x in range(int(rng.integers(pitch // 2)), top.shape[1] - pitch, pitch):
            top[y : y + pitch - 3, x : x + pitch - 3] = body * 0.85 + 25
            cv2.putText(top, chr(rng.integers(48, 91)), (x + 4, y + pitch // 2), 0, 0.35, ink(letters))
    return [solid(top, 0.4, 0.2)]


def arm(rng: Generator) -> list[Slab]:
    """A hand flat on the table, a wrist and a sleeve. A finger is about as long and wide as a tile."""
    skin = hsv(rng.uniform(10, 30), rng.uniform(0.2, 0.6), rng.uniform(0.3, 0.98))
    fan = rng.uniform(0, 0.16)

    def limb(width: float, length: float, colour: Array) -> Array:
        top = blank(width, length, colour)
        return np.asarray(top * (1 - 0.35 * np.linspace(-1, 1, top.shape[1], dtype=np.float32)[:, None] ** 2))

    fingers = [
        solid(limb(0.72, 3.4, skin), 0.5, 0.36, (n * (0.76 + fan), abs(n) * 0.3 - 3), n * fan)
        for n in (-1.5, -0.5, 0.5, 1.5)
    ]
    return [
        *fingers,
        solid(limb(0.8, 2.6, skin), 0.5, 0.4, (2.1, -0.2), 0.6),
        solid(limb(3.3, 3.8, skin), 0.7, 1.1),
        solid(limb(2.3, 4, skin), 0.8, 0.8, (0, 3)),
        solid(limb(3, 7, any_colour(rng)), 1.2, 0.6, (0, 7)),
    ]
