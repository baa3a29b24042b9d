"""A question with its answers, ready for any view to draw."""

from dataclasses import dataclass, field
from enum import Enum

from daling.play.edits import SheetEdit
from daling.play.lineup import LineupEdit
from daling.sheet import Hand, Piece, Point, Sheet, Slot, Snapshot, faces
from scorer.rounds import Group


class Matter(Enum):
    OTHER_GAME = "other-game"
    BAD_PHOTO = "bad-photo"
    OTHER_GAMES_PHOTO = "not-a-round"
    MANY_DOUBTS = "many-doubts"
    REPEATED_HAND = "repeated-hand"
    FACE = "face"
    FACES = "faces"
    LOOSE_TILE = "loose-tile"
    CROWDED = "crowded"
    MISSING_TILE = "missing-tile"
    ENTRY = "entry"
    SPLIT = "split"
    NO_TABLE = "no-table"
    TABLE_PAIR = "table-pair"
    COPIES = "copies"
    SPOT = "spot"
    HAND_COUNT = "hand-count"
    LINEUP = "lineup"
    RECORDED = "recorded"
    HOUSE_RULES = "house-rules"
    SEAT = "seat"
    OWNER = "owner"


@dataclass(frozen=True)
class Answer:
    """A button, with words, tiles or both. For `AddNewcomer`, a view may let a name be typed."""

    edit: SheetEdit | LineupEdit
    label: str = ""
    groups: tuple[Group, ...] = ()
    used_up: bool = False  # the set has run out of this face, unless another tile is misread


@dataclass(frozen=True)
class Offer:
    """A photo that would answer. `replaces` is as `intake.take_in` has it."""

    label: str
    replaces: str = ""


@dataclass(frozen=True)
class Prompt:
    matter: Matter
    text: str
    answers: list[Answer] = field(default_factory=list)  # the likeliest first
    others: list[Answer] = field(default_factory=list)  # the rest, shown on request
    others_label: str = ""
    suspects: list[Answer] = field(default_factory=list)  # one for each tile: "this one is wrong"
    objections: list[Answer] = field(default_factory=list)  # for when the question itself is mistaken
    groups: tuple[Group, ...] = ()  # tiles to draw with the question
    pieces: list[Piece] = field(default_factory=list)  # what to outline on `photo`
    proposal: tuple[list[Piece], ...] = ()  # those pieces, grouped as the first answer has them
    photo: Snapshot | None = None
    point: Point | None = None
    slot: Slot | None = None  # the gap that the answer fills
    note: str = ""  # why it is asked
    first_offer: Offer | None = None  # where a photo is the quickest answer
    offers: list[Offer] = field(default_factory=list)  # shown with the objections

    @property
    def shows_close_up(self) -> bool:
        """Whose a hand is shows only on the whole table."""
        return bool(self.pieces) and self.matter is not Matter.OWNER

    @property
    def shows_each_reading(self) -> bool:
        return self.matter is Matter.FACES

    @property
    def offers_discard(self) -> bool:
        """Whether Discard is one of its likely answers."""
        return self.matter in (Matter.RECORDED, Matter.OTHER_GAMES_PHOTO)

    @property
    def needs_surroundings(self) -> bool:
        """Whether the answer lies beside the outlined tiles: in an unseen tile, or in what they lie near."""
        unseen = any(not piece.photo for piece in self.pieces)
        return unseen or self.matter in (Matter.MISSING_TILE, Matter.LOOSE_TILE, Matter.TABLE_PAIR)


def groups_of(hand: Hand) -> tuple[Group, ...]:
    return tuple(faces(group) for group in hand.groups if group)


def photo_of(sheet: Sheet, pieces: list[Piece]) -> Snapshot | None:
    return sheet.find_photo(next((piece.photo for piece in pieces if piece.photo), None))
