import random
import statistics
from collections import Counter

import pytest

from benchmarks.adviser import careful_split, simple_split, simulate
from scorer import HouseRules, IllegalRoundError, Player, Round, advise, settle
from scorer.spelling import parse_groups, parse_tiles
from scorer.tiles import FULL_SET

TABLE, HAND = "6:6 3:2", "4:3 6:5 5:1 1:1 6:3 3:3"


def ranking(table=TABLE, hand=HAND, *arguments):
    return advise(parse_tiles(table), parse_tiles(hand), *arguments)


def test_every_different_split_comes_once_and_a_perfect_one_first():
    splits = ranking()
    assert len({advice.groups for advice in splits}) == len(splits) == 60
    assert [advice.expected for advice in splits] == sorted((one.expected for one in splits), reverse=True)
    assert splits[0].matches == (True, True, True)
    # Three pairs of twins: any of three singles, then two twins (2 ways) or two faces (3 ways).
    assert len(ranking(TABLE, "1:1 1:1 2:2 2:2 3:3 3:3")) == 15


def test_the_answer_is_the_same_in_whatever_order_the_tiles_come():
    assert ranking("3:2 6:6", " ".join(reversed(HAND.split()))) == ranking()


def test_a_split_that_was_played_can_be_found():
    [played] = [
        advice for advice in ranking() if advice.is_split(parse_groups("3:3 1:1 6:3 / 5:1 6:5 / 4:3"))
    ]
    assert (played.matches, played.colour_pips) == ((True, True, True), (4, 1, 2))


def test_the_larger_stake_is_matched_first_whichever_it_is():
    # Target 2. [1:1] matches alone, or with [5:5], but no split matches both of those stakes.
    table, hand = "6:3 2:1", "1:1 5:5 6:5 6:1 5:2 4:3"
    assert ranking(table, hand, 1, HouseRules((50, 1, 1)))[0].matches[:2] == (True, False)
    assert ranking(table, hand, 1, HouseRules((1, 50, 1)))[0].matches[:2] == (False, True)


def test_a_tile_that_is_already_out_cannot_be_an_opponents():
    # Target 7, red. Only [6:1], [5:2] and [4:3] match alone, and [4:3] has more red than the others.
    # So a lone [6:1] loses its stake far more often when the [4:3] may be in another hand.
    def chance_of_a_lone_6_1(hand):
        return max(one.chances[0] for one in ranking(TABLE, hand, 2) if one.groups[0] == parse_tiles("6:1"))

    holding_the_rivals = chance_of_a_lone_6_1("6:1 6:1 4:3 2:2 2:2 4:4")
    assert holding_the_rivals > chance_of_a_lone_6_1("6:1 5:2 6:3 2:2 2:2 4:4") + 0.2


@pytest.mark.parametrize(
    ("opponents", "rules"), [(1, HouseRules(fee=9, absolute_tie="keep")), (3, HouseRules())], ids=["1", "3"]
)
@pytest.mark.long
def test_the_expected_chips_are_those_of_rounds_dealt_out_and_settled(opponents, rules):
    table, dice = parse_tiles(TABLE), random.Random(7)
    unseen = list((Counter(FULL_SET) - Counter(table + parse_tiles(HAND))).elements())
    splits = ranking(TABLE, HAND, opponents, rules)
    nets = {advice: [] for advice in (splits[0], splits[8], splits[-1])}
    for _ in range(1200):
        dice.shuffle(unseen)
        hands = [tuple(unseen[6 * seat : 6 * seat + 6]) for seat in range(opponents)]
        others = [Player(str(seat), careful_split(table, hand, dice)) for seat, hand in enumerate(hands)]
        for advice, net in nets.items():
            net.append(settle(Round(table, (Player("me", advice.groups), *others), rules)).net[0])
    for advice, net in nets.items():
        error = statistics.stdev(net) / len(net) ** 0.5
        assert advice.expected == pytest.approx(statistics.mean(net), abs=4 * error)


def test_the_adviser_gains_on_a_simple_player():
    gains, _ = simulate(opponents=2, hands=20, deals=10, seed=0)
    assert statistics.mean(gains[simple_split]) > 0


@pytest.mark.parametrize(
    ("table", "hand", "opponents", "message"),
    [
        ("6:6", HAND, 1, "table needs 2"),
        (TABLE, "4:3 6:5", 1, "needs 6 tiles, but this has 2"),
        ("4:3 6:6", HAND, 1, r"\[4:3\] is there 2 times, but a set holds 1"),
        (TABLE, HAND, 5, "1 to 4 opponents"),
    ],
)
def test_an_impossible_question_is_refused(table, hand, opponents, message):
    with pytest.raises(IllegalRoundError, match=message):
        ranking(table, hand, opponents)


def test_the_command_gives_the_ranking_under_its_flags(daling):
    done = daling("split", HAND, "--table", TABLE, "--against", "2", "--stakes", "1,2,3", "--json")
    [result], best = done.results, ranking(TABLE, HAND, 2, HouseRules((1, 2, 3)))[0]
    assert (done.status, result["target"], result["colour"], len(result["splits"])) == (0, 7, "red", 60)
    assert result["splits"][0] == {
        "groups": [list(map(str, group)) for group in best.groups],
        "expected": round(best.expected, 2),
    }
    assert "Target 7, red. Against 1 opponent." in daling("split", *HAND.split(), "--table", TABLE).out


def test_the_command_tells_bad_tiles_from_wrong_usage(daling):
    done = daling("split", "4:3 6:7", "--table", TABLE)
    assert (done.status, done.out, "[6:7] is not a tile" in done.err) == (1, "", True)
    assert daling("split", "4:3", "--table", TABLE, "--json").results[0]["status"] == "error"
    assert daling("split", HAND, "--table", TABLE, "--against", "5").status == 2
