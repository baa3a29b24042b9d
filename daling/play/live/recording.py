"""A camera's round as a draft, and its recording at the end of a countdown."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger import drafts, games
from daling.ledger.drafts import Draft
from daling.ledger.file import Ledger
from daling.play import intake
from daling.play.actions import Record
from daling.play.prompts import Prompt, next_prompt
from daling.play.review import Review
from daling.sheet import Hand
from daling.teaching import collecting
from scorer.deals import Deal
from vision.internal import Sight

LIVE_CAMERA = "live"


def draft_of(db: Connection, sight: Sight, ledger: Ledger) -> Draft:
    """Its hands have the owners that the seats suggest, as guesses."""
    found = intake.recognised(sight.photo, sight.examination, collecting.is_on(ledger))
    draft = drafts.load_draft(db, intake.take_in(db, [found], camera=LIVE_CAMERA).draft)
    playing = games.load_game(db).playing  # which may have changed since the look
    if len(draft.sheet.hands) == len(sight.owners):
        for hand, owner in zip(draft.sheet.hands, sight.owners, strict=True):
            if owner in playing:
                hand.owner, hand.guessed = owner, True
    if any(hand.owner is None for hand in draft.sheet.hands):  # The camera may have moved.
        draft.sheet.camera = None
    drafts.save_draft(db, draft)
    return drafts.load_draft(db, draft.id)


def waiting_draft(db: Connection, deal: Deal) -> Draft | None:
    """An unfinished round of this game with this deal, perhaps from before the app was restarted."""
    game = games.load_game(db)
    new = [one for one in drafts.open_drafts(db) if not (one.corrects or one.reenters)]
    unfinished = [one for one in new if one.game == game.id]
    return next((one for one in unfinished if deal.resembles(one.sheet.deal())), None)


def open_question(review: Review) -> Prompt | None:
    return next_prompt(review, words_in("en"))


@dataclass(frozen=True)
class RecordUnattended(Record):
    """At the end of a countdown. Nobody has confirmed the owners, so they are stored as guessed."""

    def vouches_for(self, review: Review) -> list[Hand]:
        return []
