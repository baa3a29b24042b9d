from string import Formatter
from typing import get_args

import pytest

from daling.explain import Explanation
from daling.language import LANGUAGES, preferred, words_in
from scorer import parse_round, settle
from tests.examples import ROUND, TIED
from vision.photos.errors import Cause
from vision.table.doubts import Code


def blanks(language):
    return {
        (section, key, frozenset(field for _, field, _, _ in Formatter().parse(form) if field))
        for section, entries in words_in(language).catalogue.items()
        for key, entry in entries.items()
        for form in (entry.values() if isinstance(entry, dict) else [entry])
    }


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_sentence_with_the_same_blanks(language):
    assert blanks(language) == blanks("en")
    assert set(get_args(Code)) <= words_in(language).catalogue["doubt"].keys()
    assert set(get_args(Cause)) <= words_in(language).catalogue["error"].keys()


@pytest.mark.parametrize(
    ("language", "count", "text"),
    [
        ("en", 1, "1 red pip"),
        ("en", 0, "0 red pips"),
        ("zh-Hant", 2, "2 個紅點"),
        ("uk", 21, "21 червона цятка"),
        ("uk", 3, "3 червоні цятки"),
        ("uk", 11, "11 червоних цяток"),
        ("uk", 14, "14 червоних цяток"),
    ],
)
def test_plurals(language, count, text):
    assert words_in(language)("pips.red", count=count) == text


@pytest.mark.parametrize(
    ("tags", "language"),
    [("uk-UA,en;q=0.8", "uk"), ("fr,zh-TW;q=0.9", "zh-Hant"), ("zh-HK", "zh-Hant"), ("de", "en"), ("", "en")],
)
def test_the_browsers_setting_chooses_the_language(tags, language):
    assert preferred(tags) == language


def test_a_name_is_never_taken_for_a_blank():
    assert Explanation(settle(ROUND), ["A", "{count}"], words_in("uk")).pickups() == [
        "{count} забирає все: 50"
    ]


def test_every_stake_has_its_pickup_and_its_reason():
    explanation = Explanation(settle(parse_round(TIED)), ["Ann", "Bo"], words_in("en"))
    assert explanation.pickups() == [
        "One tile: Ann takes 6",
        "Three tiles: Bo takes 30",
        "Two tiles: everyone takes back 7",
    ]
    assert explanation.reasons() == [
        "Ann and Bo match in all three groups, and Ann and Bo tie on 7 red pips.",
        "So each group is settled alone.",
        "One tile: Ann and Bo match, and Ann wins by 4 red pips to 0.",
        "Two tiles: Ann and Bo match and tie on 1 red pip, so the stakes stay.",
        "Three tiles: Ann and Bo match, and Bo wins by 6 red pips to 2.",
    ]
