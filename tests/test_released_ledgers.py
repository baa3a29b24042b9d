"""What a release stored opens whole. Each folder has a ledger and its exports, as that release wrote them."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.ledgers import LocalPhone, execute
from tests.serving import Server, request

RELEASE_1_0 = Path(__file__).parent / "fixtures/release-1.0"
RELEASE_1_1 = Path(__file__).parent / "fixtures/release-1.1"


def opened(release, folder):
    shutil.copy(release / "ledger.sqlite3", folder)
    return LocalPhone(folder)


def stored(release, query):
    return execute(release / "ledger.sqlite3", query)


def assert_says_all(export, released):
    """An export may gain keys, and columns at the end."""
    old = released.read_text("utf-8")
    if released.suffix == ".csv":
        for was, row in zip(csv.reader(io.StringIO(old)), csv.reader(io.StringIO(export)), strict=True):
            assert row[: len(was)] == was
    else:
        for was, line in zip(old.splitlines(), export.splitlines(), strict=True):
            assert json.loads(line).items() >= ({"guessed": []} | json.loads(was)).items()


@pytest.mark.parametrize(("release", "photo_count"), [(RELEASE_1_0, 3), (RELEASE_1_1, 1)], ids=["1.0", "1.1"])
def test_a_released_ledger_serves_its_exports_and_photos(tmp_path, release, photo_count):
    shutil.copy(release / "ledger.sqlite3", tmp_path)
    photos = stored(release, "SELECT id, jpeg FROM photos")
    assert len(photos) == photo_count
    with Server(tmp_path) as server:
        for name in ("1.csv", "2.csv", "1.jsonl", "2.jsonl"):
            export = request(server.port, "GET", f"/api/export/{name}").body.decode()
            assert_says_all(export, release / f"game-{name}")
        payments = request(server.port, "GET", "/api/export/1.csv?payments").body.splitlines()
        assert len(payments) - 1 == (2 if release is RELEASE_1_1 else 0)
        for photo, jpeg in photos:
            assert request(server.port, "GET", f"/api/photo/{photo}").body == jpeg


def test_the_rounds_of_1_0_open_whole(tmp_path):
    phone = opened(RELEASE_1_0, tmp_path)
    assert phone.balances().items() >= {"Ann": 49, "Bo": -35, "Оля 陳": -15, "the house": 1}.items()
    assert re.findall(r"Round (\d) · (\w+)", phone.text) == [("3", "Corrected"), ("2", "Voided")]
    due = ["Ann +30", "Ann pays Bo 15 chips", "Bo pays Ann 50 chips", "Nobody's chips change"]
    for [round_id], sentence in zip(
        stored(RELEASE_1_0, "SELECT id FROM rounds WHERE game = 2 ORDER BY number"), due, strict=True
    ):
        assert sentence in phone.go("round", id=round_id).text
        assert "guessed" not in phone.screen["html"]


def test_the_drafts_and_names_of_1_0_can_be_finished(tmp_path):
    phone = opened(RELEASE_1_0, tmp_path)
    [short_of_a_tile], [with_a_newcomer] = stored(RELEASE_1_0, "SELECT id FROM drafts ORDER BY rowid")
    assert phone.go("draft", id=short_of_a_tile).doubts == ["missing-tile"]
    assert phone.tap("add-tile", face="5:4").doubts == ["split"]
    assert list(phone.go("draft", id=with_a_newcomer).tap("record").chips()) == ["Player 4", "Ann", "Bo"]
    phone.go("more").tap("reopen").go("players")
    assert not phone.tap("rename", {"name-1": "Ann", "name-2": "ann"}).refused
    assert phone.balances() == {"Ann": -25, "ann": 25}


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_the_export_command_says_all_that_it_said_in_1_1(tmp_path, daling, kind):
    shutil.copy(RELEASE_1_1 / "ledger.sqlite3", tmp_path)
    done = daling("export", "--data", tmp_path, "--format", kind)
    assert (done.status, done.err) == (0, "")
    assert_says_all(done.out, RELEASE_1_1 / f"games.{kind}")


def test_the_scores_payments_and_people_of_1_1_open_whole(tmp_path):
    phone = opened(RELEASE_1_1, tmp_path)
    assert phone.balances() == {"Ann": 5, "Bo": -6, "Оля 陳": 0, "the house": 1}
    for sentence in ("Bo pays Ann 5 chips", "Bo paid the house 1 chip", "Round 1 · Corrected"):
        assert sentence in phone.text
    # Rounds 2 to 4 were played by Bob, who was then merged into Bo.
    assert phone.go("score", id=1).chips() == {"Ann": -62, "Bo": 87, "Оля 陳": -25}
    for sentence in ("New Year", "Ann pays Bo 52", "Ann paid Bo 10", "Оля 陳 paid Bo 25", "Round 4 · Voided"):
        assert sentence in phone.text
    assert (
        "Bo +81 5 rounds · 7 stakes taken · 2 absolute wins "
        "Оля 陳 −25 1 round · 0 stakes taken · 0 absolute wins "
        "Ann −57 5 rounds · 4 stakes taken · 1 absolute win"
    ) in phone.go("standings").text


def test_the_drafts_of_1_1_can_be_finished_under_its_house_rules(tmp_path):
    phone = opened(RELEASE_1_1, tmp_path)
    [discarded], [photographed] = stored(RELEASE_1_1, "SELECT id FROM drafts ORDER BY rowid")
    assert phone.tap("recover").id == discarded
    assert phone.go("draft", id=photographed).doubts == ["missing-tile"]
    assert "/api/photo/" in phone.screen["html"]
    phone.tap("undo").name_the_hands()
    assert "Round 3 is recorded" in phone.tap("record").text
    assert "Stakes 1, 2, 3; fee 1." in phone.text
