"""Step 5, arrange: one photo's tiles into the table pair and hands. Tiles are numbers into the outlines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from vision.geometry import Array, centres, gaps, overhang
from vision.table.doubts import Code

Cluster = tuple[int, ...]
Hand = tuple[Cluster, ...]

# All in tile widths. Tiles of a group lie up to 0.3 apart, and groups usually 0.5 or more.
_TOUCHING = 0.36
_WIDEST_GAP_IN_A_GROUP = 0.8
# A measured gap is good to about 0.06, so a smaller difference could be the other way round.
_GROUP_MARGIN = 0.15
_WIDEST_GAP_IN_A_HAND = 3.5
_HAND_MARGIN = 0.6
# Near the frame a hand must be tighter, or it could be the ends of two that run out of the photo.
_NEAR_THE_FRAME = 2.5
_WIDEST_GAP_AT_THE_FRAME = 1.7
_MOST_HANDS = 5


@dataclass
class Layout:
    table: Cluster = ()
    hands: list[Hand] = field(default_factory=list)
    loose: Cluster = ()
    faults: list[tuple[Code, Cluster]] = field(default_factory=list)


def arrange(outlines: Array) -> Layout:
    """A legal layout if the tiles make one, or else the best guess. Faults say what is unclear."""
    if not len(outlines):
        return Layout()
    gap = gaps(outlines)
    hands, left_over = divmod(len(outlines), 6)
    if left_over in (0, 2) and hands <= _MOST_HANDS:
        sizes = sorted([1, 2, 3] * hands + [2] * (left_over // 2))
        groups = _link(gap, range(len(gap)), count=len(sizes))
        if sorted(map(len, groups)) == sizes:
            return _deal(gap, groups)
    return _guess(gap, centres(outlines))


def rank_splits(outlines: Array) -> list[Hand]:
    """Every way to part six tiles into groups of 1, 2 and 3, the likeliest first."""
    gap = gaps(outlines)
    costs: dict[Hand, float] = {}
    for triple in combinations(range(6), 3):
        rest = [tile for tile in range(6) if tile not in triple]
        for pair in combinations(rest, 2):
            single = tuple(tile for tile in rest if tile not in pair)
            links = sorted(gap[link] for link in combinations(triple, 2))[:2]
            costs[single, pair, triple] = gap[pair] + sum(links)
    return sorted(costs, key=costs.__getitem__)


def faults_at_the_frame(layout: Layout, outlines: Array, size: tuple[int, int]) -> list[tuple[Code, Cluster]]:
    """Hands whose parts lie far apart, and each so near the frame that more may lie beyond it."""
    faults: list[tuple[Code, Cluster]] = []
    for tiles in (sum(hand, ()) for hand in layout.hands):
        own = outlines[list(tiles)]
        near = overhang(own, size) > -_NEAR_THE_FRAME
        if near.sum() > 1:
            parts = _link(gaps(own), range(len(own)), reach=_WIDEST_GAP_AT_THE_FRAME)
            if sum(near[list(part)].any() for part in parts) > 1:
                faults.append(("unclear-hands", tiles))
    return faults


def _link(gap: Array, tiles: Sequence[int], count: int = 1, reach: float = np.inf) -> list[Cluster]:
    """Join the nearest tiles until `count` clusters are left, or none are within `reach`."""
    cluster_of: dict[int, Cluster] = {tile: (tile,) for tile in tiles}
    remaining, distances = len(cluster_of), gap.tolist()
    for distance, one, other in sorted((distances[a][b], a, b) for a, b in combinations(tiles, 2)):
        if remaining <= count or distance > reach:
            break
        if cluster_of[one] is not cluster_of[other]:
            joined = cluster_of[one] + cluster_of[other]
            cluster_of.update(dict.fromkeys(joined, joined))
            remaining -= 1
    return list(dict.fromkeys(cluster_of.values()))


def _between(gap: Array, one: Cluster, other: Cluster) -> float:
    return float(min(gap[a, b] for a in one for b in other))


def _deal(gap: Array, groups: list[Cluster]) -> Layout:
    """Share the groups out so that the hands are as compact as can be."""
    faults: list[tuple[Code, Cluster]] = [
        ("unclear-groups", group) for group in groups if not _stands_apart(gap, group)
    ]
    apart = {pair: _between(gap, *pair) for pair in combinations(sorted(groups, key=len), 2)}
    singles, pairs, triples = ([group for group in groups if len(group) == size] for size in (1, 2, 3))
    links: dict[Hand, list[float]] = {
        (one, two, three): sorted([apart[one, two], apart[one, three], apart[two, three]])[:2]
        for one in singles
        for two in pairs
        for three in triples
    }
    best, *rivals = _cheapest_deals({hand: sum(steps) for hand, steps in links.items()}, triples)
    table = next((pair for pair in pairs if all(pair not in hand for hand in best)), ())
    for rival in rivals[:1]:
        if table and any(table in hand for hand in rival):
            faults.append(("unclear-table", table))
        else:
            faults.append(
                (
                    "unclear-hands",
                    next(
                        a
                        for hands in zip(best, rival, strict=True)
                        for a, b in zip(*hands, strict=True)
                        if a != b
                    ),
                )
            )
    faults += [("unclear-hands", sum(hand, ())) for hand in best if max(links[hand]) > _WIDEST_GAP_IN_A_HAND]
    return Layout(table, list(best), (), faults)


def _stands_apart(gap: Array, group: Cluster) -> bool:
    inside = sorted(gap[pair] for pair in combinations(group, 2))[len(group) - 2] if len(group) > 1 else 0
    outside = np.delete(gap[list(group)], group, axis=1).min(initial=np.inf)
    return bool(inside < _WIDEST_GAP_IN_A_GROUP and outside > max(inside + _GROUP_MARGIN, inside * 1.4))


def _cheapest_deals(costs: dict[Hand, float], triples: list[Cluster]) -> list[tuple[Hand, ...]]:
    """The cheapest way to give each triple a single and a pair, then any that come within the margin."""
    choices = [
        sorted((cost, hand) for hand, cost in costs.items() if hand[2] == triple) for triple in triples
    ]
    floors = [sum(options[0][0] for options in choices[depth:]) for depth in range(len(choices) + 1)]
    ceiling = np.inf

    def extend(deal: tuple[Hand, ...], total: float) -> Iterator[tuple[float, tuple[Hand, ...]]]:
        nonlocal ceiling
        if len(deal) == len(choices):
            ceiling = min(ceiling, total + _HAND_MARGIN)
            yield total, deal
            return
        for cost, hand in choices[len(deal)]:
            if total + cost + floors[len(deal) + 1] > ceiling:
                break
            if all(hand[0] != other[0] and hand[1] != other[1] for other in deal):
                yield from extend((*deal, hand), total + cost)

    return [deal for total, deal in sorted(extend((), 0)) if total <= ceiling]


def _guess(gap: Array, middles: Array) -> Layout:
    """A layout for a person to mend, with a fault wherever it is not legal."""
    heaps = _heaps(gap)
    small = [heap for heap in heaps if len(heap) <= 3]
    table = min(
        small,
        key=lambda heap: (
            abs(len(heap) - 2),
            np.linalg.norm(middles[list(heap)].mean(axis=0) - middles.mean(axis=0)),
        ),
        default=(),
    )
    layout = Layout(table)
    if len(table) in (1, 3):
        layout.faults.append(("missing-tile" if len(table) == 1 else "spare-tile", table))
    for heap in sorted(heaps, key=len, reverse=True):
        if heap == table:
            continue
        if len(heap) < 3 or len(layout.hands) == _MOST_HANDS:
            layout.loose += heap
            layout.faults.append(("spare-tile", heap))
            continue
        groups = _link(gap, heap, count=3, reach=np.inf if len(heap) >= 6 else _TOUCHING)
        groups = _link(gap, heap, count=3) if len(groups) > 3 else groups
        layout.hands.append(((),) * (3 - len(groups)) + tuple(sorted(groups, key=len)))
        if len(heap) != 6:
            layout.faults.append(("missing-tile" if len(heap) < 6 else "spare-tile", heap))
        elif sorted(map(len, groups)) != [1, 2, 3] or not all(_stands_apart(gap, group) for group in groups):
            layout.faults.append(("unclear-groups", heap))
    if not layout.faults:
        layout.faults.append(("unclear-groups", max(heaps, key=len)))
    return layout


def _heaps(gap: Array) -> list[Cluster]:
    """Touching tiles, joined to their nearest neighbours up to a hand's worth."""
    heaps = _link(gap, range(len(gap)), reach=_TOUCHING)
    heap_of = {tile: heap for heap in heaps for tile in heap}
    for distance, one, other in sorted((_between(gap, a, b), a[0], b[0]) for a, b in combinations(heaps, 2)):
        joined = heap_of[one] + heap_of[other]
        room = 7 if distance < 1.2 else 6
        if distance < _WIDEST_GAP_IN_A_HAND and heap_of[one] is not heap_of[other] and len(joined) <= room:
            heap_of.update(dict.fromkeys(joined, joined))
    return list(dict.fromkeys(heap_of.values()))
