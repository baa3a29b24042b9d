"""From exact outlines to groups, hands and seats."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from vision.geometry import UNIT_CORNERS, overhang
from vision.networks.detections import Detections
from vision.networks.detector import Marks
from vision.networks.encodings import BACK, CLASS_COUNT
from vision.table.arrangement import arrange
from vision.table.cover import cheapest_covers
from vision.table.further_hands import further_hands
from vision.table.groups import rank_splits
from vision.table.layout import lay_out
from vision.table.places import told_apart
from vision.table.seating import seat
from vision.table.spacing import Spacing
from vision.tiles.findings import Findings
from vision.tiles.plane import fit_plane
from vision.training.render.layouts import LAYOUTS, TABLE
from vision.training.render.paint import turn
from vision.training.render.practice import heap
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
    return lay_out(Spacing.of(fit_plane(outlines).from_above(outlines)), room)


def seated(outlines):
    outlines = np.array(outlines)
    return seat(laid_out(outlines), outlines, fit_plane(outlines))


def codes(layout):
    return {doubt.code for doubt in layout.doubts}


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

    assert not found.doubts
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
def test_a_hand_that_is_not_plain_is_a_doubt(second_line, due):
    assert codes(laid_out(PAIR_AND_A_HAND + row(*second_line, y=6))) == due


def test_a_tile_that_stands_out_of_its_row_still_belongs_to_its_group():
    hand = row((0, 1), (2.2, 2), (5.4, 3), y=6)
    hand[2] = hand[2] + np.array([0, 3.4]) * 20
    found = laid_out(PAIR_AND_A_HAND + hand)
    assert ((8,), (9, 10), (11, 12, 13)) in found.hands
    assert not found.doubts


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
    assert bool(laid_out(outlines, (900, 900)).doubts) == doubted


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
    assert not laid_out(PAIR_AND_A_HAND + row(*HAND, y=6) + loose).doubts


def test_splits_are_ranked_by_their_gaps():
    splits = rank_splits(np.array(row((0, 3), (3.3, 1), (5.5, 2))))
    assert (splits[0], len(set(splits))) == (((3,), (4, 5), (0, 1, 2)), 60)


@pytest.mark.parametrize("seed", range(20))
def test_the_two_cheapest_covers_are_found(seed):
    rng = np.random.default_rng(seed)
    members = np.unique(np.vstack([np.eye(5, dtype=bool), rng.random((7, 5)) < 0.45]), axis=0)
    members = members[members.any(axis=1)]
    costs, numbers = rng.normal(0, 1, len(members)), range(len(members))
    ways = [list(way) for size in range(1, 6) for way in combinations(numbers, size)]
    due = sorted(
        (way for way in ways if (members[way].sum(axis=0) == 1).all()), key=lambda way: costs[way].sum()
    )
    assert list(map(sorted, cheapest_covers(members, costs, lead=99))) == due[:2]


@pytest.mark.parametrize(
    ("spare", "scores", "doubted"),
    [
        pytest.param((20, 1), {8: 0.6, 14: 0.3}, False, id="faint and apart"),
        pytest.param((7.6, 1), {14: 0.3}, False, id="the only faint one, beside a hand"),
        pytest.param((7.6, 1), {11: 0.5, 14: 0.6}, True, id="beside a hand that has a fainter one"),
        pytest.param((20, 1), {}, True, id="plain"),
    ],
)
def test_a_tile_too_many_is_passed_over_only_if_no_other_could_be_the_false_one(spare, scores, doubted):
    outlines = np.add(PAIR_AND_A_HAND + row(*HAND, spare, y=6), 400)
    tiles = Detections.of(outlines, np.array([scores.get(number, 0.99) for number in range(15)]))
    tiles = replace(tiles, classes=np.eye(CLASS_COUNT)[:15])
    assert bool(arrange([Findings((2000, 2000), fit_plane(outlines), tiles=tiles)], 2).doubts) == doubted


def further(backs=(), marked=(), shift=(400, 400)):
    """The doubts of a further hand, where the detector finds these backs and marks these outlines."""
    tiles, backs, marked = (np.reshape(some, (-1, 4, 2)) + shift for some in (PAIR_AND_A_HAND, backs, marked))
    tiles, backs = (Detections.of(some, np.ones(len(some))) for some in (tiles, backs))
    backs = replace(backs, classes=np.eye(CLASS_COUNT)[[BACK] * len(backs)])
    plane, marks = fit_plane(tiles.outlines), Marks(marked.mean(axis=1), np.full(len(marked), 2.4))
    findings = Findings((2000, 2000), plane, tiles=tiles, backs=backs, marks=marks)
    return [doubt.code for doubt in further_hands(findings, Spacing.of(plane.from_above(tiles.outlines)))]


@pytest.mark.parametrize(
    ("backs", "hands"),
    [
        pytest.param(row(*HAND, y=6), 1, id="three groups"),
        pytest.param(row((0, 1), (1.8, 2), (4.6, 2), y=6), 1, id="with one back missed"),
        pytest.param(row(*HAND, y=6) + row((0, 6), y=11), 1, id="beside a row of spares"),
        pytest.param(row((1.8, 2), (4.6, 3), y=6), 1, id="with its single missed"),
        pytest.param(row(*HAND, (9, 6), y=6), 1, id="in line with the spares"),
        pytest.param(row((0, 6), (7.4, 6), y=6), 0, id="two rows of spares in line"),
        pytest.param(row((0, 6), y=6), 0, id="a row"),
        pytest.param(row((0, 3), (4, 3), y=6), 0, id="two stacks"),
        pytest.param(row((0, 1), (9, 2), (19, 3), y=6), 0, id="scattered"),
    ],
)
def test_backs_are_a_hand_only_in_its_three_groups(backs, hands):
    assert further(backs) == ["face-down-hand"] * hands


def test_shuffled_spares_are_seldom_taken_for_a_hand():
    def shuffled(seed):
        places = heap(np.random.default_rng(seed), 2.4, 6 + 6 * (seed % 3))
        return [(UNIT_CORNERS * (1, 2.4) @ turn(angle) + (x, y + 20)) * 20 for x, y, angle in places]

    assert sum(bool(further(shuffled(seed))) for seed in range(60)) <= 6


def test_marks_that_no_tile_explains_are_a_doubt_if_they_are_large_or_at_the_frame():
    assert further(marked=PAIR_AND_A_HAND) == []
    assert further(marked=row(*HAND, y=8)) == ["faint-tiles"]
    assert further(marked=row((-19.5, 1), y=8)) == ["faint-tiles"]


def test_hands_in_one_place_are_numbered():
    places = told_apart(["at the top", "on the left", "at the top"], np.array([[90, 0], [0, 50], [40, 5]]))
    assert places == [
        "at the top, number 2 from the left",
        "on the left",
        "at the top, number 1 from the left",
    ]
