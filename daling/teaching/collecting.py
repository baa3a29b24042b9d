"""Recorded rounds as labelled photos. A round that was paid on has been checked by all who played it."""

from pathlib import Path

import numpy as np

from daling.ledger import large_photos, rounds
from daling.ledger.file import Ledger
from daling.ledger.large_photos import LargePhoto
from daling.sheet import Piece, Sheet, Snapshot, faces
from vision.internal import DatasetWriter, Label, with_only_these_tiles

# The setting is on while a file of this name lies beside the ledger.
_SWITCH = "keep-large-photos"


def is_on(ledger: Ledger) -> bool:
    return ledger.path.with_name(_SWITCH).exists()


def switch(ledger: Ledger, on: bool) -> None:
    if on:
        ledger.path.with_name(_SWITCH).touch()
    else:
        ledger.path.with_name(_SWITCH).unlink(missing_ok=True)


def add_rounds(ledger: Ledger, dataset: Path) -> int:
    """Brings the dataset up to date with the rounds as they stand, and counts their photos in it."""
    writer, count = DatasetWriter(dataset), 0
    with ledger.transaction() as db:
        round_ids = large_photos.rounds_with_one(db)
    for round_id in round_ids:
        # A transaction for each, so that play can go on meanwhile.
        with ledger.transaction() as db:
            if not (recorded := rounds.find_round(db, round_id)):
                continue
            kept = [(photo, large_photos.find(db, photo.id)) for photo in recorded.sheet.photos]
        for photo, large in kept:
            if not large:
                continue
            place = writer.place_for(f"round-{recorded.recorded[:10]}-{photo.id[:8]}")
            writer.withdraw(place)
            jpeg, labels = _labelled(recorded.sheet, photo, large)
            if labels and not recorded.voided:
                writer.put(place, jpeg, labels)
                count += 1
    return count


def _labelled(sheet: Sheet, photo: Snapshot, large: LargePhoto) -> tuple[bytes, list[Label]]:
    """A tile with no label would be learnt as bare table. Where there may be one, only the others show."""
    pieces = [
        one for one in _checked_pieces(sheet) if one.photo == photo.id and one.corners not in large.covered
    ]
    labels = [Label(one.tile, np.divide(one.corners, (photo.width, photo.height))) for one in pieces]
    some_were_tapped_in = any(not one.corners for one in sheet.pieces)
    if some_were_tapped_in or len(labels) != large.finds:
        return with_only_these_tiles(large.jpeg, labels), labels
    return large.jpeg, labels


def _checked_pieces(sheet: Sheet) -> list[Piece]:
    """Nobody is shown the table pair's second sight, so it counts only while it agrees with the first."""
    agrees = set(faces(sheet.table_again)) == set(faces(sheet.table))
    return sheet.pieces + (sheet.table_again if agrees else [])
