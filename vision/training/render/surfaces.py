"""What the tiles lie on."""

import cv2
import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import (
    any_colour,
    clouds,
    disc,
    flat,
    grain,
    hsv,
    log_uniform,
    pick,
    scribble,
    spread,
)


def surface(rng: Generator, side: int) -> Array:
    """A square 8-bit texture, sometimes with the table's edge and a floor beyond it."""
    texture = _material(rng, side)
    if rng.random() < 0.25:
        beyond = np.ones((side, side), np.uint8)
        radius = side * log_uniform(rng, 0.45, 3)
        centre = np.array([side / 2, radius + side * rng.uniform(0.05, 0.35)])
        cv2.circle(beyond, centre.astype(int).tolist(), int(radius), (0,), -1)
        texture[beyond > 0] = flooring(rng, side)[beyond > 0]
    return np.asarray(texture.clip(0, 255).astype(np.uint8))


def flooring(rng: Generator, side: int) -> Array:
    """What shows beyond the table's edge: a floor, or the jumble of a room."""
    texture = pick(rng, [_material, _flagstones, _jumble], [2, 3, 2])(rng, side) * rng.uniform(0.4, 1)
    return np.asarray(texture.clip(0, 255).astype(np.uint8))


def squared(rng: Generator, side: int) -> Array:
    """A chequered cloth or a tiled floor, in which each square could be a tile's back."""
    texture = pick(rng, [_chequers, _checks, _flagstones, _thin_joints], [4, 1, 1, 4])(rng, side)
    return np.asarray(texture.clip(0, 255).astype(np.uint8))


def _thin_joints(rng: Generator, side: int) -> Array:
    """A far floor as the view from overhead has it: drawn out, and with the joints blurred one way."""
    pitch = side * log_uniform(rng, 0.04, 0.13)

    def joints(apart: float) -> Array:
        from_the_nearest = np.abs(np.arange(side, dtype=np.float32) % apart - apart / 2)
        width = pitch * rng.uniform(0.03, 0.14)
        return np.asarray(np.exp(-((from_the_nearest / width) ** 2)) * rng.uniform(0.2, 0.9), np.float32)

    shade = np.maximum(joints(pitch)[:, None], joints(pitch * rng.uniform(1, 3.2)))
    return np.asarray(pick(rng, [_stone, _wood, _felt])(rng, side) * spread(1 - shade))


def _jumble(rng: Generator, side: int) -> Array:
    """Patches of every size and material, one upon another."""
    room = _felt(rng, side).clip(0, 255).astype(np.uint8)
    for _ in range(8):
        size = int(side * log_uniform(rng, 0.1, 0.5))
        left, top = rng.integers(side - size, size=2)
        patch = pick(rng, [_fabric, _material])(rng, max(size, 100))[:size, :size]
        width = size // pick(rng, [1, 2, 4])
        room[top : top + size, left : left + width] = patch[:, :width].clip(0, 255)
        scribble(rng, room, 6, side * log_uniform(rng, 0.01, 0.1))
    return room.astype(np.float32)


def _fabric(rng: Generator, side: int) -> Array:
    """Woven, knitted or perforated, as a seat or a place mat is. Its bumps lie in rows, as pips do."""
    pitch = max(3, side * log_uniform(rng, 0.004, 0.04))
    steps = np.arange(side, dtype=np.float32) * np.float32(2 * np.pi / pitch)
    sag = clouds(rng, (side, side), (5, 5)) * np.float32(rng.uniform(0, 2))
    warp, weft = np.sin(steps + sag), np.sin(steps[:, None] / np.float32(rng.uniform(1, 1.6)) + sag.T)
    bumps = pick(rng, [warp * weft, (warp + weft) / 2, np.maximum(warp, weft)])
    bumps = np.tanh((bumps - np.float32(rng.uniform(0, 0.6))) * np.float32(rng.uniform(1, 6)))
    bumps += grain(rng, side, side) * np.float32(rng.uniform(0, 0.5))
    ground = _felt(rng, side)
    thread = flat((side, side), pick(rng, [any_colour(rng), hsv(0, 0, rng.uniform(0, 1))]))
    return np.asarray(ground + (thread - ground) * spread((bumps + 1) * np.float32(rng.uniform(0.1, 0.5))))


def _material(rng: Generator, side: int) -> Array:
    makers = [_wood, _felt, _checks, _chequers, _flagstones, _dots, _print, _stone, _fabric]
    return pick(rng, makers, [9, 5, 1.5, 2, 2, 0.8, 1.7, 2, 3.5])(rng, side)


def _wood(rng: Generator, side: int) -> Array:
    size = (side, side)
    dark = rng.random() < 0.5
    colour = hsv(
        rng.uniform(12, 42),
        rng.uniform(0.1, 0.7),
        rng.uniform(0.14, 0.45) if dark else rng.uniform(0.45, 0.95),
    )
    fibres = clouds(rng, size, (int(rng.integers(3, 20)), int(side * rng.uniform(0.15, 0.6))))
    rings = np.sin(clouds(rng, size, (2, 6)) * rng.uniform(2, 14))
    tone = 1 + fibres * rng.uniform(0.02, 0.25 if dark else 0.12) + rings * rng.uniform(0, 0.1)
    if rng.random() < 0.35:
        planks = grain(rng, int(rng.integers(4, 24)), int(rng.integers(1, 6)))
        tone += cv2.resize(planks, size, interpolation=cv2.INTER_NEAREST) * rng.uniform(0.03, 0.14)
    return flat(size, colour) * spread(tone)


def _felt(rng: Generator, side: int) -> Array:
    green = hsv(rng.uniform(100, 170), rng.uniform(0.5, 1), rng.uniform(0.25, 0.7))
    neutral = hsv(rng.uniform(0, 360), rng.uniform(0, 0.15), rng.uniform(0.04, 1))
    colour = pick(rng, [green, any_colour(rng), neutral])
    return flat((side, side), colour) * spread(1 + grain(rng, side, side) * rng.uniform(0, 0.14))


def _checks(rng: Generator, side: int) -> Array:
    def stripes() -> Array:
        return (np.arange(side) / (side * log_uniform(rng, 0.012, 0.2)) % 1 < rng.uniform(0.1, 0.6)).astype(
            np.float32
        )

    share = spread(stripes()[:, None] * 0.5 + stripes() * pick(rng, [0, 0.5, 0.5]))
    return np.asarray(_felt(rng, side) * (1 - share) + flat((side, side), any_colour(rng)) * share)


def _chequers(rng: Generator, side: int) -> Array:
    steps = np.arange(side) // max(3, int(side * log_uniform(rng, 0.015, 0.16)))
    pale = hsv(rng.uniform(30, 70), rng.uniform(0, 0.2), rng.uniform(0.7, 1))
    colours = np.array([any_colour(rng), pick(rng, [pale, any_colour(rng)], [4, 1])])
    return np.asarray(colours[(steps[:, None] + steps) % 2])


def _flagstones(rng: Generator, side: int) -> Array:
    """A tiled floor. Seen past the table's edge, its slabs can be as large as tiles, and as long."""
    pitch, joint = side * log_uniform(rng, 0.025, 0.2), rng.uniform(0.04, 0.16)
    longer = pick(rng, [1, rng.uniform(1, 2.4)])
    rows, columns = (np.arange(side) % (pitch * stretch) < max(1, pitch * joint) for stretch in (1, longer))
    stone = pick(rng, [_stone, _wood, _felt])(rng, side)
    grout = pick(rng, [stone[0, 0] * rng.uniform(0.2, 0.7), any_colour(rng)], [3, 1])
    stone[rows[:, None] | columns] = grout
    return stone


def _dots(rng: Generator, side: int) -> Array:
    pitch = max(6, int(side * log_uniform(rng, 0.02, 0.14)))
    cell = flat((pitch, pitch), any_colour(rng)).astype(np.uint8)
    colour = pick(rng, [any_colour(rng), hsv(0, 0, 0.95), hsv(0, 0.9, 0.8), hsv(0, 0, 0.05)])
    disc(cell, np.full(2, pitch / 2), pitch * rng.uniform(0.12, 0.42), colour)
    return np.tile(cell, (side // pitch + 1, side // pitch + 1, 1))[:side, :side].astype(np.float32)


def _print(rng: Generator, side: int) -> Array:
    cloth = _felt(rng, side).clip(0, 255).astype(np.uint8)
    scribble(rng, cloth, int(rng.integers(15, 140)), side * log_uniform(rng, 0.015, 0.09))
    return cloth.astype(np.float32)


def _stone(rng: Generator, side: int) -> Array:
    veins = sum(
        clouds(rng, (side, side), (cells, cells)) * rng.uniform(0, 0.13) for cells in (4, 14, 50, 130)
    )
    return flat(
        (side, side), hsv(rng.uniform(0, 360), rng.uniform(0, 0.3), rng.uniform(0.15, 0.95))
    ) * spread(np.asarray(1 + veins))
