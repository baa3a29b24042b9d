"""The heaviest set of items of which no two clash.

Taking the heaviest first is not enough. In a chain of dominoes, an outline across a seam can look as good
as a true one, and only the whole chain shows that it leaves halves over.
"""

import numpy as np

from vision.geometry import Array

Items = frozenset[int]

# Trying every way takes too long in a larger tangle, so there the heaviest item is taken on trust.
_LARGEST_TANGLE = 30


class Packing:
    def __init__(self, weights: Array, clashes: Array) -> None:
        self._weights: list[float] = weights.tolist()
        self._rivals = [frozenset(np.flatnonzero(row).tolist()) for row in clashes]
        self._everything = frozenset(range(len(weights)))
        self._known: dict[Items, Items] = {}

    def best(self) -> list[int]:
        lone = frozenset(item for item in self._everything if not self._rivals[item])
        return sorted(lone | self._best_of(self._everything - lone))

    def best_without(self, item: int) -> tuple[float, Items]:
        """How much lighter the best set is without an item, and which of its rivals that set takes."""
        if not self._rivals[item]:
            return self._weights[item], Items()
        tangle = self._tangle_of(item, self._everything)
        second = self._best_of(tangle - {item})
        return self._weight(self._best_of(tangle)) - self._weight(second), second & self._rivals[item]

    def _best_of(self, items: Items) -> Items:
        chosen = Items()
        while items:
            tangle = self._tangle_of(min(items), items)
            if tangle not in self._known:
                self._known[tangle] = self._best_of_tangle(tangle)
            chosen |= self._known[tangle]
            items -= tangle
        return chosen

    def _best_of_tangle(self, tangle: Items) -> Items:
        heaviest = max(tangle, key=self._weights.__getitem__)
        rivals = self._rivals[heaviest] & tangle
        with_it = self._best_of(tangle - rivals - {heaviest}) | {heaviest}
        if self._weights[heaviest] >= self._weight(rivals) or len(tangle) > _LARGEST_TANGLE:
            return with_it
        return max(with_it, self._best_of(tangle - {heaviest}), key=self._weight)

    def _tangle_of(self, item: int, items: Items) -> Items:
        """The item, its rivals, their rivals, and so on."""
        tangle, unvisited = {item}, [item]
        while unvisited:
            reached = (self._rivals[unvisited.pop()] & items) - tangle
            tangle |= reached
            unvisited += reached
        return frozenset(tangle)

    def _weight(self, items: Items) -> float:
        return sum(self._weights[item] for item in items)
