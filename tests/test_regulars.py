"""People and games, from one evening to the next."""

import csv
import io
import json
import re

import pytest

from daling.ledger import drafts, games
from daling.play.live.recording import open_question
from daling.play.review import Review
from scorer import parse_round
from tests.examples import ONE_WINNER, ROUND, TIED, dealt, sheet_of
from tests.ledgers import LocalPhone, execute, record


@pytest.fixture
def phone(tmp_path):
    return LocalPhone(tmp_path)


def new_game(phone):
    return phone.go("more").tap("new-game")


def standings(phone):
    rows = re.findall(r"<bdi>(.*?)</bdi> <b>(.*?)</b>", phone.go("standings").screen["html"])
    return {name: int(chips.replace("−", "-")) for name, chips in rows}


def test_the_same_players_and_earlier_ones_join_with_a_tap(tmp_path, phone):
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    assert "The same players again: Ann, Bo, and Cy" in new_game(phone).text
    assert "Playing: Ann, Bo, and Cy" in phone.tap("same-players").text
    phone.go("players").tap("remove-player", player=6)
    phone.enter(ONE_WINNER).tap("add-regular", name="Cy").tap("give", player=7).tap("record")
    new_game(phone).go("players").tap("add-player", name="Bo").tap("add-player", {"name": " ANN"})
    assert "Playing: Bo and Ann" in phone.go("play").text
    assert standings(phone) == {"Bo": 25, "Cy": 25, "Ann": -50}


def test_a_name_typed_in_a_game_takes_no_other_game_but_a_rename_does(tmp_path, phone):
    record(tmp_path, ROUND, "ann", "Bo")
    new_game(phone)
    record(tmp_path, ROUND, "ann", "Bo")
    phone.go("players").tap("rename", {"name-3": "Ann", "name-4": "Cy"})
    assert standings(phone) == {"Bo": 25, "Cy": 25, "Ann": -50}
    for name, refusal in (("cy", "name-taken"), (" ", "bad-name"), ("\ud800", "bad-name"), ("Anna", None)):
        assert phone.go("person", id="Ann").tap("rename-person", {"name": name}).refused == refusal
    assert standings(phone)["Anna"] == -50
    assert phone.go("score", id=1).chips() == {"Anna": -25, "Bo": 25}


def test_a_duplicate_within_one_game_is_merged_with_its_rounds_payments_and_drafts(tmp_path, phone):
    record(tmp_path, ROUND, "Ann", "Bo")
    second = record(tmp_path, ONE_WINNER, "Ann", "Bob", "Cy")
    phone.go("score").tap("set-paying", paying="score").tap("mark-paid", {"chips": "10"}, payee=3)
    phone.go("players").tap("set-status", player=2, status="left")
    draft = phone.enter(dealt(3)).go("draft", id=phone.id, hand=0).tap("give", hand=0, player=3).id
    phone.go("draft", id=draft, hand=1).tap("give", hand=1, player=1)

    before = phone.balances()
    assert phone.go("person", id="Bob", into="Cy").tap("merge-person").refused == "played-together"
    assert phone.balances() == before
    assert not phone.go("person", id="Bob", into="Bo").tap("merge-person").refused
    assert phone.balances() == standings(phone) == {"Ann": -50, "Bo": 75, "Cy": -25}
    assert "Ann paid Bo 10 chips" in phone.go("score").text
    assert "Bo takes all 75" in phone.go("round", id=second).text
    assert not phone.go("draft", id=draft).tap("undo").refused
    assert next(iter(phone.chips())) == "Bo"
    phone.go("round", id=second).tap("void")
    assert phone.balances() == {"Ann": -25, "Bo": 25, "Cy": 0}


def test_only_a_player_with_no_rounds_can_be_removed(tmp_path, phone):
    record(tmp_path, ROUND, "Ann", "Bo")
    draft = (
        phone.add_players("Cy").enter(ONE_WINNER).tap("new-round").tap("give", player=3).tap("add-hand").id
    )
    removal = phone.add_players("Di").go("players").offered("remove-player")
    assert phone.send("tap", json.dumps(removal | {"player": 1})).refused == "has-rounds"
    phone.tap("remove-player", player=3).add_players("")
    assert list(phone.balances()) == ["Ann", "Bo", "Di", "Player 5"]
    assert "Cy" not in phone.go("draft", id=draft).tap("undo").text
    assert not phone.refused


@pytest.mark.parametrize("payer", ["Ann", "Di"])
def test_a_hand_that_a_camera_saw_passes_to_no_newcomer_unasked(tmp_path, phone, payer):
    phone.add_players("Ann", "Bo")
    seated = sheet_of(ROUND, [1, 2])
    for hand in seated.hands:
        hand.guessed = True
    with phone.ledger.transaction(write=True) as db:
        draft = drafts.begin_draft(db, games.load_game(db), seated).id
    phone.go("players").tap("set-status", player=1, status="left").add_players("Di")
    with phone.ledger.transaction() as db:
        assert open_question(Review.of(db, drafts.load_draft(db, draft)))
    assert "the seat of Ann, who is no longer playing" in phone.go("draft", id=draft).text
    if payer == "Ann":
        phone.tap("confirm-seated").tap("sit-out", player=3)
    else:
        phone.tap("give", player=3)
    assert phone.tap("record").balances() == {"Ann": 0, "Bo": 25, "Di": 0} | {payer: -25}
    with phone.ledger.transaction() as db:
        assert games.load_game(db).playing == [2, 3]


def test_a_past_game_is_named_and_read_and_no_empty_one_is_left(tmp_path, phone):
    record(tmp_path, ROUND, "Ann", "Bo")
    phone.go("more").tap("name-game", {"name": "<i>New Year</i>"})
    new_game(new_game(phone).tap("same-players"))
    assert execute(tmp_path / "ledger.sqlite3", "SELECT id FROM games") == [(1,), (3,)]
    assert phone.go("score", id=1).chips() == {"Ann": -25, "Bo": 25}
    assert "A past game: <i>New Year</i>" in phone.tap("set-paying", paying="score").text
    assert "No rounds yet" in phone.go("score").text
    assert phone.go("score", id=2).refused == "gone"


def test_stakes_and_wins_count_only_for_confirmed_owners_and_follow_corrections(tmp_path, phone):
    guessed = record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy", guessed=[0, 1, 2])
    by_groups = record(tmp_path, parse_round(TIED), "Ann", "Bo")
    assert "Bo +62 2 rounds · 1 stake taken · 0 absolute wins" in phone.go("standings").text
    assert "only a guess: 3." in phone.text
    phone.go("round", id=guessed).tap("correct").tap("give", player=3).tap("record")
    phone.go("round", id=by_groups).tap("void")
    assert "Cy +50 1 round · 3 stakes taken · 1 absolute win" in phone.go("standings").text
    assert "Bo −25 1 round · 0 stakes taken" in phone.text
    assert "only a guess" not in phone.text


def test_the_stakes_have_a_preset_that_the_next_game_keeps(phone):
    assert phone.go("players").tap("set-stakes", {"stakes": [0]}).refused == "bad-rules"
    new_game(phone.tap("set-stakes", stakes=[1, 2, 3]))
    assert phone.enter(ROUND).chips() == {"Player 1": -6, "Player 2": 6}


def test_export_writes_every_game_with_its_id(tmp_path, daling, saved):
    record(tmp_path, ROUND, "=1+1", "Оля 陳")
    new_game(LocalPhone(tmp_path).go("more").tap("name-game", {"name": "=2+2"}))
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    table = daling("export", "--data", tmp_path).out.removeprefix("\ufeff")
    rows = csv.DictReader(io.StringIO(table))
    assert [(row["game"], row["game_name"], row["player"], row["chips"]) for row in rows] == [
        ("1", "'=2+2", "'=1+1", "-25"),
        ("1", "'=2+2", "Оля 陳", "25"),
        ("2", "", "Ann", "-25"),
        ("2", "", "Bo", "50"),
        ("2", "", "Cy", "-25"),
    ]
    lines = daling("export", "--data", tmp_path, "--format", "jsonl").out
    assert [json.loads(line)["game"] for line in lines.splitlines()] == [1, 2]
    settled = daling("settle", "--each", saved(lines), "--json").results
    assert [result["net"] for result in settled] == [[-25, 25], [-25, 50, -25]]


def test_export_names_a_missing_or_damaged_ledger_and_makes_none(daling, saved, tmp_path):
    done = daling("export", "--data", tmp_path / "absent")
    assert (done.status, done.out, "no score file" in done.err) == (1, "", True)
    assert not list(tmp_path.iterdir())
    saved("my notes\n" * 50, "ledger.sqlite3")
    done = daling("export", "--data", tmp_path)
    assert (done.status, done.out, "is damaged" in done.err) == (1, "", True)
