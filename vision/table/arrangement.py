"""The tiles of a round's photos as its table pair and its hands, numbered across the photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from scorer.rounds import HAND_SIZE, TABLE_SIZE
from vision.geometry import Array, centres, overhang
from vision.table.face_down import face_down_hands, with_backs_as_stand_ins
from vision.table.groups import Hand
from vision.table.layout import Fault, Layout, lay_out
from vision.table.seating import seat
from vision.table.spacing import Spacing, Tiles
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.unread import BESIDE


@dataclass
class Arrangement:
    table: Tiles = ()
    hands: list[Hand] = field(default_factory=list)
    loose: Tiles = ()
    clockwise: bool = False
    faults: list[Fault] = field(default_factory=list)
    face_down: list[tuple[int, Array]] = field(default_factory=list)  # each such hand's photo and point


def arrange(photos: Sequence[Findings]) -> Arrangement:
    arrangement, first_tile = Arrangement(), 0
    for number, findings in enumerate(photos):
        _add_photo(arrangement, findings, number, first_tile)
        first_tile += len(findings.tiles)
    arrangement.clockwise &= len(photos) == 1
    return arrangement


def short_of_a_tile(findings: Findings) -> Array:
    """The middles of the hands, and of the table pair, that lack a tile for no reason that shows."""
    if (len(findings.tiles) - TABLE_SIZE) % HAND_SIZE == 0:
        return np.empty((0, 2))
    outlines = outlines_of(findings.tiles)
    short = [tiles for code, tiles in arrange([findings]).faults if code == "missing-tile"]
    unexplained = [tiles for tiles in short if all(findings.tiles[tile].hidden < 0.5 for tile in tiles)]
    return np.array([centres(outlines[list(tiles)]).mean(axis=0) for tiles in unexplained]).reshape(-1, 2)


def _add_photo(arrangement: Arrangement, findings: Findings, photo: int, first_tile: int) -> None:
    if not (findings.tiles and findings.plane):
        return
    outlines = outlines_of(findings.tiles)

    def renumbered(tiles: Tiles) -> Tiles:
        """As the round's numbers, left to right."""
        return tuple(first_tile + tile for tile in sorted(tiles, key=lambda tile: outlines[tile, :, 0].sum()))

    spacing = Spacing(findings.plane.from_above(outlines))
    layout = lay_out(spacing, room_to_the_frame=-overhang(outlines, findings.size))
    if layout.faults:
        layout = with_backs_as_stand_ins(layout, spacing, findings, findings.plane)
    layout.faults += _hands_beside_unread_tiles(layout, findings, findings.plane)
    hands, arrangement.clockwise = seat(layout, outlines, findings.plane)
    arrangement.hands += [tuple(map(renumbered, hand)) for hand in hands]
    arrangement.loose += renumbered(layout.loose)
    arrangement.faults += [Fault(code, renumbered(tiles)) for code, tiles in layout.faults]
    arrangement.face_down += [
        (photo, point) for point in face_down_hands(findings.backs, outlines, findings.plane, spacing)
    ]
    if arrangement.table and layout.table:
        arrangement.loose += renumbered(layout.table)
        arrangement.faults.append(Fault("unclear-table", renumbered(layout.table)))
    else:
        arrangement.table += renumbered(layout.table)


def _hands_beside_unread_tiles(layout: Layout, findings: Findings, plane: Plane) -> list[Fault]:
    """Such a hand may lack that tile, and be whole only because a spare lies near it."""
    points = np.array([patch.point for patch in findings.unread]).reshape(-1, 2)
    beside = plane.distances(centres(outlines_of(findings.tiles)), points) < BESIDE
    at_fault = {tile for fault in layout.faults for tile in fault.tiles}
    hands = [sum(hand, ()) for hand in layout.hands]
    return [
        Fault("unclear-groups", hand)
        for hand in hands
        if beside[list(hand)].any() and at_fault.isdisjoint(hand)
    ]
