"""Nothing is lost."""

import json
import shutil
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path
from types import SimpleNamespace

import pytest

from daling.language import words_in
from daling.ledger import drafts, games, results, schema
from daling.ledger.file import Ledger
from daling.phone.screens import Screens
from daling.play import actions
from daling.refusal import RefusalError
from daling.score import standings
from daling.sheet import Sheet
from tests.examples import ROUND
from tests.ledgers import LocalPhone, execute, record
from tests.serving import Phone, Server, request

VERSION_1 = Path(__file__).parent / "fixtures/ledger-v1.sqlite3"
VERSION_2 = Path(__file__).parent / "fixtures/ledger-v2.sqlite3"
RELEASE_1 = Path(__file__).parent / "fixtures/release-1.0/ledger.sqlite3"


@pytest.fixture
def ledger_file(tmp_path):
    return Path(shutil.copyfile(VERSION_1, tmp_path / "ledger.sqlite3"))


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


def test_a_version_2_ledger_opens_whole(tmp_path):
    path = shutil.copyfile(VERSION_2, tmp_path / "ledger.sqlite3")
    phone = LocalPhone(tmp_path)
    assert phone.balances() == {"Ann": -6, "Cy": 5, "the house": 1}
    assert "nobody pays again" in phone.text
    assert phone.go("score", id=1).chips() == {"Ann": 0, "Оля 陳": 25, "Bo": -25}
    for sentence in (
        "New Year",
        "Bo pays Оля 陳 15 chips",
        "Bo paid Оля 陳 10 chips",
        "1 · Corrected",
        "3 · Voided",
    ):
        assert sentence in phone.text
    assert all_time(tmp_path) == [
        ("Оля 陳", 25, 2, 0, 0, 1),
        ("Cy", 5, 1, 3, 1, 1),
        ("Ann", -6, 3, 3, 1, 2),
        ("Bo", -25, 1, 0, 0, 1),
    ]
    assert "only a guess: 3." in phone.go("standings").text

    [draft], [discarded] = execute(path, "SELECT id FROM drafts ORDER BY discarded")
    assert phone.go("draft", id=draft).doubts == ["missing-tile"]
    assert phone.tap("undo").doubts != ["missing-tile"]
    assert phone.go("play").tap("recover").id == discarded
    with phone.ledger.transaction() as db:
        assert [games.load_game(db, game).hints for game in (2, 1)] == [False, True]
    for query in ("SELECT id, jpeg FROM photos", "SELECT id, jpeg, finds, covered FROM large_photos"):
        assert execute(path, query) == execute(VERSION_2, query) != []


def test_the_migrations_to_version_2_still_make_the_tables_of_its_fixture(tmp_path):
    with closing(sqlite3.connect(tmp_path / "made")) as db:
        for step in (*schema.MIGRATIONS[0], *schema.MIGRATIONS[1]):
            if isinstance(step, str):
                db.execute(step)
        db.commit()
    query = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert execute(tmp_path / "made", query) == execute(VERSION_2, query)


@pytest.mark.parametrize(
    ("last_step", "version"), [("SELECT 1", len(schema.MIGRATIONS) + 1), ("SELECT * FROM absent", 1)]
)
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


def test_a_failed_upgrade_is_not_tried_again_by_every_request(ledger_file, monkeypatch):
    tries, ledger = [], Ledger(ledger_file.parent)

    def fill_the_disk_once(_):
        tries.append(1)
        if len(tries) == 1:
            raise OSError

    monkeypatch.setattr("daling.ledger.file.MIGRATIONS", [*schema.MIGRATIONS, [fill_the_disk_once]])
    for _ in range(3):
        with pytest.raises(RefusalError, match="ledger-unavailable"), ledger.transaction():
            pass
    assert len(tries) == 1
    later = time.monotonic() + 60
    monkeypatch.setattr("daling.ledger.file.time", SimpleNamespace(monotonic=lambda: later))
    with ledger.transaction() as db:
        assert games.load_game(db).rounds == 3


def test_an_upgrade_that_fails_at_its_last_step_leaves_no_copy_behind(ledger_file, monkeypatch):
    # A deferred constraint makes COMMIT itself fail, as a full disk would.
    late = "CREATE TABLE late (game REFERENCES games DEFERRABLE INITIALLY DEFERRED)"
    monkeypatch.setattr(
        "daling.ledger.file.MIGRATIONS", [*schema.MIGRATIONS, [late, "INSERT INTO late VALUES (9)"]]
    )
    for _ in range(3):
        with pytest.raises(RefusalError), Ledger(ledger_file.parent).transaction():
            pass
    assert list(ledger_file.parent.iterdir()) == [ledger_file]
    assert ledger_file.read_bytes() == VERSION_1.read_bytes()


def all_time(folder):
    with Ledger(folder).transaction() as db:
        return [astuple(row) for row in standings.all_time(results.tallies(db)).rows]


def test_format_1_games_join_the_standings_with_their_players_matched_by_name(tmp_path):
    path = shutil.copy(RELEASE_1, tmp_path)
    execute(path, "UPDATE players SET name = 'BO ' WHERE id = 2")
    # From game-1.csv and game-2.csv: chips, rounds, stakes taken, absolute wins and games.
    assert all_time(tmp_path) == [
        ("Ann", 24, 4, 4, 1, 2),
        ("Bo", -10, 4, 6, 2, 2),
        ("Оля 陳", -15, 1, 0, 0, 1),
    ]


def test_two_who_shared_a_format_1_game_stay_two_people(tmp_path):
    shutil.copy(RELEASE_1, tmp_path)
    assert {row[:2] for row in all_time(tmp_path)} >= {("Ann", 24), ("ann", 25)}


@pytest.mark.parametrize("upgraded", [False, True])
def test_deleting_a_game_frees_its_space(tmp_path, upgraded):
    ledger = Ledger(tmp_path)
    if upgraded:
        shutil.copy(VERSION_1, ledger.path)
    with ledger.transaction(write=True) as db:
        game = games.load_game(db)
        drafts.keep_photo(db, drafts.begin_draft(db, game, Sheet()), "photo", bytes(2_000_000))
        games.start_game(db)
    record(tmp_path, ROUND, "Cy", "Di")  # so that the freed space is not at the end of the file
    before = ledger.path.stat().st_size
    with ledger.transaction(write=True) as db:
        actions.perform(db, actions.DeleteGame(game.id, game.revision, game.rounds))
    assert ledger.path.stat().st_size < before - 1_900_000
    assert [row[:2] for row in all_time(tmp_path)] == [("Di", 25), ("Cy", -25)]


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
    html = Screens(Ledger(ledger_file.parent)).draw("", words_in("en"))["html"]
    assert "SQLite 3.22.0" in html
    assert ledger_file.read_bytes() == VERSION_1.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: execute(path, "PRAGMA user_version = 99"), "newer version"),
        (lambda path: execute(path, "PRAGMA application_id = 7"), "too damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:20_000]), "too damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:8192].ljust(path.stat().st_size, b"x")),
            "too damaged",
        ),
        (lambda path: path.write_text("my notes\n" * 50), "too damaged"),
        (lambda path: path.write_text("x"), "too damaged"),
    ],
)
def test_a_ledger_that_cannot_be_understood_is_left_as_it_was(ledger_file, spoil, message):
    spoil(ledger_file)
    before = ledger_file.read_bytes()
    assert message in LocalPhone(ledger_file.parent).send("tap", '{"do": "begin", "game": 1}').text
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
