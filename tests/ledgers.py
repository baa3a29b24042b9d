"""A ledger with no server, for tests that are about neither HTTP nor how a round is entered."""

import json
import os
import sqlite3
from contextlib import closing
from uuid import uuid4

from daling.language import words_in
from daling.ledger import games, requests, rounds
from daling.ledger.file import Ledger
from daling.phone import taps
from daling.phone.screens import Screens
from daling.refusal import RefusalError
from daling.score import regulars
from tests.examples import sheet_of
from tests.serving import Phone

LOW_STAKES = {"stake-1": "1", "stake-2": "2", "stake-3": "3", "fee": "0", "tie": "groups"}


def record(folder, played, *names, guessed=()):
    """Adds a round to the current game, and any of its players who are new to it. Gives the round's id."""
    with Ledger(folder).transaction(write=True) as db:
        game = games.load_game(db)
        members = {member.name: member.id for member in game.members}
        owners = [members.get(name) or regulars.add_by_name(db, game, name) for name in names]
        sheet, round_id = sheet_of(played, owners), uuid4().hex
        for seat in guessed:
            sheet.hands[seat].guessed = True
        rounds.record_round(db, games.load_game(db), round_id, sheet)
        requests.note_change(db)
    return round_id


class LocalPhone(Phone):
    """Taps and draws in this process, which saves starting a server."""

    def __init__(self, folder):
        self.ledger, self.screen = Ledger(folder), {"location": ""}
        self.screens = Screens(self.ledger)
        self.go("play")

    def send(self, route, body=None, at=None):
        location, refusal = at or self.screen["location"], None
        if route == "tap":
            try:
                with self.ledger.transaction(write=True) as db:
                    location = taps.answer_tap(db, json.loads(body))
            except RefusalError as error:
                refusal = error
        self.screen = self.screens.draw(location, words_in("en"), refusal)
        return self


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def damage(folder, statement, *values):
    """As a failing disk would do it, with no regard for constraints."""
    path = folder / "ledger.sqlite3"
    before = path.stat().st_mtime_ns
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA ignore_check_constraints = ON")
        assert db.execute(statement, values).rowcount
    os.utime(path, ns=(before, before + 10**9))  # A file's clock may not have ticked since the last write.
