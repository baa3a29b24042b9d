"""A draft held against its game: who is playing, whose the hands are, and what it would pay."""

from dataclasses import dataclass, replace
from functools import cached_property
from sqlite3 import Connection
from typing import Self

from daling.ledger import set_aside
from daling.ledger.codec import Chips
from daling.ledger.drafts import Draft, can_undo
from daling.ledger.games import Game, load_game
from daling.ledger.rounds import Recorded, load_round, recent_seatings, same_deal, similar_deal
from daling.ledger.set_aside import SetAside
from daling.play.seating import Unknown, expected_order, guess_owners, without_a_seat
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
    seatings: list[Recorded]
    can_undo: bool
    regulars: list[str]  # people from other games, who could join this one

    @classmethod
    def of(cls, db: Connection, draft: Draft) -> Self:
        game, sheet = load_game(db, draft.game), draft.sheet
        if sheet.casual:  # It borrows the house rules, and nothing else.
            nobodys = replace(game, members=[], rounds=0, rules=draft.rules)
            return cls(draft, nobodys, nobodys, None, None, None, [], can_undo(db, draft), [])
        corrects = load_round(db, draft.corrects) if draft.corrects else None
        reenters = set_aside.load(db, draft.reenters) if draft.reenters else None
        same_tiles = corrects and corrects.sheet.fingerprint() == sheet.fingerprint()
        twin = None if same_tiles else same_deal(db, game, sheet)
        if not corrects and not reenters and (not twin or twin.voided):
            twin = similar_deal(db, game, sheet) or twin
        current, seatings = load_game(db), recent_seatings(db, game)
        return cls(
            draft, game, current, corrects, reenters, twin, seatings, can_undo(db, draft), not_in(db, game)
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
    def _expected_order(self) -> tuple[list[int], Unknown]:
        sheet = self.sheet
        named = [hand.owner for hand in sheet.hands if hand.owner is not None]
        if len(named) == len(sheet.hands):  # by a recorded round, the live view, or a turn or a swap
            return named, Unknown.TAKERS if sheet.camera is None else Unknown.NOTHING
        if self.corrects:
            return list(self.corrects.net), Unknown.TAKERS
        return expected_order(sheet, self.lineup, self.seatings)

    @property
    def unknown(self) -> Unknown:
        return self._expected_order[1]

    @cached_property
    def owners(self) -> list[int | None]:
        """For each hand, its confirmed owner, or else the one whom the seating suggests."""
        confirmed = [hand.confirmed_owner for hand in self.sheet.hands]
        any_turn = self.sheet.clockwise and self.unknown in (Unknown.TURN, Unknown.SEATS)
        return guess_owners(confirmed, self.lineup, self._expected_order[0], any_turn)

    @property
    def hand_to_ask_about(self) -> Hand | None:
        """The next whose owner must be asked for, before Record can be left to confirm the takers."""
        guessed = [hand for hand in self.sheet.hands if self.is_guessed(hand)]
        if self.unknown is Unknown.SEATS:
            asked = guessed
        elif self.unknown is Unknown.TURN and len(guessed) == len(self.sheet.hands):
            asked = self.unconfirmed_takers + guessed
        else:
            asked = self.unconfirmed_takers if self.unknown is Unknown.TAKERS else []
        return asked[0] if asked else None

    @property
    def newcomer_to_seat(self) -> int | None:
        confirmed = [hand.confirmed_owner for hand in self.sheet.hands]
        newcomers = without_a_seat(self.lineup, self._expected_order[0]) if self.proposes_seats else []
        return next((player for player in newcomers if player not in confirmed), None)

    @property
    def proposes_seats(self) -> bool:
        """Whether there is a guess at who sits where, which a person has yet to accept or mend."""
        return self.unknown is Unknown.SEATS and None not in self.owners and bool(self.hand_to_ask_about)

    @property
    def is_seated(self) -> bool:
        """Whether every hand has the name of the player at whose seat it lies."""
        in_order = self.unknown is not Unknown.TAKERS and not self.anonymous
        return in_order and None not in self.owners and not self.hand_to_ask_about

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
