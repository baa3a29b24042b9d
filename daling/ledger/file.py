"""Opens the ledger, one transaction at a time, and never writes to a file that it does not understand."""

import filecmp
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from itertools import count
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import platformdirs

from daling.ledger import salvage, set_aside
from daling.ledger.checking import check_rows
from daling.ledger.codec import DamagedError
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
    stamp: object  # the file's, as the failure left it
    retry_at: float


class Copy(NamedTuple):
    db: sqlite3.Connection  # to a private database, which is gone once this is closed
    is_whole: bool  # False if the file has bad pages
    bad_tables: list[str]


def data_folder() -> Path:
    return platformdirs.user_data_path("daling", appauthor=False)


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.sqlite3"
        self._checked: object = None  # the file's stamp as this object last left it
        self._writers: set[sqlite3.Connection] = set()
        self._met_damage = False
        self._preparing = Lock()
        self._failure: _Failure | None = None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Commits on leaving, durably; on any error none of it is kept.

        The file is checked first, if this is its first use or something else has changed it.
        """
        with self._refusing():
            if not self._checked:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            # `db` rolls back on an error. Closing would not, while a traceback holds one of its cursors.
            with closing(_connect(self.path)) as db, db:
                if not self._is_checked():
                    with self._preparing:
                        if not self._is_checked():
                            self._prepare_unless_it_just_failed(db)
                with self._noting_damage(), self._writing(db) if write else nullcontext():
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db
                    db.execute("COMMIT")

    def readable_copy(self) -> Copy:
        """All that can be read but the photos, upgraded and checked. The file itself is not written to."""
        with self._refusing(), closing(_connect(self.path)) as db:
            db.execute("PRAGMA writable_schema = ON")  # or SQLite reads nothing of a file that was cut short
            return self._copy_of(db, leaving_out=("photos", "large_photos"))

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            found, needed = (".".join(map(str, one)) for one in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
            raise RefusalError("old-sqlite", found=found, needed=needed)
        try:
            yield
        except (DamagedError, UnicodeDecodeError, sqlite3.DatabaseError, OSError) as error:
            raise RefusalError(_reason(error), path=self.path) from error

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        """For damage that came with no change of the file's time, as from a failing disk."""
        try:
            yield
        except (DamagedError, sqlite3.DatabaseError) as error:
            if _reason(error) != "ledger-damaged":
                raise
            self._checked, self._met_damage = None, True
            raise RefusalError("ledger-damaged-part", path=self.path) from error

    @contextmanager
    def _writing(self, db: sqlite3.Connection) -> Iterator[None]:
        self._writers.add(db)
        try:
            yield
            self._checked = self._checked and self._stamp()
        finally:
            self._writers.remove(db)

    def _stamp(self) -> object:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _is_checked(self) -> bool:
        # While another thread writes, the change is our own.
        return bool(self._checked and (self._writers or self._stamp() == self._checked))

    def _version(self, db: sqlite3.Connection) -> int:
        version, owner, tables = db.execute(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_user_version, pragma_application_id"
        ).fetchone()
        # SQLite takes a file of one byte for an empty database, and would write over it.
        if (tables and owner != APPLICATION_ID) or 0 < self.path.stat().st_size < _HEADER_BYTES:
            raise DamagedError
        if version > len(MIGRATIONS):
            raise RefusalError("ledger-newer", path=self.path)
        return int(version)

    def _prepare_unless_it_just_failed(self, db: sqlite3.Connection) -> None:
        """An upgrade copies and reads the whole file, and every open screen asks twice a second."""
        failure = self._failure
        if failure and failure.stamp == self._stamp() and time.monotonic() < failure.retry_at:
            raise failure.error.with_traceback(None)
        try:
            self._prepare(db)
        except Exception as error:
            db.rollback()
            self._failure = _Failure(error, self._stamp(), time.monotonic() + _RETRY_SECONDS)
            raise

    def _prepare(self, db: sqlite3.Connection) -> None:
        self._version(db)
        if not salvage.is_whole(db):
            self._rebuild(db)
        db.execute("BEGIN IMMEDIATE")
        version = self._version(db)
        with self._keeping_a_copy(f"format-{version}") if 0 < version < len(MIGRATIONS) else nullcontext():
            _migrate(db, version)
            check_rows(db, thorough=self._met_damage)
            db.execute("COMMIT")
        _shrink_from_now_on(db)
        self._checked, self._met_damage = self._stamp(), False

    def _rebuild(self, db: sqlite3.Connection) -> None:
        """Put all that can be read in the place of a file with bad pages, and keep that file beside it."""
        with closing(self._copy_of(db).db) as copy, self._keeping_a_copy("damaged") as kept:
            set_aside.keep(copy, set_aside.Part.FILE, None, {"file": kept.name})
            copy.backup(db)

    def _copy_of(self, db: sqlite3.Connection, leaving_out: Collection[str] = ()) -> Copy:
        with ExitStack() as on_failure:
            copy = on_failure.enter_context(closing(_connect("")))
            version, is_whole = self._version(db), salvage.is_whole(db)
            # Rows come as they are. `check_rows` deals with any that breaks a constraint.
            copy.executescript("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON; BEGIN")
            db.execute("BEGIN")
            losses = salvage.copy_rows(db, copy, leaving_out)
            db.rollback()
            # With no player and no round left, an empty game would only hide that a backup is needed.
            anything = "SELECT 1 FROM players UNION SELECT 1 FROM rounds"
            if "players" in losses.tables and not copy.execute(anything).fetchone():
                raise DamagedError
            copy.commit()
            copy.executescript("PRAGMA foreign_keys = ON; BEGIN")
            _migrate(copy, version)
            check_rows(copy, thorough=True, last_rounds=losses.last_rounds)
            copy.execute("COMMIT")
            on_failure.pop_all()
        return Copy(copy, is_whole, losses.tables)

    @contextmanager
    def _keeping_a_copy(self, label: str) -> Iterator[Path]:
        """Copies the file as it is now. The copy stays only if the block succeeds, and replaces no other."""
        unfinished = self.path.with_suffix(".copying")
        unfinished.unlink(missing_ok=True)
        with ExitStack() as on_failure:
            on_failure.callback(unfinished.unlink, missing_ok=True)
            with closing(_connect(self.path)) as source, closing(sqlite3.connect(unfinished)) as copy:
                source.backup(copy)
            stems = (f"ledger-{label}" + (f"-{number}" if number > 1 else "") for number in count(1))
            paths = (self.path.with_stem(stem) for stem in stems)
            # A try that was cut short may have left this very copy.
            kept = next(
                one for one in paths if not one.exists() or filecmp.cmp(one, unfinished, shallow=False)
            )
            if not kept.exists():
                on_failure.callback(kept.unlink, missing_ok=True)
            unfinished.replace(kept)
            yield kept
            on_failure.pop_all()


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=15, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.text_factory = _text
    db.execute("PRAGMA foreign_keys = ON")
    return db


def _text(stored: bytes) -> str | bytes:
    """Broken text stays bytes, so that the rest of its row can be read."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored


def _reason(error: Exception) -> str:
    if isinstance(error, DamagedError | UnicodeDecodeError):  # The latter is from a table's definition.
        return "ledger-damaged"
    return _REASONS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "ledger-unavailable")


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
