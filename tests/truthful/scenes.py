"""Rendered rounds, each spoiled in one way, with the truth about every tile in their photos."""

from collections import Counter
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from scorer import Round, Tile
from vision.training.render import spoils
from vision.training.render.layouts import TABLE, shifted
from vision.training.render.rounds import Conditions, Table


class RealTile(NamedTuple):
    seat: int  # or TABLE
    size: int  # of its group
    tile: Tile
    copy: int  # tells two of a face in one group apart


@dataclass
class Shot:
    jpeg: bytes
    width: int = 1
    outlines: dict[RealTile, np.ndarray] = field(default_factory=dict)
    retake: "Shot | None" = None  # what the player sends if the page calls this one bad


@dataclass
class Scene:
    round: Round
    batches: list[list[Shot]]  # the first is sent unasked, and each later one when the page wants more


def real_tiles(holdings):
    """`holdings` are (seat, size of the group, tile)."""
    seen = Counter()
    for holding in holdings:
        yield RealTile(*holding, seen[holding])
        seen[holding] += 1


class WatchedTable(Table):
    """Notes where every tile in play lies in each photo that is taken of it."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.shots = []

    def photograph(self, camera=None, slabs=None):
        camera = camera or self.aim()
        in_play = [one for one in self.placed if one.tile and one.group]
        tiles = real_tiles((one.seat, one.group, one.tile) for one in in_play)
        outlines = [camera.project(one.corners(self.set.length), self.set.thickness) for one in in_play]
        scene = super().photograph(camera, slabs)
        self.shots.append(Shot(scene.jpeg, camera.size[0], dict(zip(tiles, outlines, strict=True))))
        return scene

    def shot_of(self, *seats):
        everything = self.placed
        part = [one for one in everything if one.seat in seats]
        self.placed = shifted(part, -np.mean([one.centre for one in part], axis=0))
        self.photograph()
        self.placed = everything
        return self.shots[-1]


def _whole(table, turn):
    return [[table.shot_of(TABLE, *range(table.conditions.players))]]


def _spoiled_by(spoil):
    def take(table, turn):
        [jpeg] = spoil(table)
        return [[replace(table.shots[-1], jpeg=jpeg)]]

    return take


def _hidden_tile(table, turn):
    """Each tile in turn: taken out of sight, or turned face down."""
    number = turn % len(table.placed)
    table.placed[number : number + 1] = [replace(table.placed[number], tile=None)] * table.rng.integers(2)
    table.photograph()
    return [[table.shots[-1]]]


def _mirrored(table, turn):
    [[shot]] = _whole(table, turn)
    outlines = {tile: outline * (-1, 1) + (shot.width, 0) for tile, outline in shot.outlines.items()}
    return [[Shot(_jpeg(ImageOps.mirror(Image.open(BytesIO(shot.jpeg)))), shot.width, outlines)]]


def _bad_photo(table, turn):
    """A photo of each hand and of the pair. One shows nothing, or was cut short on its way."""
    shots = [table.shot_of(seat) for seat in range(TABLE, table.conditions.players)]
    number = int(table.rng.integers(len(shots)))
    good = shots[number]
    bad = good.jpeg[: len(good.jpeg) // 2] if turn % 2 else _jpeg(Image.new("RGB", (1200, 900), "#351f18"))
    shots[number] = Shot(bad, retake=good)
    return [shots]


def _photo_by_photo(table, turn):
    """The pair alone and then each hand, or two photos that both show the pair, and perhaps one hand."""
    seats = list(range(table.conditions.players))
    half = len(seats) // 2
    parts = [
        [[TABLE, *seats[:half]], [TABLE, *seats[half:]]],
        [[seat] for seat in (TABLE, *seats)],
        [seats[:half], [TABLE, *seats[half - 1 :]]],
    ][turn % 3]
    return [[table.shot_of(*part)] for part in parts]


def _jpeg(image):
    image.save(file := BytesIO(), "JPEG", quality=92)
    return file.getvalue()


SPOILED = {
    "hidden tile": _hidden_tile,
    "covered tile": _spoiled_by(spoils.covered_tile),
    "run-together groups": _spoiled_by(spoils.groups_run_together),
    "cut hand": _spoiled_by(spoils.hand_partly_out),
    "hand out of the frame": _spoiled_by(spoils.hand_out),
    "faint hand": _spoiled_by(spoils.faint_hand),
    "spare tile": _spoiled_by(spoils.spare_tile),
    "bad photo among several": _bad_photo,
}
_OTHERS = {"photo by photo": _photo_by_photo, "mirrored photo": _mirrored}


def scene_of(seed, kind, players, turn):
    """`turn` counts the earlier rounds of this kind. A kind that is about people gets one plain photo."""
    rng = np.random.default_rng(seed)
    conditions = replace(Conditions.random(rng), players=players)
    if kind in ("mirrored photo", "swapped seats"):
        conditions = replace(conditions, layout="seated")
    if kind in ("bad photo among several", "photo by photo"):  # taken from near by, so not from a chair
        conditions = Conditions(players, conditions.material, "lines", conditions.light, conditions.tilt / 2)
    table = WatchedTable(rng, conditions)
    return Scene(table.round, (SPOILED | _OTHERS).get(kind, _whole)(table, turn))
