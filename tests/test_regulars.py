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
from tests.ledgers import LOW_STAKES, LocalPhone, execute, record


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
    for name, refusal in (("cy", "name-taken"), (" ", "bad-name"), ("\ud800", "bad-tap"), ("Anna", None)):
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
    assert re.search(r'id="hand-0".*?<bdi>(.*?)<', phone.screen["html"], re.S)[1] == "Bo"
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
    assert list(phone.balances()) == ["Bo", "Di", "Player 5", "Ann"]  # most chips first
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


def test_the_next_game_keeps_the_stakes(phone):
    new_game(phone.go("players").tap("set-rules", LOW_STAKES))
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
    assert (done.status, done.out, "too damaged" in done.err) == (1, "", True)


def all_rows(folder):
    tables = ("players", "rounds", "payments", "draft_steps")
    rows = {table: execute(folder / "ledger.sqlite3", f"SELECT * FROM {table}") for table in tables}
    return rows | {"drafts": execute(folder / "ledger.sqlite3", "SELECT sheet FROM drafts")}


@pytest.fixture
def duplicated(tmp_path, phone):
    """Bo lost 25 to Ann. Bob won 50, and has been paid 10 of them by Bo. He also played an earlier game."""
    record(tmp_path, ROUND, "Bob", "Di")
    new_game(phone)
    record(tmp_path, ROUND, "Bo", "Ann")
    won = record(tmp_path, ONE_WINNER, "Ann", "Bob", "Cy")
    phone.go("players").tap("set-status", player=3, status="left")
    phone.go("score").tap("set-paying", paying="score")
    phone.tap("note-payment", {"payer": "3", "payee": "5", "chips": "10"})
    return won


def test_undoing_a_merge_puts_every_row_back_payments_included(tmp_path, phone, duplicated):
    phone.enter(dealt(3)).go("draft", id=phone.id, hand=0).tap("give", hand=0, player=5)
    before = all_rows(tmp_path)
    assert "1 payment between the two does not count" in phone.go("person", id="Bob", into="Bo").text
    assert "Bob was merged into Bo" in phone.tap("merge-person").text
    assert standings(phone) == {"Di": 25, "Ann": 0, "Bo": 0, "Cy": -25}
    assert "Already paid" not in phone.go("score").text
    assert "Bob was merged" not in phone.go("regulars").tap("undo-merge").text
    assert all_rows(tmp_path) == before
    assert "Bo paid Bob 10 chips" in phone.go("score").text


def test_a_merge_is_undone_after_further_rounds_changes_and_a_new_name(tmp_path, phone, duplicated):
    phone.go("person", id="Bob", into="Bo").tap("merge-person")
    record(tmp_path, ROUND, "Cy", "Bo")
    phone.go("round", id=duplicated).tap("void").tap("restore")
    phone.go("person", id="Bo").tap("rename-person", {"name": "Bohdan"}).add_players("Bob")
    assert phone.go("regulars").tap("undo-merge").refused == "name-reused"
    phone.go("players").tap("remove-player").go("regulars").tap("undo-merge")
    assert standings(phone) == {"Bob": 25, "Di": 25, "Ann": 0, "Bohdan": 0, "Cy": -50}
    assert "Bob takes all 75" in phone.go("round", id=duplicated).text


def test_merges_of_the_same_players_are_undone_the_latest_first(tmp_path, phone, duplicated):
    new_game(phone)
    record(tmp_path, ROUND, "Robert", "Di")
    before = all_rows(tmp_path)
    for name, into in (("Bob", "Bo"), ("Bo", "Robert")):
        phone.go("person", id=name, into=into).tap("merge-person")
    assert phone.send("tap", '{"do": "undo-merge", "merge": 1}').refused == "stale"
    phone.tap("undo-merge").tap("undo-merge")
    assert all_rows(tmp_path) == before


def test_a_name_that_has_chips_cannot_be_cleared(tmp_path, phone):
    record(tmp_path, ROUND, "Ann", "Bo")
    phone.add_players("Cy").go("players")
    assert "Bo has played in this game" in phone.tap("rename", {"name-2": " "}).text
    assert not phone.tap("rename", {"name-3": ""}).refused
    assert standings(phone) == {"Bo": 25, "Ann": -25}


@pytest.mark.parametrize("way_out", ["undo", "discard", "discard-all", "sit-out"])
def test_a_newcomer_whose_round_is_not_recorded_with_them_leaves_no_trace(phone, way_out):
    phone.add_players("Ann", "Bo").tap("begin")
    draft = phone.enter(ONE_WINNER).tap("add-newcomer", {"name": "Cy"}).id
    if way_out == "sit-out":
        phone.go("draft", id=draft, lineup=1).tap("sit-out", player=3).tap("remove-hand", hand=2)
        assert not phone.tap("give").tap("record").refused
    else:
        (phone.go("play") if way_out == "discard-all" else phone).tap(way_out)
    assert "Cy" not in phone.go("players").screen["html"] + phone.go("regulars").text


@pytest.mark.parametrize("added_meanwhile", [[], ["cy"]])
def test_a_newcomer_comes_back_with_their_discarded_round(phone, added_meanwhile):
    phone.add_players("Ann", "Bo").enter(ONE_WINNER).tap("add-newcomer", {"name": "Cy"}).tap("give", player=3)
    phone.tap("discard").add_players(*added_meanwhile).tap("recover").tap("record")
    assert {name.lower(): chips for name, chips in phone.balances().items()} == {
        "ann": -25,
        "bo": -25,
        "cy": 50,
    }


def test_the_same_players_again_keeps_one_who_only_sat_out(tmp_path, phone):
    record(tmp_path, dealt(1, 5), *"ABCDE")
    phone.add_players("F", "G").go("players").tap("set-status", player=1, status="out")
    phone.tap("set-status", player=2, status="left").tap("set-status", player=7, status="left")
    assert "Playing: A, C, D, E, and F" in new_game(phone).tap("same-players").text

    record(tmp_path, dealt(2, 5), *"ACDEF")
    phone.add_players("B").go("players").tap("set-status", player=8, status="out")
    assert "again: A, C, D, E, F, and B" in new_game(phone).text
    assert "Playing: C, D, E, F, and B" in phone.tap("same-players").text
    assert phone.go("players").offered("set-status", player=14)["player"] == 14


@pytest.mark.parametrize(("answer", "gain"), [("keep-rules", 25), ("take-new-rules", 6)])
def test_an_unrecorded_round_asks_before_it_takes_new_stakes(phone, answer, gain):
    draft = phone.enter(ROUND).id
    phone.go("players").tap("set-rules", LOW_STAKES).go("draft", id=draft)
    assert (phone.tap("record").refused, phone.doubts) == ("not-ready", ["house-rules"])
    assert "The new ones: Stakes 1, 2, 3; fee 0. The old ones: Stakes 3, 7, 15; fee 0." in phone.text
    assert phone.tap(answer).tap("undo").doubts == ["house-rules"]
    assert phone.tap(answer).tap("record").balances() == {"Player 1": -gain, "Player 2": gain}


def test_the_csv_marks_guessed_owners_and_gives_each_rounds_stakes(tmp_path, phone, daling):
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy", guessed=[0, 2])
    phone.go("players").tap("set-rules", LOW_STAKES | {"fee": "1"})
    record(tmp_path, ROUND, "Ann", "Bo")
    rows = csv.DictReader(io.StringIO(daling("export", "--data", tmp_path).out))
    columns = ("player", "owner", "stake_one", "stake_two", "stake_three", "fee")
    assert [" ".join(row[column] for column in columns) for row in rows] == [
        "Ann guessed 3 7 15 0",
        "Bo confirmed 3 7 15 0",
        "Cy guessed 3 7 15 0",
        "Ann confirmed 1 2 3 1",
        "Bo confirmed 1 2 3 1",
        "the house  1 2 3 1",
    ]


def test_payments_are_exported(tmp_path, phone, daling):
    record(tmp_path, ROUND, "=Ann", "Bo")
    phone.go("score").tap("set-paying", paying="score").tap("mark-paid", {"chips": "10"})
    [row] = csv.DictReader(io.StringIO(daling("export", "--data", tmp_path, "--payments").out[1:]))
    assert row.items() >= {"game": "1", "payer": "'=Ann", "payee": "Bo", "chips": "10"}.items()
    line = json.loads(daling("export", "--data", tmp_path, "--payments", "--format", "jsonl").out)
    assert line == {
        "game": 1,
        "game_name": "",
        "paid": row["paid"],
        "payer": "=Ann",
        "payee": "Bo",
        "chips": 10,
    }
