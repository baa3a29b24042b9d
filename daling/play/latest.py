"""Which round is on the table now."""

from sqlite3 import Connection

from daling.ledger import drafts, rounds
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded


def latest_round(db: Connection, game: Game) -> Draft | Recorded | None:
    """The newest draft that was begun since the last round was recorded, or else that round."""
    last = next(rounds.rounds_between(db, game, game.rounds, game.rounds), None)
    for draft in drafts.open_drafts(db):
        is_new = not draft.corrects and not draft.reenters
        if draft.game == game.id and is_new and not (last and draft.begun < last.recorded):
            return draft
    return last
