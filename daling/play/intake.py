"""Turns photos into a draft. Each is read alone, so that each can be retaken or removed alone."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path
from secrets import token_hex
from sqlite3 import Connection

import cv2
from PIL import Image, ImageOps

from daling.ledger import drafts, games, large_photos, requests
from daling.outcomes import AtDraft
from daling.play import close_ups, edits, retakes
from daling.sheet import Hand, Piece, Point, Sheet, Snapshot, Spot, faces, middle_of, unused_id
from scorer.rounds import GROUP_SIZES, TABLE_SIZE, is_hand
from vision import Doubt, PhotoError, Reading
from vision.internal import (
    Array,
    Examination,
    Networks,
    Photo,
    copy_to_learn_from,
    examine_round,
    limits,
    load_networks,
    memory_errors_named,
    open_photos,
)

_COPY_SIDE = 1100
_COPY_QUALITY = 75
_BRIGHTEST_PERCENT = 0.1  # of the copy may burn out, so that one glint does not set the exposure
_CASUAL_DRAFTS_KEPT = 12  # enough for every screen in the room to keep the one that it shows

_ABOUT_A_FACE = ("unsure-face", "colour-clash", "extra-copy", "covered-tile", "cut-tile", "glare")
# A person may know the face of such a tile, but the photo does not show it.
_PARTLY_HIDDEN = ("covered-tile", "cut-tile", "glare")
# One photo cannot tell these. The prompts work them out from the whole sheet.
_ABOUT_THE_WHOLE = ("no-tiles", "no-table", "hand-count", "repeated-hand")


@dataclass(frozen=True)
class Recognised:
    """What one photo shows. `jpeg` is a small copy of its pixels alone, so no location data is kept."""

    snapshot: Snapshot
    jpeg: bytes = b""
    scale: float = 1  # of the copy to the photo
    reading: Reading | None = None  # None for a file that would not open
    doubts: tuple[Doubt, ...] = ()
    large: bytes = b""  # a copy to learn from, likewise bare, where those are being kept

    def on_copy(self, point: tuple[float, float]) -> Point:
        return round(point[0] * self.scale), round(point[1] * self.scale)


def recognise(
    files: Sequence[Path | bytes],
    networks: Networks | None = None,
    with_large: bool = False,
    turns: Executor | None = None,
    players: int | None = None,
) -> list[Recognised]:
    """The slow part, which is done outside any transaction. Raises `PhotoError` if no file opens.

    Each photo is handed to `turns` only when the last is read, so that others' photos can come between.
    """
    limits.check_photo_count(len(files))
    read = partial(
        _recognise_one, networks=networks or load_networks(), with_large=with_large, players=players
    )
    found = [turns.submit(read, file).result() if turns else read(file) for file in files]
    errors = [one for one in found if isinstance(one, PhotoError)]
    if len(errors) == len(files):
        raise errors[0]
    return [
        Recognised(Snapshot("", fault=one.cause)) if isinstance(one, PhotoError) else one for one in found
    ]


def _recognise_one(
    file: Path | bytes, networks: Networks, with_large: bool, players: int | None
) -> Recognised | PhotoError:
    try:
        with memory_errors_named():
            [photo] = open_photos([file])
            return recognised(photo, examine_round([photo], networks, players), with_large)
    except PhotoError as error:
        return PhotoError(error.cause, str(error))  # Its traceback would hold on to the pixels.


def recognised(photo: Photo, examination: Examination, with_large: bool) -> Recognised:
    pixels = _shrunk(photo.pixels())
    jpeg = BytesIO()
    # People check tiles on this copy, and a dim room's would be all but black.
    copy = ImageOps.autocontrast(Image.fromarray(pixels), (0, _BRIGHTEST_PERCENT), preserve_tone=True)
    copy.save(jpeg, "JPEG", quality=_COPY_QUALITY)
    height, width = pixels.shape[:2]
    snapshot = Snapshot("", width, height, None if examination.reading.tiles else "no-tiles")
    scale = width / photo.size[0]
    large = copy_to_learn_from(photo) if with_large and examination.reading.tiles else b""
    return Recognised(snapshot, jpeg.getvalue(), scale, examination.reading, examination.doubts, large)


def _shrunk(pixels: Array) -> Array:
    shrink = _COPY_SIDE / max(pixels.shape)
    if shrink >= 1:
        return pixels
    height, width = (max(1, round(side * shrink)) for side in pixels.shape[:2])
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)


def take_in(
    db: Connection,
    found: Sequence[Recognised],
    draft: str = "",
    replaces: str = "",
    camera: str = "",
    casual: bool = False,
) -> AtDraft:
    """Begin a draft, or add to one, perhaps in place of a photo, or as a close-up that `close_ups` names.

    If that draft has gone meanwhile, the photos begin a new one, and so are never thrown away.
    """
    existing = drafts.find_draft(db, draft)
    edits.require(not (existing and existing.corrects))
    sheet = existing.sheet if existing else Sheet(casual=casual)
    subject = close_ups.subject_named(sheet, replaces)
    position = len(sheet.photos)
    if old := sheet.find_photo(replaces):
        position = sheet.photos.index(old)
        edits.RemovePhoto(old.id).apply(sheet)
    limits.check_photo_count(len(sheet.photos) + len(found))

    sheet.hands = [hand for hand in sheet.hands if hand.pieces or hand is subject]
    snapshots = [replace(one.snapshot, id=token_hex(8)) for one in found]
    sheet.photos[position:position] = snapshots
    for snapshot, one in zip(snapshots, found, strict=True):
        if subject:
            _add_close_up(sheet, snapshot, one, subject)
            subject = None
        elif one.reading and one.reading.tiles:
            _add_photo(sheet, snapshot, one, one.reading, camera)
    edits.tidy(sheet)

    if existing:
        drafts.save_draft(db, existing)
    else:
        _close_outdated_drafts(db, sheet)
    saved = existing or drafts.begin_draft(db, games.load_game(db), sheet)
    for snapshot, one in zip(snapshots, found, strict=True):
        if one.jpeg:
            drafts.keep_photo(db, saved, snapshot.id, one.jpeg)
        if one.large and one.reading:
            large_photos.keep(db, snapshot.id, _large_photo(one, one.reading))
    requests.note_change(db)
    return AtDraft(saved.id)


def _close_outdated_drafts(db: Connection, new: Sheet) -> None:
    if new.casual:
        outdated = drafts.casual_drafts(db)[_CASUAL_DRAFTS_KEPT - 1 :]
    else:  # The pair is often photographed alone first, to show the target.
        alone = [one for one in drafts.open_drafts(db) if one.sheet.pieces == one.sheet.table != []]
        photographed = [one for one in alone if one.sheet.photos and not (one.corrects or one.reenters)]
        outdated = [one for one in photographed if sorted(faces(one.sheet.table)) == sorted(faces(new.table))]
    for draft in outdated:
        drafts.close_draft(db, draft.id)


def _add_close_up(sheet: Sheet, snapshot: Snapshot, found: Recognised, subject: Hand | Spot) -> None:
    seen = Sheet()
    if found.reading:
        _add_reading(seen, snapshot.id, found, found.reading, sheet.unused_piece_id())
    close_ups.put_in(sheet, subject, seen.hands)


def _add_photo(sheet: Sheet, snapshot: Snapshot, found: Recognised, reading: Reading, camera: str) -> None:
    earlier = len(sheet.hands)
    _add_reading(sheet, snapshot.id, found, reading, sheet.unused_piece_id())
    if reading.hands:
        sheet.clockwise, sheet.camera = (False, None) if earlier else (reading.clockwise, camera)
    if any(doubt.code == "not-a-round" for doubt in reading.doubts):
        snapshot.fault = "not-a-round"
    else:
        snapshot.fault = retakes.cause_to_cure(sheet.hands[earlier:], found.doubts)


def _large_photo(found: Recognised, reading: Reading) -> large_photos.LargePhoto:
    places = [doubt for doubt in found.doubts if not doubt.tiles and doubt.code not in _ABOUT_THE_WHOLE]
    hidden = [number for doubt in found.doubts if doubt.code in _PARTLY_HIDDEN for number in doubt.tiles]
    covered = [tuple(map(found.on_copy, reading.tiles[number].corners)) for number in hidden]
    return large_photos.LargePhoto(found.large, len(reading.tiles) + len(places), covered)


def _add_reading(sheet: Sheet, photo: str, found: Recognised, reading: Reading, first_id: int) -> None:
    on_copy = found.on_copy
    pieces = [
        Piece(number, seen.tile, photo, tuple(map(on_copy, seen.corners)), (seen.tile, *seen.alternatives))
        for number, seen in enumerate(reading.tiles, first_id)
    ]
    for seen_groups in reading.hands:
        groups = [[pieces[number] for number in group] for group in seen_groups]
        empty: list[list[Piece]] = [[] for _ in GROUP_SIZES[len(groups) :]]
        sheet.hands.append(Hand(unused_id(sheet.hands), empty + groups, unsure=not is_hand(groups)))
    sheet.loose += [pieces[number] for number in reading.loose]
    _add_table(sheet, [pieces[number] for number in reading.table])

    for doubt in found.doubts:
        doubted = [pieces[number] for number in doubt.tiles]
        if doubt.code in _ABOUT_THE_WHOLE:
            continue
        if not doubted:
            point = on_copy(doubt.point) if doubt.point else None
            sheet.spots.append(Spot(unused_id(sheet.spots), doubt.code, photo, point))
        for piece in doubted:
            if doubt.code in _ABOUT_A_FACE or doubt.code == "foreign-tile":
                piece.doubt = piece.doubt or doubt.code
            else:
                edits.doubt_holder(sheet, sheet.slot_of(piece))

    # A sliver at the frame is not worth naming. What matters is the hand that goes on beyond it.
    for piece in [one for one in sheet.loose if one.photo == photo and one.doubt == "cut-tile"]:
        sheet.loose.remove(piece)
        sheet.spots.append(Spot(unused_id(sheet.spots), "cut-hand", photo, middle_of([piece])))


def _add_table(sheet: Sheet, pair: list[Piece]) -> None:
    """The first whole pair is the table's. The same pair again counts once, and any other is asked about."""
    if not pair:
        return
    if not sheet.table:
        sheet.table, sheet.table_unsure = pair, len(pair) != TABLE_SIZE
    elif len(pair) == TABLE_SIZE and sorted(faces(pair)) == sorted(faces(sheet.table)):
        sheet.table_again += pair
    else:
        if len(pair) == TABLE_SIZE != len(sheet.table):
            sheet.table, pair = pair, sheet.table
        sheet.loose += pair
        sheet.table_unsure = True
