"""What a person can do about a row that was set aside."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.action import Action
from daling.ledger import drafts, games, rounds, set_aside
from daling.ledger.set_aside import Part
from daling.outcomes import AtDraft, Done, Outcome
from daling.play.actions.rounds import blank_sheet
from daling.play.edits import require
from daling.score.damage import can_enter_again


@dataclass(frozen=True)
class EnterAgain(Action):
    """Begin a draft with all that can still be read. A round's takes its place when it is recorded."""

    entry: int

    def run(self, db: Connection) -> Outcome:
        entry = set_aside.load(db, self.entry)
        require(can_enter_again(entry))
        for draft in drafts.open_drafts(db):
            if draft.reenters == entry.id:
                return AtDraft(draft.id)
        game = games.load_game(db, entry.game)
        sheet = entry.sheet or blank_sheet(len(entry.players or game.playing))
        for player in drafts.players_of(sheet):
            if not game.find_member(player):
                sheet.replace_player(player, None)
        if entry.part is Part.ROUND:
            return AtDraft(drafts.begin_draft(db, game, sheet, reenters=entry.id, rules=entry.rules).id)
        corrects = rounds.find_round(db, str(entry.kept.get("corrects")))
        if corrects and corrects.game == game.id:
            draft = drafts.begin_draft(db, game, sheet if entry.sheet else corrects.sheet, corrects)
        else:
            awaited = [
                one.id for one in set_aside.listed(db) if (one.part, one.game) == (Part.ROUND, game.id)
            ]
            reenters = next((one for one in awaited if one == entry.kept.get("reenters")), None)
            draft = drafts.begin_draft(db, game, sheet, reenters=reenters, rules=entry.rules)
        set_aside.hand_over(db, entry, draft.id)
        return AtDraft(draft.id)


@dataclass(frozen=True)
class Dismiss(Action):
    """Stop telling of it, or begin again. The row itself stays in the file."""

    entry: int
    dismissed: bool = True

    def run(self, db: Connection) -> Outcome:
        set_aside.set_discarded(db, set_aside.load(db, self.entry), self.dismissed)
        return Done()
