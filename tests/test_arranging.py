"""From exact outlines to groups, hands and seats."""

import numpy as np
import pytest

from vision.geometry import UNIT_CORNERS, overhang
from vision.table.face_down import face_down_hands
from vision.table.groups import rank_splits
from vision.table.layout import lay_out
from vision.table.places import told_apart
from vision.table.seating import seat
from vision.table.spacing import Spacing
from vision.tiles.detect import Detections
from vision.tiles.plane import fit_plane
from vision.training.render.layouts import LAYOUTS, TABLE
from vision.training.render.rounds import Conditions, Table


def row(*starts_and_counts, y=0):
    """Groups of touching tiles, 20 px wide. Starts are in tile widths."""
    return [
        (UNIT_CORNERS * (1, 2.4) + (start + n, y)) * 20
        for start, count in starts_and_counts
        for n in range(count)
    ]


HAND = ((0, 1), (1.8, 2), (4.6, 3))
PAIR_AND_A_HAND = row((3, 2), y=-6) + row(*HAND)


def laid_out(outlines, size=None):
    outlines = np.array(outlines)
    room = -overhang(outlines, size) if size else np.full(len(outlines), 99)
    return lay_out(Spacing(fit_plane(outlines).from_above(outlines)), room)


def seated(outlines):
    outlines = np.array(outlines)
    return seat(laid_out(outlines), outlines, fit_plane(outlines))


def codes(layout):
    return {fault.code for fault in layout.faults}


@pytest.mark.parametrize(("layout", "chair"), [*((layout, False) for layout in LAYOUTS), ("seated", True)])
@pytest.mark.parametrize("loose", [False, True])
@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_groups_and_seating_hold_however_people_sit_and_lay_tiles(layout, chair, loose, players):
    conditions = Conditions(players, "black", layout, "even", 55 if chair else 10 * players, loose, chair)
    table = Table(np.random.default_rng(players), conditions)
    camera = table.aim()
    outlines = np.array([camera.project(one.corners(table.set.length)) for one in table.placed])
    found = laid_out(outlines)
    hands, clockwise = seated(outlines)

    assert not found.faults
    assert [table.placed[n].seat for n in found.table] == [TABLE] * 2
    owners = [table.placed[hand[0][0]].seat for hand in hands]
    for owner, hand in zip(owners, hands, strict=True):
        for group in hand:
            assert {(table.placed[n].seat, table.placed[n].group) for n in group} == {(owner, len(group))}
    first = 0 if layout == "lines" else owners[0]
    assert owners == [(first + n) % players for n in range(players)]
    if players > 2:
        assert clockwise == (layout != "lines")
    if clockwise:
        assert np.argmax([outlines[list(sum(hand, ())), :, 1].mean() for hand in hands]) == 0


@pytest.mark.parametrize("foreshortening", [1, 0.45])
@pytest.mark.parametrize("third_hand", [[], row(*HAND, y=5)])
def test_a_wide_line_under_the_pair_is_read_from_the_left_at_any_tilt(foreshortening, third_hand):
    right = row(*((start + 21, count) for start, count in HAND), y=0.3)
    hands, clockwise = seated(
        np.array(row((13.3, 2), y=-3.6) + row(*HAND) + right + third_hand) * (1, foreshortening)
    )
    assert ([hand[0] for hand in hands[:2]], clockwise) == ([(2,), (8,)], False)


@pytest.mark.parametrize("slope", [-0.1, 0.1])
def test_hands_that_all_lie_a_little_askew_are_still_one_line(slope):
    left = [np.add(outline, (0, outline[0, 0] * slope)) for outline in row(*HAND)]
    right = [np.add(outline, (21 * 20, 0)) for outline in left]
    hands, _ = seated(row((13.3, 2), y=-5) + left + right)
    assert [hand[0] for hand in hands] == [(2,), (8,)]


@pytest.mark.parametrize(
    ("second_line", "due"),
    [
        (((0, 1), (1.8, 2), (4.6, 2)), {"missing-tile"}),
        (((0, 1), (1.8, 2), (4.6, 4)), {"spare-tile"}),
        ((*HAND, (20, 1)), {"spare-tile"}),
        (((0, 6),), {"unclear-groups"}),
        (((0, 3), (4, 3)), {"unclear-groups"}),
        (((0, 2), (3, 2), (6, 2)), {"unclear-groups"}),
        (((0, 1), (1.1, 2), (4.6, 3)), {"unclear-groups"}),
        (((-25, 1), (1.8, 2), (4.6, 3)), {"missing-tile", "spare-tile"}),
    ],
)
def test_a_hand_that_is_not_plain_is_a_fault(second_line, due):
    assert codes(laid_out(PAIR_AND_A_HAND + row(*second_line, y=6))) == due


def test_a_tile_that_stands_out_of_its_row_still_belongs_to_its_group():
    hand = row((0, 1), (2.2, 2), (5.4, 3), y=6)
    hand[2] = hand[2] + np.array([0, 3.4]) * 20
    found = laid_out(PAIR_AND_A_HAND + hand)
    assert ((8,), (9, 10), (11, 12, 13)) in found.hands
    assert not found.faults


def test_tiles_that_only_stand_out_of_line_make_no_groups():
    hand = row((0, 1), y=8.7) + row((1, 2), y=6) + row((3, 3), y=8.7)
    assert codes(laid_out(PAIR_AND_A_HAND + hand)) == {"unclear-groups"}


@pytest.mark.parametrize("hidden", range(6))
def test_with_a_tile_hidden_the_guess_keeps_the_groups_and_the_pair(hidden):
    hand = row(*HAND, y=6)
    sizes = [size for n, size in enumerate([1, 2, 2, 3, 3, 3]) if n != hidden]
    found = laid_out(PAIR_AND_A_HAND + hand[:hidden] + hand[hidden + 1 :])
    [short] = [groups for groups in found.hands if sum(map(len, groups)) == 5]
    due = {tuple(8 + n for n, size in enumerate(sizes) if size == group) for group in (1, 2, 3)}
    assert (set(short), found.table, codes(found)) == (due, (0, 1), {"missing-tile"})


def test_the_table_pair_is_not_dealt_to_a_hand_that_the_frame_cuts():
    outlines = np.array(row((0, 1), (1.8, 3)) + row((8.5, 2)) + row(*((start + 14, n) for start, n in HAND)))
    found = laid_out(outlines + np.array([12, 300]), (900, 900))
    assert (found.table, "missing-tile" in codes(found)) == ((4, 5), True)


@pytest.mark.parametrize(("margin", "doubted"), [(0.3, True), (6, False)])
def test_the_ends_of_two_lines_at_the_frame_do_not_make_one_hand(margin, doubted):
    ends = row((0, 2), (2.8, 1)) + row((0, 3), y=5)
    others = [tile for y in (0, 6) for tile in row(*((start + 12, count) for start, count in HAND), y=y)]
    outlines = np.add(row((15, 2), y=-6) + ends + others, (20 * (0.5 + margin), 300))
    assert bool(laid_out(outlines, (900, 900)).faults) == doubted


def test_a_pair_at_each_end_of_a_hand_could_be_either():
    assert codes(laid_out(row((0, 2), (2.8, 1), (4.6, 3), (8.4, 2)) + row(*HAND, y=7))) == {"unclear-table"}


def test_a_spare_tile_does_not_quietly_make_up_for_a_missed_one_in_another_hand():
    first, last = row(*HAND), row(*HAND, y=11)
    without_its_single = row((0, 2), (4.6, 3), y=4.5)
    spare = row((10, 1), y=2)
    assert "unclear-hands" in codes(laid_out(row((3, 2), y=-6) + first + without_its_single + spare + last))


def test_a_spare_tile_does_not_quietly_make_up_for_a_missed_one_in_the_same_hand():
    two_pairs_and_two_singles = row((0, 2), (3.25, 2), (6.15, 1), (8.4, 1), y=12)
    found = laid_out(PAIR_AND_A_HAND + row(*HAND, y=6) + two_pairs_and_two_singles)
    assert codes(found) == {"unclear-groups"}


def test_one_player_may_lay_tiles_more_loosely_than_the_others():
    loose = row((0, 1), (2.3, 1), (3.9, 1), (6.2, 1), (7.8, 1), (9.4, 1), y=13)
    assert not laid_out(PAIR_AND_A_HAND + row(*HAND, y=6) + loose).faults


def test_splits_are_ranked_by_their_gaps():
    splits = rank_splits(np.array(row((0, 3), (3.3, 1), (5.5, 2))))
    assert (splits[0], len(set(splits))) == (((3,), (4, 5), (0, 1, 2)), 60)


def face_down_hands_among(sure, unsure=()):
    tiles = np.array(PAIR_AND_A_HAND)
    plane = fit_plane(tiles)
    backs = Detections(np.array([*sure, *unsure]), np.array([0.99] * len(sure) + [0.6] * len(unsure)))
    return len(face_down_hands(backs, tiles, plane, Spacing(plane.from_above(tiles))))


@pytest.mark.parametrize(
    ("backs", "hands"), [(HAND, 1), (((0, 6),), 0), (((0, 3), (4, 3)), 0), (((0, 1), (9, 2), (19, 3)), 0)]
)
def test_backs_are_a_hand_only_in_its_three_groups(backs, hands):
    assert face_down_hands_among(row(*backs, y=6)) == hands


def test_a_face_down_hand_is_found_beside_a_row_of_spares():
    assert face_down_hands_among(row(*HAND, y=6) + row((0, 6), y=9.2)) == 1


def test_a_false_back_in_a_gap_does_not_hide_a_face_down_hand():
    assert face_down_hands_among(row((0, 1), (2, 2), (5, 3), y=6), row((1, 1), y=6)) == 1


def test_a_face_down_hand_may_lie_closer_together_than_those_face_up():
    assert face_down_hands_among(row((0, 1), (1.3, 2), (4.1, 3), y=6) + row((0, 6), y=9.2)) == 1


def test_a_row_of_spares_that_is_only_partly_sure_is_no_hand():
    assert face_down_hands_among(row((0, 1), (2, 2), (5, 3), y=6), row((1, 1), (4, 1), (8, 2), y=6)) == 0


def test_backs_far_beyond_the_table_are_no_hand():
    assert face_down_hands_among(row(*HAND, y=40)) == 0


def test_hands_in_one_place_are_numbered():
    places = told_apart(["at the top", "on the left", "at the top"], np.array([[90, 0], [0, 50], [40, 5]]))
    assert places == [
        "at the top, number 2 from the left",
        "on the left",
        "at the top, number 1 from the left",
    ]
