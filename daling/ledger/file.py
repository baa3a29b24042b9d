"""Opens the ledger, one transaction at a time, and never writes to a file that it does not understand."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from daling.ledger.games import ensure_a_game
from daling.ledger.schema import APPLICATION_ID, MIGRATIONS
from daling.refusal import RefusalError

_REASONS = {
    sqlite3.SQLITE_FULL: "ledger-full",
    sqlite3.SQLITE_CORRUPT: "ledger-damaged",
    sqlite3.SQLITE_NOTADB: "ledger-damaged",
    sqlite3.SQLITE_ERROR: "ledger-damaged",  # a table or column is missing
}


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.sqlite3"
        self._prepared = False

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Commits on leaving, durably; on any error the file stays as it was."""
        try:
            if not self._prepared:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(self._connect()) as db:
                if self._version(db) < len(MIGRATIONS) or not self._prepared:
                    self._prepare(db)
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT")
        except json.JSONDecodeError as error:
            raise RefusalError("ledger-damaged", path=self.path) from error
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise RefusalError(_REASONS.get(code, "ledger-unavailable"), path=self.path) from error

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=15, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.execute("PRAGMA foreign_keys = ON")
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        version, owner, tables = db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise RefusalError("ledger-damaged", path=self.path)
        if version > len(MIGRATIONS):
            raise RefusalError("ledger-newer", path=self.path)
        return int(version)

    def _prepare(self, db: sqlite3.Connection) -> None:
        # SQLite takes a file of one byte for an empty database, and would write over it.
        too_short = 0 < self.path.stat().st_size < 100
        if too_short or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise RefusalError("ledger-damaged", path=self.path)
        db.execute("BEGIN IMMEDIATE")
        for version in range(self._version(db), len(MIGRATIONS)):
            for statement in MIGRATIONS[version]:
                db.execute(statement)
            db.execute(f"PRAGMA user_version = {version + 1}")
        ensure_a_game(db)
        db.execute("COMMIT")
        self._prepared = True
