"""What every prop on the table is built from: a painted top on a rounded solid."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import (
    flat,
    hsv,
    turn,
)
from vision.training.render.stage import Slab, rounded_box

PIXELS = 36  # for each tile width
RED, BLACK, GREEN, BLUE = hsv(355, 0.85, 0.8), hsv(0, 0, 0.08), hsv(150, 0.8, 0.45), hsv(225, 0.8, 0.55)


def moved(slabs: list[Slab], centre: Array, angle: float, lift: float = 0) -> list[Slab]:
    return [
        replace(
            slab, centre=slab.centre @ turn(angle) + centre, angle=slab.angle + angle, base=slab.base + lift
        )
        for slab in slabs
    ]


def blank(width: float, length: float, colour: Array) -> Array:
    return flat((int(width * PIXELS), int(length * PIXELS)), colour).astype(np.uint8)


def off_white(rng: Generator) -> Array:
    return hsv(rng.uniform(30, 70), rng.uniform(0, 0.3), rng.uniform(0.8, 1))


def solid(
    top: Array,
    thickness: float,
    radius: float,
    at: tuple[float, float] = (0, 0),
    angle: float = 0,
    base: float = 0,
) -> Slab:
    width, length = top.shape[1] / PIXELS, top.shape[0] / PIXELS
    rim = rounded_box(width, length, min(radius, width / 2, length / 2))
    return Slab(
        top, (width, length), rim, top[2, top.shape[1] // 2] * 0.7, np.array(at), angle, base, thickness
    )
