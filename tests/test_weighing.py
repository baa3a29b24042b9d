"""From the networks' answers to tiles and their doubts."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scorer import Tile
from vision.geometry import UNIT_CORNERS, axes, from_axes
from vision.networks.detections import NO_DETECTIONS, Detections
from vision.networks.encodings import (
    CLASS_NAMES,
    HIDDEN,
    RED_CLASS,
    RED_COUNTS,
    decode_axes,
    encode_axes,
    nudge,
    nudge_between,
)
from vision.table.naming import name_tiles
from vision.tiles.findings import Findings
from vision.tiles.packing import Packing
from vision.tiles.paint import is_painted, with_colour
from vision.tiles.plane import level_plane
from vision.tiles.selection import merged, select_faces
from vision.training.render.paint import turn

SIZE, PLANE = (900, 900), level_plane(40)


def detection(odds, red=None, along=0, score=0.9, shade=30, contested=False):
    """`along` places it on a line of tiles that lie end to end, in lengths."""
    classes = np.array([odds.get(name, 1e-9) for name in CLASS_NAMES])
    reds = np.bincount(RED_CLASS, classes[:HIDDEN]) if red is None else np.equal(RED_COUNTS, red) * 1.0
    outline = 100 + 40 * (UNIT_CORNERS + np.array([0, along])) * (1, 2.4)
    return Detections(
        *(np.array([one]) for one in (outline, score, 0.0, classes, reds.clip(1e-3), shade, contested))
    )


def together(*detections):
    return sum(detections, NO_DETECTIONS)


def selected(*detections):
    return select_faces(together(*detections), PLANE, SIZE)


def named(*detections, painted=True):
    names = name_tiles([Findings(SIZE, PLANE, tiles=together(*detections), painted=painted)], as_one_set=True)
    return [(str(name.ranking[0]), name.doubt) for name in names]


def test_detections_slice_and_merge_and_are_checked_when_made():
    both = detection({"6:3": 1}, score=0.8) + detection({"3:1": 1}, along=1, score=0.6)
    assert (len(both), both[both.scores < 0.7].faces.argmax()) == (2, CLASS_NAMES.index("3:1"))
    with pytest.raises(ValueError, match=r"scores have the shape \(3,\), not \(2,\)"):
        replace(both, scores=np.ones(3))


def test_two_looks_at_one_tile_are_merged_and_the_surer_counts_for_more():
    looks = detection({"6:3": 0.999, "6:2": 0.001}, score=0.7) + detection(
        {"6:3": 0.4, "6:2": 0.6}, along=0.02
    )
    one = merged(looks)
    assert (one.scores.tolist(), one.faces.argmax()) == ([0.9], CLASS_NAMES.index("6:3"))


@given(st.floats(0, 6.3), st.floats(5, 40), st.floats(1.7, 2.9), st.floats(-0.8, 0.8))
def test_the_outline_encoding_round_trips(angle, width, length, skew):
    tile_axes = np.array([[1, 0], [skew, length]]) @ turn(angle) * width
    [decoded] = decode_axes(encode_axes(tile_axes))
    # A half turn is the same tile.
    assert np.allclose(decoded, tile_axes) or np.allclose(decoded, -tile_axes)
    assert np.allclose(axes(from_axes(np.array([3, 4]), decoded)), decoded)


@given(st.lists(st.floats(-0.3, 0.3), min_size=6, max_size=6))
def test_a_nudge_round_trips(numbers):
    outline = detection({}).outlines
    assert np.allclose(nudge_between(outline, nudge(outline, np.array(numbers))), [numbers])


@pytest.mark.parametrize("seed", range(20))
def test_packing_finds_the_heaviest_set_without_a_clash(seed):
    rng = np.random.default_rng(seed)
    weights, clashes = rng.uniform(0.1, 5, 9), np.triu(rng.random((9, 9)) < 0.3, 1)
    sets = (list(items) for size in range(10) for items in combinations(range(9), size))
    due = max(
        (items for items in sets if not clashes[np.ix_(items, items)].any()), key=lambda s: weights[s].sum()
    )
    assert Packing(weights, clashes | clashes.T).best() == due


def test_a_chain_is_not_read_across_its_seam():
    astride = detection({"3:3": 1}, along=0.5, score=0.97)
    chosen = selected(detection({"6:3": 1}), astride, detection({"3:1": 1}, along=1))
    assert named(chosen) == [("6:3", None), ("3:1", None)]


def test_two_equal_outlines_that_read_the_pips_otherwise_are_a_doubt():
    [(_, doubt)] = named(selected(detection({"6:3": 1}), detection({"3:3": 1}, along=0.5)))
    assert doubt == "unsure-face"


@pytest.mark.parametrize(("overlap", "doubt"), [(0.03, None), (0.2, "unsure-face")])
def test_outlines_that_claim_the_same_row_of_pips_are_doubted(overlap, doubt):
    chosen = selected(detection({"4:3": 1}), detection({"6:6": 1}, along=1 - overlap))
    assert named(chosen) == [("4:3", doubt), ("6:6", doubt)]


def test_a_face_that_might_be_a_foreign_domino_is_asked_about():
    assert named(detection({"3:1": 0.98, "foreign": 0.02})) == [("3:1", "unsure-face")]


def test_the_set_settles_a_close_call():
    assert named(detection({"5:4": 1}), detection({"5:4": 0.6, "6:4": 0.4}))[1] == ("6:4", None)


def test_the_set_never_overrules_a_clear_reading():
    assert named(detection({"5:4": 1}), detection({"5:4": 0.99, "6:4": 0.01}))[1] == ("5:4", "extra-copy")


@pytest.mark.parametrize(("painted", "doubt"), [(True, "colour-clash"), (False, None)])
def test_red_pips_that_do_not_fit_the_face_are_a_doubt_in_a_painted_set(painted, doubt):
    assert named(detection({"6:5": 1}, red=4), painted=painted) == [("6:5", doubt)]


def test_colour_decides_between_faces_that_the_pips_leave_open():
    assert Tile(5, 4).red_pips == 4
    assert named(with_colour(detection({"5:4": 0.4, "5:5": 0.6}, red=4), weight=1)) == [("5:4", None)]


@pytest.mark.parametrize(("reds", "painted"), [((4, 1, 0), True), ((4, 0, 0), False), ((0, 0, 0), False)])
def test_the_whole_photo_says_whether_a_set_is_painted(reds, painted):
    tiles = [detection({face: 1}, red) for face, red in zip(("6:4", "5:1", "4:4"), reds, strict=True)]
    assert is_painted(together(*tiles, detection({"5:5": 1}))) == painted


@pytest.mark.parametrize(
    ("others", "painted"),
    [
        pytest.param([detection({"6:6": 1}, red=0)], False, id="the double six"),
        pytest.param([detection({"5:4": 1}, red=0), detection({"4:1": 1}, red=1)], False, id="the fours"),
        pytest.param([detection({"6:6": 1}, red=0), detection({"6:6": 1}, red=6)], True, id="one of two"),
        pytest.param([detection({"6:6": 0.9, "6:5": 0.1}, red=0)], True, id="a face that may be misread"),
    ],
)
def test_a_set_in_which_a_whole_kind_of_red_pips_was_left_out_counts_as_unpainted(others, painted):
    ones = [detection({face: 1}, red=1) for face in ("2:1", "3:1", "5:1", "6:1")]
    assert is_painted(together(*ones, *others)) == painted


@pytest.mark.parametrize(
    ("shade", "odds", "doubt"), [(10, 0.99, None), (1, 0.99, "unsure-face"), (1, 0.9995, None)]
)
def test_a_tile_in_all_but_total_darkness_must_be_all_but_certain(shade, odds, doubt):
    assert named(detection({"6:5": odds, "5:5": 1 - odds}, shade=shade)) == [("6:5", doubt)]


@pytest.mark.parametrize(
    ("shade", "odds", "doubt"), [(150, 0.99, None), (250, 0.99, "glare"), (250, 0.9995, None)]
)
def test_a_tile_that_a_lamp_turns_white_must_be_all_but_certain(shade, odds, doubt):
    washed = detection({"6:5": odds, "5:5": 1 - odds}, shade=shade)
    assert named(detection({"2:2": 1}), detection({"3:3": 1}), washed)[2] == ("6:5", doubt)


def test_an_unsure_tile_far_paler_than_the_rest_is_put_down_to_a_lamp():
    washed = detection({"6:5": 0.6, "5:5": 0.4}, shade=220)
    assert named(detection({"2:2": 1}), detection({"3:3": 1}), washed)[2] == ("6:5", "glare")


def test_a_pale_tile_beside_others_in_shadow_is_not_in_glare():
    lit = detection({"6:5": 0.99, "5:5": 0.01}, shade=240)
    assert named(detection({"2:2": 1}, shade=140), detection({"3:3": 1}, shade=140), lit)[2] == ("6:5", None)
