"""How the stakes and the spares weigh on a sign of a further player."""

from dataclasses import replace

import numpy as np
import pytest

from tests.test_lookout import CELLS, VACANT_SEAT, backs, map_of
from tests.test_vacancies import arranged, findings_of, placed, point_at
from tests.test_weighing import sighting
from vision import read_round
from vision.table.circumstances import Circumstances
from vision.table.strays import without_strays
from vision.tiles.scouting import StakeMap
from vision.tiles.unread import Unread
from vision.training.evaluate.trials import trial

SEATED = [point_at(seat, reach=9.5) for seat in (0, 90, 180)]
BEFORE_THE_VACANT_SEAT = point_at(270, reach=9.5)


def stakes_at(*points):
    marked = (np.linalg.norm(CELLS[:, None] - np.reshape(points, (-1, 2)), axis=2) < 40).any(axis=1)
    return StakeMap(CELLS, np.where(marked, 5, -8))


def asks(stake_map, sentry=-6, unread=(), **found):
    end_map = map_of(VACANT_SEAT, evidence=sentry)
    found |= {"hand_map": map_of(), "end_map": end_map, "stake_map": stake_map, "unread": list(unread)}
    return bool(arranged(**found).unread)


def test_a_faint_end_beside_stakes_that_no_read_hand_has_is_asked_about():
    assert asks(stakes_at(*SEATED, BEFORE_THE_VACANT_SEAT), sentry=-1)
    assert not asks(stakes_at(*SEATED), sentry=-1)


def test_stakes_with_bare_table_behind_them_are_no_player():
    assert not asks(stakes_at(*SEATED, BEFORE_THE_VACANT_SEAT))


@pytest.mark.parametrize(("sentry", "asked"), [(3, False), (6, True)], ids=["slight", "plain"])
def test_a_sign_with_no_stakes_must_be_plain_where_every_hand_has_them(sentry, asked):
    assert asks(stakes_at(*SEATED), sentry) == asked


@pytest.mark.parametrize(
    "stake_map",
    [None, stakes_at(), stakes_at(BEFORE_THE_VACANT_SEAT), stakes_at(SEATED[0])],
    ids=["no scout", "no chips", "a banker's chips", "one player's chips"],
)
def test_chips_weigh_nothing_unless_the_hands_have_stakes(stake_map):
    assert (asks(stake_map, sentry=-1), asks(stake_map, sentry=3)) == (False, True)


def test_stakes_have_no_say_about_a_tile_beside_a_read_hand():
    assert asks(stakes_at(*SEATED), unread=[Unread(point_at(0, reach=15), 2.5)])


def test_missing_stakes_count_for_less_at_the_frame_where_they_may_be_out_of_sight():
    found = findings_of((0, 90, 180), stake_map=stakes_at(*SEATED))
    tiles = np.array([one.outline.mean(axis=0) for one in found.tiles])
    around = Circumstances.beyond(tiles, found, found.plane)
    in_view, at_the_frame = around.weights_at(np.array([VACANT_SEAT, [10, 1000]]))
    assert in_view < at_the_frame < 0


@pytest.mark.parametrize(
    ("spares", "degrees", "asked"),
    [
        pytest.param(6, 45, True, id="six tiles are left"),
        pytest.param(7, 45, False, id="five are left"),
        pytest.param(7, 260, True, id="the backs could be that very hand"),
    ],
)
def test_a_slight_sign_is_no_hand_if_the_spares_leave_too_few_tiles(spares, degrees, asked):
    assert asks(None, sentry=3, backs=backs(np.arange(spares) - 3, degrees)) == asked


@pytest.mark.parametrize(
    ("players", "reach", "seen", "kept"),
    [
        pytest.param(3, 25, False, False, id="apart from the round"),
        pytest.param(3, 15, False, True, id="beside a hand"),
        pytest.param(3, 25, True, True, id="where the scout sees a hand"),
        pytest.param(5, 25, True, False, id="once the whole set is read"),
    ],
)
def test_a_leftover_foreign_domino_is_dropped_if_it_can_be_nobodys(players, reach, seen, kept):
    hand_map = map_of(point_at(0, reach)) if seen else map_of()
    found = findings_of(range(0, 72 * players, 72), hand_map=hand_map)
    leftover = replace(sighting({"foreign": 1}, score=1), outline=placed([0], 0, reach)[0])
    assert bool(without_strays(replace(found, foreign=[leftover])).foreign) == kept


def test_half_a_tile_that_the_detector_misses_is_asked_about_for_the_stakes_beside_it():
    attempt = trial(2052, 669, spoiled=True)
    assert attempt.mark(read_round(*attempt.photos)) == "check"


@pytest.mark.parametrize(("seed", "number"), [(2052, 769), (2052, 836)], ids=["no stakes", "no tiles left"])
def test_cloth_that_passes_for_tiles_raises_no_doubt_where_no_player_can_be(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"
