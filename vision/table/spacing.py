"""The gaps between a photo's tiles, judged against one another.

No gap has a fixed size: one table lays its tiles touching, and the next a width apart. So a gap is taken
as a logarithm, where only ratios matter, and is compared with what is usual in the same photo.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from vision.geometry import Array, gaps

Tiles = tuple[int, ...]  # indexes of outlines

# In tile widths. A smaller gap cannot be told from none, since outlines are not exact.
_TOUCHING = 0.12
# Added to each gap, so that the same small error matters less between near tiles than a ratio would have it.
_CUSHION = 0.25
# In a round, about half of the links that join all the tiles lie inside groups, and a third between the
# groups of a hand. So these quantiles of their lengths are a usual link of each kind.
_QUANTILES = np.array([0.3, 0.72])
# In widths. Bounds for a photo of a few tiles, or of no round, where those quantiles mean little.
_GROUP_LIMITS = (0.22, 1.3)
_USUAL_BETWEEN_LIMITS = (0.6, 4)


def scaled(gap: Array | float) -> Array:
    return np.asarray(np.log(np.maximum(gap, _TOUCHING) + _CUSHION))


def shortest_links(lengths: Array) -> Array:
    """For each square of lengths (n, k, k), the k - 1 shortest that join all: its minimum spanning tree."""
    rows, links = np.arange(len(lengths)), np.empty((len(lengths), lengths.shape[1] - 1))
    joined, to_the_joined = np.zeros(lengths.shape[:2], bool), np.full(lengths.shape[:2], np.inf)
    newest = np.zeros(len(lengths), int)
    for step in range(links.shape[1]):
        joined[rows, newest] = True
        to_the_joined = np.where(joined, np.inf, np.minimum(to_the_joined, lengths[rows, newest]))
        newest = to_the_joined.argmin(axis=1)
        links[:, step] = to_the_joined[rows, newest]
    return links


@dataclass(frozen=True, eq=False)
class Spacing:
    """For tiles seen from above, in tile widths. Every length here is on the scale of `scaled`."""

    rectangles: Array
    lengths: Array  # between each two
    group_limit: float  # a shorter link is likelier to lie inside a group than between two
    usual_between: float  # the usual link between a hand's groups

    @classmethod
    def of(cls, rectangles: Array) -> Self:
        lengths = scaled(gaps(rectangles))
        links = np.sort(shortest_links(lengths[None])[0]) if len(rectangles) > 1 else np.zeros(1)
        inside, between = np.interp(_QUANTILES * (len(links) - 1), np.arange(len(links)), links)
        group_limit = np.clip((inside + between) / 2, *scaled(np.array(_GROUP_LIMITS)))
        return cls(
            rectangles, lengths, group_limit, np.clip(between, *scaled(np.array(_USUAL_BETWEEN_LIMITS)))
        )

    def __len__(self) -> int:
        return len(self.rectangles)

    def for_others(self, rectangles: Array) -> Self:
        """Other tiles on the same table, judged by what is usual among these."""
        return replace(self, rectangles=rectangles, lengths=scaled(gaps(rectangles)))

    def among(self, tiles: Tiles) -> Array:
        return self.lengths.take(tiles, axis=0).take(tiles, axis=1)

    def between(self, some: Tiles, others: Tiles) -> float:
        return float(self.lengths.take(some, axis=0).take(others, axis=1).min())

    def links(self, tiles: Tiles) -> Array:
        """The shortest links that join these tiles, shortest first."""
        return np.sort(shortest_links(self.among(tiles)[None])[0])

    def clusters(self, tiles: Tiles, limit: float) -> list[Tiles]:
        """The tiles, parted wherever the link between them is this long or longer."""
        joined = (self.among(tiles) < limit) | np.eye(len(tiles), dtype=bool)
        while ((further := joined @ joined) != joined).any():
            joined = further
        clusters: dict[int, Tiles] = {}
        for tile, first in zip(tiles, joined.argmax(axis=1).tolist(), strict=True):
            clusters[first] = (*clusters.get(first, ()), tile)
        return list(clusters.values())
