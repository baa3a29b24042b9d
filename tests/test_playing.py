"""A game, through the server, with no browser."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from daling.phone.routes import SAMPLE
from daling.play.transfers import HOUSE, fewest_transfers
from tests.examples import ROUND, dealt, photo_of, photos_by_seat
from tests.serving import Phone, request
from vision.training.render.layouts import TABLE

AWKWARD_NAMES = ["=1+1", "<b>x</b>", "**x**", "Оля 陳"]


@pytest.fixture
def played(phone):
    """A game in which Bo has won the example round from Ann."""
    return phone.add_players("Ann", "Bo").enter(ROUND).tap("give", hand=0, player=1).tap("record")


def test_the_first_round_records_without_names(phone):
    phone.upload(photo_of())
    assert "Player 2 is the absolute winner, by 15 red pips to 7" in phone.text
    phone.tap("record").tap("rename", {"name-1": "Ann", "name-2": " Bo "})
    assert phone.balances() == {"Ann": -25, "Bo": 25}


def test_the_sample_settles_with_no_doubt(phone):
    phone.send("photos", b"", sample=1)
    assert (phone.doubts, sorted(phone.chips().values())) == ([], [-25, -25, 50])


def test_one_tap_names_every_hand_round_a_table_and_any_two_swap(phone):
    phone.upload(photo_of(dealt(1), "seated")).tap("record")
    phone.upload(photo_of(dealt(2), "seated", 2))
    assert phone.tap("record").refused == "not-ready"
    assert list(phone.tap("give", player=2).chips()) == ["Player 2", "Player 3", "Player 1"]
    phone.go("draft", id=phone.id, naming=0).tap("give", player=1)
    assert list(phone.chips()) == ["Player 1", "Player 3", "Player 2"]


@pytest.mark.parametrize(("before", "now"), [("seated", "lines"), ("lines", "seated")])
def test_each_owner_is_asked_for_unless_the_seating_is_known_and_shown(phone, before, now):
    phone.upload(photo_of(dealt(1), before)).tap("record")
    phone.upload(photo_of(dealt(2), now)).tap("give", player=2)
    assert list(phone.chips()) == ["Player 2", "Hand 2", "Hand 3"]


def test_a_round_may_be_photographed_a_hand_at_a_time(phone):
    table, ann, bo = photos_by_seat(TABLE, 0, 1)
    phone.upload(ann).upload(table, bo, extends=phone.id)
    assert (phone.doubts, list(phone.chips().values())) == ([], [-25, 25])
    assert "repeated-hand" in phone.upload(bo, extends=phone.id).doubts


def test_a_retake_replaces_the_draft(phone):
    first = phone.upload(photo_of(dealt(1))).id
    assert phone.upload(photo_of(), **{"replaces": first, "revision": 1}).chips() == {
        "Player 1": -25,
        "Player 2": 25,
    }
    assert phone.go("draft", id=first).refused == "gone"


def test_a_missing_hand_is_a_doubt_until_someone_sits_out(phone):
    phone.add_players("Ann", "Bo", "Cy").upload(photo_of())
    draft = phone.id
    assert phone.doubts == ["hand-count"]
    phone.go("players").tap("set-status", player=1, status="out")
    assert phone.go("draft", id=draft).tap("give", player=3).tap("record").balances() == {
        "Ann": 0,
        "Bo": 25,
        "Cy": -25,
    }


def test_an_extra_hand_may_be_a_newcomers(played):
    played.enter(dealt(1)).tap("accept").tap("give", player=0).tap("give", player=1).tap(
        "give", player=2
    ).tap("record")
    assert list(played.chips()) == ["Player 3", "Ann", "Bo"]


def test_the_same_tiles_from_another_photo_are_a_doubt(played):
    assert played.upload(photo_of(ROUND, "seated", 3)).doubts == ["recorded"]
    assert played.tap("record").refused == "not-ready"


def test_the_payout_follows_each_edit_and_an_illegal_round_waits(phone):
    draft = phone.enter(ROUND).id
    phone.go("draft", id=draft, piece=8).tap("set-face", face="5:5")
    assert phone.chips() == {"Player 1": 25, "Player 2": -25}
    phone.go("draft", id=draft, piece=8).tap("set-face", face="5:4")
    assert "more of 5:4 than one set holds" in phone.text
    phone.go("draft", id=draft, piece=8).tap("remove-tile")
    assert phone.tap("record").refused == "not-ready"


def test_a_better_split_is_shown(phone):
    draft = phone.enter(ROUND).id
    assert "could have matched" not in phone.text
    phone.go("draft", id=draft, piece=3).tap("move-tile", hand=0, group=0)
    assert "could have matched in all three groups" in phone.text


def test_a_correction_shows_who_owes_the_difference(played):
    played.tap("correct").go("draft", id=played.id, piece=8).tap("set-face", face="5:5").tap("record")
    assert "Bo pays Ann 50 chips" in played.text
    assert played.balances() == {"Ann": 25, "Bo": -25}


def test_voiding_and_restoring_move_every_later_balance(played):
    first = played.id
    later = played.enter(dealt(4, 2)).tap("give", player=1).tap("record").chips()
    assert "Bo pays Ann 25 chips" in played.go("round", id=first).tap("void").text
    assert played.balances() == later
    played.go("round", id=first).tap("restore")
    assert played.balances() == {"Ann": later["Ann"] - 25, "Bo": later["Bo"] + 25}


def test_a_round_keeps_the_rules_it_was_played_under(played):
    first = played.id
    played.go("players").tap(
        "set-rules", {"stake-1": "1", "stake-2": "2", "stake-3": "3", "fee": "1", "tie": "keep"}
    )
    played.enter(ROUND).tap("accept").tap("give", player=1).tap("record")
    played.go("round", id=first).tap("correct").tap("record")
    assert played.balances() == {"Ann": -31, "Bo": 30, "the house": 1}
    assert "Ann pays the house 1 chip " in played.text


def test_a_repeated_or_doubled_request_counts_once(phone):
    assert (
        phone.upload(photo_of(), request="same-upload").id
        == phone.upload(photo_of(), request="same-upload").id
    )
    record = json.dumps(phone.offered("record"))
    for request_id in ("same-request", "same-request", "another-request"):
        assert not phone.send("tap", record, request=request_id).refused
    assert phone.balances() == {"Player 1": -25, "Player 2": 25}


def test_phones_that_record_one_round_at_once_count_once(server, phone):
    phone.add_players("Ann", "Bo")
    phones = [Phone(server).enter(ROUND).tap("give", player=1) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda one: one.tap("record"), phones))
    assert sorted(one.doubts for one in phones) == [[], ["recorded"], ["recorded"], ["recorded"]]
    assert phone.balances() == {"Ann": -25, "Bo": 25}


def test_a_stale_screen_cannot_overwrite(server, played):
    recorded, draft = played.id, played.tap("correct").id
    other = Phone(server).go("draft", id=draft, piece=8)
    played.go("draft", id=draft, piece=8).tap("set-face", face="5:5")
    assert other.tap("set-face", face="4:4").refused == "stale"
    other.go("round", id=recorded).tap("void")
    assert played.tap("record").refused == "overtaken"
    other.go("players")
    played.go("players").tap("rename", {"name-1": "Anna"})
    assert other.tap("rename", {"name-1": "Annie"}).refused == "stale"


def test_past_games_are_reopened_and_deleted_after_a_confirmation(played):
    assert "No rounds yet" in played.go("more").tap("new-game").go("score").text
    assert played.go("more").tap("reopen").chips() == {"Ann": -25, "Bo": 25}
    assert "delete-game" not in played.go("more").screen["html"]
    assert "Ann" not in played.go("more", delete=1).tap("delete-game").text


def test_exports_add_up_and_keep_names_as_text(server, phone, daling, saved):
    phone.add_players(*AWKWARD_NAMES)
    for seed in range(3):
        phone.enter(dealt(seed, 4)).tap("give", player=1).tap("give", player=2).tap("give", player=3).tap(
            "record"
        )
    balances = phone.tap("void").balances()
    assert list(balances) == AWKWARD_NAMES

    lines = request(server.port, "GET", "/api/export/1.jsonl").body
    results = daling("settle", "--each", saved(lines), "--json").results
    assert np.sum([result["net"] for result in results], axis=0).tolist() == list(balances.values())
    assert [player["name"] for player in results[0]["players"]] == AWKWARD_NAMES

    rows = list(
        csv.DictReader(io.StringIO(request(server.port, "GET", "/api/export/1.csv").body.decode("utf-8-sig")))
    )
    assert [row["player"] for row in rows[:4]] == ["'=1+1", "'<b>x</b>", "'**x**", "Оля 陳"]
    assert [sum(int(row["chips"]) for row in rows[seat::4]) for seat in range(4)] == list(balances.values())


def test_the_kept_photo_has_no_location(server, phone):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[27] = "Secret place"
    Image.open(SAMPLE).save(file := io.BytesIO(), "JPEG", exif=exif)
    assert b"Secret place" in file.getvalue()
    assert not phone.upload(file.getvalue()).tap("record").refused
    assert b"Secret place" not in (server.folder / "ledger.sqlite3").read_bytes()


def test_bad_input_is_refused_with_its_cause(played):
    assert played.upload(b"%PDF").refused == "not-a-picture"
    assert played.upload(photo_of()[:9000]).refused == "damaged"
    assert played.upload(bytes(100_000_001)).refused == "too-large"
    assert played.upload(*[b"x"] * 13).refused == "too-many"
    for body in (
        "[",
        "[]",
        '{"do": 1}',
        '{"do": "void", "round": "\\ud800"}',
        '{"do": "begin", "game": 1e99}',
    ):
        assert played.send("tap", body).refused == "bad-tap"
    assert played.go("players").tap("add-player", {"name": "Ann"}).refused == "same-name"
    assert played.tap("add-player", {"name": "a\nb"}).refused == "bad-name"
    assert (
        played.tap(
            "set-rules", {"stake-1": "0", "stake-2": "2", "stake-3": "3", "fee": "0", "tie": ""}
        ).refused
        == "bad-rules"
    )
    assert played.balances() == {"Ann": -25, "Bo": 25}


def test_transfers_are_the_fewest_where_paying_the_largest_first_is_not():
    assert len(fewest_transfers({1: -6, 2: -5, 3: -4, 4: 9, 5: 6})) == 3


@given(st.lists(st.integers(-30, 30), max_size=7))
def test_transfers_clear_every_balance(amounts):
    left = dict(enumerate(amounts, 1)) | {HOUSE: -sum(amounts)}
    for payer, payee, chips in fewest_transfers(dict(enumerate(amounts, 1))):
        assert chips > 0
        left[payer] += chips
        left[payee] -= chips
    assert not any(left.values())
