"""Rounds that are still being checked, the steps that led to them, and the small copies of photos."""

import time
from dataclasses import dataclass
from secrets import token_hex
from sqlite3 import Connection, Row

from daling.ledger.codec import checked, decode_sheet, decoding, encode_sheet, optional, reading
from daling.ledger.games import Game, check_players, now
from daling.ledger.rounds import Recorded
from daling.refusal import RefusalError
from daling.sheet import Sheet

_RECOVERABLE_SECONDS = 24 * 3600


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
    expired = db.execute("SELECT id FROM drafts WHERE discarded < ?", [time.time() - _RECOVERABLE_SECONDS])
    for [old] in expired.fetchall():
        close_draft(db, old)
    draft_id = token_hex(8)
    original = [corrects.id, corrects.revision] if corrects else [None, None]
    db.execute(
        "INSERT INTO drafts (id, game, begun, corrects, corrects_revision, sheet) VALUES (?, ?, ?, ?, ?, ?)",
        [draft_id, game.id, now(), *original, encode_sheet(sheet)],
    )
    return load_draft(db, draft_id)


def find_draft(db: Connection, draft_id: str) -> Draft | None:
    row = db.execute("SELECT * FROM drafts WHERE id = ? AND discarded IS NULL", [draft_id]).fetchone()
    return _draft(db, row) if row else None


def load_draft(db: Connection, draft_id: str) -> Draft:
    if found := find_draft(db, draft_id):
        return found
    raise RefusalError("gone")


def open_drafts(db: Connection) -> list[Draft]:
    """Those of every game, the latest first."""
    rows = db.execute("SELECT * FROM drafts WHERE discarded IS NULL ORDER BY rowid DESC")
    return [_draft(db, row) for row in rows.fetchall()]


def discarded_drafts(db: Connection) -> list[Draft]:
    rows = db.execute("SELECT * FROM drafts WHERE discarded IS NOT NULL ORDER BY discarded DESC, rowid DESC")
    return [_draft(db, row) for row in rows.fetchall()]


def save_draft(db: Connection, draft: Draft) -> None:
    """Store its sheet and its game, and keep what they were for `undo_step`."""
    db.execute(
        "INSERT INTO draft_steps (draft, game, sheet) SELECT id, game, sheet FROM drafts WHERE id = ?",
        [draft.id],
    )
    _store(db, draft.id, draft.game, encode_sheet(draft.sheet))


def can_undo(db: Connection, draft: Draft) -> bool:
    return bool(db.execute("SELECT 1 FROM draft_steps WHERE draft = ?", [draft.id]).fetchone())


def undo_step(db: Connection, draft: Draft) -> None:
    query = "SELECT * FROM draft_steps WHERE draft = ? ORDER BY number DESC LIMIT 1"
    if step := db.execute(query, [draft.id]).fetchone():
        db.execute("DELETE FROM draft_steps WHERE number = ?", [step["number"]])
        _store(db, draft.id, step["game"], step["sheet"])


def discard_draft(db: Connection, draft: Draft) -> None:
    db.execute("UPDATE drafts SET discarded = ? WHERE id = ?", [int(time.time()), draft.id])


def recover_draft(db: Connection, draft_id: str) -> None:
    db.execute("UPDATE drafts SET discarded = NULL WHERE id = ?", [draft_id])


def close_draft(db: Connection, draft_id: str, keeping: Sheet | None = None) -> None:
    """Delete a draft for good, with its photos, except those of the sheet that was recorded."""
    db.execute("DELETE FROM drafts WHERE id = ?", [draft_id])
    for [photo] in db.execute("SELECT id FROM photos WHERE draft = ?", [draft_id]).fetchall():
        if not (keeping and keeping.find_photo(photo)):
            db.execute("DELETE FROM photos WHERE id = ?", [photo])


def replace_player(db: Connection, game: Game, old: int, new: int | None) -> None:
    """In every draft of the game, the discarded too, and in every step that Undo could bring back."""
    for table, key in (("drafts", "id"), ("draft_steps", "number")):
        for row in db.execute(f"SELECT {key}, sheet FROM {table} WHERE game = ?", [game.id]).fetchall():
            with decoding():
                sheet = decode_sheet(row["sheet"])
            sheet.replace_player(old, new)
            db.execute(f"UPDATE {table} SET sheet = ? WHERE {key} = ?", [encode_sheet(sheet), row[key]])


def keep_photo(db: Connection, draft: Draft, photo_id: str, jpeg: bytes) -> None:
    db.execute("INSERT INTO photos VALUES (?, ?, ?, ?)", [photo_id, draft.game, draft.id, jpeg])


def load_photo(db: Connection, photo_id: str) -> bytes | None:
    row = db.execute("SELECT jpeg FROM photos WHERE id = ?", [photo_id]).fetchone()
    return checked(bytes, row[0]) if row else None


def _store(db: Connection, draft_id: str, game: int, sheet: str) -> None:
    update = "UPDATE drafts SET game = ?, sheet = ?, revision = revision + 1 WHERE id = ?"
    db.execute(update, [game, sheet, draft_id])
    db.execute("UPDATE photos SET game = ?1 WHERE draft = ?2 AND game != ?1", [game, draft_id])


def _draft(db: Connection, row: Row) -> Draft:
    with reading("draft", row["game"]):
        sheet = decode_sheet(row["sheet"])
        check_players(db, row["game"], [*sheet.attendance, *(hand.owner for hand in sheet.hands)])
    return Draft(
        id=checked(str, row["id"]),
        game=row["game"],
        begun=checked(str, row["begun"]),
        revision=checked(int, row["revision"]),
        corrects=optional(str, row["corrects"]),
        corrects_revision=optional(int, row["corrects_revision"]),
        sheet=sheet,
    )
