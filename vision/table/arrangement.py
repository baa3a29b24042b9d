"""The tiles of a round's photos as its table pair and its hands, numbered across the photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from scorer.tiles import FULL_SET
from vision.geometry import Array, centres, mapped, overhang
from vision.table.face_down import with_backs_as_stand_ins
from vision.table.groups import Hand
from vision.table.layout import Fault, Layout, lay_out, tiles_at_fault
from vision.table.seating import seat
from vision.table.signs import signs_in
from vision.table.spacing import Spacing, Tiles
from vision.table.vacancies import seats_of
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
    unread: list[tuple[int, Array]] = field(default_factory=list)  # the same, for tiles that were not read


def arrange(photos: Sequence[Findings]) -> Arrangement:
    arrangement, first_tile = Arrangement(), 0
    for number, findings in enumerate(photos):
        _add_photo(arrangement, findings, number, first_tile)
        first_tile += len(findings.tiles)
    arrangement.clockwise &= len(photos) == 1
    return arrangement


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
    hands, arrangement.clockwise = seat(layout, outlines, findings.plane)
    seats = seats_of(layout, mapped(centres(outlines), findings.plane.overhead), arrangement.clockwise)
    unread, face_down = signs_in(findings, findings.plane, spacing, seats)
    # Where the whole set is read, none of it is spare.
    if len(outlines) != len(FULL_SET):
        layout.faults += _hands_beside(unread, layout, outlines, findings.plane)
    arrangement.unread += [(photo, point) for point in unread]
    arrangement.hands += [tuple(map(renumbered, hand)) for hand in hands]
    arrangement.loose += renumbered(layout.loose)
    arrangement.faults += [Fault(code, renumbered(tiles)) for code, tiles in layout.faults]
    arrangement.face_down += [(photo, point) for point in face_down]
    if arrangement.table and layout.table:
        arrangement.loose += renumbered(layout.table)
        arrangement.faults.append(Fault("unclear-table", renumbered(layout.table)))
    else:
        arrangement.table += renumbered(layout.table)


def _hands_beside(unread: list[Array], layout: Layout, outlines: Array, plane: Plane) -> list[Fault]:
    """Such a hand may lack the unread tile, and be whole only because a spare lies near it."""
    beside = plane.distances(centres(outlines), np.reshape(unread, (-1, 2))) < BESIDE
    at_fault = tiles_at_fault(layout.faults)
    hands = [sum(hand, ()) for hand in layout.hands]
    return [
        Fault("unclear-groups", hand)
        for hand in hands
        if beside[list(hand)].any() and at_fault.isdisjoint(hand)
    ]
