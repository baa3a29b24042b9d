"""Rounds that are still being checked, the steps that led to them, and the small copies of photos."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass
from secrets import token_hex
from sqlite3 import Connection, Row

from daling.ledger.codec import (
    checked,
    compact,
    decode_rules,
    decode_sheet,
    decoding,
    encode_rules,
    encode_sheet,
    optional,
)
from daling.ledger.games import Game, check_players, now
from daling.ledger.rounds import Recorded
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import HouseRules

_RECOVERABLE_SECONDS = 24 * 3600
_UNDOABLE = "game, sheet, rules, declined_rules"


@dataclass(frozen=True)
class Draft:
    id: str
    game: int
    begun: str
    revision: int
    corrects: str | None
    corrects_revision: int | None
    sheet: Sheet
    rules: HouseRules  # its game's when it was begun, unless a person has chosen newer ones
    declined_rules: HouseRules | None  # newer ones of its game, which a person said it is not played under
    reenters: int | None  # a round that was set aside, whose place it takes
    newcomers: dict[int, str]  # the players whom it brought into a game, with their names


def begin_draft(
    db: Connection,
    game: Game,
    sheet: Sheet,
    corrects: Recorded | None = None,
    *,
    reenters: int | None = None,
    rules: HouseRules | None = None,
) -> Draft:
    expired = db.execute("SELECT id FROM drafts WHERE discarded < ?", [time.time() - _RECOVERABLE_SECONDS])
    for [old] in expired.fetchall():
        close_draft(db, old)
    draft_id = token_hex(8)
    original = [corrects.id, corrects.revision] if corrects else [None, None]
    db.execute(
        "INSERT INTO drafts (id, game, begun, corrects, corrects_revision, sheet, rules, reenters) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [
            draft_id,
            game.id,
            now(),
            *original,
            encode_sheet(sheet),
            encode_rules(rules or game.rules),
            reenters,
        ],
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
    return [draft for draft in _undiscarded(db) if not draft.sheet.casual]


def casual_drafts(db: Connection) -> list[Draft]:
    """Those that are only to be settled, the latest first. No list shows them."""
    return [draft for draft in _undiscarded(db) if draft.sheet.casual]


def _undiscarded(db: Connection) -> list[Draft]:
    rows = db.execute("SELECT * FROM drafts WHERE discarded IS NULL ORDER BY rowid DESC")
    return [_draft(db, row) for row in rows.fetchall()]


def discarded_drafts(db: Connection) -> list[Draft]:
    rows = db.execute("SELECT * FROM drafts WHERE discarded IS NOT NULL ORDER BY discarded DESC, rowid DESC")
    return [_draft(db, row) for row in rows.fetchall()]


def save_draft(db: Connection, draft: Draft) -> None:
    """Store its game, sheet and rules, and keep what they were for `undo_step`."""
    step = f"INSERT INTO draft_steps (draft, {_UNDOABLE}) SELECT id, {_UNDOABLE} FROM drafts WHERE id = ?"
    db.execute(step, [draft.id])
    rules = [encode_rules(one) if one else None for one in (draft.rules, draft.declined_rules)]
    _store(db, draft.id, draft.game, encode_sheet(draft.sheet), *rules)


def set_newcomers(db: Connection, draft: Draft, newcomers: dict[int, str]) -> None:
    db.execute("UPDATE drafts SET newcomers = ? WHERE id = ?", [compact(list(newcomers.items())), draft.id])


def can_undo(db: Connection, draft: Draft) -> bool:
    return bool(db.execute("SELECT 1 FROM draft_steps WHERE draft = ?", [draft.id]).fetchone())


def undo_step(db: Connection, draft: Draft) -> None:
    query = "SELECT * FROM draft_steps WHERE draft = ? ORDER BY number DESC LIMIT 1"
    if step := db.execute(query, [draft.id]).fetchone():
        db.execute("DELETE FROM draft_steps WHERE number = ?", [step["number"]])
        _store(db, draft.id, step["game"], step["sheet"], step["rules"], step["declined_rules"])


def discard_draft(db: Connection, draft: Draft) -> None:
    db.execute("UPDATE drafts SET discarded = ? WHERE id = ?", [int(time.time()), draft.id])


def recover_draft(db: Connection, draft_id: str) -> None:
    """Its newcomers must be back first: see `newcomers.readmit`."""
    db.execute("UPDATE drafts SET discarded = NULL WHERE id = ?", [draft_id])


def close_draft(db: Connection, draft_id: str, keeping: Sheet | None = None) -> None:
    """Delete a draft for good, with its photos, except those of the sheet that was recorded."""
    db.execute("DELETE FROM drafts WHERE id = ?", [draft_id])
    for photo in photos_of(db, draft_id):
        if not (keeping and keeping.find_photo(photo)):
            db.execute("DELETE FROM photos WHERE id = ?", [photo])


def players_named(db: Connection, draft_id: str) -> set[tuple[int, int]]:
    """Each game and player that the draft names, now or in any step that Undo could bring back."""
    query = """SELECT game, sheet FROM drafts WHERE id = ?1
        UNION SELECT game, sheet FROM draft_steps WHERE draft = ?1"""
    with decoding():
        sheets = [(game, decode_sheet(sheet)) for game, sheet in db.execute(query, [draft_id]).fetchall()]
    return {(game, player) for game, sheet in sheets for player in players_of(sheet)}


def players_of(sheet: Sheet) -> set[int]:
    return {*sheet.attendance, *(hand.owner for hand in sheet.hands if hand.owner is not None)}


def replace_player(
    db: Connection, game: int, old: int, new: int | None, only: Collection[str] | None = None
) -> None:
    """In the game's drafts, the discarded too, and in every step that Undo could bring back."""
    for table, draft in (("drafts", "id"), ("draft_steps", "draft")):
        query = f"SELECT rowid, {draft}, sheet FROM {table} WHERE game = ?"
        for rowid, draft_id, text in db.execute(query, [game]).fetchall():
            if only is None or draft_id in only:
                with decoding():
                    sheet = decode_sheet(text)
                sheet.replace_player(old, new)
                db.execute(f"UPDATE {table} SET sheet = ? WHERE rowid = ?", [encode_sheet(sheet), rowid])


def keep_photo(db: Connection, draft: Draft, photo_id: str, jpeg: bytes) -> None:
    db.execute("INSERT INTO photos VALUES (?, ?, ?, ?)", [photo_id, draft.game, draft.id, jpeg])


def photos_of(db: Connection, draft_id: str) -> list[str]:
    """Those that came with a draft. A round has the id of its draft."""
    return [photo for [photo] in db.execute("SELECT id FROM photos WHERE draft = ?", [draft_id]).fetchall()]


def load_photo(db: Connection, photo_id: str) -> bytes | None:
    row = db.execute("SELECT jpeg FROM photos WHERE id = ?", [photo_id]).fetchone()
    return checked(bytes, row[0]) if row else None


def _store(db: Connection, draft_id: str, game: int, sheet: str, *rules: str | None) -> None:
    update = f"UPDATE drafts SET ({_UNDOABLE}) = (?, ?, ?, ?), revision = revision + 1 WHERE id = ?"
    db.execute(update, [game, sheet, *rules, draft_id])
    db.execute("UPDATE photos SET game = ?1 WHERE draft = ?2 AND game != ?1", [game, draft_id])


def decode_step(row: Row) -> tuple[Sheet, HouseRules, HouseRules | None]:
    """The sheet, the rules and the declined rules, of a draft or of one of its steps."""
    with decoding():
        declined = None if row["declined_rules"] is None else decode_rules(row["declined_rules"])
        return decode_sheet(row["sheet"]), decode_rules(row["rules"]), declined


def decode_draft(row: Row) -> Draft:
    sheet, rules, declined_rules = decode_step(row)
    with decoding():
        newcomers = {
            checked(int, player): checked(str, name) for player, name in json.loads(row["newcomers"])
        }
    optional(int, row["discarded"])
    return Draft(
        id=checked(str, row["id"]),
        game=checked(int, row["game"]),
        begun=checked(str, row["begun"]),
        revision=checked(int, row["revision"]),
        corrects=optional(str, row["corrects"]),
        corrects_revision=optional(int, row["corrects_revision"]),
        sheet=sheet,
        rules=rules,
        declined_rules=declined_rules,
        reenters=optional(int, row["reenters"]),
        newcomers=newcomers,
    )


def _draft(db: Connection, row: Row) -> Draft:
    draft = decode_draft(row)
    if row["discarded"] is None:  # A discarded one may name newcomers who went with it.
        check_players(db, draft.game, players_of(draft.sheet))
    return draft
