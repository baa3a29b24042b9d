"""A round as the page holds it: not yet legal perhaps, and tied to its photos."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from scorer import HouseRules, IllegalRoundError, Player, Round, Tile
from scorer.deals import Deal
from scorer.rounds import GROUP_SIZES, TABLE_SIZE, Group, default_name

Point = tuple[int, int]  # in pixels of a photo's small copy


class Place(Enum):
    """Where a tile lies, if not in a hand."""

    TABLE = "table"
    LOOSE = "loose"


@dataclass(frozen=True)
class InHand:
    hand: int  # its id
    group: int  # 0 is the single tile


Slot = Place | InHand


def spell_slot(slot: Slot) -> str:
    return f"{slot.hand}.{slot.group}" if isinstance(slot, InHand) else slot.value


def parse_slot(text: str) -> Slot:
    """Raises `ValueError` for what `spell_slot` would never write."""
    hand, dot, group = text.partition(".")
    return InHand(int(hand), int(group)) if dot else Place(text)


class Attendance(Enum):
    """How a player's part in one round differs from what the game expects."""

    JOINED = "joined"
    SAT_OUT = "sat-out"
    LEFT = "left"


@dataclass
class Piece:
    """One tile. One that was tapped in has no photo and no corners."""

    id: int
    tile: Tile
    photo: str | None = None
    corners: tuple[Point, ...] = ()
    likeliest: tuple[Tile, ...] = ()
    doubt: str | None = None  # the code of a question about its face that is still open

    @property
    def is_hard_to_read(self) -> bool:
        """It is doubted, but wholly in view, and more likely than not what it was read as."""
        return self.doubt in ("unsure-face", "colour-clash", "glare")


class Whereabouts(NamedTuple):
    photo: str
    point: Point


@dataclass
class Hand:
    id: int
    groups: list[list[Piece]] = field(default_factory=lambda: [[] for _ in GROUP_SIZES])
    unsure: bool = False  # its tiles and groups are a guess that a person has yet to confirm
    distinct: bool = False  # a person said that it is no second sight of another hand
    owner: int | None = None
    guessed: bool = False  # the owner comes from the seating, and nobody has confirmed it
    lay: Whereabouts | None = None  # in the photo of the table, if its tiles come from a close-up

    @property
    def pieces(self) -> list[Piece]:
        return [piece for group in self.groups for piece in group]

    @property
    def confirmed_owner(self) -> int | None:
        return None if self.guessed else self.owner

    @property
    def whereabouts(self) -> Whereabouts | None:
        """Its middle in the photo of the table."""
        photo = next((piece.photo for piece in self.pieces if piece.photo), None)
        middle = middle_of(piece for piece in self.pieces if piece.photo == photo)
        return self.lay or (Whereabouts(photo, middle) if photo and middle else None)


@dataclass
class Spot:
    """A doubted place in a photo with no tile read there, which nobody has looked at yet."""

    id: int
    code: str
    photo: str
    point: Point | None


@dataclass
class Snapshot:
    """A photo. `fault` says why it should be retaken; a file that would not open has no size."""

    id: str
    width: int = 0
    height: int = 0
    fault: str | None = None


@dataclass
class Sheet:
    table: list[Piece] = field(default_factory=list)
    hands: list[Hand] = field(default_factory=list)
    loose: list[Piece] = field(default_factory=list)
    photos: list[Snapshot] = field(default_factory=list)
    clockwise: bool = False
    # The device whose one photo shows every hand. None where the order of the hands says nothing of seats.
    camera: str | None = None
    casual: bool = False  # it is only to be settled, and is no part of any game
    table_unsure: bool = False
    # The table pair as further photos show it. It counts only if the first photo is removed.
    table_again: list[Piece] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)
    attendance: dict[int, Attendance] = field(default_factory=dict)
    differs_from: str | None = None  # a round with these tiles, which a person said this one is not
    kept_from: int | None = None  # a later game, which a person said this round is no part of

    @property
    def pieces(self) -> list[Piece]:
        return [*self.table, *(piece for hand in self.hands for piece in hand.pieces), *self.loose]

    @property
    def unsure(self) -> bool:
        return self.table_unsure or any(hand.unsure for hand in self.hands)

    @property
    def sure_pair(self) -> Group:
        """The table pair, unless it is in question."""
        in_question = self.table_unsure or any(piece.doubt for piece in self.table)
        return faces(self.table) if len(self.table) == TABLE_SIZE and not in_question else ()

    def slots(self) -> dict[Slot, int]:
        """Every place for tiles in a round, and how many it should hold."""
        sizes: dict[Slot, int] = {Place.TABLE: TABLE_SIZE}
        for hand in self.hands:
            sizes |= {InHand(hand.id, group): size for group, size in enumerate(GROUP_SIZES)}
        return sizes

    def gaps(self) -> list[Slot]:
        return [slot for slot, size in self.slots().items() if len(self.at(slot)) < size]

    def at(self, slot: Slot) -> list[Piece]:
        """The slot's own list, so changing it changes the sheet."""
        if isinstance(slot, InHand):
            return {hand.id: hand for hand in self.hands}[slot.hand].groups[slot.group]
        return self.table if slot is Place.TABLE else self.loose

    def slot_of(self, piece: Piece) -> Slot:
        return next((slot for slot in self.slots() if piece in self.at(slot)), Place.LOOSE)

    def find_piece(self, piece_id: int | None) -> Piece | None:
        return next((piece for piece in self.pieces if piece.id == piece_id), None)

    def find_hand(self, hand_id: int | None) -> Hand | None:
        return next((hand for hand in self.hands if hand.id == hand_id), None)

    def hand_at(self, slot: Slot) -> Hand | None:
        return self.find_hand(slot.hand) if isinstance(slot, InHand) else None

    def find_photo(self, photo_id: str | None) -> Snapshot | None:
        return next((photo for photo in self.photos if photo.id == photo_id), None)

    def unused_piece_id(self) -> int:
        return unused_id([*self.pieces, *self.table_again])

    def replace_player(self, old: int, new: int | None) -> None:
        """If `new` is nobody, or has a hand already, the hand of `old` is left without an owner."""
        owners = [hand.owner for hand in self.hands]
        if old in owners:
            self.hands[owners.index(old)].owner = None if new in owners else new
        part = self.attendance.pop(old, None)
        if part and new is not None:
            self.attendance.setdefault(new, part)

    def to_round(self, rules: HouseRules, names: Sequence[str] = ()) -> Round:
        """Raises `IllegalRoundError` unless the tiles make a round."""
        names = names or [default_name(seat) for seat in range(len(self.hands))]
        hands = [tuple(faces(group) for group in hand.groups) for hand in self.hands]
        players = tuple(Player(name, groups) for name, groups in zip(names, hands, strict=True))
        return Round(faces(self.table), players, rules)

    def is_legal(self) -> bool:
        try:
            self.to_round(HouseRules())
        except IllegalRoundError:
            return False
        return not self.loose

    def deal(self) -> Deal:
        return Deal(faces(self.table), tuple(tuple(map(faces, hand.groups)) for hand in self.hands))

    def fingerprint(self) -> str:
        """The same for the same deal, from any seat and however the hands were split."""

        def spelt(pieces: list[Piece]) -> str:
            return " ".join(sorted(str(piece.tile) for piece in pieces))

        return "/".join([spelt(self.table), *sorted(spelt(hand.pieces) for hand in self.hands)])


def faces(pieces: Iterable[Piece]) -> Group:
    return tuple(piece.tile for piece in pieces)


def middle_of(pieces: Iterable[Piece]) -> Point | None:
    corners = [corner for piece in pieces for corner in piece.corners]
    if not corners:
        return None
    x, y = (round(sum(values) / len(corners)) for values in zip(*corners, strict=True))
    return x, y


def unused_id(things: Iterable[Piece | Hand | Spot]) -> int:
    return max((thing.id for thing in things), default=-1) + 1
