"""A draft held against its game: who is playing, whose the hands are, and what it would pay."""

from dataclasses import dataclass
from functools import cached_property
from sqlite3 import Connection
from typing import Self

from daling.ledger import set_aside
from daling.ledger.codec import Chips
from daling.ledger.drafts import Draft, can_undo
from daling.ledger.games import Game, load_game
from daling.ledger.rounds import Recorded, last_order, load_round, same_deal, similar_deal
from daling.ledger.set_aside import SetAside
from daling.play.seating import guess_owners
from daling.score.regulars import not_in
from daling.sheet import Attendance, Hand, Sheet
from scorer import HouseRules, Settlement, settle


@dataclass(frozen=True)
class Review:
    draft: Draft
    game: Game
    current_game: Game
    corrects: Recorded | None
    reenters: SetAside | None  # a damaged round, whose place it takes
    twin: Recorded | None  # a recorded round with the same tiles, or nearly
    last_order: list[int]
    can_undo: bool
    regulars: list[str]  # people from other games, who could join this one

    @classmethod
    def of(cls, db: Connection, draft: Draft) -> Self:
        game, sheet = load_game(db, draft.game), draft.sheet
        corrects = load_round(db, draft.corrects) if draft.corrects else None
        reenters = set_aside.load(db, draft.reenters) if draft.reenters else None
        same_tiles = corrects and corrects.sheet.fingerprint() == sheet.fingerprint()
        twin = None if same_tiles else same_deal(db, game, sheet)
        if not corrects and not reenters and (not twin or twin.voided):
            twin = similar_deal(db, game, sheet) or twin
        seated = [hand.owner for hand in sheet.hands if hand.owner is not None]
        if corrects:
            order = list(corrects.net)
        elif sheet.hands and len(seated) == len(sheet.hands):  # A camera knows the seats.
            order = seated
        else:
            order = last_order(db, game, sheet.clockwise) or last_order(db, game, not sheet.clockwise)
        current = load_game(db)
        return cls(
            draft, game, current, corrects, reenters, twin, order, can_undo(db, draft), not_in(db, game)
        )

    @property
    def sheet(self) -> Sheet:
        return self.draft.sheet

    @property
    def is_recorded(self) -> bool:
        """Whether a round that counts has these very tiles."""
        twin = self.twin
        return bool(twin and not twin.voided and twin.sheet.fingerprint() == self.sheet.fingerprint())

    @property
    def rules(self) -> HouseRules:
        return self.corrects.rules if self.corrects else self.draft.rules

    @property
    def is_past(self) -> bool:
        """Whether it stands for a round that was recorded before, on which today's game has no bearing."""
        return bool(self.corrects or self.reenters)

    @property
    def anonymous(self) -> bool:
        """In a first round with no names, a player is no more than whoever holds a hand."""
        return not self.game.rounds and not any(member.name for member in self.game.members)

    @property
    def expected(self) -> list[int]:
        """Who would be playing if nobody had said otherwise."""
        if self.corrects:
            return list(self.corrects.net)
        return (self.reenters.players if self.reenters else []) or self.game.playing

    @cached_property
    def lineup(self) -> list[int]:
        """Who plays this round. Anyone who was given a hand does."""
        attendance = self.sheet.attendance
        staying = [player for player in self.expected if player not in attendance]
        joined = [player for player, part in attendance.items() if part is Attendance.JOINED]
        given = [hand.confirmed_owner for hand in self.sheet.hands]
        return [member.id for member in self.game.members if member.id in [*staying, *joined, *given]]

    @property
    def outsiders(self) -> list[int]:
        return [member.id for member in self.game.members if member.id not in self.lineup]

    @cached_property
    def owners(self) -> list[int | None]:
        """For each hand, its confirmed owner, or else a guess. Only a camera stores guesses in a draft."""
        confirmed = [hand.confirmed_owner for hand in self.sheet.hands]
        # A correction's hands are those of its round, so there is no other seat to have seen them from.
        clockwise = self.sheet.clockwise and not self.corrects
        return guess_owners(confirmed, self.lineup, self.last_order, clockwise)

    def owner_of(self, hand: Hand) -> int | None:
        return self.owners[self.sheet.hands.index(hand)]

    def is_guessed(self, hand: Hand) -> bool:
        """Whether its owner could be someone else. Once all the others are confirmed, it cannot."""
        unconfirmed = [one for one in self.sheet.hands if one.confirmed_owner is None]
        by_elimination = len(unconfirmed) == 1 and len(self.lineup) == len(self.sheet.hands)
        return hand in unconfirmed and not by_elimination and not self.anonymous

    @cached_property
    def settlement(self) -> Settlement | None:
        """What the tiles would pay, unless they are no round yet, or their groups are only a guess."""
        if self.sheet.unsure or not self.sheet.is_legal():
            return None
        return settle(self.sheet.to_round(self.rules))

    @property
    def net(self) -> Chips | None:
        """The chips by player, once every hand has one."""
        owners = [owner for owner in self.owners if owner is not None]
        if not self.settlement or len(owners) < len(self.owners):
            return None
        return dict(zip(owners, self.settlement.net, strict=True))

    @property
    def unconfirmed_takers(self) -> list[Hand]:
        """All who take no stake pay the same, so only these hands can make a payout wrong."""
        takers = self.settlement.takers if self.settlement else ()
        return [
            hand for seat, hand in enumerate(self.sheet.hands) if seat in takers and self.is_guessed(hand)
        ]
