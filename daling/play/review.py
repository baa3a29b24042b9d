"""A draft held against its game: what is still to ask, and whose the hands are."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Self

from daling.ledger.drafts import Draft
from daling.ledger.games import Game, load_game
from daling.ledger.rounds import Recorded, load_round, same_deal, seating
from daling.refusal import RefusalError
from daling.sheet import NEWCOMER, Sheet
from scorer import HouseRules


@dataclass(frozen=True)
class Review:
    draft: Draft
    game: Game
    corrects: Recorded | None
    twin: Recorded | None  # a recorded round with the same tiles
    seating: list[int] | None

    @classmethod
    def of(cls, db: Connection, draft: Draft) -> Self:
        game = load_game(db, draft.game)
        corrects = load_round(db, draft.corrects) if draft.corrects else None
        same_tiles = corrects and corrects.sheet.fingerprint() == draft.sheet.fingerprint()
        return cls(
            draft, game, corrects, None if same_tiles else same_deal(db, game, draft.sheet), seating(db, game)
        )

    @property
    def sheet(self) -> Sheet:
        return self.draft.sheet

    @property
    def rules(self) -> HouseRules:
        return self.corrects.rules if self.corrects else self.game.rules

    @property
    def expected(self) -> list[int]:
        """The players who should have a hand."""
        return list(self.corrects.net) if self.corrects else self.game.playing

    @property
    def count_doubt(self) -> str | None:
        """The answer that would accept a number of hands other than that of the players."""
        found, expected = len(self.sheet.owners), len(self.expected)
        return (
            self._unless_accepted(f"hands {found} of {expected}")
            if self.game.members and found and found != expected
            else None
        )

    @property
    def twin_doubt(self) -> str | None:
        """The answer that would accept these tiles once more."""
        return self._unless_accepted(f"again after {self.twin.id}") if self.twin else None

    def _unless_accepted(self, answer: str) -> str | None:
        return None if answer in self.sheet.accepted else answer

    @property
    def doubted(self) -> bool:
        return bool(self.sheet.questions or self.count_doubt or self.twin_doubt)

    @property
    def unowned(self) -> list[int]:
        """The hands to ask about. In a game with no players yet, each hand brings its own."""
        return (
            [hand for hand, owner in enumerate(self.sheet.owners) if owner is None]
            if self.game.members
            else []
        )

    @property
    def candidates(self) -> list[int]:
        """Who may own a hand, the likeliest first."""
        others = [
            member.id
            for member in self.game.members
            if member.id not in self.expected and member.status != "left"
        ]
        return self.expected + others + [NEWCOMER] * (len(self.sheet.owners) > len(self.expected))

    @property
    def ready(self) -> bool:
        return not (self.sheet.problems() or self.doubted or self.unowned)

    def give(self, hand: int, player: int) -> None:
        """Name a hand's owner. A player who had another hand swaps it for this one."""
        owners = self.sheet.owners
        if player not in self.candidates or not 0 <= hand < len(owners):
            raise RefusalError("bad-tap")
        untouched = all(owner is None for owner in owners)
        if (
            untouched
            and self.sheet.clockwise
            and self.seating
            and player in self.seating
            and len(self.seating) == len(owners)
        ):
            first = self.seating.index(player) - hand
            owners[:] = [self.seating[(first + seat) % len(owners)] for seat in range(len(owners))]
            return
        if player != NEWCOMER and player in owners:
            owners[owners.index(player)] = owners[hand]
        owners[hand] = player
        left = [one for one in self.expected if one not in owners]
        if len(left) == owners.count(None) == 1 and len(owners) == len(self.expected):
            owners[owners.index(None)] = left[0]
