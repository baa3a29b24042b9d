"""A game, through the server, with no browser."""

import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from daling.phone import taps
from daling.phone.routes import SAMPLE
from daling.play import intake
from daling.score.transfers import HOUSE, fewest_transfers
from daling.views.samples import SAMPLES
from scorer import parse_round
from tests.examples import ONE_WINNER, ROUND, TIED, dealt, photo_of, photos_by_seat
from tests.ledgers import LocalPhone
from tests.serving import Phone, request
from vision.training.render.layouts import TABLE

AWKWARD_NAMES = ["=1+1", "<b>x</b>", "**x**", "Оля 陳"]


@pytest.fixture
def played(phone):
    """A game in which Bo has won the example round from Ann."""
    return phone.add_players("Ann", "Bo").enter(ROUND).tap("give", hand=1, player=2).tap("record")


def test_the_first_round_records_without_names(phone):
    phone.upload(photo_of())
    assert "Player 2 is the absolute winner, by 15 red pips to 7" in phone.text
    assert "Record for 2 players" in phone.text
    phone.tap("record").tap("rename", {"name-1": "Ann", "name-2": " Bo "})
    assert phone.balances() == {"Ann": -25, "Bo": 25}


@pytest.mark.parametrize(
    ("sample", "chips", "sentence"),
    [
        ("absolute", [50, -25, -25], "is the absolute winner"),
        ("groups", [35, 3, -13, -25], "in all three groups. So each group is settled alone"),
        ("wild", [47, 3, -25, -25], "wild 2:1 counts 6"),
        ("tie", [18, 2, -10, -10], "15 back to each"),
        ("absolute-tie", [27, -9, -18], "tie on 7 red pips"),
    ],
)
def test_each_sample_shows_its_rule_and_touches_no_game(tmp_path, sample, chips, sentence):
    phone = LocalPhone(tmp_path).add_players("Ann", "Bo")
    before = phone.screen["html"]
    with phone.ledger.transaction(write=True) as db:
        at = taps.take_photos(db, intake.recognise([SAMPLES[sample]]), {"sample": sample})
    assert (list(phone.send("screen", at=at).chips().values()), sentence in phone.text) == (chips, True)
    assert "Ann" not in phone.text and '"record"' not in phone.screen["html"]
    record = {"do": "record", "draft": phone.id, "revision": 0, "game_revision": 2}
    assert phone.send("tap", json.dumps(record)).refused == "bad-tap"
    assert phone.go("play").screen["html"] == before


def test_a_photo_that_is_only_settled_can_be_mended_and_is_no_twin_of_a_round(played):
    played.upload(photo_of(), casual=1).go("draft", id=played.id, piece=0).tap("set-face", face="6:4")
    assert ("Just settled" in played.text, 'aria-label="6:4"' in played.screen["html"]) == (True, True)
    assert "Continue this round" not in played.tap("discard").text
    assert played.balances() == {"Ann": -25, "Bo": 25}


def test_tiles_that_came_in_no_order_ask_only_for_the_taker_and_carry_no_other_name(phone):
    phone.add_players("Ann", "Bo", "Cy").enter(ONE_WINNER)
    assert phone.tap("record").refused == "not-ready"
    html = phone.tap("give", player=1).tap("record").screen["html"]
    assert re.findall(r"<bdi>(.*?)</bdi>", html[html.index('id="grid"') :]) == ["Hand 1", "Ann", "Hand 3"]
    assert phone.balances() == {"Ann": 50, "Bo": -25, "Cy": -25}


def test_a_round_may_be_photographed_a_hand_at_a_time(phone):
    table, ann, bo = photos_by_seat(TABLE, 0, 1)
    assert "Add the next photo" in phone.upload(ann).text
    phone.upload(table, bo, draft=phone.id)
    assert (phone.doubts, sorted(phone.chips().values())) == ([], [-25, 25])
    assert phone.upload(bo, draft=phone.id).doubts == ["repeated-hand"]
    assert sorted(phone.tap("remove-hand").chips().values()) == [-25, 25]


def test_a_file_that_will_not_open_is_named_and_retaken_alone(phone):
    table, ann, bo = photos_by_seat(TABLE, 0, 1)
    assert "Photo 2: The photo is damaged" in phone.upload(table, ann[:9000], bo).text
    phone.upload(ann, draft=phone.id, replaces=phone.offered("remove-photo")["photo"])
    assert (phone.doubts, sorted(phone.chips().values())) == ([], [-25, 25])
    assert "Photo 4" not in phone.text


def test_a_missing_hand_is_a_doubt_until_someone_sits_out(phone):
    phone.add_players("Ann", "Bo", "Cy").upload(photo_of())
    draft = phone.id
    assert phone.doubts == ["hand-count"]
    phone.go("players").tap("set-status", player=1, status="out")
    phone.go("draft", id=draft).tap("give", player=3).tap("record")
    assert phone.balances() == {"Ann": 0, "Bo": 25, "Cy": -25}


def test_an_extra_hand_may_be_a_newcomers(played):
    played.enter(ONE_WINNER).tap("add-newcomer", {"name": "Cy"})
    assert "Round 1 has nearly these tiles" in played.text  # The two examples share a hand.
    played.tap("new-round").tap("give", player=3).tap("record")
    assert played.balances() == {"Ann": -50, "Bo": 0, "Cy": 50}


def test_removing_a_hand_can_be_undone(phone):
    before = phone.enter(ONE_WINNER).chips()
    assert len(phone.go("draft", id=phone.id, hand=0).tap("remove-hand").chips()) == 2
    assert "Record for 2 players" in phone.text
    assert phone.tap("undo").chips() == before


def test_a_discarded_draft_comes_back_with_its_photo(server, phone):
    draft = phone.upload(photo_of()).id
    [photo] = set(re.findall(r"/api/photo/\w+", phone.screen["html"]))
    assert "was discarded" in phone.tap("discard").text
    assert Phone(server).go("draft", id=draft).refused == "gone"
    assert (phone.tap("recover").id, sorted(phone.chips().values())) == (draft, [-25, 25])
    assert request(server.port, "GET", photo).status == 200


def test_open_drafts_are_all_listed_and_can_be_cleared(phone):
    drafts = {phone.go("play").tap("begin").id for _ in range(5)}

    def listed():
        return set(re.findall(r"view=draft&amp;id=(\w+)", phone.screen["html"]))

    phone.go("play")
    assert listed() == drafts
    phone.tap("discard-all")
    assert listed() == set()
    phone.tap("recover")
    assert listed() == drafts


def test_entry_greys_out_a_face_that_the_set_has_run_out_of(phone):
    phone.tap("begin").tap("enter-tile", face="5:4").tap("enter-tile", face="6:6")
    assert re.findall(r'class="face used".*?aria-label="(.*?)"', phone.screen["html"]) == ["5:4"]


def test_the_same_tiles_from_another_photo_are_a_doubt(played):
    assert played.upload(photo_of(ROUND, "seated", 3)).doubts == ["recorded"]
    assert played.tap("record").refused == "not-ready"


def test_the_tiles_of_a_voided_round_are_not_called_recorded_and_count_once(played):
    voided = played.tap("void").id
    assert "round 1, which is voided" in played.enter(ROUND).text
    played.tap("new-round").tap("give", hand=1, player=2).tap("record")
    assert played.balances() == {"Ann": -25, "Bo": 25}
    assert "now count as round 2" in played.go("round", id=voided).text


def test_a_round_restored_while_its_tiles_are_entered_again_is_asked_about(server, played):
    other = Phone(server).go("round", id=played.tap("void").id)
    played.enter(ROUND).tap("new-round").tap("give", hand=1, player=2)
    other.tap("restore")
    assert played.tap("record").refused == "not-ready"
    assert "already recorded, as round 1" in played.text


def test_a_voided_copy_does_not_hide_the_round_that_counts(played):
    played.enter(ROUND).tap("new-round").tap("give", hand=1, player=2).tap("record").tap("void")
    assert "already recorded, as round 1" in played.enter(ROUND).text


def test_the_payout_follows_each_edit_and_an_illegal_round_waits(phone):
    draft = phone.enter(ROUND).id
    phone.go("draft", id=draft, piece=8).tap("set-face", face="5:5")
    assert phone.chips() == {"Player 1": 25, "Player 2": -25}
    phone.go("draft", id=draft, piece=8).tap("set-face", face="5:4")
    assert "more of 5:4 here than a set holds" in phone.text
    phone.go("draft", id=draft, piece=8).tap("remove-tile")
    assert phone.tap("record").refused == "not-ready"


def test_a_correction_shows_who_owes_the_difference(played):
    played.tap("correct").go("draft", id=played.id, piece=8).tap("set-face", face="5:5").tap("record")
    assert "Bo pays Ann 50 chips" in played.text
    assert played.balances() == {"Ann": 25, "Bo": -25}
    assert "Round 1 · Corrected" in played.text


def test_where_only_the_score_is_kept_a_correction_says_how_that_changes(played):
    recorded = played.id
    played.go("score").tap("set-paying", paying="score").go("round", id=recorded).tap("correct")
    played.go("draft", id=played.id, piece=8).tap("set-face", face="5:5").tap("record")
    assert ("The score changes by Ann +50, Bo −50" in played.text, "pays" in played.text) == (True, False)


def test_a_second_correction_still_says_what_is_owed_against_the_first_record(played):
    for face in ("5:5", "5:2"):
        played.tap("correct").go("draft", id=played.id, piece=8).tap("set-face", face=face).tap("record")
    assert "as first recorded Ann −25, Bo +25 Nobody's chips change" in played.text
    assert "as in correction 1 Ann +25, Bo −25 Ann pays Bo 50 chips" in played.text


def test_restoring_asks_nobody_to_pay_twice(played):
    text = played.tap("void").tap("restore").text
    assert "as first recorded Ann −25, Bo +25 Nobody's chips change" in text
    assert "handed back, or never moved Ann pays Bo 25 chips" in text


@pytest.mark.parametrize(
    ("answer", "rounds_now"), [("move-to-game", "1 round"), ("keep-in-game", "No rounds")]
)
def test_a_round_begun_before_a_new_game_asks_which_it_is_part_of(server, phone, answer, rounds_now):
    phone.enter(ROUND)
    Phone(server).go("more").tap("new-game")
    assert (phone.tap("record").refused, phone.doubts) == ("not-ready", ["other-game"])
    phone.tap(answer).tap("record")
    assert ("from a finished game" in phone.text) == (answer == "keep-in-game")
    assert rounds_now in phone.go("score").text


def test_saving_is_confirmed_and_the_rules_page_follows(played):
    assert "names are saved" in played.go("players").tap("rename", {"name-1": "Anna"}).text
    typed = {"stake-1": "2", "stake-2": "4", "stake-3": "9", "fee": "1", "tie": "keep"}
    assert "house rules are saved" in played.tap("set-rules", typed).text
    for sentence in ("stakes 2, 4, and 9 chips", "pays the house 1 chip", "everyone keeps their stakes"):
        assert sentence in played.go("rules").text


def test_a_net_loser_is_not_marked_as_a_winner(phone):
    html = phone.enter(parse_round(TIED)).screen["html"]
    assert phone.chips() == {"Player 1": -12, "Player 2": 12}
    assert re.findall(r'<li class="gained[^>]*><bdi>(.*?)<', html) == ["Player 2"]


def test_voiding_and_restoring_move_every_later_balance(played):
    first = played.id
    later = played.enter(dealt(4, 2)).name_the_hands().tap("record").chips()
    assert "Bo pays Ann 25 chips" in played.go("round", id=first).tap("void").text
    assert played.balances() == later
    played.go("round", id=first).tap("restore")
    assert played.balances() == {"Ann": later["Ann"] - 25, "Bo": later["Bo"] + 25}


def test_a_round_keeps_the_rules_it_was_played_under(played):
    first = played.id
    played.go("players").tap(
        "set-rules", {"stake-1": "1", "stake-2": "2", "stake-3": "3", "fee": "1", "tie": "keep"}
    )
    played.enter(ROUND).tap("new-round").tap("give", player=1).tap("record")
    played.go("round", id=first).tap("correct").tap("record")
    assert played.balances() == {"Ann": -20, "Bo": 19, "the house": 1}
    assert "Ann pays the house 1 chip " in played.tap("set-paying", paying="score").text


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
    phones = [Phone(server).enter(ROUND).tap("give", player=2) for _ in range(4)]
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
        phone.enter(dealt(seed, 4)).name_the_hands().tap("record")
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
        '{"do": "new-game", "game": 1e99}',
        '{"do": "reopen", "game": "99999999999999999999", "game_revision": 0}',
        '{"do": "edit-draft", "draft": "a", "revision": 0, "edit": 1}',
        '{"do": "move-tile", "draft": "a", "revision": 0, "piece": 0, "slot": "x.y"}',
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
