"""Rendered rounds, each spoiled in one way, with the truth about every tile in their photos."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from scorer import Round, Tile
from vision.training.render import spoils
from vision.training.render.layouts import TABLE, shifted
from vision.training.render.rounds import Conditions, Table
from vision.training.render.stage import Camera

_LEANING = np.radians(15)  # how far to either side of their own hand a player may hold the phone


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
    # Each takes one more photo, once whatever was in the way has been moved: of a seat's hand, or of all.
    close_up: Callable[[int], Shot] | None = None
    retake: Callable[[], Shot] | None = None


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
        self.shots, self.heading = [], None

    def stand_behind(self, seat):
        """Photos are then taken from about that player's chair."""
        hand = np.mean([one.centre for one in self.placed if one.seat == seat], axis=0)
        headings = np.radians(np.arange(0, 360, 5))
        lowest = max(headings, key=lambda one: Camera((1, 1), 1, 100, 0, one).project(hand[None])[0, 1])
        self.heading = lowest + self.rng.uniform(-_LEANING, _LEANING)

    def aim(self, subject=None, heading=None):
        return super().aim(subject, self.heading if heading is None else heading)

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


def _table_of(plan):
    """An evening keeps its tiles, table and way of laying them. Light and tilt differ from round to round."""
    rng, players = np.random.default_rng(plan.seed), len(plan.seating)
    evening = Conditions.random(np.random.default_rng((plan.seed[0], plan.evening, 0)))
    conditions = replace(evening, players=players, light=Conditions.random(rng).light)
    conditions = replace(conditions, tilt=max(evening.tilt + rng.uniform(-5, 5), 0))
    if plan.kind == "mirrored photo":
        conditions = replace(conditions, layout="seated")
    if plan.kind in ("bad photo among several", "photo by photo"):
        conditions = _from_near_by(conditions)
    table = WatchedTable(rng, conditions)
    if conditions.layout != "lines":
        table.stand_behind(plan.seating.index(plan.photographer))
    return table


def _from_near_by(conditions):
    return Conditions(conditions.players, conditions.material, "lines", conditions.light, conditions.tilt / 2)


def first_photos(plan):
    """A kind that is about people gets one plain photo."""
    table = _table_of(plan)
    return Scene(table.round, (SPOILED | _OTHERS).get(plan.kind, _whole)(table, plan.turn))


def retake(plan):
    [[shot]] = _whole(_table_of(plan), 0)
    return shot


def close_up(plan, seat):
    table = _table_of(plan)
    table.conditions, table.has_stakes = _from_near_by(table.conditions), False
    return table.shot_of(seat)
