import json
from contextlib import suppress
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorer import (
    DoubtfulRoundError,
    HouseRules,
    NotationError,
    RoundError,
    format_round,
    parse_round,
    settle,
    to_json,
)
from scorer.notation import read_typed
from tests.examples import ROUND, TYPED, rounds

TABLE, ANN, BO = TYPED.splitlines()
TABLE_LAST = f"{ANN}\n{BO}\n{TABLE}"
RESULT = to_json(settle(ROUND))
BARE = {"table": RESULT["table"], "players": RESULT["players"]}


@pytest.mark.parametrize(
    "hand",
    [
        "4:3 / 6:5 5:1 / 1:1 6:3 3:3",
        "3-4 | 5-6 1-5 | 1-1 3-6 3-3",
        "4:3|6:5 5:1|1:1 6:3 3:3",
        "[4|3] [6|5][5|1] [1|1][6|3][3|3]",
        "[4|3] | [6|5] [5|1] | [1|1] [6|3] [3|3]",
        "4:3, 6:5 5:1, 1:1 6:3 3:3",
        "4:3; 6:5, 5:1; 1:1, 6:3, 3:3;",
        "４：３／６：５　５：１／１：１　６：３　３：３",
        "【4:3】、【6:5】【5:1】、【1:1】【6:3】【3:3】",
        "4–3 / 6–5 5–1 / 1–1 6–3 3–3",
        "1:1 6:3 3:3 / 4:3 / 6:5 5:1",
        "[6:5][5:1] [1:1][6:3][3:3] [4:3]",
        "1:1 6:3 3:3\t6:5 5:1\t4:3",
        "1:1 6:3 3:3   6:5 5:1   4:3",
        "4:3 6:5 5:1 1:1 6:3 3:3",
        "1:1 6:3 3:3    6:5  5:1    4:3",
        "1:1,6:3,3:3,,6:5,5:1,,4:3,,,",
        "1:1\t6:3\t3:3\t\t6:5\t5:1\t\t4:3",
        "1:1/6:3/3:3//6:5/5:1//4:3",
        "1:1 6:3 3:3 // 6:5 5:1 // 4:3 // not 6:6",
        "1:1,6:3,3:3, 6:5,5:1, 4:3",
        "1:1、6:3、3:3，6:5、5:1，4:3",
        "1:1 6:3 3:3　6:5 5:1　4:3",
        "4:3,6:5,5:1,1:1,6:3,3:3",
        "[4:3][6:5][5:1][1:1][6:3][3:3]",
        "[4:3] [6:5] [5:1] [1:1] [6:3] [3:3]",
        "[ 4 : 3 ] [6:5][5:1] [1:1][6:3][3:3]  # not 6:6",
    ],
)
def test_a_hand_may_be_spelled_in_many_ways(hand):
    assert parse_round(f"{TABLE}\nAnn: {hand}\n{BO}") == ROUND


@pytest.mark.parametrize(
    "typed",
    [
        *(TYPED.replace("table", word) for word in ("TABLE", "Table ", "Стіл", "СТІЛ", "桌面", "ｔａｂｌｅ")),
        f"{ANN}\n{TABLE}\n{BO}",
        TABLE_LAST,
        TYPED.replace(": ", " "),
        TYPED.replace(": ", "："),
        TYPED.replace(": ", ":\t"),
        f"# by 6:6\n{TABLE}\n\n  // a note\n{ANN}\n-----\n{BO}\n",
        f"- {TABLE}\n- {ANN}\n- {BO}",
        f"• {TABLE}\n•{ANN}\n– {BO}",
        f"1. {TABLE}\n2) {ANN}\n(3) {BO}",
        f"1、{TABLE}\n2.{ANN}\n③ {BO}",
        f",,,\n{TYPED},,,",
        '"table","6:6 3:2",""\n"Ann","4:3","6:5, 5:1","1:1,6:3,3:3"\nBo;5:2;"6:6;4:1";"2:2;2:2;5:4"',
        "| table | 6:6 3:2 |\n|---|---|\n| Ann | 4:3 | 6:5 5:1 | 1:1 6:3 3:3 |\n" + BO,
        TYPED.replace("\n", "\r\n"),
        TYPED.replace("\n", "\r"),
        *(
            TYPED.encode(encoding)
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
        ),
        json.dumps(RESULT),
        json.dumps(RESULT, indent=2).replace("\n", "\r\n").encode("utf-16"),
        json.dumps([RESULT]),
        f"```text\n{TYPED}```",
        f"// Friday\n```json\n{json.dumps(RESULT, indent=2)}\n```\n",
        json.dumps(RESULT | {"house_rules": None, "later": {"key": 1}}).encode("utf-8-sig"),
        json.dumps(RESULT | {"house_rules": {"stakes": [3.0, 7.0, 15.0]}}).replace('"6:5"', '"[5|6]"'),
    ],
)
def test_an_ordinary_file_reads_as_a_clean_one(typed):
    assert parse_round(typed) == ROUND


@pytest.mark.parametrize("name", ["Оля 陳", "P1", "Player 2", "7", "#1", "Jean-Luc", "=1+1", "Ａｎｎ"])
def test_a_name_is_kept_as_typed(name):
    assert parse_round(TYPED.replace("Ann", name)).players[0].name == name


def test_hands_without_names_are_numbered():
    assert [
        player.name for player in parse_round(TYPED.replace("Ann: ", "").replace("Bo: ", "")).players
    ] == ["Player 1", "Player 2"]


@pytest.mark.parametrize(
    "line",
    [
        "Cy: 6:l / 4:2 4:4 / 5:5 3:1 6:2",
        "Cy: 61 / 42 44 / 55 31 62",
        "Cy 6.1 4.2 4.4 5.5 3.1 6.2",
        "Cy: [6;1]",
        "Cy: 6:1",
        "Cy: 6:11 / 4:2 4:4 / 5:5 3:1 6:2",
        "Cy: 6:1:4:2 4:4 / 5:5 3:1 6:2",
        "Cy: 6:1 4:2 / 4:4 5:5 / 3:1 6:2",
        "Cy: 6:1 4:2 4:4 / 5:5 3:1 6:2",
        "6:x / 4:2 4:4 / 5:5 3:1 6:2",
        "Cy 4-3",
        "Cy: 61-42-44-55-31-62",
        "Cy 614244553162",
        "Cy: ?? / ?? ?? / ?? ?? ??",
        "?? ?? ?? ?? ?? ??",
        "小明 六一 四二 四四 五五 三一 六二",
        "Cy six one, four two, four four, five five, three one, six two",
        "Cy: red / goose man / plum hatchet eight",
        "🁜 🁏🁑 🁙🁇🁝",
    ],
)
@pytest.mark.parametrize("below", [TYPED, TABLE_LAST], ids=["table first", "table last"])
def test_a_mistyped_hand_is_never_skipped_as_a_title(line, below):
    with pytest.raises(RoundError, match=r"^Line 1: "):
        parse_round(f"{line}\n{below}")


TITLES = [
    "Friday night",
    "Round 1-2",
    "Раунд 3-4",
    "第1-2局",
    "25-12-2026 19:30",
    "25/12/26 21:15",
    "Гра 2026-1-2",
    "2026年12月25日 21:03",
    "2026 年 12 月 25 日 21:03:11",
    "[Friday]",
    "Ann / Bo",
    "High stakes at Bo's",
    "Party time",
    "🎲🎲",
]


@pytest.mark.parametrize("title", TITLES)
@pytest.mark.parametrize("below", [TYPED, TABLE_LAST], ids=["table first", "table last"])
def test_a_title_is_skipped_and_named(title, below):
    read = read_typed(f"\n{title}\n\n# a comment\n{below}")
    assert (read.round, [(line.number, line.text) for line in read.skipped]) == (ROUND, [(2, title)])


@pytest.mark.parametrize("line", ["Friday:", "Cy: 43", "Cy 43", "Cy: ?", "小明：四三", "Round 12: the last"])
def test_a_title_above_the_table_may_be_a_hand_above_a_hand(line):
    assert parse_round(f"{line}\n{TYPED}") == ROUND
    with pytest.raises(RoundError, match=r"^Line 1: .*#"):
        parse_round(f"{line}\n{TABLE_LAST}")


@pytest.mark.parametrize(
    ("lines", "rules"),
    [
        ("stakes: 1,2,3", HouseRules((1, 2, 3))),
        ("rules stakes 1,2,3 fee 1", HouseRules((1, 2, 3), 1)),
        ("House rules: Fee 2, stakes 1/2/3  # as last week", HouseRules((1, 2, 3), 2)),
        ("- Stakes = 1-2-3\n- absolute tie: keep", HouseRules((1, 2, 3), 0, "keep")),
    ],
)
def test_house_rules_are_read_above_or_below(lines, rules):
    assert parse_round(f"{lines}\n{TYPED}").house_rules == parse_round(TYPED + lines).house_rules == rules


@pytest.mark.parametrize(
    "lines",
    [
        "rules: as usual",
        "House rules as last week",
        "stakes 1,2",
        "We play for 1, 2, 3",
        "1 chip fee",
        "fee: one",
        "on a tie all keep theirs",
        "Ставки: 1 2 3",
        "賭注 1 2 3",
        "rules: stakes 3,7,15 fee 0 absolute-tie groups\nrules: stakes 1,2,3 fee 0 absolute-tie groups",
    ],
)
def test_what_could_be_a_house_rule_is_never_skipped(lines):
    with pytest.raises(NotationError, match=r"^Line \d: .*(house rules|twice)"):
        parse_round(f"{lines}\n{TYPED}")


@pytest.mark.parametrize(
    ("extra", "rules"),
    [
        ({"stakes": [1, 2, 3], "fee": 1}, HouseRules((1, 2, 3), 1)),
        ({"absolute_tie": "keep", "rules": "a note"}, HouseRules(absolute_tie="keep")),
        ({"stakes": [{"chips": 1}, {"chips": 2}, {"chips": 3}]}, HouseRules((1, 2, 3))),
        ({"status": "settled", "fee": 1}, HouseRules()),
    ],
)
def test_json_that_is_no_result_may_give_house_rules_at_the_top(extra, rules):
    assert parse_round(json.dumps(BARE | extra)).house_rules == rules


# Each is plainly a stronger break than those before it in its row.
LADDERS = [
    ["", " ", "  ", "    ", "\t", "\t\t", " / ", " // "],
    [" ", ",", ", ", ",,", ",,,", ";", " | "],
    [" ", "\u3000", "、", "，", "/", "//"],
]


@settings(max_examples=600)
@given(st.sampled_from(LADDERS), st.data())
def test_the_groups_never_contradict_the_marks_between_the_tiles(ladder, data):
    kinds = data.draw(st.lists(st.integers(0, len(ladder) - 1), min_size=1, max_size=3))
    steps = data.draw(st.lists(st.sampled_from(kinds), min_size=5, max_size=5))
    tiles = ROUND.players[0].tiles
    hand = f"[{tiles[0]}]" + "".join(
        f"{ladder[step]}[{tile}]" for step, tile in zip(steps, tiles[1:], strict=True)
    )
    ends = [place for place, step in enumerate(steps, 1) if step > sorted(steps)[2]]
    if len(set(steps)) == 1:
        ends = [1, 3]
    meant = sorted((tiles[start:stop] for start, stop in pairwise([0, *ends, 6])), key=len)
    if list(map(len, meant)) == [1, 2, 3]:
        assert parse_round(f"{TABLE}\nAnn: {hand}\n{BO}").players[0].groups == tuple(meant)
    else:
        with pytest.raises(RoundError, match=r"grouping unclear|groups of"):
            parse_round(f"{TABLE}\nAnn: {hand}\n{BO}")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "empty"),
        (f"{ANN}\n{BO}", "No line gives the table"),
        (TYPED + TYPED, "Line 4: a second table"),
        (TYPED + "Cy:", "Line 4: .* has no tiles"),
        (TYPED.replace("Ann", "Оля").encode("cp1251"), "Line 2 is not Unicode.*UTF-8"),
        (f"{TABLE}\nAnn: 4:3 6:5 5:1 1:1  6:3 3:3\n{BO}", "Line 2: .*grouping unclear"),
        (f"{TABLE}\nAnn: 1:1,6:3 3:3    6:5,5:1    4:3\n{BO}", "Line 2: .*grouping unclear"),
        (f"[25/12/2026, 21:03:11] Ann: {TABLE}\n{ANN}\n{BO}", "Line 1: .*time stamp"),
        (f"{TABLE}\n12/25/26, 9:03 PM - {ANN}\n{BO}", "Line 2: .*time stamp"),
        (f"{TABLE}\n21:03 {ANN}\n{BO}", "Line 2: .*time stamp"),
        (f"{TABLE}\nAnn, [25.12.2026 21:03]\n{ANN}\n{BO}", "Line 2: .*time stamp"),
        ('"round","player","chips","table","one_tile","two_tiles","three_tiles"\n1,"Ann"', "CSV.*--each"),
        (json.dumps(RESULT | {"stakes": [1, 2, 3]}), "“stakes” at the top level"),
        (json.dumps(BARE | {"houseRules": {"fee": 1}}), "“houseRules” as “house_rules”"),
        (json.dumps(BARE | {"house_rules": {"absolute-tie": "keep"}}), "as “absolute_tie”"),
        (TYPED + " " * 1_000_000, "1 MB"),
        ("[" * 500_000, "nested"),
        ('{"a":' * 40 + "1" + "}" * 40, "nested"),
        ('{"table": ' + "1" * 9000 + "}", "too long"),
        ('{"table": [], "table": []}', "twice"),
        ('{"table": ["6:6", "3:2"],\n}', "line [12]"),
        (json.dumps(RESULT) + "\n" + json.dumps(RESULT), "--each"),
        (json.dumps({"players": []}), "“table” is missing"),
        (json.dumps(RESULT).replace('"6:5"', "65"), "Ann.*65"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_an_unusable_file_gets_its_cause(typed, message):
    with pytest.raises(NotationError, match=message):
        parse_round(typed)


def test_a_result_with_doubts_does_not_settle():
    with pytest.raises(DoubtfulRoundError):
        parse_round(json.dumps(RESULT | {"doubts": [{"code": "cut-tile"}]}))


@given(rounds())
def test_both_notations_round_trip(played):
    assert parse_round(format_round(played)) == played
    assert parse_round(json.dumps(to_json(settle(played)))) == played


@settings(max_examples=400)
@given(st.sampled_from([TYPED, json.dumps(RESULT)]), st.data())
def test_damaged_text_gives_a_result_or_our_own_error(text, data):
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.binary(max_size=4) | st.text('0167:[]{}",#\\\n ', max_size=6).map(str.encode))
    with suppress(RoundError):
        result = settle(
            parse_round(text[:start].encode() + patch + text[start + data.draw(st.integers(0, 6)) :].encode())
        )
        assert sum(result.net) + result.fee == 0


JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["6:6", "", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "groups", "stakes", "fee", "absolute_tie"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=300)
@given(st.sampled_from(["table", "players", "house_rules", "doubts"]), JSON_VALUES)
def test_any_json_value_gives_a_result_or_our_own_error(key, value):
    with suppress(RoundError):
        assert len(settle(parse_round(json.dumps(RESULT | {key: value}))).net) == 2
