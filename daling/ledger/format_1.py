"""Rewrites the rows of a format-1 ledger, where a sheet was a flat list of tiles and of questions."""

import json
from collections import defaultdict
from contextlib import suppress
from sqlite3 import Connection, IntegrityError, Row

from daling.ledger.codec import (
    Chips,
    DamagedError,
    Event,
    State,
    decode_chips,
    decoding,
    encode_sheet,
    encode_states,
)
from daling.ledger.games import MOST_MEMBERS
from daling.likeness import likeness
from daling.sheet import Attendance, Hand, Piece, Sheet, Snapshot, Spot
from scorer.json_notation import Json
from scorer.spelling import parse_tile

# Format 1's own numbers, in place of a hand's and of an owner's.
_TABLE, _LOOSE = -1, -2
_NEWCOMER = 0
_FACE_QUESTIONS = ("unsure-face", "colour-clash", "extra-copy", "covered-tile", "cut-tile")
_SAME_TILES_ACCEPTED = "again after "


def rewrite_rows(db: Connection) -> None:
    """A damaged row stays as it is, and is set aside once the upgrade is through."""
    for table, rewrite in (("rounds", _rewrite_round), ("drafts", _rewrite_draft)):
        for [rowid] in db.execute(f"SELECT rowid FROM {table}").fetchall():
            with suppress(DamagedError, IntegrityError), decoding():
                rewrite(db, db.execute(f"SELECT * FROM {table} WHERE rowid = ?", [rowid]).fetchone())
    _match_names(db)


def _rewrite_round(db: Connection, row: Row) -> None:
    sheet, difference = _sheet(json.loads(row["sheet"])), decode_chips(row["states"] or "[]")
    states = _states(decode_chips(row["net"]), difference, row["revision"], row["voided"])
    db.execute(
        "UPDATE rounds SET sheet = ?, states = ? WHERE id = ?",
        [encode_sheet(sheet), encode_states(states), row["id"]],
    )


def _rewrite_draft(db: Connection, row: Row) -> None:
    sheet = _sheet(json.loads(row["sheet"]))
    for hand in sheet.hands:
        # Format 1 never asked which group a tile added to a photographed hand belongs to.
        hand.unsure |= not row["corrects"] and len({bool(one.corners) for one in hand.pieces}) > 1
        if hand.owner == _NEWCOMER:
            hand.owner = _add_newcomer(db, row["game"])
        if hand.owner is not None:
            sheet.attendance[hand.owner] = Attendance.JOINED
    db.execute("UPDATE drafts SET sheet = ? WHERE id = ?", [encode_sheet(sheet), row["id"]])


def _match_names(db: Connection) -> None:
    """Names that look alike become one person's, in the latest spelling.

    Format 1 let Ann and ann share a game. That shows them to be two people, so their names stay.
    """
    alike = defaultdict[str, list[tuple[int, str]]](list)
    for game, name in db.execute("SELECT game, name FROM players ORDER BY game, number").fetchall():
        if isinstance(name, str) and likeness(name):
            alike[likeness(name)].append((game, name))
    for appearances in alike.values():
        spelling_by_game = dict(appearances)
        if len(spelling_by_game) == len(appearances):
            *earlier, latest = spelling_by_game.values()
            for spelling in set(earlier):
                db.execute("UPDATE players SET name = ? WHERE name = ?", [latest, spelling])


def _states(net: Chips, difference: Chips, changes: int, voided: bool) -> list[State]:
    """Format 1 kept only how often a round had changed, and what the last change moved."""
    if not changes:
        return [State(Event.RECORDED, net)]
    if voided:
        # Voiding and restoring come in pairs, so an even count includes a correction.
        return [State(Event.RECORDED if changes % 2 else Event.CORRECTED, net), State(Event.VOIDED, {})]
    before = {player: net.get(player, 0) - amount for player, amount in difference.items()}
    if changes > 1 and not any(before.values()):
        earlier = Event.CORRECTED if changes % 2 else Event.RECORDED
        return [State(earlier, net), State(Event.VOIDED, {}), State(Event.RESTORED, net)]
    return [State(Event.RECORDED if changes == 1 else Event.CORRECTED, before), State(Event.CORRECTED, net)]


def _sheet(saved: Json) -> Sheet:
    sheet = Sheet(
        hands=[Hand(number, owner=owner) for number, owner in enumerate(saved["owners"])],
        photos=[Snapshot(photo["id"], photo["width"], photo["height"]) for photo in saved["photos"]],
        clockwise=saved["clockwise"],
    )
    for piece in saved["pieces"]:
        _holder(sheet, piece["hand"], piece["group"]).append(
            Piece(
                id=piece["id"],
                tile=parse_tile(piece["face"]),
                photo=sheet.photos[piece["photo"]].id if piece["corners"] else None,
                corners=tuple(piece["corners"]),
                likeliest=tuple(parse_tile(face) for face in piece["alternatives"]),
            )
        )
    for number, question in enumerate(saved["questions"]):
        _carry_over(sheet, number, question)
    for answer in saved["accepted"]:
        if answer.startswith(_SAME_TILES_ACCEPTED):
            sheet.differs_from = answer.removeprefix(_SAME_TILES_ACCEPTED)
    return sheet


def _holder(sheet: Sheet, hand: int, group: int) -> list[Piece]:
    if hand < _LOOSE or group < 0:
        raise DamagedError
    if hand >= 0:
        return sheet.hands[hand].groups[group]
    return sheet.table if hand == _TABLE else sheet.loose


def _carry_over(sheet: Sheet, number: int, question: Json) -> None:
    code, photo = question["code"], sheet.photos[question["photo"]]
    pieces = [piece for piece in sheet.pieces if piece.id in question["pieces"]]
    if code == "no-tiles":
        photo.fault = code
    elif code == "faint-tiles":
        sheet.spots.append(Spot(number, code, photo.id, question["point"]))
    elif code in _FACE_QUESTIONS:
        for piece in pieces:
            piece.doubt = code
    else:
        sheet.table_unsure |= any(piece in sheet.table for piece in pieces)
        for hand in sheet.hands:
            hand.unsure |= any(piece in hand.pieces for piece in pieces)


def _add_newcomer(db: Connection, game: int) -> int | None:
    """A player who sits out until the draft is recorded, if the game has room."""
    [count] = db.execute("SELECT count(*) FROM players WHERE game = ?", [game]).fetchone()
    if count >= MOST_MEMBERS:
        return None
    insert = "INSERT INTO players (game, number, name, status) VALUES (?, ?, '', 'out')"
    return db.execute(insert, [game, count + 1]).lastrowid
