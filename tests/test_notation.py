import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorer import DoubtfulRoundError, NotationError, RoundError, format_round, parse_round, settle, to_json
from tests.examples import ROUND, TYPED, rounds

TABLE, ANN, BO = TYPED.splitlines()
RESULT = to_json(settle(ROUND))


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
        "4:3 6:5 5:1 1:1  6:3 3:3",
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
        f"{ANN}\n{BO}\n{TABLE}",
        TYPED.replace(": ", " "),
        TYPED.replace(": ", "："),
        TYPED.replace(": ", ":\t"),
        *(
            f"{title}\n\n{TYPED}"
            for title in (
                "Friday night",
                "Round 12: the last",
                "25-12-2026 19:30",
                "Гра 2026-12-25",
                "[Friday]",
            )
        ),
        f"# by 6:6\n{TABLE}\n\n  // a note\n{ANN}\n-----\n{BO}\n",
        f"- {TABLE}\n- {ANN}\n- {BO}",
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
    ],
)
def test_a_mistyped_hand_is_never_skipped_as_a_title(line):
    with pytest.raises(RoundError, match=r"^Line 1: "):
        parse_round(f"{line}\n{TYPED}")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "empty"),
        (f"{ANN}\n{BO}", "No line gives the table"),
        (TYPED + TYPED, "Line 4: a second table"),
        (TYPED + "Cy:", "Line 4: .* has no tiles"),
        (TYPED.replace("Ann", "Оля").encode("cp1251"), "Line 2 is not Unicode.*UTF-8"),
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
