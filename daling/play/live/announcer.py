"""The round that the camera announced last, and the countdown to recording it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil
from sqlite3 import Connection
from threading import RLock

from daling.ledger import drafts, requests, rounds
from daling.ledger.drafts import Draft
from daling.ledger.file import Ledger
from daling.play.actions import perform
from daling.play.live.recording import LIVE_CAMERA, RecordUnattended, draft_of, open_question, waiting_draft
from daling.play.review import Review
from scorer.deals import Deal
from vision.internal import Sight

COUNTDOWNS = (0, 5, 10, 20)  # seconds; 0 is off


class TooLateError(Exception):
    """Stop arrived after its round had been recorded."""

    def __init__(self, number: int) -> None:
        self.number = number


@dataclass(frozen=True)
class Announcement:
    """The revisions are those that were announced. A countdown records nothing else."""

    draft: str  # which keeps its id as a round
    revision: int
    game_revision: int
    deal: Deal
    records_at: float | None = None
    changed: bool = False  # the tiles have since been seen to lie otherwise
    withdrawn: bool = False  # the seats have changed since, so its names may be wrong
    in_hand: bool = False  # a person had already edited or photographed it, so they must finish it


class Announcer:
    """Its lock is never held while a frame is read, so Stop acts at once."""

    def __init__(self, ledger: Ledger, clock: Callable[[], float]) -> None:
        self.countdown = 0
        self.latest: Announcement | None = None
        self._ledger, self._clock, self._lock = ledger, clock, RLock()

    def announce(self, sight: Sight) -> None:
        with self._lock:
            with self._ledger.transaction(write=True) as db:
                announcement = self._announcement_of(db, sight)
            self._amend(announcement)

    def seconds_left(self) -> int | None:
        latest = self.latest
        if latest is None or latest.records_at is None:
            return None
        return max(0, ceil(latest.records_at - self._clock()))

    def tick(self) -> None:
        """Record the round if its time has come. Any change to it, or to the game, stops the countdown."""
        with self._lock:
            latest = self.latest
            if latest is None or latest.records_at is None:
                return
            with self._ledger.transaction() as db:
                may_go_on = _stands_as_announced(db, latest)
            if not may_go_on:
                self.stop()
            elif self.seconds_left() == 0:
                self.latest = replace(latest, records_at=None)
                with self._ledger.transaction(write=True) as db:
                    perform(db, RecordUnattended(latest.draft, latest.revision, latest.game_revision))

    def begin_again(self) -> None:
        """Give the whole countdown again, since nobody may have seen it."""
        with self._lock:
            if self.latest and self.latest.records_at is not None:
                self.latest = replace(self.latest, records_at=self._clock() + self.countdown)

    def stop(self) -> None:
        with self._lock:
            if self.latest and self.latest.records_at is not None:
                self._amend(replace(self.latest, records_at=None))

    def stop_in_time(self, draft: str) -> None:
        """A Stop that was meant for this draft, and may have been held up on its way."""
        self.stop()
        with self._ledger.transaction() as db:
            recorded = rounds.find_round(db, draft) if draft.isalnum() else None
        if recorded:
            raise TooLateError(recorded.number)

    def set_countdown(self, seconds: int) -> None:
        """It holds from the next round on."""
        self.countdown = seconds
        self.stop()

    def note_changed_tiles(self) -> None:
        with self._lock:
            if self.latest:
                self._amend(replace(self.latest, records_at=None, changed=True))

    def withdraw(self) -> bool:
        """Take back a round that is not recorded yet, and say whether there was one."""
        with self._lock, self._ledger.transaction() as db:
            latest = self.latest
            is_open = bool(latest and drafts.find_draft(db, latest.draft))
            if latest and is_open:
                self.latest = replace(latest, records_at=None, withdrawn=True)
        self._tell_every_screen()
        return is_open

    def _announcement_of(self, db: Connection, sight: Sight) -> Announcement:
        """A deal has one draft. New seats or a restart make it anew, unless that would undo an edit."""
        last = self.latest if self.latest and sight.deal.resembles(self.latest.deal) else None
        old = (last and drafts.find_draft(db, last.draft)) or waiting_draft(db, sight.deal)
        review = Review.of(db, draft_of(db, sight, self._ledger))
        announcement = Announcement(review.draft.id, review.draft.revision, review.game.revision, sight.deal)
        if old and not _may_replace(review.draft, old, last):
            drafts.close_draft(db, review.draft.id)
            return replace(announcement, draft=old.id, in_hand=True)
        if old:
            drafts.close_draft(db, old.id)
        if review.twin and review.is_recorded:  # It was photographed too, or the app has been restarted.
            drafts.close_draft(db, review.draft.id)
            return replace(announcement, draft=review.twin.id)
        # New seats may be meant for the next round, so a person must confirm them for this one.
        if last or old or not self.countdown or open_question(review):
            return announcement
        return replace(announcement, records_at=self._clock() + self.countdown)

    def _amend(self, announcement: Announcement) -> None:
        self.latest = announcement
        self._tell_every_screen()

    def _tell_every_screen(self) -> None:
        with self._ledger.transaction(write=True) as db:
            requests.note_change(db)


def _may_replace(new: Draft, old: Draft, last: Announcement | None) -> bool:
    """Whether the old draft is still as a camera left it."""
    if last and last.draft == old.id and not last.in_hand:
        return old.revision == last.revision
    is_untouched = old.revision == new.revision and old.sheet.camera == LIVE_CAMERA
    return is_untouched and old.sheet.fingerprint() == new.sheet.fingerprint()


def _stands_as_announced(db: Connection, announced: Announcement) -> bool:
    draft = drafts.find_draft(db, announced.draft)
    if not draft:
        return False
    review = Review.of(db, draft)
    if (draft.revision, review.game.revision) != (announced.revision, announced.game_revision):
        return False
    # Someone who has photographed or entered the round may know better whose the hands are.
    newest, *older = [one for one in drafts.open_drafts(db) if not one.corrects]
    has_a_rival = newest.id != draft.id or any(announced.deal.resembles(one.sheet.deal()) for one in older)
    return not has_a_rival and not open_question(review)
