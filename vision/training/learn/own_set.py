"""A player's set, cut from their photos, for the renderer to lay on any table under any light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from scorer.tiles import FACES, Tile
from vision.geometry import Array
from vision.networks.encodings import BACK
from vision.training.learn.photos import Cutting, Study
from vision.training.render.paint import flat, pick
from vision.training.render.stage import Slab, rounded_box
from vision.training.render.tileset import TileSet

# The renderer adds blur of its own, so a picture with under this share of the best one's detail is left out.
_LEAST_DETAIL = 0.5
_MOST_PICTURES_A_FACE = 24
# Any other paint than red is taken for none, and the colour classifier then stays out of the way.
_LEAST_REDS_SEEN = 0.7

# These faces are bare in the middle, between these shares of their length.
_BAREST_FACES, _BARE_PART = (Tile(1, 1), Tile(2, 1), Tile(2, 2)), (0.375, 0.625)


@dataclass(frozen=True)
class OwnSet:
    pictures: dict[Tile, list[Array]]
    length: float
    painted: bool

    @classmethod
    def of(cls, studies: Sequence[Study]) -> Self:
        cuttings = [cutting for one in studies for cutting in one.cuttings]
        pictures = {face: _best([one for one in cuttings if one.face == face]) for face in FACES}
        reds_seen = [seen for one in studies for seen in one.reds_seen]
        return cls(
            pictures={face: some for face, some in pictures.items() if some},
            length=float(np.median([one.length for one in studies])),
            painted=sum(reds_seen) > _LEAST_REDS_SEEN * len(reds_seen),
        )


def _best(cuttings: list[Cutting]) -> list[Array]:
    ranked = sorted(cuttings, key=lambda one: -one.detail)[:_MOST_PICTURES_A_FACE]
    return [one.pixels for one in ranked if one.detail >= _LEAST_DETAIL * ranked[0].detail]


class PhotographedSet(TileSet):
    """Its faces are the pictures. Its thickness and sides are not known, and stay random."""

    def __init__(self, own: OwnSet, rng: Generator, resolution: int) -> None:
        super().__init__(rng, "black", resolution)
        self._pictures = own.pictures
        self.length = own.length * rng.uniform(0.96, 1.04)
        self.rim = rounded_box(1, self.length, rng.uniform(0.02, 0.1))
        body = np.median(pick(rng, pick(rng, list(own.pictures.values()))), axis=(0, 1))
        side = body * rng.uniform(0.45, 1.05)
        self.finish = replace(self.finish, body=body, side=side, red=self.finish.red if own.painted else None)

    def slab(self, tile: Tile | None, centre: Array, angle: float, base: float = 0) -> Slab:
        rng, size = self.rng, (self.resolution, round(self.resolution * self.length))
        if tile is None:
            top, label = self._back(size), BACK
        else:
            face = tile if tile in self._pictures else pick(rng, list(self._pictures))
            picture = pick(rng, self._pictures[face])[:: pick(rng, [1, -1]), :: pick(rng, [1, -1])]
            top, label = cv2.resize(picture, size).astype(np.float32), FACES.index(face)
            top *= rng.uniform(0.9, 1.1)
        return Slab(
            top, (1, self.length), self.rim, self.finish.side, centre, angle, base, self.thickness, label
        )

    def _back(self, size: tuple[int, int]) -> Array:
        """Plain, or with the grain that the faces have between their marks, which must not pass for pips."""
        rng, pictures = self.rng, [one for face in _BAREST_FACES for one in self._pictures.get(face, [])]
        if not pictures or rng.random() < 0.25:
            return flat(size, self.finish.body)
        picture = pick(rng, pictures)
        start, end = (round(share * len(picture)) for share in _BARE_PART)
        # Each strip is slid across, so that the back shows no rows.
        strips = [
            np.roll(picture[start:end], rng.integers(picture.shape[1]), axis=1)[:: pick(rng, [1, -1])]
            for _ in range(4)
        ]
        return cv2.resize(np.vstack(strips), size).astype(np.float32)
