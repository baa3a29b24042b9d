"""What it settles that the set has just so many copies of each face."""

import numpy as np
import pytest

from scorer.tiles import FACES, FULL_SET
from tests.test_weighing import detection, named, together
from vision.table.whole_set import as_the_whole_set


def doubts_with(changes, without=()):
    """Of the whole set, all read plainly but for one copy of each face in `changes`."""
    faces = [str(tile) for tile in FULL_SET]
    for face in [*changes, *without]:
        faces.remove(face)
    tiles = [*changes.values(), *(detection({face: 1}) for face in faces)]
    return [doubt for _, doubt in named(*tiles, painted=False) if doubt]


@pytest.mark.parametrize(
    "unsure",
    [
        pytest.param(detection({"5:4": 0.4, "not-a-tile": 0.6}), id="perhaps no tile"),
        pytest.param(detection({"5:4": 0.9, "foreign": 0.1}), id="perhaps foreign"),
        pytest.param(detection({"5:4": 1}, contested=True), id="a contested outline"),
    ],
)
def test_the_one_tile_that_completes_the_set_is_not_asked_about(unsure):
    assert doubts_with({"5:4": unsure}) == []
    assert doubts_with({"5:4": unsure}, without=["6:6"]) == ["unsure-face"]


def test_a_tile_that_is_partly_out_of_sight_is_asked_about_all_the_same():
    assert doubts_with({"5:4": detection({"5:4": 0.69, "5:3": 0.01, "hidden": 0.3})}) == ["covered-tile"]
    assert doubts_with({"5:4": detection({"5:4": 1}, along=-1)}) == ["cut-tile"]


def test_a_tile_that_seems_covered_is_taken_if_its_face_is_plain_and_completes_the_set():
    plain = detection({"5:4": 0.7, "hidden": 0.3})
    assert doubts_with({"5:4": plain}) == []
    assert doubts_with({"5:4": plain}, without=["6:6"]) == ["covered-tile"]


def test_of_two_close_readings_the_face_with_more_copies_left_gains():
    close = detection({"6:6": 0.97, "5:4": 0.03})
    assert named(close, painted=False) == [("6:6", None)]
    assert named(close, detection({"6:6": 1}), painted=False)[0] == ("6:6", "unsure-face")


def test_nothing_is_confirmed_if_one_face_is_over_and_another_short():
    changes = {"5:4": detection({"5:4": 0.4, "not-a-tile": 0.6}), "2:1": detection({"3:2": 1})}
    assert sorted(doubts_with(changes)) == ["extra-copy", "unsure-face"]


def test_a_tile_takes_the_one_face_that_the_set_lacks_unless_it_plainly_has_another():
    assert doubts_with({"5:4": detection({"5:5": 0.9, "5:4": 0.1})}) == []
    assert doubts_with({"5:4": detection({"5:5": 0.97, "5:4": 0.03})}) == ["extra-copy"]
    assert doubts_with({"5:4": detection({"5:5": 0.9, "5:4": 0.1})}, without=["6:6"]) == ["extra-copy"]


def test_two_misread_tiles_are_put_right_together():
    changes = {"5:4": detection({"5:3": 0.6, "5:4": 0.4}), "5:3": detection({"5:5": 0.85, "5:3": 0.15})}
    plain = [detection({str(tile): 1}) for tile in FULL_SET if str(tile) not in changes]
    assert named(*changes.values(), *plain, painted=False)[:2] == [("5:4", None), ("5:3", None)]


@pytest.mark.parametrize("seed", range(20))
def test_a_set_with_a_wrong_tile_in_it_is_never_confirmed(seed):
    rng = np.random.default_rng(seed)
    tiles = [FULL_SET[number] for number in rng.permutation(len(FULL_SET))]
    tiles[0] = next(tile for tile in tiles if tile != tiles[0])
    tiles = [detection({str(FACES[rng.integers(len(FACES))]): 0.04, str(tile): 0.96}) for tile in tiles]
    assert as_the_whole_set(together(*tiles).faces) is None


@pytest.mark.parametrize("ring", [("5:4", "5:3"), ("5:4", "5:3", "5:2")], ids=["two", "three"])
def test_tiles_that_could_have_each_others_faces_are_asked_about(ring):
    rivals = zip(ring, ring[1:] + ring[:1], strict=True)
    changes = {face: detection({face: 0.7, rival: 0.3}) for face, rival in rivals}
    assert doubts_with(changes) == ["unsure-face"] * len(ring)


def test_a_rival_face_is_ruled_out_by_the_tile_that_has_it():
    changes = {"5:4": detection({"5:4": 0.7, "5:3": 0.3}), "5:3": detection({"5:3": 0.7, "5:2": 0.3})}
    assert doubts_with(changes) == []


def test_a_face_that_the_set_leaves_open_keeps_its_odds():
    faces = [str(tile) for tile in FULL_SET if str(tile) not in ("5:4", "5:3")]
    either = [detection({"5:4": 0.8, "5:3": 0.2}), detection({"5:4": 0.4, "5:3": 0.6})]
    odds = as_the_whole_set(together(*either, *(detection({face: 1}) for face in faces)).faces)
    assert odds[:2].max(axis=1) == pytest.approx(0.8 * 0.6 / (0.8 * 0.6 + 0.2 * 0.4), abs=0.01)
