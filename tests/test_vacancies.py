"""Where a further hand could lie, and what that does to a sign of unread tiles."""

from dataclasses import replace

import numpy as np
import pytest

from tests.test_weighing import sighting
from vision.geometry import UNIT_CORNERS
from vision.table.arrangement import arrange
from vision.table.expectations import expected_tiles
from vision.tiles.classify import Sighting
from vision.tiles.detect import Detections
from vision.tiles.findings import Findings
from vision.tiles.plane import fit_plane
from vision.tiles.unread import Unread
from vision.training.render.paint import turn

HAND = (-3.3, -1.5, -0.5, 1.3, 2.3, 3.3)


def placed(offsets, degrees, reach=12, askew=0):
    """A row of tiles 20 px wide before the seat at this bearing."""
    row = np.array([UNIT_CORNERS * (1, 2.4) + (offset, 0) for offset in offsets]) @ turn(np.radians(askew))
    return (row + np.array([0, reach])) @ turn(np.radians(degrees)) * 20 + 1000


def point_at(degrees, reach=12):
    return placed([0], degrees, reach)[0].mean(axis=0)


def findings_of(seats, **found):
    outlines = np.concatenate([placed((-0.5, 0.5), 0, reach=0), *(placed(HAND, seat) for seat in seats)])
    read = sighting({"6:6": 1})
    tiles = [Sighting(outline, 1, read.classes, read.reds) for outline in outlines]
    return Findings((2000, 2000), fit_plane(outlines), tiles, **found)


def arranged(seats=(0, 90, 180), **found):
    return arrange([findings_of(seats, **found)])


@pytest.mark.parametrize(
    ("point", "evidence", "asked"),
    [
        pytest.param(point_at(270), -1.5, True, id="faint, at the vacant seat"),
        pytest.param(point_at(270), -2.5, False, id="next to nothing, at the vacant seat"),
        pytest.param(point_at(270, reach=30), 1.5, False, id="fair, on the floor"),
        pytest.param(point_at(270, reach=30), 2.5, True, id="plain, however far off"),
        pytest.param(point_at(20, reach=8), 1.5, False, id="fair, among a player's chips"),
    ],
)
def test_a_sign_of_tiles_is_weighed_by_its_place(point, evidence, asked):
    assert bool(arranged(unread=[Unread(point, evidence)]).unread) == asked


@pytest.mark.parametrize(("players", "faults"), [(4, ["unclear-groups"]), (5, [])])
def test_a_hand_beside_an_unread_tile_may_hold_a_spare_unless_the_whole_set_is_read(players, faults):
    arrangement = arranged(range(0, 360, 360 // players), unread=[Unread(point_at(0, reach=15), np.inf)])
    assert [fault.code for fault in arrangement.faults] == faults


@pytest.mark.parametrize(
    ("seats", "due"), [((0, 90, 180), [270]), ((0, 180), [90, 270]), ((0, 90, 180, 270), [])]
)
def test_tiles_are_looked_for_at_each_vacant_seat(seats, due):
    expected = expected_tiles(findings_of(seats))
    assert (len(expected.points), expected.surely) == (len(due), False)
    for seat in due:
        assert np.linalg.norm(expected.points - point_at(seat), axis=1).min() < 15


def test_a_second_hand_is_looked_for_opposite_the_first():
    assert np.allclose(expected_tiles(findings_of([0])).points[0], point_at(180), atol=15)


def test_a_missing_table_pair_is_looked_for_among_the_hands():
    whole = findings_of((0, 120, 240))
    expected = expected_tiles(replace(whole, tiles=whole.tiles[2:]))
    assert expected.surely
    assert np.allclose(expected.points, [point_at(0, reach=0)], atol=15)


@pytest.mark.parametrize(("evidence", "asked"), [(0.5, True), (-0.5, False)])
def test_a_photo_of_one_hand_says_nothing_of_seats(evidence, asked):
    signs = [Unread(point_at(180), evidence), Unread(point_at(270, reach=30), evidence)]
    assert len(arranged(seats=[0], unread=signs).unread) == 2 * asked


@pytest.mark.parametrize(
    ("backs", "is_a_hand"),
    [
        pytest.param(placed(HAND, 270, reach=22, askew=80), True, id="three whole groups, anywhere"),
        pytest.param(placed(HAND[:3], 270), True, id="two groups at the vacant seat"),
        pytest.param(placed(HAND[:3], 270, askew=80), False, id="the same, end on"),
        pytest.param(placed(HAND[:3], 270, reach=22), False, id="the same, far behind it"),
        pytest.param(placed(range(-3, 3), 270), False, id="a row at the vacant seat"),
    ],
)
def test_backs_are_weighed_by_their_place(backs, is_a_hand):
    assert bool(arranged(backs=Detections(backs, np.full(len(backs), 0.99))).face_down) == is_a_hand
