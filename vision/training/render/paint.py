"""Small painting tools that the rest of the renderer shares."""

import colorsys
import math
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import TypeVar

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array

T = TypeVar("T")


def pick(rng: Generator, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
    shares = list(accumulate(weights or [1] * len(options)))
    return options[bisect_left(shares, rng.random() * shares[-1])]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def hsv(hue_degrees: float, saturation: float, value: float) -> Array:
    return np.array(colorsys.hsv_to_rgb(hue_degrees / 360 % 1, saturation, value), np.float32) * 255


def any_colour(rng: Generator) -> Array:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 1), rng.uniform(0.1, 1))


def turn(angle: float) -> Array:
    """The matrix that turns row vectors clockwise on the screen."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, sin], [-sin, cos]])


@cache
def _noise_bank() -> Array:
    return np.random.default_rng(0).standard_normal(1 << 23, dtype=np.float32)


def grain(rng: Generator, *shape: int) -> Array:
    """White noise, cut from one bank because drawing it afresh is most of a scene's cost."""
    bank, count = _noise_bank(), int(np.prod(shape))
    if count >= len(bank):
        return rng.standard_normal(shape, dtype=np.float32)
    start = rng.integers(len(bank) - count)
    return bank[start : start + count].reshape(shape)


def clouds(rng: Generator, size: tuple[int, int], cells: tuple[int, int]) -> Array:
    """Smooth noise of a (width, height), with about so many bumps each way."""
    return cv2.resize(grain(rng, cells[1], cells[0]), size, interpolation=cv2.INTER_CUBIC)


def spread(plane: Array) -> Array:
    """One plane as three channels, which NumPy multiplies faster than it broadcasts."""
    return cv2.merge([plane, plane, plane])


def flat(size: tuple[int, int], colour: Array) -> Array:
    row = np.tile(np.asarray(colour, np.float32), (1, size[0], 1))
    return np.repeat(row, size[1], axis=0)


def ink(colour: Array) -> list[float]:
    return [float(channel) for channel in colour]


def _fixed(points: Array) -> Array:
    return np.asarray(np.rint(points * 16 - 8), np.int32)


def polygon(image: Array, points: Array, colour: Array) -> None:
    cv2.fillPoly(image, [_fixed(points)], ink(colour), cv2.LINE_AA, shift=4)


def disc(image: Array, centre: Array, radius: float, colour: Array, thickness: int = -1) -> None:
    cv2.circle(image, _fixed(centre).tolist(), int(radius * 16), ink(colour), thickness, cv2.LINE_AA, 4)


def stroke(image: Array, points: Array, colour: Array, thickness: float = 1) -> None:
    cv2.polylines(image, [_fixed(points)], False, ink(colour), max(1, int(thickness)), cv2.LINE_AA, 4)


def scribble(rng: Generator, image: Array, count: int, scale: float) -> None:
    """Cover an 8-bit picture with random marks about `scale` pixels large."""
    palette = [any_colour(rng) for _ in range(3)]
    for _ in range(count):
        centre, colour = rng.random(2) * image.shape[1::-1], pick(rng, palette)
        shape = rng.random()
        if shape < 0.35:
            disc(image, centre, scale * rng.uniform(0.1, 0.6), colour, pick(rng, [-1, -1, 1, 2]))
        elif shape < 0.7:
            polygon(image, centre + rng.normal(0, scale * 0.6, (4, 2)), colour)
        else:
            stroke(image, centre + rng.normal(0, scale, (3, 2)), colour, rng.uniform(1, 2 + scale / 6))
