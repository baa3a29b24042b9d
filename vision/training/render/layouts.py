"""How people lay out a round."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.random import Generator

from scorer.rounds import Player, Round, default_name
from scorer.tiles import FULL_SET, Tile
from vision.geometry import UNIT_CORNERS, Array
from vision.training.render.paint import pick, turn

LAYOUTS = ("seated", "stacked", "lines")
TABLE = -1


@dataclass(frozen=True, eq=False)
class Placed:
    tile: Tile | None
    centre: Array
    angle: float
    seat: int = TABLE
    group: int = 0

    def corners(self, length: float) -> Array:
        return np.asarray(UNIT_CORNERS * (1, length) @ turn(self.angle) + self.centre)


def deal(rng: Generator, players: int) -> Round:
    tiles = [FULL_SET[number] for number in rng.permutation(len(FULL_SET))]
    hands = [tuple(tiles[2 + 6 * seat : 8 + 6 * seat]) for seat in range(players)]
    return Round(
        tuple(tiles[:2]),
        tuple(Player(default_name(seat), (hand[:1], hand[1:3], hand[3:])) for seat, hand in enumerate(hands)),
    )


def shifted(tiles: list[Placed], offset: Array, angle: float = 0) -> list[Placed]:
    return [replace(one, centre=one.centre @ turn(angle) + offset, angle=one.angle + angle) for one in tiles]


def corners_of(tiles: list[Placed], length: float) -> Array:
    return np.concatenate([one.corners(length) for one in tiles])


@dataclass(frozen=True)
class Manner:
    """How a table lays its tiles. Lengths are in tile widths."""

    inside: tuple[float, float]  # the range of gaps in a group
    between: tuple[float, float]  # and of those between a hand's groups
    askew: float  # the usual turn of a tile, in radians
    wander: float  # how far a tile may stand out of its row

    @classmethod
    def tidy(cls, rng: Generator) -> Self:
        slack = pick(rng, [0.04, 0.12, 0.26], [4, 4, 2])
        return cls((0, slack), (0.55 + slack, 1.2 + slack), slack * 0.2, slack * 0.7)

    @classmethod
    def loose(cls, rng: Generator) -> Self:
        slack = rng.uniform(0.3, 0.85)
        least = slack * 1.5 + 0.45
        return cls((0.03, slack), (least, least + rng.uniform(0.4, 2.2)), rng.uniform(0.06, 0.2), 0.5)


def lay_out(
    rng: Generator, played: Round, layout: str, length: float, manner: Manner, least_radius: float = 3
) -> list[Placed]:
    """The round's tiles with their places. Seats run clockwise, or in reading order."""
    hands = []
    for seat, player in enumerate(played.players):
        groups = [_group(rng, tiles, length, manner, seat) for tiles in player.groups]
        order = pick(rng, [[0, 1, 2], [2, 1, 0], rng.permutation(3).tolist()])
        gaps = rng.uniform(*manner.between, 3)
        in_a_column = layout == "stacked" or (layout == "oblong" and rng.random() < 0.35)
        hands.append(_strung([groups[size] for size in order], gaps, length, axis=int(in_a_column)))
    table = _group(rng, played.table, length, manner, TABLE)
    # People leave more room between their hands than between their own groups.
    room = max(manner.between[1] + 1, 2.3)
    if layout == "lines":
        return _in_lines(rng, table, hands, length, room)
    if layout == "oblong":
        return _oblong_table(rng, table, hands, length, room + rng.uniform(0, 1.7))
    return _round_table(rng, table, hands, length, room + rng.uniform(0, 1.7), least_radius)


def _group(rng: Generator, tiles: tuple[Tile, ...], length: float, manner: Manner, seat: int) -> list[Placed]:
    end_to_end = rng.random() < 0.06
    alone = [
        [Placed(tile, np.zeros(2), rng.normal(0, manner.askew) + end_to_end * np.pi / 2, seat, len(tiles))]
        for tile in tiles
    ]
    return _strung(alone, rng.uniform(*manner.inside, len(tiles)), length, axis=0, wander=manner.wander)


def _strung(
    parts: list[list[Placed]], gaps: Array, length: float, axis: int, wander: float = 0
) -> list[Placed]:
    """Parts one after another along an axis, centred on the origin."""
    strung, reach = [], 0.0
    for number, (part, gap) in enumerate(zip(parts, gaps, strict=True)):
        extent = corners_of(part, length)[:, axis]
        offset = np.roll([reach - extent.min(), wander * np.sin(2.4 * number + 40 * gap)], axis)
        strung += shifted(part, offset)
        reach += np.ptp(extent) + gap
    return shifted(strung, np.roll([-(reach - gaps[-1]) / 2, 0], axis))


def _round_table(
    rng: Generator, table: list[Placed], hands: list[list[Placed]], length: float, room: float, radius: float
) -> list[Placed]:
    count = len(hands)
    chairs = pick(rng, [count, count + 1], [3, 1])
    bearings = (np.arange(count) + rng.normal(0, 0.04, count)) * 2 * np.pi / chairs
    askew, reach = rng.normal(0, 0.12, count), rng.uniform(0.95, 1.1, count)
    table = shifted(table, rng.normal(0, 0.5, 2), rng.uniform(0, np.pi))
    while True:
        parts = [table] + [
            shifted(
                shifted(hand, np.array([0, radius * reach[seat]]), askew[seat]), np.zeros(2), bearings[seat]
            )
            for seat, hand in enumerate(hands)
        ]
        if _least_room(parts, length) > room:
            return [one for part in parts for one in part]
        radius += 0.5


def _oblong_table(
    rng: Generator, table: list[Placed], hands: list[list[Placed]], length: float, room: float
) -> list[Placed]:
    """People sit where there are chairs, and the pair may lie by whoever dealt it."""
    reach = np.array([rng.uniform(14, 22), rng.uniform(8, 13)])  # from the middle to the hands
    while True:
        chairs = [
            (np.array([along, 1]) * np.roll(reach, side), side * np.pi / 2)
            for side in range(4)
            for along in ([0] if side % 2 else pick(rng, [[0.45, -0.45], [0.7, 0, -0.7]]))
        ]
        parts = [
            shifted(table, reach * rng.uniform(-1, 1, 2) * pick(rng, [0.15, 0.9]), rng.uniform(0, np.pi))
        ]
        for hand, chair in zip(
            hands, np.sort(rng.choice(len(chairs), len(hands), replace=False)), strict=True
        ):
            place, facing = chairs[chair]
            askew = rng.normal(0, 0.2) + pick(rng, [0, np.pi / 2], [6, 1])
            parts.append(shifted(shifted(hand, place + rng.normal(0, 1, 2), askew), np.zeros(2), facing))
        if _least_room(parts, length) > room:
            return [one for part in parts for one in part]
        reach *= 1.01


def _least_room(parts: list[list[Placed]], length: float) -> float:
    rims = [corners_of(part, length) for part in parts]
    return min(
        float(np.linalg.norm(one[:, None] - other, axis=2).min())
        for n, one in enumerate(rims)
        for other in rims[:n]
    )


def _in_lines(
    rng: Generator, table: list[Placed], hands: list[list[Placed]], length: float, room: float
) -> list[Placed]:
    a_line = pick(rng, [1, 2])
    lines = [hands[start : start + a_line] for start in range(0, len(hands), a_line)]
    rows = [table] + [
        _strung(line, room + rng.uniform(0.3, 2.2, len(line)), length, axis=0) for line in lines
    ]
    rows = [shifted(row, np.array([rng.normal(0, 0.5), 0]), rng.normal(0, 0.015)) for row in rows]
    return _strung(rows, room + rng.uniform(-0.2, 0.7, len(rows)), length, axis=1)
