"""Rounds that are still being checked, and the small copies of photos."""

from dataclasses import dataclass
from secrets import token_hex
from sqlite3 import Connection

from daling.ledger.games import Game, now
from daling.ledger.rounds import Recorded
from daling.refusal import RefusalError
from daling.sheet import Sheet


@dataclass(frozen=True)
class Draft:
    id: str
    game: int
    begun: str
    revision: int
    corrects: str | None
    corrects_revision: int | None
    sheet: Sheet


def begin_draft(db: Connection, game: Game, sheet: Sheet, corrects: Recorded | None = None) -> Draft:
    draft_id = token_hex(8)
    db.execute(
        "INSERT INTO drafts (id, game, begun, corrects, corrects_revision, sheet) VALUES (?, ?, ?, ?, ?, ?)",
        [draft_id, game.id, now(), corrects and corrects.id, corrects and corrects.revision, sheet.to_json()],
    )
    return load_draft(db, draft_id)


def find_draft(db: Connection, draft_id: str) -> Draft | None:
    row = db.execute("SELECT * FROM drafts WHERE id = ?", [draft_id]).fetchone()
    return Draft(**{**row, "sheet": Sheet.from_json(row["sheet"])}) if row else None


def load_draft(db: Connection, draft_id: str) -> Draft:
    if found := find_draft(db, draft_id):
        return found
    raise RefusalError("gone")


def latest_drafts(db: Connection, game: Game, count: int) -> list[Draft]:
    found = db.execute("SELECT id FROM drafts WHERE game = ? ORDER BY rowid DESC LIMIT ?", [game.id, count])
    return [load_draft(db, draft_id) for [draft_id] in found.fetchall()]


def save_draft(db: Connection, draft: Draft) -> None:
    db.execute(
        "UPDATE drafts SET sheet = ?, revision = revision + 1 WHERE id = ?", [draft.sheet.to_json(), draft.id]
    )


def close_draft(db: Connection, draft: Draft) -> None:
    """Its photos go too, unless it has become a round."""
    db.execute("DELETE FROM drafts WHERE id = ?", [draft.id])
    db.execute(
        "DELETE FROM photos WHERE draft = ?1 AND NOT EXISTS (SELECT 1 FROM rounds WHERE id = ?1)", [draft.id]
    )


def keep_photo(db: Connection, draft: Draft, photo_id: str, jpeg: bytes) -> None:
    db.execute("INSERT INTO photos VALUES (?, ?, ?, ?)", [photo_id, draft.game, draft.id, jpeg])


def load_photo(db: Connection, photo_id: str) -> bytes | None:
    row = db.execute("SELECT jpeg FROM photos WHERE id = ?", [photo_id]).fetchone()
    return bytes(row[0]) if row else None
