"""Grouping and seating, on exact outlines."""

import numpy as np
import pytest

from tests.examples import laid
from vision.geometry import UNIT_CORNERS
from vision.table.layout import arrange, faults_at_the_frame
from vision.table.seating import seat
from vision.training.render.layouts import LAYOUTS, TABLE, deal


def row(*starts_and_counts, y=0):
    """Groups of touching tiles, 20 px wide. Starts are in tile widths."""
    return [
        (UNIT_CORNERS * (1, 2.4) + (start + n, y)) * 20
        for start, count in starts_and_counts
        for n in range(count)
    ]


HAND = ((0, 1), (1.8, 2), (4.6, 3))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("side", range(4))
def test_groups_and_seating_hold_from_every_side(layout, players, side):
    table = laid(deal(np.random.default_rng(side), players), layout, tilt=15 * side, seed=10 * players + side)
    camera = table.aim(heading=0.05 if layout == "lines" else side * np.pi / 2)
    outlines = np.array([camera.project(one.corners(table.set.length)) for one in table.placed])
    found = arrange(outlines)
    hands, clockwise = seat(found, outlines)

    assert not found.faults
    assert [table.placed[n].seat for n in found.table] == [TABLE] * 2
    owners = [{table.placed[n].seat for group in hand for n in group}.pop() for hand in hands]
    for owner, hand in zip(owners, hands, strict=True):
        assert all(
            (table.placed[n].seat, table.placed[n].group) == (owner, len(group))
            for group in hand
            for n in group
        )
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
    outlines = np.array(row((13.3, 2), y=-3.6) + row(*HAND) + right + third_hand) * (1, foreshortening)
    hands, clockwise = seat(arrange(outlines), outlines)
    assert ([hand[0] for hand in hands[:2]], clockwise) == ([(2,), (8,)], False)


@pytest.mark.parametrize(
    ("second_line", "code"),
    [
        (((0, 1), (1.8, 2), (4.6, 2)), "missing-tile"),
        (((0, 1), (1.8, 2), (4.6, 4)), "spare-tile"),
        ((*HAND, (15, 1)), "spare-tile"),
        (((0, 6),), "unclear-groups"),
        (((0, 3), (4, 3)), "unclear-groups"),
        (((0, 1), (1.1, 2), (4.6, 3)), "unclear-groups"),
        (((-9, 1), (1.8, 2), (4.6, 3)), "unclear-hands"),
    ],
)
def test_a_hand_that_is_not_plain_is_a_fault(second_line, code):
    outlines = row((3, 2), y=-6) + row(*HAND) + row(*second_line, y=6)
    assert {found for found, _ in arrange(np.array(outlines)).faults} == {code}


@pytest.mark.parametrize(("margin", "codes"), [(0.3, ["unclear-hands"]), (4, [])])
def test_the_ends_of_two_lines_at_the_frame_do_not_make_one_hand(margin, codes):
    ends = row((0, 2), (2.8, 1)) + row((0, 3), y=5)
    outlines = np.array(row((12, 2), y=-6) + ends + row(*((start + 9, count) for start, count in HAND)))
    outlines += (20 * (0.5 + margin), 300)
    found = arrange(outlines)
    assert not found.faults
    assert [code for code, _ in faults_at_the_frame(found, outlines, (900, 900))] == codes


def test_a_pair_at_each_end_of_a_hand_could_be_either():
    outlines = row((0, 2), (2.8, 1), (4.6, 3), (8.4, 2)) + row(*HAND, y=7)
    assert [code for code, _ in arrange(np.array(outlines)).faults] == ["unclear-table"]
