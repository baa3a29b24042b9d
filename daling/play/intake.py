"""Turns photos into a draft."""

from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from secrets import token_hex
from sqlite3 import Connection

import cv2
import numpy as np
from PIL import Image

from daling.ledger import drafts, games
from daling.play import edits
from daling.play.places import place
from daling.refusal import RefusalError
from daling.sheet import LOOSE, TABLE, Piece, Question, Sheet, Snapshot, faces
from vision import Reading
from vision.internal import Array, examine_round, limits, load_networks, open_photos

_COPY_SIDE = 1100
_COPY_QUALITY = 75


@dataclass(frozen=True)
class SmallCopy:
    """A photo's pixels alone, so no location data is kept."""

    snapshot: Snapshot
    jpeg: bytes
    scale: float


@dataclass(frozen=True)
class Recognised:
    reading: Reading
    copies: list[SmallCopy]


def recognise(files: Sequence[bytes]) -> Recognised:
    """The slow part, which is done outside any transaction."""
    photos = open_photos(files)
    return Recognised(
        examine_round(photos, load_networks()).reading,
        [_small_copy(photo.pixels(), photo.size) for photo in photos],
    )


def _small_copy(pixels: Array, full_size: tuple[int, int]) -> SmallCopy:
    if (shrink := _COPY_SIDE / max(pixels.shape)) < 1:
        size = [max(1, round(side * shrink)) for side in pixels.shape[1::-1]]
        pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    jpeg = BytesIO()
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=_COPY_QUALITY)
    height, width = pixels.shape[:2]
    return SmallCopy(Snapshot(token_hex(8), width, height), jpeg.getvalue(), width / full_size[0])


def take_in(
    db: Connection, found: Recognised, extends: str = "", replaces: str = "", revision: int = 0
) -> str:
    """Begin a draft, perhaps in place of another at that revision, or add to one."""
    if extends:
        draft = drafts.load_draft(db, extends)
        if draft.corrects:
            raise RefusalError("bad-tap")
        limits.check_photo_count(len(draft.sheet.photos) + len(found.copies))
    else:
        draft = drafts.begin_draft(db, games.load_game(db), Sheet())
    # A retaken photo is never thrown away; if another phone has changed the old draft, both stay.
    old = drafts.find_draft(db, replaces)
    if old and old.revision == revision:
        drafts.close_draft(db, old)
    _add_reading(draft.sheet, found)
    drafts.save_draft(db, draft)
    for copy in found.copies:
        drafts.keep_photo(db, draft, copy.snapshot.id, copy.jpeg)
    return place("draft", id=draft.id)


def _add_reading(sheet: Sheet, found: Recognised) -> None:
    reading, first_id, first_hand, first_photo = (
        found.reading,
        edits.unused_id(sheet),
        len(sheet.owners),
        len(sheet.photos),
    )
    known_hands = [sorted(faces(sheet.at(hand))) for hand in range(first_hand)]
    slots = [((LOOSE if sheet.at(TABLE) else TABLE, 0), reading.table), ((LOOSE, 0), reading.loose)]
    slots += [
        ((first_hand + hand, size), group)
        for hand, groups in enumerate(reading.hands)
        for size, group in enumerate(groups)
    ]

    def on_copy(points: object, photo: int) -> Array:
        return np.asarray(np.rint(np.array(points) * found.copies[photo].scale), int)

    for slot, numbers in slots:
        for number in numbers:
            seen = reading.tiles[number]
            likeliest = [str(tile) for tile in (seen.tile, *seen.alternatives)]
            corners = on_copy(seen.corners, seen.photo).tolist()
            sheet.pieces.append(
                Piece(first_id + number, likeliest[0], *slot, first_photo + seen.photo, corners, likeliest)
            )
    sheet.owners += [None] * len(reading.hands)
    sheet.clockwise = reading.clockwise and not first_hand
    sheet.photos += [copy.snapshot for copy in found.copies]
    for doubt in reading.doubts:
        # The sheet counts its own hands, and may have its table pair from an earlier photo.
        if doubt.code != "hand-count":
            point = on_copy(doubt.point, doubt.photo).tolist() if doubt.point else None
            sheet.questions.append(
                Question(
                    doubt.code,
                    [first_id + number for number in doubt.tiles],
                    first_photo + doubt.photo,
                    point,
                )
            )
    if sheet.at(TABLE):
        sheet.questions = [question for question in sheet.questions if question.code != "no-table"]
    for hand in range(first_hand, len(sheet.owners)):
        if sorted(faces(sheet.at(hand))) in known_hands:
            sheet.questions.append(Question("repeated-hand", [piece.id for piece in sheet.at(hand)]))
    edits.tidy(sheet)
