"""Entering tiles faster than the page redraws. Each click moves on the revision that the next one needs."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger import drafts
from daling.ledger.drafts import Draft
from daling.outcomes import Outcome
from daling.play.actions import Action, EditDraft
from daling.play.edits import EnterTile


@dataclass
class Keypad:
    """Lasts while nothing but its own keys changes the draft, so another screen's change is still noticed."""

    draft: str
    first_revision: int
    revision: int

    def is_for(self, draft: Draft) -> bool:
        return draft.id == self.draft and self.first_revision <= draft.revision <= self.revision


@dataclass(frozen=True)
class PressKey(Action):
    keypad: Keypad
    edit: EnterTile

    def run(self, db: Connection) -> Outcome:
        keypad = self.keypad
        outcome = EditDraft(keypad.draft, keypad.revision, self.edit).run(db)
        keypad.revision = drafts.load_draft(db, keypad.draft).revision
        return outcome
