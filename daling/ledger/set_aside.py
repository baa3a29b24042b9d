"""Rows that were found damaged or missing. They count for nothing, and are kept as they were found."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from sqlite3 import Connection, Row

from daling.ledger.codec import (
    Event,
    checked,
    decode_chips,
    decode_rules,
    decode_sheet,
    decode_states,
    readable,
)
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import HouseRules
from scorer.json_notation import Json


class Part(Enum):
    ROUND = "round"
    DRAFT = "draft"
    PAYMENT = "payment"
    PHOTO = "photo"
    UNDO = "undo"  # a step of a draft, or what a merge moved
    # Other rows rest on these two, so they stay in place, with stand-ins for their damaged values.
    GAME = "game"
    PLAYER = "player"
    FILE = "file"  # pages that SQLite could not read


@dataclass(frozen=True)
class SetAside:
    """Its properties give as much of a round or a draft as can still be read."""

    id: int
    part: Part
    game: int | None
    number: int | None
    kept: Json  # by column; empty for a row that is missing
    discarded: bool

    @property
    def sheet(self) -> Sheet | None:
        return readable(decode_sheet, self.kept.get("sheet")) or readable(decode_sheet, self.kept.get("step"))

    @property
    def rules(self) -> HouseRules | None:
        return readable(decode_rules, self.kept.get("rules"))

    @property
    def players(self) -> list[int]:
        return list(readable(decode_chips, self.kept.get("net")) or {})

    @property
    def was_voided(self) -> bool:
        states = readable(decode_states, self.kept.get("states"))
        return states[-1].event is Event.VOIDED if states else self.kept.get("voided") == 1


def keep(
    db: Connection, part: Part, game: object, row: Row | Mapping[str, object], number: int | None = None
) -> int:
    kept = json.dumps(dict(row), default=lambda blob: {"hex": blob.hex()})
    db.execute(
        "INSERT INTO set_aside (game, part, number, kept) "
        "VALUES ((SELECT id FROM games WHERE id = ?), ?, ?, ?)",
        [game, part.value, number, kept],
    )
    return int(db.execute("SELECT last_insert_rowid()").fetchone()[0])


def listed(db: Connection) -> list[SetAside]:
    """The oldest first, with those that were discarded."""
    return [_set_aside(row) for row in db.execute("SELECT * FROM set_aside ORDER BY id").fetchall()]


def load(db: Connection, entry: int) -> SetAside:
    if row := db.execute("SELECT * FROM set_aside WHERE id = ?", [entry]).fetchone():
        return _set_aside(row)
    raise RefusalError("gone")


def set_discarded(db: Connection, entry: SetAside, discarded: bool) -> None:
    db.execute("UPDATE set_aside SET discarded = ? WHERE id = ?", [discarded, entry.id])


def hand_over(db: Connection, entry: SetAside, successor: str) -> None:
    """It has been entered again, as that draft or round, which takes over its photos."""
    db.execute("UPDATE photos SET draft = ? WHERE draft = ?", [successor, str(entry.kept.get("id"))])
    db.execute("DELETE FROM set_aside WHERE id = ?", [entry.id])


def _set_aside(row: Row) -> SetAside:
    """These rows may be damaged in their turn, and there is nowhere further to put them."""
    game, number = (row[column] if isinstance(row[column], int) else None for column in ("game", "number"))
    kept = readable(lambda text: checked(dict, json.loads(text)), row["kept"]) or {}
    return SetAside(
        row["id"], readable(Part, row["part"]) or Part.UNDO, game, number, kept, row["discarded"] == 1
    )
