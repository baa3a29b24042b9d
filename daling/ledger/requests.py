"""Makes each request count once, however often it arrives."""

from collections.abc import Callable
from sqlite3 import Connection

_REMEMBERED = 1000


def once(db: Connection, request_id: str, act: Callable[[], str]) -> str:
    """Act, unless this request already has. Either way, give the screen that it led to."""
    if row := db.execute("SELECT destination FROM requests WHERE id = ?", [request_id]).fetchone():
        return str(row[0])
    destination = act()
    db.execute("INSERT INTO requests (id, destination) VALUES (?, ?)", [request_id, destination])
    db.execute("DELETE FROM requests WHERE number <= last_insert_rowid() - ?", [_REMEMBERED])
    return destination


def note_change(db: Connection) -> None:
    db.execute("UPDATE changes SET count = count + 1")


def change_count(db: Connection) -> int:
    """Grows with every change, so that a screen can tell when to redraw."""
    return int(db.execute("SELECT total(count) FROM changes").fetchone()[0])
