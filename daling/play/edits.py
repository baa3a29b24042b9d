"""Changes that a person makes to the tiles and photos of a sheet.

A doubt is cleared only by the edit that answers it, never because the round has become legal.
"""

from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import dataclass
from math import dist
from typing import TypeVar

from daling.play.splits import group_beside
from daling.refusal import RefusalError
from daling.sheet import Hand, Piece, Place, Sheet, Slot, Spot, Whereabouts, unused_id
from scorer import Tile
from scorer.rounds import HAND_SIZE, MOST_PLAYERS, TABLE_SIZE, is_hand

T = TypeVar("T")

# The doubt on a tile that a person has pointed at.
POINTED_AT = "pointed-at"
# In tile lengths from a hand's middle. Its own groups lie nearer, and the next player's farther.
_HAND_REACH = 2.2


class SheetEdit(ABC):
    @abstractmethod
    def apply(self, sheet: Sheet) -> None: ...


@dataclass(frozen=True)
class SetFace(SheetEdit):
    piece: int
    face: Tile

    def apply(self, sheet: Sheet) -> None:
        piece = existing(sheet.find_piece(self.piece))
        _doubt_crosswise_neighbours(sheet, piece, self.face)
        piece.tile, piece.doubt = self.face, None


@dataclass(frozen=True)
class ConfirmFaces(SheetEdit):
    """Each of these is what it was read as."""

    pieces: tuple[int, ...]

    def apply(self, sheet: Sheet) -> None:
        for piece in self.pieces:
            existing(sheet.find_piece(piece)).doubt = None


@dataclass(frozen=True)
class DoubtTile(SheetEdit):
    """Have the page ask about this tile next."""

    piece: int

    def apply(self, sheet: Sheet) -> None:
        existing(sheet.find_piece(self.piece)).doubt = POINTED_AT


@dataclass(frozen=True)
class AddTile(SheetEdit):
    slot: Slot
    face: Tile

    def apply(self, sheet: Sheet) -> None:
        require(self.slot in sheet.gaps())
        # If a photo shows this face elsewhere, that may be the very tile, given to the wrong hand.
        for piece in sheet.pieces:
            if piece.tile == self.face and piece.photo in _photos_near(sheet, self.slot):
                doubt_holder(sheet, sheet.slot_of(piece))
        sheet.at(self.slot).append(Piece(sheet.unused_piece_id(), self.face))


@dataclass(frozen=True)
class EnterTile(SheetEdit):
    """Fill the next gap. It names none, so that tiles can be tapped in faster than the page redraws."""

    face: Tile

    def apply(self, sheet: Sheet) -> None:
        AddTile(existing(next_gap(sheet)), self.face).apply(sheet)


@dataclass(frozen=True)
class RemoveTile(SheetEdit):
    piece: int

    def apply(self, sheet: Sheet) -> None:
        _take_out(sheet, existing(sheet.find_piece(self.piece)))


@dataclass(frozen=True)
class LoosenTile(SheetEdit):
    """It belongs elsewhere, and the page will ask where."""

    piece: int

    def apply(self, sheet: Sheet) -> None:
        piece = existing(sheet.find_piece(self.piece))
        _take_out(sheet, piece)
        sheet.loose.append(piece)
        if piece.doubt == POINTED_AT:
            piece.doubt = None


@dataclass(frozen=True)
class RemoveLoose(SheetEdit):
    def apply(self, sheet: Sheet) -> None:
        sheet.loose.clear()


@dataclass(frozen=True)
class MoveTile(SheetEdit):
    piece: int
    slot: Slot

    def apply(self, sheet: Sheet) -> None:
        piece = existing(sheet.find_piece(self.piece))
        require(self.slot in sheet.slots())
        sheet.at(sheet.slot_of(piece)).remove(piece)
        sheet.at(self.slot).append(piece)


@dataclass(frozen=True)
class PutInHand(SheetEdit):
    """Give a loose tile to a hand, or to a new one. That says nothing of its group."""

    piece: int
    hand: int | None = None

    def apply(self, sheet: Sheet) -> None:
        piece = existing(sheet.find_piece(self.piece))
        require(piece in sheet.loose)
        hand = _new_hand(sheet) if self.hand is None else existing(sheet.find_hand(self.hand))
        sheet.loose.remove(piece)
        group_beside(hand, piece).append(piece)
        hand.unsure = True


@dataclass(frozen=True)
class SwapGroups(SheetEdit):
    """Swap a tile's whole group with the one in another slot."""

    piece: int
    slot: Slot

    def apply(self, sheet: Sheet) -> None:
        require(self.slot in sheet.slots())
        one, other = sheet.at(sheet.slot_of(existing(sheet.find_piece(self.piece)))), sheet.at(self.slot)
        one[:], other[:] = other[:], one[:]


@dataclass(frozen=True)
class ChooseSplit(SheetEdit):
    """These six tiles are one hand: this one alone, these two together, and the other three."""

    hand: int
    single: int
    pair: tuple[int, ...]

    def apply(self, sheet: Sheet) -> None:
        hand = existing(sheet.find_hand(self.hand))
        groups = [
            [piece for piece in hand.pieces if piece.id == self.single],
            [piece for piece in hand.pieces if piece.id in self.pair],
            [piece for piece in hand.pieces if piece.id not in (self.single, *self.pair)],
        ]
        require(is_hand(groups) and self.single not in self.pair)
        hand.groups, hand.unsure = groups, False


@dataclass(frozen=True)
class ChooseTable(SheetEdit):
    """The table pair is the one in this slot."""

    slot: Slot

    def apply(self, sheet: Sheet) -> None:
        require(self.slot in sheet.slots() and len(sheet.at(self.slot)) == TABLE_SIZE)
        chosen = sheet.at(self.slot)
        chosen[:], sheet.table[:] = sheet.table[:], chosen[:]
        doubt_holder(sheet, self.slot)
        sheet.table_unsure = False


@dataclass(frozen=True)
class AddHand(SheetEdit):
    """With a `spot`, it is the hand that was left out there."""

    spot: int | None = None

    def apply(self, sheet: Sheet) -> None:
        require(len(sheet.hands) < MOST_PLAYERS)
        if self.spot is not None:
            spot = _spot(sheet, self.spot)
            sheet.spots.remove(spot)
            if spot.point:
                clear_spots_near(sheet, Whereabouts(spot.photo, spot.point))
        _new_hand(sheet)


@dataclass(frozen=True)
class RemoveHand(SheetEdit):
    hand: int

    def apply(self, sheet: Sheet) -> None:
        sheet.hands.remove(existing(sheet.find_hand(self.hand)))


@dataclass(frozen=True)
class BreakUpHand(SheetEdit):
    """Its tiles belong to other hands, or to the table."""

    hand: int

    def apply(self, sheet: Sheet) -> None:
        hand = existing(sheet.find_hand(self.hand))
        sheet.hands.remove(hand)
        sheet.loose += hand.pieces


@dataclass(frozen=True)
class KeepHand(SheetEdit):
    """Two players really do hold the same tiles."""

    hand: int

    def apply(self, sheet: Sheet) -> None:
        existing(sheet.find_hand(self.hand)).distinct = True


@dataclass(frozen=True)
class Checked(SheetEdit):
    """Nothing at this spot is left out of the round."""

    spot: int

    def apply(self, sheet: Sheet) -> None:
        sheet.spots.remove(_spot(sheet, self.spot))


@dataclass(frozen=True)
class NewRound(SheetEdit):
    """It has the tiles of that round, but is another, or takes its place now that it is voided."""

    round: str

    def apply(self, sheet: Sheet) -> None:
        sheet.differs_from = self.round


@dataclass(frozen=True)
class KeepPhoto(SheetEdit):
    """It should be retaken, but a person would rather answer its questions."""

    photo: str

    def apply(self, sheet: Sheet) -> None:
        photo = existing(sheet.find_photo(self.photo))
        require(photo.width > 0)
        photo.fault = None


@dataclass(frozen=True)
class RemovePhoto(SheetEdit):
    """What was read in it goes too, with any close-up or tapped-in tile that completed that."""

    photo: str

    def apply(self, sheet: Sheet) -> None:
        sheet.photos.remove(existing(sheet.find_photo(self.photo)))
        close_ups = [hand for hand in sheet.hands if hand.lay and hand.lay.photo == self.photo]
        for close_up in _photos_of([piece for hand in close_ups for piece in hand.pieces]):
            if sheet.find_photo(close_up):
                RemovePhoto(close_up).apply(sheet)
        sheet.spots = [spot for spot in sheet.spots if spot.photo != self.photo]
        sheet.table_again = [piece for piece in sheet.table_again if piece.photo != self.photo]
        sheet.hands = [hand for hand in sheet.hands if _photos_of(hand.pieces) != {self.photo}]
        if _photos_of(sheet.table) == {self.photo}:
            sheet.table, sheet.table_again = sheet.table_again[:TABLE_SIZE], sheet.table_again[TABLE_SIZE:]
            sheet.table_unsure = bool(sheet.table)
        for piece in sheet.pieces:
            if piece.photo == self.photo:
                _take_out(sheet, piece)


def next_gap(sheet: Sheet) -> Slot | None:
    """The first place that lacks a tile which only a person can supply."""
    for slot in sheet.gaps():
        hand = sheet.hand_at(slot)
        only_misgrouped = hand and len(hand.pieces) >= HAND_SIZE
        table_yet_to_photograph = not hand and not sheet.table and sheet.photos
        if not (only_misgrouped or table_yet_to_photograph):
            return slot
    return None


def tidy(sheet: Sheet) -> None:
    """After any change, put the groups of each whole hand in order of size."""
    for hand in sheet.hands:
        if is_hand(hand.groups):
            hand.groups.sort(key=len)


def doubt_holder(sheet: Sheet, slot: Slot) -> None:
    """Have the page ask about the hand that this slot is part of, or about the table pair."""
    if hand := sheet.hand_at(slot):
        hand.unsure = True
    elif slot is Place.TABLE:
        sheet.table_unsure = True


def clear_spots_near(sheet: Sheet, hand: Whereabouts) -> None:
    """A faint hand makes a spot for each of its groups, and one answer is for them all."""
    seen = [piece.corners for piece in sheet.pieces if piece.photo == hand.photo]
    lengths = sorted(max(dist(one, two), dist(two, three)) for one, two, three, _ in seen)
    reach = _HAND_REACH * lengths[len(lengths) // 2] if lengths else 0
    sheet.spots = [
        spot
        for spot in sheet.spots
        if not (spot.photo == hand.photo and spot.point and dist(spot.point, hand.point) <= reach)
    ]


def require(condition: bool) -> None:
    if not condition:
        raise RefusalError("bad-tap")


def existing(thing: T | None) -> T:
    if thing is None:
        raise RefusalError("bad-tap")
    return thing


def _take_out(sheet: Sheet, piece: Piece) -> None:
    slot = sheet.slot_of(piece)
    sheet.at(slot).remove(piece)
    if piece.photo:  # The groups were read with it among them, so they may be wrong too.
        doubt_holder(sheet, slot)
        if (hand := sheet.hand_at(slot)) and not hand.pieces:
            sheet.hands.remove(hand)


def _doubt_crosswise_neighbours(sheet: Sheet, piece: Piece, face: Tile) -> None:
    """Two tiles side by side make a square, which can be read the other way: 5:2 5:4 as 5:5 4:2.

    So a tile that was right in one half casts doubt on any neighbour that was read with its other half.
    """
    read, true = (Counter((tile.high, tile.low)) for tile in (piece.tile, face))
    if not piece.photo or (read & true).total() != 1:
        return
    [lost], [gained] = read - true, true - read
    for other in sheet.at(sheet.slot_of(piece)):
        halves = [other.tile.high, other.tile.low]
        is_as_read = other.photo == piece.photo and other.likeliest[:1] == (other.tile,)
        if other is not piece and is_as_read and gained in halves:
            halves[halves.index(gained)] = lost
            other.doubt = other.doubt or "unsure-face"
            other.likeliest = (other.tile, Tile(*halves), *other.likeliest[1:])


def _spot(sheet: Sheet, spot_id: int) -> Spot:
    return existing(next((spot for spot in sheet.spots if spot.id == spot_id), None))


def _new_hand(sheet: Sheet) -> Hand:
    sheet.hands.append(Hand(unused_id(sheet.hands)))
    sheet.clockwise, sheet.camera = False, None  # nothing says where this hand lay
    return sheet.hands[-1]


def _photos_of(pieces: list[Piece]) -> set[str]:
    return {piece.photo for piece in pieces if piece.photo}


def _photos_near(sheet: Sheet, slot: Slot) -> set[str]:
    """The photos in which a tile that is missing from this slot may have been read as another's."""
    if hand := sheet.hand_at(slot):
        return _photos_of(hand.pieces)
    return _photos_of(sheet.table) or {photo.id for photo in sheet.photos}
