"""Copies of photos that are large enough to learn from. Each is deleted with its small copy."""

import json
from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger.codec import checked, decoding
from daling.sheet import Point


@dataclass(frozen=True)
class LargePhoto:
    jpeg: bytes
    finds: int  # how many tiles and doubted places were read in it
    covered: list[tuple[Point, ...]]  # the corners of tiles that were partly hidden


def keep(db: Connection, photo_id: str, photo: LargePhoto) -> None:
    values = [photo_id, photo.jpeg, photo.finds, json.dumps(photo.covered)]
    db.execute("INSERT INTO large_photos VALUES (?, ?, ?, ?)", values)


def find(db: Connection, photo_id: str) -> LargePhoto | None:
    row = db.execute("SELECT * FROM large_photos WHERE id = ?", [photo_id]).fetchone()
    if not row:
        return None
    with decoding():
        return LargePhoto(
            checked(bytes, row["jpeg"]), checked(int, row["finds"]), decode_covered(row["covered"])
        )


def decode_covered(text: str) -> list[tuple[Point, ...]]:
    return [tuple((x, y) for x, y in corners) for corners in json.loads(text)]


def rounds_with_one(db: Connection) -> list[str]:
    """A round has the id of the draft that its photos came with."""
    query = """SELECT id FROM rounds WHERE id IN (SELECT draft FROM large_photos JOIN photos USING (id))
        ORDER BY game, number"""
    return [round_id for [round_id] in db.execute(query).fetchall()]


def any_kept(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM large_photos").fetchone())


def delete_all(db: Connection) -> None:
    db.execute("DELETE FROM large_photos")
