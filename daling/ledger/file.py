"""Opens the ledger, one transaction at a time, and never writes to a file that it does not understand."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import platformdirs

from daling.ledger import drafts, games, rounds
from daling.ledger.codec import DamagedError, DamagedPartError
from daling.ledger.schema import APPLICATION_ID, MIGRATIONS, OLDEST_SQLITE
from daling.refusal import RefusalError

_REASONS = {
    sqlite3.SQLITE_FULL: "ledger-full",
    sqlite3.SQLITE_CORRUPT: "ledger-damaged",
    sqlite3.SQLITE_NOTADB: "ledger-damaged",
    sqlite3.SQLITE_ERROR: "ledger-damaged",  # a table or column is missing
}
_HEADER_BYTES = 100
# A failure may pass with no change to the file, as when the disk was full.
_RETRY_SECONDS = 30


class _Failure(NamedTuple):
    error: Exception
    modified: int  # the file's time, as the failure left it
    retry_at: float


def data_folder() -> Path:
    return platformdirs.user_data_path("daling", appauthor=False)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.sqlite3"
        self._prepared = False
        self._failure: _Failure | None = None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Commits on leaving, durably; on any error the file stays as it was."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            found, needed = (".".join(map(str, one)) for one in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
            raise RefusalError("old-sqlite", found=found, needed=needed)
        try:
            if not self._prepared:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # `db` rolls back on an error. Closing would not, while a traceback holds one of its cursors.
            with closing(self._connect()) as db, db:
                if self._version(db) < len(MIGRATIONS) or not self._prepared:
                    self._prepare_unless_it_just_failed(db)
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield db
                db.execute("COMMIT")
        except DamagedPartError as error:
            where = {"game": error.game, "number": error.number}
            raise RefusalError(f"ledger-damaged-{error.part}", path=self.path, **where) from error
        except (DamagedError, UnicodeDecodeError) as error:
            raise RefusalError("ledger-damaged", path=self.path) from error
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            raise RefusalError(_REASONS.get(code, "ledger-unavailable"), path=self.path) from error

    def _connect(self) -> sqlite3.Connection:
        db = sqlite3.connect(self.path, timeout=15, isolation_level=None)
        db.row_factory = sqlite3.Row
        db.text_factory = bytes.decode  # so that broken text raises an error that says so
        db.execute("PRAGMA foreign_keys = ON")
        return db

    def _version(self, db: sqlite3.Connection) -> int:
        version, owner, tables = db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        if tables and owner != APPLICATION_ID:
            raise DamagedError
        if version > len(MIGRATIONS):
            raise RefusalError("ledger-newer", path=self.path)
        return int(version)

    def _prepare_unless_it_just_failed(self, db: sqlite3.Connection) -> None:
        """An upgrade copies and reads the whole file, and every open screen asks twice a second."""
        failure = self._failure
        if (
            failure
            and failure.modified == self.path.stat().st_mtime_ns
            and time.monotonic() < failure.retry_at
        ):
            raise failure.error.with_traceback(None)
        try:
            self._prepare(db)
        except Exception as error:
            db.rollback()
            self._failure = _Failure(error, self.path.stat().st_mtime_ns, time.monotonic() + _RETRY_SECONDS)
            raise

    def _prepare(self, db: sqlite3.Connection) -> None:
        # SQLite takes a file of one byte for an empty database, and would write over it.
        too_short = 0 < self.path.stat().st_size < _HEADER_BYTES
        if too_short or db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedError
        db.execute("BEGIN IMMEDIATE")
        version = self._version(db)
        if 0 < version < len(MIGRATIONS):
            with self._keeping_a_copy(version):
                _migrate(db, version)
                _read_everything(db)
        else:
            _migrate(db, version)
        games.ensure_a_game(db)
        db.execute("COMMIT")
        _shrink_from_now_on(db)
        self._prepared = True

    @contextmanager
    def _keeping_a_copy(self, version: int) -> Iterator[None]:
        """Copies the file as it is now. The copy stays only if the block succeeds, and replaces no other."""
        unfinished = self.path.with_suffix(".copying")
        unfinished.unlink(missing_ok=True)
        try:
            with closing(self._connect()) as source, closing(sqlite3.connect(unfinished)) as copy:
                source.backup(copy)
            yield
            stems = (f"ledger-format-{version}" + (f"-{number}" if number > 1 else "") for number in count(1))
            paths = (self.path.with_stem(stem) for stem in stems)
            unfinished.rename(next(path for path in paths if not path.exists()))
        finally:
            unfinished.unlink(missing_ok=True)


def _migrate(db: sqlite3.Connection, version: int) -> None:
    for reached, steps in enumerate(MIGRATIONS[version:], version + 1):
        for step in steps:
            if isinstance(step, str):
                db.execute(step)
            else:
                step(db)
        db.execute(f"PRAGMA user_version = {reached}")


def _shrink_from_now_on(db: sqlite3.Connection) -> None:
    """Have every commit give the space of what it deleted back to the disk."""
    if not db.execute("PRAGMA auto_vacuum").fetchone()[0]:
        # This rebuilds the file, all or nothing. With no room for that now, it waits for the next start.
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA auto_vacuum = FULL")
            db.execute("VACUUM")


def _read_everything(db: sqlite3.Connection) -> None:
    """Raises if any row is damaged, while the migration can still be rolled back."""
    for game in games.all_games(db):
        for _ in rounds.rounds_between(db, game, 1, game.rounds):
            pass
    drafts.open_drafts(db)
