"""Beginning, checking, recording and changing a round."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from daling.action import Action, expect
from daling.language import words_in
from daling.ledger import drafts, games, newcomers, rounds, set_aside
from daling.ledger.drafts import Draft
from daling.ledger.games import Status
from daling.outcomes import AtDraft, AtRound, Discarded, Done, Outcome
from daling.play.edits import RemovePhoto, SheetEdit, require, tidy
from daling.play.lineup import LineupEdit
from daling.play.prompts import next_prompt
from daling.play.review import Review
from daling.refusal import RefusalError
from daling.sheet import Attendance, Hand, Sheet
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS


@dataclass(frozen=True)
class Begin(Action):
    """Begin a round that is entered by tapping."""

    def run(self, db: Connection) -> Outcome:
        game = games.load_game(db)
        return AtDraft(drafts.begin_draft(db, game, blank_sheet(len(game.playing))).id)


def blank_sheet(players: int) -> Sheet:
    return Sheet(hands=[Hand(number) for number in range(min(max(players, FEWEST_PLAYERS), MOST_PLAYERS))])


@dataclass(frozen=True)
class EditDraft(Action):
    draft: str
    revision: int
    edit: SheetEdit | LineupEdit

    def run(self, db: Connection) -> Outcome:
        draft = _draft(db, self.draft, self.revision)
        if isinstance(self.edit, LineupEdit):
            require(not draft.sheet.casual)
            draft = self.edit.apply(db, Review.of(db, draft))
        else:
            require(not (draft.corrects and isinstance(self.edit, RemovePhoto)))
            self.edit.apply(draft.sheet)
            tidy(draft.sheet)
            if isinstance(self.edit, RemovePhoto) and not (draft.sheet.photos or draft.sheet.pieces):
                return Discard(self.draft, self.revision).run(db)
        drafts.save_draft(db, draft)
        return AtDraft(draft.id)


@dataclass(frozen=True)
class Undo(Action):
    draft: str
    revision: int

    def run(self, db: Connection) -> Outcome:
        draft = _draft(db, self.draft, self.revision)
        drafts.undo_step(db, draft)
        newcomers.release(db, draft)
        return AtDraft(self.draft)


@dataclass(frozen=True)
class Record(Action):
    """Record a draft, or save a correction. Its screen names each taker beside their tiles."""

    draft: str
    revision: int
    game_revision: int

    def run(self, db: Connection) -> Outcome:
        if rounds.find_round(db, self.draft):
            return AtRound(self.draft)
        review = Review.of(db, _draft(db, self.draft, self.revision))
        expect(self.game_revision, review.game.revision)
        if review.corrects and review.corrects.revision != review.draft.corrects_revision:
            raise RefusalError("overtaken")
        require(not review.sheet.casual)
        if next_prompt(review, words_in("en")):
            raise RefusalError("not-ready")
        for hand in self.vouches_for(review):
            hand.owner, hand.guessed = review.owner_of(hand), False
        sheet = _final_sheet(db, review)
        if review.corrects:
            if sheet != review.corrects.sheet or review.net != review.corrects.net:
                rounds.correct_round(db, review.corrects, sheet)
        elif review.reenters:
            rounds.record_round(db, review.game, self.draft, sheet, review.rules, review.reenters.number)
        else:
            _update_statuses(db, review)
            rounds.record_round(db, review.game, self.draft, sheet, review.rules)
        drafts.close_draft(db, self.draft, keeping=sheet)
        if review.reenters:
            set_aside.hand_over(db, review.reenters, self.draft)
        newcomers.release(db, review.draft)
        return AtRound(review.draft.corrects or self.draft)

    def vouches_for(self, review: Review) -> list[Hand]:
        return review.unconfirmed_takers


def _final_sheet(db: Connection, review: Review) -> Sheet:
    """The tiles and their owners, without the answers that led there."""
    sheet, hands = review.sheet, []
    for hand, owner in zip(sheet.hands, review.owners, strict=True):
        player = games.add_member(db, review.game) if owner is None else owner
        hands.append(replace(hand, unsure=False, owner=player, guessed=review.is_guessed(hand)))
    return Sheet(sheet.table, hands, photos=sheet.photos, clockwise=sheet.clockwise, camera=sheet.camera)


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
        if draft.sheet.casual:
            drafts.close_draft(db, draft.id)
            return Discarded(())
        drafts.discard_draft(db, draft)
        newcomers.release(db, draft)
        return Discarded((draft.id,), draft.corrects)


@dataclass(frozen=True)
class DiscardAll(Action):
    """Discard those of the listed drafts that are still open."""

    drafts: tuple[str, ...]

    def run(self, db: Connection) -> Outcome:
        listed = [draft for draft in drafts.open_drafts(db) if draft.id in self.drafts]
        for draft in listed:
            drafts.discard_draft(db, draft)
        for draft in listed:
            newcomers.release(db, draft)
        return Discarded(tuple(draft.id for draft in listed))


@dataclass(frozen=True)
class Recover(Action):
    """Undo the discarding of drafts."""

    drafts: tuple[str, ...]

    def run(self, db: Connection) -> Outcome:
        for draft in drafts.discarded_drafts(db):
            if draft.id in self.drafts:
                newcomers.readmit(db, draft)
                drafts.recover_draft(db, draft.id)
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
        return AtDraft(drafts.begin_draft(db, game, recorded.sheet, recorded, rules=recorded.rules).id)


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


def _draft(db: Connection, draft_id: str, revision: int) -> Draft:
    draft = drafts.load_draft(db, draft_id)
    expect(revision, draft.revision)
    return draft


def _round(db: Connection, round_id: str, revision: int) -> rounds.Recorded:
    recorded = rounds.load_round(db, round_id)
    expect(revision, recorded.revision)
    return recorded
