"""The adviser on the page: the line after a round, and the practice deal."""

import re
import threading
import time
from itertools import count

import pytest

from daling.advice import hints
from daling.advice.practice import Practice
from daling.language import words_in
from daling.ledger.file import Ledger
from daling.phone.screens import Screens
from scorer import HouseRules, parse_round
from tests.examples import ONE_WINNER, ROUND
from tests.ledgers import LOW_STAKES, LocalPhone, record

# Ann's tiles could match in all three groups, as in the worked example, and here match in none.
POOR = parse_round("table: 6:6 3:2\nAnn: 1:1 / 4:3 6:5 / 5:1 6:3 3:3\nBo: 5:2 / 6:6 4:1 / 2:2 2:2 5:4")


@pytest.fixture
def phone(tmp_path):
    return LocalPhone(tmp_path)


def once_complete(phone, round_id):
    deadline = time.monotonic() + 90
    while phone.go("round", id=round_id).screen["stamp"] is None and time.monotonic() < deadline:
        time.sleep(0.3)
    return phone


def test_a_poor_split_gets_one_line_which_names_no_guess_once_hints_are_turned_on(tmp_path, phone):
    named = record(tmp_path, POOR, "Ann", "Bo")
    assert "the split below" not in once_complete(phone, named).text
    phone.go("players").tap("set-hints", hints=True)
    [(name, chips)] = re.findall(
        r"(\w+): the split below would have won (\d+) chips", once_complete(phone, named).text
    )
    assert (name, 30 < int(chips) <= 50) == ("Ann", True)
    shown = re.search(r'id="hints".*?<details', phone.screen["html"], re.S)[0]
    played, tiles = (re.findall(r'aria-label="(.*?)"', part) for part in shown.split("Better"))
    assert played == list(map(str, POOR.players[0].tiles))
    sums = [sum(int(one[0]) + int(one[2]) for one in group) for group in (tiles[:1], tiles[1:3], tiles[3:])]
    assert (sums, sorted(tiles)) == ([7, 17, 17], sorted(map(str, ROUND.players[0].tiles)))

    guessed = record(tmp_path, POOR, "Ann", "Bo", guessed=[0])
    assert "Whoever held these: the split below" in once_complete(phone, guessed).text
    phone.go("players").tap("set-hints", hints=False)
    assert "the split below" not in once_complete(phone, named).text


def test_a_payout_is_drawn_while_the_adviser_is_still_at_work(tmp_path, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(hints, "better_splits", lambda _: release.wait(60) and [])
    round_id = record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    LocalPhone(tmp_path).go("players").tap("set-hints", hints=True)
    hints._job_for.cache_clear()
    drawn = Screens(Ledger(tmp_path)).draw(f"view=round&id={round_id}", words_in("en"))
    release.set()
    assert ("Bo takes all 75" in drawn["html"], drawn["stamp"]) == (True, None)


def test_the_practice_deal_ranks_a_split_and_says_why(phone):
    ranking = Practice(7, (0, 1, 2), 1, HouseRules()).ranking
    best, tiles = ranking[0].advice, list(Practice(7, (), 1, HouseRules()).tiles)
    picked = ""
    for tile in (*best.groups[0], *best.groups[1]):
        picked += str(tiles.index(tile))
        tiles[tiles.index(tile)] = None
    assert "No split is better than yours. The group" in phone.go("practice", deal=7, picked=picked).text
    assert "1. Your split" in phone.text
    assert "the best split wins" in phone.go("practice", deal=7, picked="012").text
    assert "Now tap the two" in phone.go("practice", deal=7, picked="9x00").text


def test_practice_names_the_group_in_which_a_split_gives_up_most():
    """With the stake on one tile far above the others, that group decides wherever it differs."""
    rules, words = HouseRules((1000, 1, 1)), words_in("en")
    # The first tile lies alone and misses the target, and another would match it.
    practice = next(
        one
        for one in (Practice(deal, (0, 1, 2), 1, rules) for deal in count())
        if one.tiles[0].pips == 8 and one.target == 7 and 7 in [tile.pips for tile in one.tiles]
    )
    assert "The group that decides: One tile." in practice.verdict(words)


def test_the_rules_work_both_examples_at_the_tables_stakes_and_draw_the_whole_set(phone):
    phone.go("players").tap("set-rules", LOW_STAKES).go("rules")
    # B takes 1 + 2 + 3 in the first. In the second, A takes the first two stakes, and nobody the third.
    assert re.findall(r"<b>([AB])</b><b>(.*?)</b>", phone.screen["html"]) == [
        *(("A", "−6"), ("B", "+6"), ("A", "+3"), ("B", "−3"))
    ]
    for reason in ("by 15 red pips to 7", "by 4 black pips to 3", "by 13 black pips to 6", "3 + 11 = 14"):
        assert reason in phone.text
    assert phone.screen["html"].partition('id="whole-set"')[2].count('class="tile"') == 32


def test_the_adviser_ranks_any_six_tiles_and_takes_no_more_of_a_face_than_a_set_has(phone):
    assert "two tiles" in phone.go("adviser", tiles="3:2 3:2 7:7").text
    best = phone.go("adviser", tiles="6:6 3:2 1:1 4:3 6:5 5:1 6:3 3:3", against=9).text.partition(" 2. ")[0]
    assert ("Against 4 opponents" in best, best.count("✓")) == (True, 3)
