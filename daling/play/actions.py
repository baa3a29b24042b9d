"""All that a player can do, apart from sending photos. A view makes an action and calls `perform`.

An action carries the revision of what its screen showed, and is refused if that has changed since.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger import drafts, games, requests, rounds
from daling.ledger.drafts import Draft
from daling.ledger.games import Game, Status
from daling.play.edits import RemovePhoto, SheetEdit, require, tidy
from daling.play.lineup import LineupEdit
from daling.play.names import entered_names
from daling.play.outcomes import AtDraft, AtRound, Discarded, Done, Outcome
from daling.play.prompts import next_prompt
from daling.play.review import Review
from daling.refusal import RefusalError
from daling.sheet import Attendance, Hand, Sheet
from scorer import HouseRules
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS


class Action(ABC):
    @abstractmethod
    def run(self, db: Connection) -> Outcome: ...


def perform(db: Connection, action: Action) -> Outcome:
    """Raises `RefusalError` if it cannot be done; leaving the transaction by that error undoes any part."""
    outcome = action.run(db)
    requests.note_change(db)
    return outcome


@dataclass(frozen=True)
class Begin(Action):
    """Begin a round that is entered by tapping."""

    def run(self, db: Connection) -> Outcome:
        game = games.load_game(db)
        count = min(max(len(game.playing), FEWEST_PLAYERS), MOST_PLAYERS)
        sheet = Sheet(hands=[Hand(number) for number in range(count)])
        return AtDraft(drafts.begin_draft(db, game, sheet).id)


@dataclass(frozen=True)
class EditDraft(Action):
    draft: str
    revision: int
    edit: SheetEdit | LineupEdit

    def run(self, db: Connection) -> Outcome:
        draft = _draft(db, self.draft, self.revision)
        if isinstance(self.edit, LineupEdit):
            draft = self.edit.apply(db, Review.of(db, draft))
        else:
            require(not (draft.corrects and isinstance(self.edit, RemovePhoto)))
            self.edit.apply(draft.sheet)
            tidy(draft.sheet)
        drafts.save_draft(db, draft)
        return AtDraft(draft.id)


@dataclass(frozen=True)
class Undo(Action):
    draft: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        drafts.undo_step(db, _draft(db, self.draft, self.revision))
        return AtDraft(self.draft)


@dataclass(frozen=True)
class Record(Action):
    """Record a draft, or save a correction."""

    draft: str
    revision: int
    game_revision: int

    def run(self, db: Connection) -> Outcome:
        if rounds.find_round(db, self.draft):
            return AtRound(self.draft)
        review = Review.of(db, _draft(db, self.draft, self.revision))
        _expect(self.game_revision, review.game.revision)
        if review.corrects and review.corrects.revision != review.draft.corrects_revision:
            raise RefusalError("overtaken")
        if next_prompt(review, words_in("en")):
            raise RefusalError("not-ready")
        sheet = _final_sheet(db, review)
        if not review.corrects:
            _update_statuses(db, review)
            rounds.record_round(db, review.game, self.draft, sheet)
        elif sheet != review.corrects.sheet or review.net != review.corrects.net:
            rounds.correct_round(db, review.corrects, sheet)
        drafts.close_draft(db, self.draft, keeping=sheet)
        return AtRound(review.draft.corrects or self.draft)


def _final_sheet(db: Connection, review: Review) -> Sheet:
    """The tiles and their owners, without the answers that led there."""
    sheet, hands = review.sheet, []
    for hand, owner in zip(sheet.hands, review.owners, strict=True):
        player = games.add_member(db, review.game) if owner is None else owner
        hands.append(Hand(hand.id, hand.groups, False, hand.distinct, player, review.is_guessed(hand)))
    return Sheet(table=sheet.table, hands=hands, photos=sheet.photos, clockwise=sheet.clockwise)


def _update_statuses(db: Connection, review: Review) -> None:
    for player, part in review.sheet.attendance.items():
        if part is Attendance.LEFT:
            games.set_status(db, review.game, player, Status.LEFT)
        elif part is Attendance.JOINED:
            games.set_status(db, review.game, player, Status.PLAYING)


@dataclass(frozen=True)
class Discard(Action):
    draft: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        draft = _draft(db, self.draft, self.revision)
        drafts.discard_draft(db, draft)
        return Discarded((draft.id,), draft.corrects)


@dataclass(frozen=True)
class DiscardAll(Action):
    """Discard those of the listed drafts that are still open."""

    drafts: tuple[str, ...]

    def run(self, db: Connection) -> Outcome:
        listed = [draft for draft in drafts.open_drafts(db) if draft.id in self.drafts]
        for draft in listed:
            drafts.discard_draft(db, draft)
        return Discarded(tuple(draft.id for draft in listed))


@dataclass(frozen=True)
class Recover(Action):
    """Undo the discarding of drafts."""

    drafts: tuple[str, ...]

    def run(self, db: Connection) -> Outcome:
        for draft in self.drafts:
            drafts.recover_draft(db, draft)
        return AtDraft(drafts.load_draft(db, self.drafts[0]).id) if len(self.drafts) == 1 else Done()


@dataclass(frozen=True)
class Correct(Action):
    """Open a correction of a recorded round, or go on with the one that is open."""

    round: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        recorded = _round(db, self.round, self.revision)
        for draft in drafts.open_drafts(db):
            if (draft.corrects, draft.corrects_revision) == (recorded.id, recorded.revision):
                return AtDraft(draft.id)
        game = games.load_game(db, recorded.game)
        return AtDraft(drafts.begin_draft(db, game, recorded.sheet, recorded).id)


@dataclass(frozen=True)
class Void(Action):
    round: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        rounds.set_voided(db, _round(db, self.round, self.revision), True)
        return AtRound(self.round)


@dataclass(frozen=True)
class Restore(Action):
    round: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        rounds.set_voided(db, _round(db, self.round, self.revision), False)
        return AtRound(self.round)


@dataclass(frozen=True)
class GameAction(Action):
    game: int
    game_revision: int

    def run(self, db: Connection) -> Outcome:
        game = games.load_game(db, self.game)
        _expect(self.game_revision, game.revision)
        self.change(db, game)
        return Done()

    @abstractmethod
    def change(self, db: Connection, game: Game) -> None: ...


@dataclass(frozen=True)
class AddPlayer(GameAction):
    name: str = ""

    def change(self, db: Connection, game: Game) -> None:
        _expect_current(db, game)
        [name] = entered_names([self.name], game.members)
        games.add_member(db, game, name)


@dataclass(frozen=True)
class Rename(GameAction):
    names: dict[int, str]

    def change(self, db: Connection, game: Game) -> None:
        # Only a changed name is checked: an older ledger may hold both Ann and ann.
        changed = [one for one in game.members if self.names.get(one.id, one.name) != one.name]
        others = [one for one in game.members if one not in changed]
        names = entered_names([self.names[member.id] for member in changed], others)
        for member, name in zip(changed, names, strict=True):
            games.rename_member(db, game, member.id, name)


@dataclass(frozen=True)
class SetStatus(GameAction):
    player: int
    status: Status

    def change(self, db: Connection, game: Game) -> None:
        _expect_current(db, game)
        games.set_status(db, game, self.player, self.status)


@dataclass(frozen=True)
class SetRules(GameAction):
    rules: HouseRules

    def change(self, db: Connection, game: Game) -> None:
        _expect_current(db, game)
        games.set_rules(db, game, self.rules)


@dataclass(frozen=True)
class Reopen(GameAction):
    def change(self, db: Connection, game: Game) -> None:
        games.reopen_game(db, game)


@dataclass(frozen=True)
class DeleteGame(GameAction):
    rounds: int  # as many as the person was told would go

    def change(self, db: Connection, game: Game) -> None:
        _expect(self.rounds, game.rounds)
        games.delete_game(db, game)


@dataclass(frozen=True)
class NewGame(Action):
    game: int  # the one being played

    def run(self, db: Connection) -> Outcome:
        current = games.load_game(db)
        _expect(self.game, current.id)
        games.start_game(db, current.rules)
        return Done()


def _draft(db: Connection, draft_id: str, revision: int) -> Draft:
    draft = drafts.load_draft(db, draft_id)
    _expect(revision, draft.revision)
    return draft


def _round(db: Connection, round_id: str, revision: int) -> rounds.Recorded:
    recorded = rounds.load_round(db, round_id)
    _expect(revision, recorded.revision)
    return recorded


def _expect_current(db: Connection, game: Game) -> None:
    """Players and rules are set for the rounds to come, so a game that has been put aside is not meant."""
    _expect(game.id, games.load_game(db).id)


def _expect(shown: int, current: int) -> None:
    if shown != current:
        raise RefusalError("stale")
