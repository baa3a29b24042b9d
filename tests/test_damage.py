"""One damaged row costs that row at most."""

import json
import os
import random
import shutil
import sqlite3
from collections import Counter
from pathlib import Path

import pytest

from daling.ledger import drafts, games, large_photos
from daling.play import intake
from daling.sheet import Sheet
from tests.examples import ONE_WINNER, ROUND, dealt, photo_of
from tests.ledgers import LOW_STAKES, LocalPhone, damage, execute, record

FIXTURES = Path(__file__).parent / "fixtures"


def exported(daling, folder, *flags):
    done = daling("export", "--data", folder, "--format", "jsonl", *flags)
    return done, [json.loads(line) for line in done.out.splitlines()]


def by_round(lines):
    return {(line["game"], line["round"]): (line["table"], line["net"]) for line in lines}


@pytest.fixture
def phone(tmp_path):
    """Ann and Bo win 25 from each other in turn, and then Bo takes 25 from her and from Cy."""
    record(tmp_path, ROUND, "Ann", "Bo")
    record(tmp_path, ROUND, "Bo", "Ann")
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    return LocalPhone(tmp_path)


def finish(phone):
    while phone.doubts == ["recorded"]:
        phone.tap("new-round")
    return phone.tap("record")


@pytest.mark.parametrize(
    "statement", ["UPDATE rounds SET sheet = substr(sheet, 1, 99)", "DELETE FROM rounds"]
)
def test_a_damaged_round_is_named_and_entered_again_in_its_place(tmp_path, phone, daling, statement):
    phone.go("players").tap("set-status", player=3, status="left")
    damage(tmp_path, f"{statement} WHERE number = 2")
    assert phone.balances() == {"Ann": -50, "Bo": 75, "Cy": -25}
    assert "Round 2 is damaged or missing" in phone.text
    done, lines = exported(daling, tmp_path)
    assert (done.status, list(by_round(lines))) == (1, [(1, 1), (1, 3)])
    assert "game 1" in done.err and "Round 2 is damaged" in done.err

    assert "Entering round 2 again" in phone.go("set-aside").tap("enter-again").text
    for tile in [*ROUND.table, *(tile for player in ROUND.players for tile in player.tiles)]:
        phone.tap("enter-tile", face=str(tile))
    assert "Round 2 is recorded" in finish(phone.tap("new-round").tap("give", hand=1, player=1)).text
    assert phone.balances() == {"Ann": -25, "Bo": 50, "Cy": -25}
    assert "damaged" not in phone.text
    assert exported(daling, tmp_path)[0].status == 0


def test_a_round_entered_again_keeps_its_tiles_players_and_stakes_where_those_can_be_read(tmp_path, phone):
    phone.go("players").tap("set-rules", LOW_STAKES).tap("set-status", player=3, status="left")
    phone.go("more").tap("new-game")
    damage(tmp_path, "UPDATE rounds SET net = replace(net, '50', '58') WHERE number = 3")
    assert phone.go("score", id=1).chips() == {"Ann": 0, "Bo": 0, "Cy": 0}
    assert "Round 3 is recorded" in phone.go("set-aside").tap("enter-again").tap("record").text
    assert phone.go("score", id=1).chips() == {"Ann": -25, "Bo": 50, "Cy": -25}


def test_a_discarded_round_is_kept_and_its_number_is_not_used_again(tmp_path, phone, daling):
    damage(tmp_path, "UPDATE rounds SET sheet = CAST(x'7bff' AS TEXT) WHERE number = 3")
    assert "damaged" not in phone.go("set-aside").tap("dismiss").go("play").text
    assert exported(daling, tmp_path)[0].status == 0
    [[kept]] = execute(phone.ledger.path, "SELECT kept FROM set_aside")
    assert json.loads(kept)["sheet"] == {"hex": "7bff"}
    assert "Round 4" in phone.go("round", id=record(tmp_path, ROUND, "Ann", "Bo")).text
    assert "Round 3 is damaged" in phone.go("set-aside").tap("dismiss", dismissed=False).go("play").text


def test_a_truncated_draft_blocks_no_upload_and_comes_back_from_its_last_step(tmp_path, phone):
    phone.enter(dealt(1))
    damage(tmp_path, "UPDATE drafts SET sheet = substr(sheet, 1, 99)")
    assert "An unfinished round is damaged" in phone.go("play").text
    with phone.ledger.transaction(write=True) as db:
        uploaded = intake.take_in(db, intake.recognise([photo_of()])).draft
    assert not phone.go("draft", id=uploaded).refused
    phone.go("set-aside").tap("enter-again").tap("enter-tile", face=str(dealt(1).players[-1].tiles[-1]))
    assert phone.screen["html"].count('class="piece') == 20


def test_the_correction_of_a_round_that_is_then_damaged_takes_its_place(tmp_path, phone):
    [[first]] = execute(phone.ledger.path, "SELECT id FROM rounds WHERE number = 1")
    draft = phone.go("round", id=first).tap("correct").id
    phone.go("draft", id=draft, piece=8).tap("set-face", face="5:5")
    damage(tmp_path, "UPDATE rounds SET sheet = '' WHERE number = 1")
    assert "Round 1 is recorded" in finish(phone.go("draft", id=draft)).text
    assert phone.balances() == {"Ann": 25, "Bo": 0, "Cy": -25}


def test_a_damaged_correction_is_entered_again_as_a_correction(tmp_path, phone):
    [[first]] = execute(phone.ledger.path, "SELECT id FROM rounds WHERE number = 1")
    phone.go("round", id=first).tap("correct")
    damage(tmp_path, "UPDATE drafts SET sheet = ''")
    assert "Correcting round 1" in phone.go("set-aside").tap("enter-again").text


def test_a_lost_player_costs_only_their_name(tmp_path, phone):
    damage(tmp_path, "DELETE FROM players WHERE name = 'Bo'")
    assert phone.balances() == {"Ann": -25, "Player 2": 50, "Cy": -25}
    assert "The details of player 2 were damaged" in phone.text


@pytest.mark.parametrize("change", ["DELETE FROM {}", "UPDATE {} SET chips = chips + 7"])
def test_the_stored_totals_of_an_older_ledger_are_not_believed(tmp_path, change):
    shutil.copy(FIXTURES / "release-1.1/ledger.sqlite3", tmp_path)
    for table in ("balances", "results"):
        damage(tmp_path, change.format(table) + " WHERE player = 1")
    phone = LocalPhone(tmp_path)
    assert phone.go("score", id=1).chips() == {"Ann": -62, "Bo": 87, "Оля 陳": -25}
    assert "Ann −57" in phone.go("standings").text


def test_damage_that_leaves_the_files_time_alone_is_set_aside_at_the_next_try(tmp_path, phone):
    phone.balances()
    before = phone.ledger.path.stat()
    damage(tmp_path, "UPDATE rounds SET sheet = replace(sheet, '5:5', '5:7') WHERE number = 3")
    os.utime(phone.ledger.path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Try again" in phone.go("score").text
    assert phone.balances() == {"Ann": 0, "Bo": 0, "Cy": 0}


def test_a_screen_that_fails_after_a_tap_was_saved_does_not_deny_it(phone, monkeypatch):
    def fail(*_):
        raise OSError

    phone.go("players")
    with monkeypatch.context() as patch:
        patch.setattr("daling.phone.views.view_of", fail)
        assert "see whether your last step was saved" in phone.tap("add-player", {"name": "Di"}).text
    assert "Di" in phone.balances()


def spoil_pages(path, table, which):
    """Overwrites those of the table's leaf pages. SQLite keeps a root's children in order."""
    [[root]] = execute(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    content = bytearray(path.read_bytes())
    page = content[(root - 1) * 4096 : root * 4096]
    leaves = [root]
    if page[0] == 5:  # It has children.
        cells = [int.from_bytes(page[12 + 2 * n : 14 + 2 * n]) for n in range(int.from_bytes(page[3:5]))]
        leaves = [int.from_bytes(page[at : at + 4]) for at in (*cells, 8)]
    for leaf in (leaves[one] for one in which):
        content[(leaf - 1) * 4096 : leaf * 4096] = b"x" * 4096
    path.write_bytes(content)


@pytest.mark.parametrize("table", ["requests", "balances", "draft_steps", "rounds_by_deal"])
def test_a_bad_page_of_a_disposable_table_costs_no_round(tmp_path, daling, table):
    path = Path(shutil.copy(FIXTURES / "release-1.1/ledger.sqlite3", tmp_path))
    whole = exported(daling, tmp_path)[1]
    spoil_pages(path, table, [0])
    before = path.read_bytes()
    done, lines = exported(daling, tmp_path)
    assert (done.status, lines, "is damaged" in done.err, path.read_bytes()) == (1, whole, True, before)

    phone = LocalPhone(tmp_path)
    assert "kept beside it as ledger-damaged.sqlite3" in phone.text
    assert phone.go("score", id=1).chips() == {"Ann": -62, "Bo": 87, "Оля 陳": -25}
    assert execute(path, "PRAGMA integrity_check") == [("ok",)]
    assert execute(path, "SELECT count(*) FROM photos") == [(1,)]
    assert path.with_stem("ledger-damaged").read_bytes()[100:] == before[100:]


def test_bad_pages_of_rounds_cost_the_rounds_on_them_and_name_each(tmp_path, daling):
    for seed in range(8):
        record(tmp_path, dealt(seed, 5), *"ABCDE")  # Each fills a page.
    whole = by_round(exported(daling, tmp_path)[1])
    spoil_pages(tmp_path / "ledger.sqlite3", "rounds", [2, -1])
    done, lines = exported(daling, tmp_path)
    assert by_round(lines) == {place: whole[place] for place in whole if place[1] not in (3, 8)}
    for told in (done.err, LocalPhone(tmp_path).go("set-aside").text):
        assert "Round 3 is damaged" in told and "Round 8 is damaged" in told


def test_export_reads_a_file_that_was_cut_short(tmp_path, phone, daling):
    with phone.ledger.transaction(write=True) as db:
        drafts.keep_photo(db, drafts.begin_draft(db, games.load_game(db), Sheet()), "photo", bytes(99_000))
    phone.ledger.path.write_bytes(phone.ledger.path.read_bytes()[:-50_000])
    done, lines = exported(daling, tmp_path)
    assert (done.status, len(lines)) == (1, 3)


def small_ledger(folder):
    """Release 1.1's, upgraded, and given a row in each table that has none."""
    shutil.copy(FIXTURES / "release-1.1/ledger.sqlite3", folder)
    damage(folder, "UPDATE rounds SET sheet = '' WHERE game = 1 AND number = 4")
    phone = LocalPhone(folder).go("set-aside").tap("dismiss")
    record(folder, ROUND, "Ann", "Bob")
    phone.go("person", id="Bob", into="Bo").tap("merge-person")
    phone.go("round", id=record(folder, dealt(2, 2), "Ann", "Bo")).tap("correct")
    with phone.ledger.transaction(write=True) as db:
        [[photo]] = db.execute("SELECT id FROM photos")
        large_photos.keep(db, photo, large_photos.LargePhoto(b"jpeg", 14, []))


def spoilt(value, chance):
    """Another value, or None for the whole row to go."""
    choices = [None, b"\xff", "x", 77]
    if isinstance(value, int):
        choices += [value + 1, -value - 1]
    elif isinstance(value, str) and value:
        at = chance.randrange(len(value))
        choices += [value[:at], value[:at] + "9" + value[at + 1 :]]
    return chance.choice([one for one in choices if one is None or one != value])


def damages(path, chance):
    """Some damage to each row in turn. Those that the totals rest on get several."""
    for [table] in execute(
        path, "SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE '%ROWID'"
    ):
        columns = [column[1] for column in execute(path, f"PRAGMA table_info({table})")]
        rows = execute(path, f"SELECT rowid, * FROM {table}")
        for rowid, *values in rows[:2] if table in ("requests", "sqlite_sequence") else rows:
            row = dict(zip(columns, values, strict=True))
            for column in chance.sample(columns, 2 if table in ("games", "rounds") else 1):
                value = spoilt(row[column], chance)
                if value is None:
                    yield table, row, (f"DELETE FROM {table} WHERE rowid = {rowid}",)
                else:
                    yield table, row, (f"UPDATE {table} SET {column} = ? WHERE rowid = {rowid}", value)


def assert_all_shows(phone, lines):
    """Every screen draws, and each game's balances are the sums of its exported rounds."""
    for view in ("play", "players", "more", "regulars", "standings", "set-aside"):
        assert not phone.go(view).refused, phone.text
    for table, view, where in (("rounds", "round", "1"), ("drafts", "draft", "discarded IS NULL")):
        for [one] in execute(phone.ledger.path, f"SELECT id FROM {table} WHERE {where}"):
            assert not phone.go(view, id=one).refused, phone.text
    for game in {line["game"] for line in lines}:
        sums = Counter()
        for line in lines:
            if line["game"] == game:
                sums.update(dict(zip((one["name"] for one in line["players"]), line["net"], strict=True)))
                sums["the house"] += line["fee"]
        assert Counter(phone.go("score", id=game).chips()) == sums


@pytest.mark.parametrize("source", ["today", "release-1.0", "release-1.1"])
@pytest.mark.long
def test_each_row_damaged_in_turn_costs_that_row_at_most(tmp_path, daling, source):
    original, chance, tried = (
        tmp_path / "ledger.sqlite3",
        random.Random(3),
        Counter(),
    )
    if source == "today":
        small_ledger(tmp_path)
    else:
        shutil.copy(FIXTURES / source / "ledger.sqlite3", original)
    whole = by_round(exported(daling, tmp_path)[1])
    (folder := tmp_path / "damaged").mkdir()
    phone = LocalPhone(folder)

    for table, row, change in damages(original, chance):
        shutil.copyfile(original, folder / "ledger.sqlite3")
        try:
            damage(folder, *change)
        except sqlite3.IntegrityError:  # SQLite itself refuses a second row with that key.
            continue
        tried[table] += 1
        done, lines = exported(daling, folder)
        left = by_round(lines)
        at_stake = {(row["game"], row["number"])} if table == "rounds" else set()
        assert {place: left.get(place) for place in whole.keys() - at_stake} == {
            place: whole[place] for place in whole.keys() - at_stake
        }, change
        if at_stake & whole.keys() - left.keys() and len(left) < len(whole) and len(change) > 1:
            assert (done.status, "is damaged" in done.err) == (1, True)
        if source == "today":  # Its rounds are sealed, so none can come out altered.
            assert left.items() <= whole.items()
        assert_all_shows(phone, lines)
    assert {"games", "players", "rounds", "drafts", "photos"} <= tried.keys()
