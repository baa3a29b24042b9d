from dataclasses import replace

import pytest

from scorer import HouseRules, IllegalRoundError, Tile, parse_round, settle
from scorer.tiles import FACES, FULL_SET
from tests.examples import ROUND, TIED, TYPED


def test_the_set_has_32_tiles_and_21_faces():
    assert (len(FULL_SET), len(FACES), sum(tile.pips for tile in FULL_SET)) == (32, 21, 227)


@pytest.mark.parametrize(
    ("high", "low", "red"), [(6, 6, 6), (4, 4, 8), (4, 1, 5), (1, 1, 2), (6, 5, 0), (1, 2, 1)]
)
def test_ones_fours_and_half_of_the_double_six_are_red(high, low, red):
    assert Tile(high, low).red_pips == red


def test_the_absolute_winner_with_more_red_pips_takes_everything():
    result = settle(ROUND)
    assert (ROUND.target, ROUND.colour, result.kind, result.net) == (7, "red", "absolute", (-25, 25))
    assert [showing.colour_pips for showing in result.absolute.showings] == [7, 15]


@pytest.mark.parametrize(
    ("a", "b", "group", "pips", "taker"),
    [
        ("2:2 / 5:5 5:5 / 6:1 6:1 3:3", "3:1 / 6:4 6:4 / 5:1 5:1 3:3", 0, [4, 3], 0),
        ("2:2 / 5:5 5:5 / 6:1 6:1 3:3", "2:2 / 6:4 6:4 / 5:1 5:1 3:3", 0, [4, 4], None),
        ("5:5 / 4:2 6:5 / 6:1 6:1 3:3", "5:5 / 6:6 1:1 / 5:1 5:1 3:3", 1, [13, 6], 0),
        ("5:5 / 6:4 6:4 / 6:1 6:1 3:3", "5:5 / 5:1 5:1 / 4:4 4:4 5:3", 2, [18, 8], 1),
    ],
)
def test_groups_in_a_black_game_of_four(a, b, group, pips, taker):
    result = settle(parse_round(f"table: 6:5 2:1\nA: {a}\nB: {b}"))
    assert (result.round.target, result.round.colour) == (4, "black")
    assert [showing.colour_pips for showing in result.groups[group].showings] == pips
    assert result.takers[group] == taker


def test_a_wild_tile_counts_as_suits_the_player_and_the_result_says_how():
    result = settle(
        parse_round("table: 6:5 2:1\nA: 5:5 / 4:2 6:5 / 6:1 6:1 3:3\nB: 5:5 / 6:6 1:1 / 5:1 5:1 3:3")
    )
    assert result.groups[1].showings[0].values == (3, 11)
    assert result.net == (7, -7)


def test_a_lone_match_wins_with_no_pips_of_the_colour():
    result = settle(
        parse_round("table: 6:6 3:2\nA: 5:2 / 5:5 5:5 / 6:1 6:1 3:3\nB: 4:4 / 6:4 6:4 / 5:1 5:1 3:3")
    )
    assert result.net == (3, -3)


def test_tied_absolute_winners_fall_through_to_groups():
    result = settle(parse_round(TIED))
    assert (result.kind, result.takers, result.net) == ("absolute-tie", (0, None, 1), (-12, 12))


def test_tied_absolute_winners_keep_their_stakes_by_house_rule():
    result = settle(replace(parse_round(TIED), house_rules=HouseRules(absolute_tie="keep", fee=1)))
    assert (result.kind, result.net, result.fee) == ("absolute-tie", (0, 0), 0)


def test_other_stakes_and_the_fee():
    result = settle(replace(ROUND, house_rules=HouseRules((1, 2, 3), fee=1)))
    assert (result.net, result.fee) == ((-6, 5), 1)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (TYPED.replace("[4:1]", "[6:6]"), r"Line 3: Bo has a third \[6:6\], but a set holds two"),
        (TYPED.replace("[6:5]", "[5:4]"), r"Line 3: Bo has a second \[5:4\], but a set holds one"),
        (TYPED.replace("[6:5]", "[6:0]"), r"Line 2: \[6:0\] is not a tile"),
        (TYPED.replace("[6:5]", "[7:5]"), r"Line 2: \[7:5\] is not a tile"),
        (TYPED.replace("[6:5]", ""), "Line 2: Ann has groups of 1, 1, 3 tiles"),
        (TYPED.replace("[3:2]", ""), "Line 1: the table needs 2 tiles"),
        (TYPED.replace("Bo", "Ann"), "Two players are called Ann"),
        (TYPED.rsplit("Bo", 1)[0], r"2 to 5 players, but this has 1 \(Ann\)"),
        (TYPED + "".join(f"{name}: 1:1 2:2 3:3 4:4 5:5 6:6\n" for name in "CDEF"), "this has 6"),
    ],
)
def test_an_illegal_round_names_the_tile_or_player(typed, message):
    with pytest.raises(IllegalRoundError, match=message):
        parse_round(typed)


@pytest.mark.parametrize(
    "rules", [{"stakes": (1, 2)}, {"stakes": (0, 1, 2)}, {"fee": -1}, {"fee": True}, {"absolute_tie": "x"}]
)
def test_impossible_house_rules_are_refused(rules):
    with pytest.raises(IllegalRoundError):
        HouseRules(**rules)
