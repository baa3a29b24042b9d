"""Nothing is lost."""

import json
import random
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from http.client import HTTPException
from itertools import count
from pathlib import Path

import pytest

from daling.language import words_in
from daling.ledger import drafts, games, schema
from daling.ledger.file import Ledger
from daling.phone.screens import Screens
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import settle
from tests.examples import dealt, sheet_of
from tests.serving import Phone, Server, request

VERSION_1 = Path(__file__).parent / "fixtures/ledger-v1.sqlite3"


@pytest.fixture
def ledger_file(tmp_path):
    return Path(shutil.copyfile(VERSION_1, tmp_path / "ledger.sqlite3"))


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_a_version_1_ledger_opens_whole(ledger_file):
    with Server(ledger_file.parent) as server:
        phone = Phone(server)
        assert phone.balances() == {"Ann": -19, "Оля 陳": 19}
        assert "Round 2 · Voided" in phone.text
        [[first], [draft], [photo]] = (
            execute(ledger_file, f"SELECT id FROM {table} ORDER BY rowid")[0]
            for table in ("rounds", "drafts", "photos")
        )
        assert "Оля 陳 takes all 50" in phone.go("round", id=first).text
        assert not phone.go("draft", id=draft).refused
        assert request(server.port, "GET", f"/api/photo/{photo}").body.startswith(b"\xff\xd8")


@pytest.mark.parametrize(("last_step", "version"), [("SELECT 1", 3), ("SELECT * FROM absent", 1)])
def test_a_migration_runs_whole_or_not_at_all(ledger_file, last_step, version):
    schema.MIGRATIONS.append(["CREATE TABLE later (x)", last_step])
    try:
        with suppress(RefusalError), Ledger(ledger_file.parent).transaction() as db:
            assert games.load_game(db).rounds == 3
    finally:
        schema.MIGRATIONS.pop()
    assert execute(ledger_file, "PRAGMA user_version") == [(version,)]
    assert len(execute(ledger_file, "SELECT 1 FROM sqlite_master WHERE name = 'later'")) == (version > 1)
    copies = [path.name for path in ledger_file.parent.iterdir() if path != ledger_file]
    assert copies == ["ledger-format-1.sqlite3"] * (version > 1)


def test_the_copy_is_the_old_ledger_and_replaces_no_other(ledger_file):
    earlier = ledger_file.with_stem("ledger-format-1")
    earlier.write_text("an earlier copy")
    with Ledger(ledger_file.parent).transaction():
        pass
    assert earlier.read_text() == "an earlier copy"
    copy = ledger_file.with_stem("ledger-format-1-2")
    for query in (
        "PRAGMA user_version",
        "SELECT * FROM rounds",
        "SELECT * FROM drafts",
        "SELECT * FROM photos",
    ):
        assert execute(copy, query) == execute(VERSION_1, query)


@pytest.mark.parametrize("migrated", [False, True])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE rounds SET sheet = replace(sheet, '4:3', '4:7')",
        "UPDATE rounds SET sheet = replace(sheet, '4:3', '5:2')",
        "UPDATE rounds SET sheet = replace(sheet, 'corners', 'cornets')",
        "UPDATE rounds SET sheet = '[]'",
        "UPDATE rounds SET net = '[[1, \"x\"], [2, 25]]'",
        "UPDATE rounds SET net = '[[1, -25], [9, 25]]'",
        "UPDATE rounds SET rules = replace(rules, '15', '0')",
        "UPDATE drafts SET sheet = replace(sheet, '6:6', '6:0')",
        "UPDATE players SET name = CAST(x'ff' AS TEXT)",
    ],
)
def test_a_damaged_value_inside_a_row_is_named_as_damage(ledger_file, damage, migrated):
    screens = Screens(Ledger(ledger_file.parent), None, "")
    if migrated:
        screens.stamp()
    execute(ledger_file, damage)
    before = ledger_file.read_bytes()
    drawn = screens.draw("view=play" if "drafts" in damage else "view=score", words_in("en"))
    assert (drawn["refused"], ledger_file.read_bytes()) == ("ledger-damaged", before)


def test_a_recorded_round_shows_the_chips_that_were_stored(ledger_file):
    execute(ledger_file, "UPDATE rounds SET net = '[[1, 7], [2, -7]]' WHERE number = 1")
    with Server(ledger_file.parent) as server:
        phone = Phone(server).go(
            "round", id=execute(ledger_file, "SELECT id FROM rounds WHERE number = 1")[0][0]
        )
        assert phone.chips() == {"Ann": 7, "Оля 陳": -7}
        assert "takes all" not in phone.text
        first_line = request(server.port, "GET", "/api/export/1.jsonl").body.splitlines()[0]
        assert json.loads(first_line)["net"] == [7, -7]


def test_too_old_an_sqlite_is_named_and_not_taken_for_damage(ledger_file, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 22, 0))
    html = Screens(Ledger(ledger_file.parent), None, "").draw("", words_in("en"))["html"]
    assert "SQLite 3.22.0" in html
    assert ledger_file.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "is damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"x")),
            "is damaged",
        ),
        (lambda path: path.write_text("my notes\n" * 50), "is damaged"),
        (lambda path: path.write_text("x"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes().replace(b'{"stakes"', b'?"stakes"')), "is damaged"),
    ],
)
def test_a_ledger_that_cannot_be_understood_is_left_as_it_was(ledger_file, spoil, message):
    spoil(ledger_file)
    before = ledger_file.read_bytes()
    with Server(ledger_file.parent) as server:
        assert message in Phone(server).send("tap", '{"do": "begin", "game": 1}').text
    assert ledger_file.read_bytes() == before


def test_a_full_disk_is_named_and_changes_nothing(ledger_file):
    with Ledger(ledger_file.parent).transaction():
        before = ledger_file.read_bytes()
    with (
        pytest.raises(RefusalError, match="ledger-full"),
        Ledger(ledger_file.parent).transaction(write=True) as db,
    ):
        db.execute("PRAGMA max_page_count = 1")  # SQLite then answers as it does on a full disk
        drafts.keep_photo(db, drafts.begin_draft(db, games.load_game(db), Sheet()), "photo", bytes(500_000))
    assert ledger_file.read_bytes() == before


def test_each_confirmed_round_is_there_once_after_100_abrupt_ends(tmp_path):
    chance, server, ledger = random.Random(4), Server(tmp_path), Ledger(tmp_path)
    seeds, due, confirmed, interrupted = count(), {}, [], 0
    with ledger.transaction(write=True) as db:
        for name in ("Ann", "Bo"):
            games.add_member(db, games.load_game(db), name)
        game = games.load_game(db)

    def ready_draft():
        played = dealt(next(seeds), 2)
        with ledger.transaction(write=True) as db:
            draft = drafts.begin_draft(db, game, sheet_of(played, [1, 2]))
        due[draft.id] = settle(played).net[0]
        return draft.id

    waiting = []
    for _ in range(100):
        waiting += [ready_draft() for _ in range(30 - len(waiting))]
        phone = Phone(server.start())
        # The clock starts after a few rounds, so that a slow machine is also caught in mid-record.
        lead, ending = chance.randrange(3), threading.Timer(chance.uniform(0, 0.03), server.process.kill)
        try:
            # A request that the end cut off is sent again after the restart, as the page does.
            for sent in range(len(waiting)):
                if sent == lead:
                    ending.start()
                tap = {"do": "record", "draft": waiting[0], "revision": 0, "game_revision": game.revision}
                assert not phone.send("tap", json.dumps(tap), request=waiting[0]).refused
                confirmed.append(waiting.pop(0))
        except (OSError, HTTPException):
            interrupted += 1
        ending.join()
        server.kill()
        stored = [row[0] for row in execute(ledger.path, "SELECT id FROM rounds ORDER BY number")]
        assert stored in (confirmed, confirmed + waiting[:1])

    assert interrupted > 50
    assert len(confirmed) > 20
    assert execute(ledger.path, "PRAGMA integrity_check") == [("ok",)]
    with server:
        assert Phone(server).balances()["Ann"] == sum(due[draft] for draft in stored)
