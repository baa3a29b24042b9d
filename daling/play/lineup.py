"""Changes to who plays a draft's round, whose each hand is, and its game and house rules."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from sqlite3 import Connection

from daling.ledger import drafts, games
from daling.ledger.drafts import Draft
from daling.play.edits import existing, require
from daling.play.review import Review
from daling.score import regulars
from daling.sheet import Attendance, Sheet


class LineupEdit(ABC):
    @abstractmethod
    def apply(self, db: Connection, review: Review) -> Draft:
        """Gives the draft to save."""


@dataclass(frozen=True)
class Give(LineupEdit):
    """Name a hand's owner. If everyone has a seat, the two swap. Otherwise their other hand is open again."""

    hand: int
    player: int

    def apply(self, db: Connection, review: Review) -> Draft:
        require(self.player in review.lineup + review.outsiders)
        hand = existing(review.sheet.find_hand(self.hand))
        if self.player not in review.lineup:
            review.sheet.attendance[self.player] = Attendance.JOINED
        elif review.is_seated:
            swap = {self.player: review.owner_of(hand), review.owner_of(hand): self.player}
            _seat(review.sheet, [swap.get(owner, owner) for owner in review.owners])
        _give(review.sheet, self.hand, self.player)
        return review.draft


@dataclass(frozen=True)
class TurnNames(LineupEdit):
    """Every name moves on to the next hand."""

    def apply(self, db: Connection, review: Review) -> Draft:
        require(review.is_seated)
        _seat(review.sheet, [review.owners[-1], *review.owners[:-1]])
        return review.draft


@dataclass(frozen=True)
class AcceptSeats(LineupEdit):
    """Everyone sits where the page has guessed."""

    def apply(self, db: Connection, review: Review) -> Draft:
        require(review.proposes_seats)
        for hand, owner in zip(review.sheet.hands, review.owners, strict=True):
            hand.owner, hand.guessed = owner, False
        return review.draft


@dataclass(frozen=True)
class ConfirmSeated(LineupEdit):
    """The hand is that of the player at whose seat it lay. Unlike `Give`, it changes no later round."""

    hand: int

    def apply(self, db: Connection, review: Review) -> Draft:
        hand = existing(review.sheet.find_hand(self.hand))
        require(hand.owner is not None)
        hand.guessed = False
        return review.draft


@dataclass(frozen=True)
class Join(LineupEdit):
    player: int

    def apply(self, db: Connection, review: Review) -> Draft:
        require(self.player in review.outsiders)
        review.sheet.attendance[self.player] = Attendance.JOINED
        return review.draft


@dataclass(frozen=True)
class AddNewcomer(LineupEdit):
    """Someone new plays, perhaps with this hand. They sit out until it is recorded, and go if it is not."""

    name: str = ""
    hand: int | None = None

    def apply(self, db: Connection, review: Review) -> Draft:
        player = regulars.add_by_name(db, review.game, self.name, games.Status.OUT)
        drafts.set_newcomers(db, review.draft, review.draft.newcomers | {player: ""})
        review.sheet.attendance[player] = Attendance.JOINED
        if self.hand is not None:
            _give(review.sheet, self.hand, player)
        return review.draft


@dataclass(frozen=True)
class AddRegular(LineupEdit):
    """As `AddNewcomer`, for someone from an earlier game, whose name need not be typed."""

    name: str
    hand: int | None = None

    def apply(self, db: Connection, review: Review) -> Draft:
        return AddNewcomer(self.name, self.hand).apply(db, review)


@dataclass(frozen=True)
class SitOut(LineupEdit):
    """They are not in this round. Unless they have left, the next round expects them again."""

    player: int
    left: bool = False

    def apply(self, db: Connection, review: Review) -> Draft:
        require(self.player in review.lineup)
        review.sheet.attendance[self.player] = Attendance.LEFT if self.left else Attendance.SAT_OUT
        _disown(review.sheet, self.player)
        return review.draft


@dataclass(frozen=True)
class KeepInGame(LineupEdit):
    """The round stays in the game that it was begun in, although this other one is now being played."""

    current: int

    def apply(self, db: Connection, review: Review) -> Draft:
        review.sheet.kept_from = self.current
        return review.draft


@dataclass(frozen=True)
class MoveToGame(LineupEdit):
    current: int

    def apply(self, db: Connection, review: Review) -> Draft:
        require(not review.is_past and self.current == review.current_game.id)
        review.sheet.attendance.clear()
        for hand in review.sheet.hands:
            hand.owner = None
        return replace(review.draft, game=self.current)


@dataclass(frozen=True)
class KeepRules(LineupEdit):
    """The round is played under the house rules that it was begun with, although the game has new ones."""

    def apply(self, db: Connection, review: Review) -> Draft:
        return replace(review.draft, declined_rules=review.game.rules)


@dataclass(frozen=True)
class TakeNewRules(LineupEdit):
    def apply(self, db: Connection, review: Review) -> Draft:
        return replace(review.draft, rules=review.game.rules, declined_rules=None)


def _seat(sheet: Sheet, owners: list[int | None]) -> None:
    for hand, owner in zip(sheet.hands, owners, strict=True):
        if hand.confirmed_owner != owner:
            hand.owner, hand.guessed = owner, True


def _give(sheet: Sheet, hand_id: int, player: int) -> None:
    hand = existing(sheet.find_hand(hand_id))
    _disown(sheet, player)
    hand.owner, hand.guessed = player, False


def _disown(sheet: Sheet, player: int) -> None:
    for hand in sheet.hands:
        if hand.owner == player:
            hand.owner = None
