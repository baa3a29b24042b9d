"""Ways to spoil a round's photo. Each takes a laid table and gives the photos."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from scorer.tiles import FULL_SET
from vision.geometry import Array
from vision.training.render.blurring import with_tiles_blurred
from vision.training.render.clutter import COVERS, card, chips
from vision.training.render.lamp import Reflection
from vision.training.render.layouts import TABLE, Manner, Placed, corners_of, lay_out, shifted
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.paint import pick, polygon, spread, turn
from vision.training.render.props import moved
from vision.training.render.rounds import Table
from vision.training.render.stage import Camera
from vision.training.render.tileset import TileSet


def _any_tile(table: Table) -> int:
    return int(table.rng.integers(len(table.placed)))


def _hand(table: Table, seat: int) -> list[Placed]:
    return [one for one in table.placed if one.seat == seat]


def _seen(table: Table, camera: Camera, tiles: list[Placed]) -> Array:
    return camera.project(corners_of(tiles, table.set.length), table.set.thickness)


def covered_tile(table: Table) -> list[bytes]:
    slabs = table.slabs()
    victim = slabs[_any_tile(table)]
    spot = victim.on_table(table.rng.uniform(-0.4, 0.4, 2) * victim.size)
    cover = moved(
        pick(table.rng, COVERS)(table.rng)[:2], spot, table.rng.uniform(0, 2 * np.pi), victim.height
    )
    return [table.photograph(slabs=slabs + cover).jpeg]


def hidden_tile(table: Table) -> list[bytes]:
    """A slip of paper lies over the whole of one tile."""
    slabs = table.slabs()
    victim, [slip] = slabs[_any_tile(table)], card(table.rng)
    slip = replace(slip, size=victim.size, rim=victim.rim * 1.04)
    return [table.photograph(slabs=slabs + moved([slip], victim.centre, victim.angle, victim.height)).jpeg]


def chips_on_the_tiles(table: Table) -> list[bytes]:
    slabs, rng = table.slabs(), table.rng
    victims = [slabs[number] for number in rng.permutation(len(slabs))[: len(slabs) // 2]]
    for victim in victims:
        slabs += moved(
            chips(rng)[:1], victim.on_table(rng.uniform(-0.4, 0.4, 2) * victim.size), 0, victim.height
        )
    return [table.photograph(slabs=slabs).jpeg]


def lamp_on_a_hand(table: Table) -> list[bytes]:
    """The reflection is strong enough to turn black tiles white."""
    reflection = Reflection.random(table.rng, pick(table.rng, _hand(table, 0)).centre)
    table.set.reflection = replace(reflection, strength=table.rng.uniform(0.7, 1.3))
    return [table.photograph().jpeg]


def cut_tile(table: Table) -> list[bytes]:
    camera = table.aim()
    corners = _seen(table, camera, table.placed).reshape(-1, 4, 2)
    axis = int(table.rng.integers(2))
    outermost = corners[corners[..., axis].min(axis=1).argmin(), :, axis]
    return [
        _framed_from(table, camera, axis, outermost.min() + np.ptp(outermost) * table.rng.uniform(0.25, 0.7))
    ]


def _framed_from(table: Table, camera: Camera, axis: int, edge: float) -> bytes:
    """The photo with its left or top edge moved to `edge`."""
    return table.photograph(replace(camera, shift=tuple(camera.shift - np.roll([edge, 0], axis)))).jpeg


def hand_partly_out(table: Table) -> list[bytes]:
    """The frame takes most of the outermost hand, but leaves the middle of at least one tile."""
    camera, axis = table.aim(), int(table.rng.integers(2))
    hands = [_seen(table, camera, _hand(table, seat))[:, axis] for seat in range(table.conditions.players)]
    middles = min(hands, key=np.max).reshape(-1, 4).mean(axis=1)
    return [_framed_from(table, camera, axis, table.rng.uniform(np.median(middles), middles.max()))]


def half_a_tile(table: Table) -> list[bytes]:
    """Of the outermost hand, the frame leaves only about half of the innermost tile."""
    camera, axis = table.aim(), int(table.rng.integers(2))
    hands = [_seen(table, camera, _hand(table, seat))[:, axis] for seat in range(table.conditions.players)]
    tiles = min(hands, key=np.max).reshape(-1, 4)
    last = tiles[tiles.max(axis=1).argmax()]
    return [_framed_from(table, camera, axis, last.max() - np.ptp(last) * table.rng.uniform(0.4, 0.6))]


def blurred_hand(table: Table) -> list[bytes]:
    camera = table.aim()
    outlines = _seen(table, camera, _hand(table, 0)).reshape(-1, 4, 2)
    return [with_tiles_blurred(table.rng, table.photograph(camera), outlines).jpeg]


def face_down_hand(table: Table) -> list[bytes]:
    table.placed = [replace(one, tile=None) if one.seat == 0 else one for one in table.placed]
    return [table.photograph().jpeg]


def hand_out(table: Table) -> list[bytes]:
    """Only the number of players can tell."""
    table.placed = [one for one in table.placed if one.seat != 0]
    return [table.photograph().jpeg]


def faint_hand(table: Table) -> list[bytes]:
    """One hand lies in deep shadow, under strong glare or out of focus."""
    rng, camera = table.rng, table.aim()
    pixels = from_jpeg(table.photograph(camera).jpeg)
    mask = np.zeros(pixels.shape[:2], np.uint8)
    polygon(
        mask, cv2.convexHull(_seen(table, camera, _hand(table, 0)).astype(np.float32))[:, 0], np.array([255])
    )
    reach = int(camera.zoom) | 1
    share = spread(
        cv2.blur(cv2.dilate(mask, np.ones((reach, reach), np.uint8)), (reach, reach)) / np.float32(255)
    )
    strength = rng.uniform(0.7, 0.88)
    blurred = cv2.GaussianBlur(pixels, (0, 0), camera.zoom * rng.uniform(0.08, 0.16))
    faded = pick(rng, [pixels * (1 - strength), pixels * (1 - strength) + 255 * strength, blurred])
    return [to_jpeg((pixels * (1 - share) + faded * share).astype(np.uint8), 85)]


def spare_tile(table: Table) -> list[bytes]:
    corners = corners_of(table.placed, table.set.length)
    beside = corners[corners[:, 0].argmax()] + (table.rng.uniform(0.6, 3), 0)
    table.placed.append(Placed(pick(table.rng, FULL_SET), beside, 0))
    return [table.photograph().jpeg]


def missing_tile(table: Table) -> list[bytes]:
    del table.placed[_any_tile(table)]
    return [table.photograph().jpeg]


def face_down_tile(table: Table) -> list[bytes]:
    number = _any_tile(table)
    table.placed[number] = replace(table.placed[number], tile=None)
    return [table.photograph().jpeg]


def two_sets(table: Table) -> list[bytes]:
    first, *others = table.rng.permutation(len(table.placed))[:3]
    for number in others:
        table.placed[number] = replace(table.placed[number], tile=table.placed[first].tile)
    return [table.photograph().jpeg]


def hand_twice(table: Table) -> list[bytes]:
    photos = []
    for seat in (TABLE, 0, 1, 0):
        whole, hand = table.placed, _hand(table, seat)
        table.placed = shifted(hand, -np.mean([one.centre for one in hand], axis=0))
        photos.append(table.photograph().jpeg)
        table.placed = whole
    return photos


def groups_run_together(table: Table) -> list[bytes]:
    touching = Manner(inside=(0, 0.06), between=(0, 0.06), askew=0.01, wander=0.1)
    table.placed = lay_out(table.rng, table.round, table.conditions.layout, table.set.length, touching)
    return [table.photograph().jpeg]


def table_pair_by_a_hand(table: Table) -> list[bytes]:
    """The table pair lies at one end of a hand, just as that hand's own pair lies at the other."""
    hand, gap = _hand(table, 0), table.rng.uniform(0.6, 1)
    row = [[one for one in hand if one.group == size] for size in (2, 1, 3)] + [_hand(table, TABLE)]
    others = [one for one in table.placed if one.seat > 0]
    x, y = -6.0, corners_of(others, table.set.length)[:, 1].max() + 4.5
    for group in row:
        others += [replace(one, centre=np.array([x + 1.03 * n, y]), angle=0) for n, one in enumerate(group)]
        x += 1.03 * len(group) + gap
    table.placed = others
    return [table.photograph().jpeg]


def foreign_tile(table: Table) -> list[bytes]:
    """A home-made set, in which one tile has a blank or too many pips."""
    if table.set.material != "western":
        table.set = TileSet(table.rng, "western", table.set.resolution)
        table.placed = lay_out(
            table.rng, table.round, table.conditions.layout, table.set.length, table.manner
        )
    slabs, number = table.slabs(), _any_tile(table)
    slabs[number] = table.set.foreign_slab(slabs[number].centre, slabs[number].angle)
    return [table.photograph(slabs=slabs).jpeg]


def other_game(table: Table) -> list[bytes]:
    """Pai Gow: the same tiles, as two pairs for each player."""
    seats = int(table.rng.integers(2, 9))
    tiles = [FULL_SET[number] for number in table.rng.permutation(len(FULL_SET))]
    angles = [2 * np.pi * seat / seats for seat in range(seats)]
    spots = [
        (np.array([x, 4 + seats]) @ turn(angle), angle) for angle in angles for x in (-1.9, -0.87, 0.87, 1.9)
    ]
    table.placed = [Placed(tile, *spot) for tile, spot in zip(tiles, spots, strict=False)]
    return [table.photograph().jpeg]


SPOILS: list[Callable[[Table], list[bytes]]] = [
    covered_tile,
    hidden_tile,
    chips_on_the_tiles,
    lamp_on_a_hand,
    cut_tile,
    spare_tile,
    missing_tile,
    face_down_tile,
    hand_partly_out,
    half_a_tile,
    blurred_hand,
    face_down_hand,
    faint_hand,
    hand_out,
    two_sets,
    hand_twice,
    groups_run_together,
    table_pair_by_a_hand,
    foreign_tile,
    other_game,
]
