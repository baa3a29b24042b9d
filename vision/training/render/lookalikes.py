"""What has pips and is no tile: dice, mahjong tiles, and dominoes printed on a box."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import UNIT_CORNERS, Array
from vision.training.render.paint import any_colour, disc, ink, pick, polygon, scribble, stroke, turn
from vision.training.render.props import BLACK, BLUE, GREEN, PIXELS, RED, blank, off_white, solid
from vision.training.render.stage import Slab
from vision.training.render.western import DIE_SPOTS

_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(10) * np.pi / 5])


def dice(rng: Generator, colours: tuple[Array, Array] | None = None) -> list[Slab]:
    """`colours` are those of the body and of the pips, in place of the usual ones."""
    size = rng.uniform(0.6, 1.6)
    schemes = [(off_white(rng), BLACK), (off_white(rng), BLUE), (BLACK, off_white(rng))]
    body, paint = colours or pick(rng, [*schemes, (any_colour(rng), off_white(rng))], [5, 1, 1, 1])
    chinese, in_a_row, pitch = rng.random() < 0.4, rng.random() < 0.25, size * rng.uniform(1.15, 1.7)
    body = body * pick(rng, [1, rng.uniform(0.2, 0.7)], [3, 1])
    radius, roundness = rng.uniform(0.075, 0.115), rng.uniform(0.08, 0.3)

    def pips(count: int) -> list[tuple[Array, Array]]:
        """Each as a polygon in a face that spans -0.5 to 0.5, and its colour."""
        colour = RED if chinese and count in (1, 4) else paint
        circle = _CIRCLE * (0.18 if chinese and count == 1 else radius)
        return [(spot * 0.25 + circle, colour) for spot in DIE_SPOTS[count]]

    slabs = []
    for n in range(rng.integers(1, 4)):
        top, counts = blank(size, size, body), rng.permutation(6) + 1
        for points, colour in pips(counts[0]):
            polygon(top, (points + 0.5) * len(top), colour)
        side_spots = tuple(
            (_on_a_side(points, side) * size, colour * 0.8)
            for side in range(4)
            for points, colour in pips(counts[side + 1])
        )
        at = (n * pitch, 0) if in_a_row else (n * size * 1.5, rng.normal(0, size / 2))
        die = solid(top, size, size * roundness, at, rng.normal(0, 0.15 if in_a_row else 2))
        slabs.append(replace(die, side_spots=side_spots))
    return slabs


def _on_a_side(points: Array, side: int) -> Array:
    """Points of a face, stood upright on one side of a cube that is one unit large."""
    footprint = np.column_stack([points[:, 0], np.full(len(points), -0.5)]) @ turn(side * np.pi / 2)
    return np.column_stack([footprint, points[:, 1] + 0.5])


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
    for spot in (0.5 + DIE_SPOTS[count] * (0.22, 0.28)) * size:
        colour = pick(rng, [RED, GREEN, BLUE, BLACK])
        if suit == "sticks":
            stroke(top, spot + np.array([[0, -0.1], [0, 0.1]]) * size, colour, size[0] / 10)
        else:
            disc(top, spot, radius, colour, pick(rng, [2, 3, -1]))
            disc(top, spot, radius * 0.3, pick(rng, [colour, RED, top[0, 0]]))
    return top


def printed_box(rng: Generator) -> list[Slab]:
    """A box or a board with lettering, and dominoes drawn on it in ink."""
    ground = pick(rng, [off_white(rng), any_colour(rng)])
    top = blank(rng.uniform(3, 6), rng.uniform(4, 8), ground)
    size = np.array(top.shape[1::-1])
    scribble(rng, top, int(rng.integers(0, 8)), PIXELS * 0.6)
    for _ in range(rng.integers(1, 4)):
        start = (rng.random(2) * size * (0.3, 1)).astype(int).tolist()
        word = pick(rng, ["DOMINO", "Dominoes", "DOUBLE 6", "28 pcs", "GAME"])
        cv2.putText(
            top, word, start, 0, rng.uniform(0.5, 1.3), ink(pick(rng, [BLACK, RED, any_colour(rng)])), 2
        )
    body = pick(rng, [ground, off_white(rng), any_colour(rng)], [3, 2, 1])
    line, width = BLACK if body.mean() > 100 else off_white(rng), PIXELS * rng.uniform(0.6, 1.4)
    for _ in range(rng.integers(1, 5)):
        frame, centre = turn(rng.uniform(0, np.pi)) * width, rng.uniform(0.25, 0.75, 2) * size
        corners = UNIT_CORNERS * (1, 2) @ frame + centre
        polygon(top, corners, body)
        stroke(top, np.concatenate([corners, corners[:1]]), line, 2)
        stroke(top, np.array([[-0.5, 0], [0.5, 0]]) @ frame + centre, line, 2)
        for half in (-0.5, 0.5):
            for spot in DIE_SPOTS[rng.integers(0, 7)]:
                disc(top, (spot * 0.26 + (0, half)) @ frame + centre, width * 0.09, line)
    return [solid(top, pick(rng, [0.03, rng.uniform(0.6, 1.6)]), 0.03)]
