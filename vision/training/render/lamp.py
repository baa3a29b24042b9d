"""A lamp's reflection in the glossy faces of tiles, and in a varnished table."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from vision.geometry import Array
from vision.training.render.paint import log_uniform, pick
from vision.training.render.props import blank, off_white, solid
from vision.training.render.stage import Slab


@dataclass(frozen=True, eq=False)
class Reflection:
    """A round patch of the table, in tile widths, in which a level face mirrors the lamp."""

    centre: Array
    radius: float
    edge: float  # the width over which it fades
    strength: float  # 1 turns black white

    @classmethod
    def random(cls, rng: Generator, centre: Array, strongest: float = 1.3) -> Self:
        edge = pick(rng, [rng.uniform(0.02, 0.1), rng.uniform(0.3, 1.5)])
        return cls(centre, log_uniform(rng, 1.2, 5), edge, rng.uniform(0.15, strongest))

    def share_at(self, points: Array) -> Array:
        """How far each point on the table is turned towards white."""
        depth = (self.radius - np.linalg.norm(points - self.centre, axis=-1)) / self.edge
        return np.asarray((self.strength * (0.5 + 0.5 * np.tanh(depth))).clip(0, 1), np.float32)


def reflection_in_the_table(rng: Generator, reflection: Reflection) -> list[Slab]:
    """The lamp's own image, where it is sharp and the table happens to be varnished."""
    if reflection.edge > 0.1 or rng.random() < 0.5:
        return []
    side = 2 * reflection.radius
    return [solid(blank(side, side, off_white(rng)), 0.001, side, tuple(reflection.centre))]
