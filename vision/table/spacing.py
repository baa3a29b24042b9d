"""The gaps between a photo's tiles, judged against one another.

No gap has a fixed size: one table lays its tiles touching, and the next a width apart. So a gap is taken
as a logarithm, where only ratios matter, and is compared with what is usual in the same photo.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, gaps

Tiles = tuple[int, ...]  # indexes of outlines

# In tile widths. A smaller gap cannot be told from none, since outlines are not exact.
_TOUCHING = 0.12
# Added to each gap, so that the same small error matters less between near tiles than a ratio would have it.
_CUSHION = 0.25
# In a round, about half of the links that join all the tiles lie inside groups, and a third between the
# groups of a hand. So these quantiles of their lengths are a usual link of each kind.
_INSIDE_QUANTILE, _BETWEEN_QUANTILE = 0.3, 0.72
# In widths. Bounds for a photo of a few tiles, or of no round, where those quantiles mean little.
_GROUP_LIMITS = (0.22, 1.3)
_USUAL_BETWEEN_LIMITS = (0.6, 4)


class Link(NamedTuple):
    length: float  # on the scale of `scaled`
    one: int
    other: int


def scaled(gap: Array | float) -> Array:
    return np.asarray(np.log(np.maximum(gap, _TOUCHING) + _CUSHION))


class Spacing:
    """For tiles seen from above, in tile widths. Every length here is on the scale of `scaled`."""

    def __init__(self, rectangles: Array, measure: Callable[[Array], Array] = gaps) -> None:
        self.rectangles = rectangles
        self.count = len(rectangles)
        self._between: dict[tuple[Tiles, Tiles], float] = {}
        self.lengths: list[list[float]] = scaled(measure(rectangles)).tolist()
        lengths = [link.length for link in self.links(range(self.count))] or [0]
        inside, between = np.quantile(lengths, [_INSIDE_QUANTILE, _BETWEEN_QUANTILE])
        # A shorter link is likelier to lie inside a group than between two.
        self.group_limit = float(np.clip((inside + between) / 2, *scaled(np.array(_GROUP_LIMITS))))
        self.usual_between = float(np.clip(between, *scaled(np.array(_USUAL_BETWEEN_LIMITS))))

    def between(self, some: Tiles, others: Tiles) -> float:
        if (some, others) not in self._between:
            self._between[some, others] = min(self.lengths[one][other] for one in some for other in others)
        return self._between[some, others]

    def links_between(self, clusters: Sequence[Tiles]) -> list[float]:
        """The lengths of the shortest links that join these clusters."""
        to_the_joined = {cluster: self.between(clusters[0], cluster) for cluster in clusters[1:]}
        lengths = []
        while to_the_joined:
            nearest = min(to_the_joined, key=to_the_joined.__getitem__)
            lengths.append(to_the_joined.pop(nearest))
            for cluster, length in to_the_joined.items():
                to_the_joined[cluster] = min(length, self.between(nearest, cluster))
        return lengths

    def links(self, tiles: Sequence[int]) -> list[Link]:
        """The shortest links that join these tiles, shortest first: their minimum spanning tree."""
        tree_of = {tile: {tile} for tile in tiles}
        links = []
        for link in sorted(
            Link(self.lengths[one][other], one, other) for one, other in combinations(tiles, 2)
        ):
            if tree_of[link.one] is not tree_of[link.other]:
                joined = tree_of[link.one] | tree_of[link.other]
                tree_of.update(dict.fromkeys(joined, joined))
                links.append(link)
        return links

    def clusters(self, tiles: Sequence[int], limit: float) -> list[Tiles]:
        """The tiles, parted wherever the link between them is this long or longer."""
        cluster_of: dict[int, Tiles] = {tile: (tile,) for tile in tiles}
        for link in self.links(tiles):
            if link.length < limit:
                joined = tuple(sorted(cluster_of[link.one] + cluster_of[link.other]))
                cluster_of.update(dict.fromkeys(joined, joined))
        return list(dict.fromkeys(cluster_of.values()))
