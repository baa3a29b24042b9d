"""A camera's round as a draft, and the two ways to record it."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger import drafts, games
from daling.ledger.drafts import Draft
from daling.ledger.file import Ledger
from daling.play import intake
from daling.play.actions import Action, Record
from daling.play.actions.base import expect
from daling.play.lineup import Give
from daling.play.outcomes import Outcome
from daling.play.prompts import Matter, Prompt, next_prompt
from daling.play.review import Review
from daling.teaching import collecting
from scorer.deals import Deal
from vision.internal import Sight


def draft_of(db: Connection, sight: Sight, ledger: Ledger) -> Draft:
    """Its hands have the owners that the seats suggest, as guesses."""
    begun = intake.take_in(db, [intake.recognised(sight.photo, sight.examination, collecting.is_on(ledger))])
    draft = drafts.load_draft(db, begun.draft)
    playing = games.load_game(db).playing  # which may have changed since the look
    if len(draft.sheet.hands) == len(sight.owners):
        for hand, owner in zip(draft.sheet.hands, sight.owners, strict=True):
            if owner in playing:
                hand.owner, hand.guessed = owner, True
        drafts.save_draft(db, draft)
    return drafts.load_draft(db, draft.id)


def waiting_draft(db: Connection, deal: Deal) -> Draft | None:
    """An unfinished round of this game with this deal, perhaps from before the app was restarted."""
    game = games.load_game(db)
    new = [one for one in drafts.open_drafts(db) if not (one.corrects or one.reenters)]
    unfinished = [one for one in new if one.game == game.id]
    return next((one for one in unfinished if deal.resembles(one.sheet.deal())), None)


def open_question(review: Review) -> Prompt | None:
    """What a draft still asks, other than whose the hands are. That question comes last of all."""
    prompt = next_prompt(review, words_in("en"))
    is_seated = all(hand.owner is not None for hand in review.sheet.hands)
    return None if prompt and prompt.matter is Matter.OWNER and is_seated else prompt


@dataclass(frozen=True)
class RecordAsShown(Action):
    """A tap on a screen that names each taker beside their tiles, and so confirms those owners."""

    draft: str
    revision: int
    game_revision: int

    def run(self, db: Connection) -> Outcome:
        revision = self.revision
        if draft := drafts.find_draft(db, self.draft):
            expect(self.revision, draft.revision)
            review = Review.of(db, draft)
            if not open_question(review):
                for hand, owner in [(hand, review.owner_of(hand)) for hand in review.unconfirmed_takers]:
                    assert owner is not None
                    Give(hand.id, owner).apply(db, review)
                drafts.save_draft(db, draft)
                revision = drafts.load_draft(db, self.draft).revision
        return Record(self.draft, revision, self.game_revision).run(db)


@dataclass(frozen=True)
class RecordUnattended(Record):
    """At the end of a countdown. Nobody has confirmed the owners, so they are stored as guessed."""

    def is_ready(self, review: Review) -> bool:
        return not open_question(review)
