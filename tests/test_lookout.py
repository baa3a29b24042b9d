"""When the scout and the sentry may withdraw a question, and when they raise one."""

from dataclasses import replace

import numpy as np
import pytest

from tests.test_vacancies import HAND, arranged, findings_of, placed, point_at
from vision.table.strays import without_strays
from vision.tiles.detect import Detections
from vision.tiles.scouting import HandMap
from vision.tiles.unread import Unread

# Three players sit at the other bearings. Tiles are 20 px wide, so the left edge is 50 widths from the pair.
VACANT_SEAT, AT_THE_FRAME = point_at(270), np.array([10.0, 1000])
CELLS = np.dstack(np.meshgrid(*[np.arange(20, 2000, 40)] * 2)).reshape(-1, 2)


def map_of(*points, face_down=False, evidence=6):
    """Sure of a hand round each point, and sure of none elsewhere."""
    marked = (np.linalg.norm(CELLS[:, None] - np.reshape(points, (-1, 2)), axis=2) < 60).any(axis=1)
    return HandMap(CELLS, np.where(marked, evidence, -6), np.full(len(CELLS), face_down))


def backs(offsets, degrees=270):
    return Detections(placed(offsets, degrees), np.full(len(offsets), 0.99))


@pytest.mark.parametrize(
    ("sign", "hand_map", "asked"),
    [
        pytest.param(Unread(VACANT_SEAT, 1), map_of(), False, id="faint, where the scout sees nothing"),
        pytest.param(Unread(VACANT_SEAT, 1), None, True, id="with no scout"),
        pytest.param(Unread(VACANT_SEAT, 4), map_of(), True, id="plain"),
        pytest.param(Unread(point_at(0, reach=15), 2.5), map_of(), True, id="beside a hand"),
        pytest.param(Unread(point_at(0, reach=16.5), 2.5), map_of(), False, id="beyond a tidy hand"),
        pytest.param(Unread(point_at(270, 30), 2.5), map_of(point_at(270, 30)), True, id="seen by both"),
        pytest.param(Unread(VACANT_SEAT, 1), map_of().where(CELLS[:, 0] < 900), True, id="off the map"),
    ],
)
def test_the_scout_withdraws_only_a_slight_sign_of_a_further_hand(sign, hand_map, asked):
    assert bool(arranged(unread=[sign], hand_map=hand_map).unread) == asked


@pytest.mark.parametrize(
    ("end_map", "asked"),
    [
        pytest.param(None, True, id="with no sentry"),
        pytest.param(map_of(AT_THE_FRAME), True, id="an end there"),
        pytest.param(map_of([10, 1130], evidence=0), True, id="half an end in the same hand"),
        pytest.param(map_of([10, 1400], evidence=0), False, id="half an end far along"),
        pytest.param(map_of().where(CELLS[:, 0] > 80), True, id="just off the map"),
        pytest.param(map_of(), False, id="nothing"),
    ],
)
def test_a_sign_at_the_frame_stands_unless_the_sentry_too_sees_nothing(end_map, asked):
    assert (
        bool(arranged(unread=[Unread(AT_THE_FRAME, 2.5)], hand_map=map_of(), end_map=end_map).unread) == asked
    )


def test_nothing_is_withdrawn_from_a_round_that_is_not_whole():
    assert arranged(seats=[0], unread=[Unread(VACANT_SEAT, 1)], hand_map=map_of()).unread


@pytest.mark.parametrize(("offsets", "asked"), [(HAND, True), (HAND[:3], False)])
def test_the_scout_has_no_say_against_backs_in_exactly_three_groups(offsets, asked):
    assert bool(arranged(backs=backs(offsets), hand_map=map_of()).face_down) == asked


@pytest.mark.parametrize("face_down", [False, True])
def test_a_hand_that_only_the_scout_sees_is_asked_about_as_what_it_is(face_down):
    arrangement = arranged(hand_map=map_of(VACANT_SEAT, face_down=face_down))
    assert (len(arrangement.face_down), len(arrangement.unread)) == (face_down, not face_down)


def test_an_end_that_only_the_sentry_sees_is_asked_about():
    assert arranged(hand_map=map_of(), end_map=map_of(VACANT_SEAT)).unread


@pytest.mark.parametrize("point", [point_at(0), point_at(270, reach=30)], ids=["a read hand", "the floor"])
def test_neither_raises_a_question_away_from_a_vacant_seat(point):
    assert not arranged(hand_map=map_of(point), end_map=map_of(point)).unread


def test_a_hand_that_is_plain_to_the_scout_is_asked_about_anywhere():
    assert arranged(hand_map=map_of(point_at(270, reach=30), evidence=9)).unread


@pytest.mark.parametrize(("evidence", "asked"), [(3, False), (5, True)])
def test_a_row_of_backs_is_spares_unless_the_scout_is_surer_than_usual(evidence, asked):
    hand_map = map_of(VACANT_SEAT, face_down=True, evidence=evidence)
    assert bool(arranged(backs=backs(range(-3, 3)), hand_map=hand_map).face_down) == asked


@pytest.mark.parametrize(
    ("score", "reach", "lacking", "kept"),
    [
        pytest.param(0.2, 25, 0, False, id="slight and far off"),
        pytest.param(0.9, 25, 0, True, id="plain"),
        pytest.param(0.2, 15, 0, True, id="beside a hand"),
        pytest.param(0.2, 25, 1, True, id="while a hand lacks a tile"),
    ],
)
def test_a_stray_is_dropped_only_from_a_round_that_is_whole_without_it(score, reach, lacking, kept):
    whole = findings_of((0, 90, 180), hand_map=map_of())
    stray = replace(whole.tiles[0], outline=placed([0], 0, reach)[0], score=score)
    tiles = [stray, *whole.tiles[: len(whole.tiles) - lacking]]
    assert (stray in without_strays(replace(whole, tiles=tiles)).tiles) == kept


def test_two_strays_may_be_what_shows_of_a_hand_and_are_kept():
    whole = findings_of((0, 90, 180), hand_map=map_of())
    strays = [replace(whole.tiles[0], outline=outline, score=0.2) for outline in placed([0, 3], 270)]
    assert without_strays(replace(whole, tiles=[*strays, *whole.tiles])).rejected == []
