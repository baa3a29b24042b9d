"""The app is ended without warning, in the middle of recording or of upgrading, and nothing is lost.

Most ends are of a forked process that runs only the ledger's part of a request, because starting a server
costs far more than the request. Each is timed from one of its SQL statements, so it lands in the middle of
the work however busy the machine is.
"""

import json
import multiprocessing
import random
import shutil
import signal
import sqlite3
import threading
from contextlib import closing
from functools import partial
from http.client import HTTPException
from itertools import count
from pathlib import Path

import pytest

from daling.language import words_in
from daling.ledger import drafts, games, requests, results
from daling.ledger.file import Ledger
from daling.phone import taps
from daling.score.balances import balances_in
from scorer import settle
from tests.examples import dealt, sheet_of
from tests.ledgers import execute
from tests.serving import Phone, Server

RELEASE_1 = Path(__file__).parent / "fixtures/release-1.0/ledger.sqlite3"

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs fork and alarms")


def ended_abruptly(work, chance, statement, nth):
    """Does the work in a process that dies within 2 ms of beginning its nth such statement."""
    delay = 10 ** chance.uniform(-5, -2.7)

    def run():
        connect, seen = sqlite3.connect, count(1)

        def watch(sql):
            if sql.startswith(statement) and next(seen) == nth:
                signal.setitimer(signal.ITIMER_REAL, delay)

        def watched(*arguments, **options):
            db = connect(*arguments, **options)
            db.set_trace_callback(watch)
            return db

        signal.signal(signal.SIGALRM, signal.SIG_DFL)  # The kernel ends it, as for `kill -9`.
        sqlite3.connect = watched
        work()

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGALRM)
    return process.exitcode != 0


def was_in_mid_write(ledger):
    return ledger.path.with_name("ledger.sqlite3-journal").exists()


class Evening:
    """Drafts that are ready to record, and which of them the app has said that it recorded."""

    def __init__(self, folder):
        self.ledger, self.due, self.waiting, self.confirmed = Ledger(folder), {}, [], []
        with self.ledger.transaction(write=True) as db:
            for name in ("Ann", "Bo"):
                games.add_member(db, games.load_game(db), name)
            games.set_hints(db, games.load_game(db), False)
            self.game = games.load_game(db)

    def ready(self, how_many):
        with self.ledger.transaction(write=True) as db:
            while len(self.waiting) < how_many:
                played = dealt(len(self.due), 2)
                self.waiting.append(drafts.begin_draft(db, self.game, sheet_of(played, [1, 2])).id)
                self.due[self.waiting[-1]] = settle(played).net[0]
        return list(self.waiting)

    def tap(self, draft):
        return {"do": "record", "draft": draft, "revision": 0, "game_revision": self.game.revision}

    def confirm(self, draft):
        assert self.waiting.pop(0) == draft
        self.confirmed.append(draft)

    def check(self):
        """A request that was cut off stays first in line, and is sent again, as the page does."""
        stored = [row[0] for row in execute(self.ledger.path, "SELECT id FROM rounds ORDER BY number")]
        assert stored in (self.confirmed, self.confirmed + self.waiting[:1])
        with self.ledger.transaction() as db:
            balance = balances_in(db, games.load_game(db))[1]
            in_standings = sum(tally.chips for tally in results.tallies(db) if tally.name == "Ann")
        assert balance == in_standings == sum(self.due[draft] for draft in stored)


@pytest.mark.long
def test_each_confirmed_round_is_there_once_after_100_abrupt_ends(tmp_path):
    chance, evening, ends, in_mid_write = random.Random(4), Evening(tmp_path), 0, 0
    answers, answering = multiprocessing.Pipe(duplex=False)
    words_in("en")  # loaded once, and not in each process

    def record_all(waiting):
        ledger = Ledger(tmp_path)
        for draft in waiting:
            with ledger.transaction(write=True) as db:
                requests.once(db, draft, partial(taps.answer_tap, db, evening.tap(draft)))
            answering.send(draft)

    while ends < 100:
        statement = chance.choice(["BEGIN", "INSERT", "DELETE", "COMMIT", "COMMIT"])
        ends += ended_abruptly(partial(record_all, evening.ready(8)), chance, statement, chance.randint(2, 4))
        in_mid_write += was_in_mid_write(evening.ledger)
        while answers.poll():
            evening.confirm(answers.recv())
        evening.check()

    assert in_mid_write > 20
    assert len(evening.confirmed) > 20
    assert execute(evening.ledger.path, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.long
def test_a_server_answers_only_for_rounds_that_outlast_its_end(tmp_path):
    chance, evening, server = random.Random(5), Evening(tmp_path), Server(tmp_path)
    for _ in range(3):
        waiting, phone = evening.ready(30), Phone(server.start())
        ending = threading.Timer(chance.uniform(0, 0.03), server.process.kill)
        with pytest.raises((OSError, HTTPException)):
            for sent, draft in enumerate(waiting):
                if sent == 1:
                    ending.start()
                assert not phone.send("tap", json.dumps(evening.tap(draft)), request=draft).refused
                evening.confirm(draft)
        server.kill()
        evening.check()


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA user_version").fetchone(), sorted(db.iterdump())


def upgrade(folder):
    with Ledger(folder).transaction():
        pass


def test_an_upgrade_that_is_ended_abruptly_leaves_the_old_ledger_or_the_new(tmp_path):
    chance, old = random.Random(6), contents(RELEASE_1)
    undisturbed = shutil.copy(RELEASE_1, tmp_path)
    upgrade(tmp_path)
    new, outcomes, in_mid_write = contents(undisturbed), set(), 0
    moments = [("BEGIN", 1), ("ALTER", 1), ("CREATE", 4), ("UPDATE rounds", 3), ("UPDATE drafts", 2)]
    moments += [("COMMIT", 1), ("COMMIT", 1), ("VACUUM", 1)]

    for number, moment in enumerate(moments * 5):
        (folder := tmp_path / str(number)).mkdir()
        path = shutil.copy(RELEASE_1, folder)
        ended_abruptly(partial(upgrade, folder), chance, *moment)
        in_mid_write += was_in_mid_write(Ledger(folder))
        left = contents(path)
        assert left in (old, new)
        outcomes.add(left == new)

        upgrade(folder)
        assert contents(path) == new
        assert execute(path, "PRAGMA integrity_check") == [("ok",)]
        copies = [one for one in folder.iterdir() if one.name.startswith("ledger-format-1")]
        assert [contents(copy) for copy in copies] == [old]

    assert (outcomes, in_mid_write > 10) == ({False, True}, True)
