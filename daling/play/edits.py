"""Changes that a person makes to the tiles of a sheet."""

from daling.refusal import RefusalError
from daling.sheet import TABLE, Piece, Sheet
from scorer import Tile
from scorer.rounds import GROUP_SIZES, MOST_PLAYERS

Slot = tuple[int, int]  # a hand or TABLE, and a group

# Questions about which face a tile shows. Choosing one answers them.
FACE_QUESTIONS = ("unsure-face", "colour-clash", "extra-copy", "covered-tile", "cut-tile", "glare")
# Questions about why the round is not legal. Making it legal answers them.
SHAPE_QUESTIONS = ("no-tiles", "missing-tile", "spare-tile", "no-table")


def slots(sheet: Sheet) -> dict[Slot, int]:
    """Every place for tiles, and how many it should hold."""
    hands = range(len(sheet.owners))
    return {(TABLE, 0): 2} | {(hand, group): size for hand in hands for group, size in enumerate(GROUP_SIZES)}


def next_gap(sheet: Sheet) -> Slot | None:
    return next((slot for slot, size in slots(sheet).items() if len(sheet.at(*slot)) < size), None)


def set_face(sheet: Sheet, piece: Piece, tile: Tile) -> None:
    piece.face = str(tile)
    sheet.questions = [
        one for one in sheet.questions if not (one.code in FACE_QUESTIONS and one.pieces == [piece.id])
    ]


def add_piece(sheet: Sheet, slot: Slot, tile: Tile) -> None:
    _require(slot in slots(sheet))
    sheet.pieces.append(Piece(unused_id(sheet), str(tile), *slot))


def unused_id(sheet: Sheet) -> int:
    return max((piece.id for piece in sheet.pieces), default=-1) + 1


def remove_piece(sheet: Sheet, piece: Piece) -> None:
    sheet.pieces.remove(piece)
    for question in [one for one in sheet.questions if piece.id in one.pieces]:
        question.pieces.remove(piece.id)
        if not question.pieces:
            sheet.questions.remove(question)


def move_piece(sheet: Sheet, piece: Piece, slot: Slot) -> None:
    _require(slot in slots(sheet))
    piece.hand, piece.group = slot


def swap_groups(sheet: Sheet, one: Slot, other: Slot) -> None:
    _require(one in slots(sheet) and other in slots(sheet))
    for pieces, slot in [(sheet.at(*one), other), (sheet.at(*other), one)]:
        for piece in pieces:
            piece.hand, piece.group = slot


def add_hand(sheet: Sheet) -> None:
    _require(len(sheet.owners) < MOST_PLAYERS)
    sheet.owners.append(None)
    sheet.clockwise = False  # nothing says where this hand lay


def remove_hand(sheet: Sheet, hand: int) -> None:
    _require(0 <= hand < len(sheet.owners))
    for piece in sheet.at(hand):
        remove_piece(sheet, piece)
    del sheet.owners[hand]
    for piece in sheet.pieces:
        piece.hand -= piece.hand > hand


def tidy(sheet: Sheet) -> None:
    """After any change: put whole hands in order of size, and drop what no longer needs asking."""
    for hand in range(len(sheet.owners)):
        groups = sorted(sheet.groups(hand), key=len)
        if tuple(map(len, groups)) == GROUP_SIZES:
            for number, group in enumerate(groups):
                for piece in group:
                    piece.group = number
    if not sheet.problems():
        sheet.questions = [one for one in sheet.questions if one.code not in SHAPE_QUESTIONS]


def _require(condition: bool) -> None:
    if not condition:
        raise RefusalError("bad-tap")
