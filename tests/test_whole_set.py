"""What it settles that the set has just so many copies of each face."""

from dataclasses import replace

import numpy as np
import pytest

from scorer.tiles import FACES, FULL_SET
from tests.test_lookout import VACANT_SEAT, map_of
from tests.test_vacancies import findings_of, placed
from tests.test_weighing import named, sighting
from vision import read_round
from vision.table.last_tile import with_the_last_tile
from vision.table.strays import without_strays
from vision.table.whole_set import faces_confirmed_by_the_set
from vision.training.evaluate.trials import trial


def doubts_with(changes, without=()):
    """Of the whole set, all read plainly but for one copy of each face in `changes`."""
    faces = [str(tile) for tile in FULL_SET]
    for face in [*changes, *without]:
        faces.remove(face)
    tiles = [*changes.values(), *(sighting({face: 1}) for face in faces)]
    return [doubt for _, doubt in named(*tiles, painted=False) if doubt]


@pytest.mark.parametrize(
    "unsure",
    [
        pytest.param(sighting({"5:4": 0.7, "not-a-tile": 0.3}), id="perhaps no tile"),
        pytest.param(sighting({"5:4": 0.9, "foreign": 0.1}), id="perhaps foreign"),
        pytest.param(replace(sighting({"5:4": 1}), contested=True), id="a contested outline"),
    ],
)
def test_the_one_tile_that_completes_the_set_is_not_asked_about(unsure):
    assert doubts_with({"5:4": unsure}) == []
    assert doubts_with({"5:4": unsure}, without=["6:6"]) == ["unsure-face"]


def test_a_tile_that_is_partly_out_of_sight_is_asked_about_all_the_same():
    assert doubts_with({"5:4": sighting({"5:4": 0.69, "5:3": 0.01, "hidden": 0.3})}) == ["covered-tile"]
    assert doubts_with({"5:4": replace(sighting({"5:4": 1}), cut=True)}) == ["cut-tile"]


def test_a_tile_that_seems_covered_is_taken_if_its_face_is_plain_and_completes_the_set():
    plain = sighting({"5:4": 0.7, "hidden": 0.3})
    assert doubts_with({"5:4": plain}) == []
    assert doubts_with({"5:4": plain}, without=["6:6"]) == ["covered-tile"]


def round_of_five():
    found = findings_of(range(0, 360, 72))
    deck = [sighting({str(tile): 1}, score=1) for tile in sorted(FULL_SET)]
    tiles = [replace(face, outline=one.outline) for face, one in zip(deck, found.tiles, strict=True)]
    return replace(found, tiles=tiles)


@pytest.mark.parametrize(
    ("classes", "moved", "taken"),
    [
        pytest.param({"6:6": 0.6, "not-a-tile": 0.4}, 0, True, id="the lacking face, in the gap"),
        pytest.param({"6:5": 0.5, "6:6": 0.1, "not-a-tile": 0.4}, 0, False, id="another face"),
        pytest.param({"6:6": 0.2, "not-a-tile": 0.8}, 0, False, id="hardly a tile"),
        pytest.param({"6:6": 0.6, "not-a-tile": 0.4}, 400, False, id="somewhere else"),
    ],
)
def test_a_refused_sighting_is_taken_only_as_the_very_tile_that_five_players_lack(classes, moved, taken):
    found = round_of_five()
    *tiles, last = found.tiles
    refused = replace(sighting(classes), outline=last.outline + moved)
    assert (refused in with_the_last_tile(replace(found, tiles=tiles, rejected=[refused])).tiles) == taken


def test_of_two_close_readings_the_face_with_more_copies_left_gains():
    close = sighting({"6:6": 0.97, "5:4": 0.03})
    assert named(close, painted=False) == [("6:6", None)]
    assert named(close, sighting({"6:6": 1}), painted=False)[0] == ("6:6", "unsure-face")


def test_nothing_is_confirmed_if_one_face_is_over_and_another_short():
    changes = {"5:4": sighting({"5:4": 0.7, "not-a-tile": 0.3}), "2:1": sighting({"3:2": 1})}
    assert sorted(doubts_with(changes)) == ["extra-copy", "unsure-face"]


def test_a_tile_takes_the_one_face_that_the_set_lacks_unless_it_plainly_has_another():
    assert doubts_with({"5:4": sighting({"5:5": 0.9, "5:4": 0.1})}) == []
    assert doubts_with({"5:4": sighting({"5:5": 0.97, "5:4": 0.03})}) == ["extra-copy"]
    assert doubts_with({"5:4": sighting({"5:5": 0.9, "5:4": 0.1})}, without=["6:6"]) == ["extra-copy"]


def test_two_misread_tiles_are_put_right_together():
    changes = {"5:4": sighting({"5:3": 0.6, "5:4": 0.4}), "5:3": sighting({"5:5": 0.85, "5:3": 0.15})}
    plain = [sighting({str(tile): 1}) for tile in FULL_SET if str(tile) not in changes]
    assert named(*changes.values(), *plain, painted=False)[:2] == [("5:4", None), ("5:3", None)]


@pytest.mark.parametrize("seed", range(20))
def test_a_set_with_a_wrong_tile_in_it_is_never_confirmed(seed):
    rng = np.random.default_rng(seed)
    tiles = [FULL_SET[number] for number in rng.permutation(len(FULL_SET))]
    tiles[0] = next(tile for tile in tiles if tile != tiles[0])
    sightings = [sighting({str(FACES[rng.integers(len(FACES))]): 0.04, str(tile): 0.96}) for tile in tiles]
    assert faces_confirmed_by_the_set(sightings) == [None] * len(tiles)


@pytest.mark.parametrize("ring", [("5:4", "5:3"), ("5:4", "5:3", "5:2")], ids=["two", "three"])
def test_tiles_that_could_have_each_others_faces_are_asked_about(ring):
    rivals = zip(ring, ring[1:] + ring[:1], strict=True)
    changes = {face: sighting({face: 0.7, rival: 0.3}) for face, rival in rivals}
    assert doubts_with(changes) == ["unsure-face"] * len(ring)


def test_a_rival_face_is_ruled_out_by_the_tile_that_has_it():
    changes = {"5:4": sighting({"5:4": 0.7, "5:3": 0.3}), "5:3": sighting({"5:3": 0.7, "5:2": 0.3})}
    assert doubts_with(changes) == []


@pytest.mark.parametrize(
    ("copy_of", "hand_map", "lacking", "kept"),
    [
        pytest.param("in the round", map_of(), 0, False, id="one copy too many"),
        pytest.param("not in the round", map_of(), 0, True, id="a tile that a further hand could hold"),
        pytest.param("in the round", map_of(VACANT_SEAT), 0, True, id="where the scout sees a hand"),
        pytest.param("in the round", None, 0, True, id="with no scout"),
        pytest.param("in the round", map_of(), 1, True, id="while a hand lacks a tile"),
    ],
)
def test_a_plain_thing_apart_from_the_round_is_dropped_if_the_set_has_no_such_tile_left(
    copy_of, hand_map, lacking, kept
):
    found = findings_of((0, 90, 180), hand_map=hand_map)
    deck = [sighting({str(tile): 1}, score=1) for tile in sorted(FULL_SET)]
    tiles = [replace(face, outline=one.outline) for face, one in zip(deck, found.tiles, strict=False)]
    stray = replace(deck[0 if copy_of == "in the round" else -1], outline=placed([0], 270)[0])
    tiles = [stray, *tiles[: len(tiles) - lacking]]
    assert (stray in without_strays(replace(found, tiles=tiles)).tiles) == kept


@pytest.mark.parametrize(
    ("seed", "number"),
    [(2050, 107), (2049, 373), (2052, 970)],
    ids=["five hands", "a lookalike", "the last tile"],
)
def test_the_set_spares_a_question_about_a_photo(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"
