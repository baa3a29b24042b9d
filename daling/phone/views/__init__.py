"""What each screen shows, gathered from the ledger."""

from collections.abc import Callable
from sqlite3 import Connection

from daling.language import Words
from daling.phone.views import players, round, rules, score
from daling.phone.views.view import Query, View

__all__ = ["View", "view_of"]

_VIEWS: dict[str, Callable[[Connection, Query, Words], View]] = {
    "draft": round.draft,
    "round": round.recorded_round,
    "score": score.score,
    "standings": score.all_time,
    "more": score.more,
    "set-aside": score.set_aside,
    "players": players.players,
    "regulars": players.everyone,
    "person": players.person,
    "rules": rules.rules,
}


def view_of(db: Connection, query: Query, words: Words) -> View:
    return _VIEWS.get(query.get("view", ""), round.play)(db, query, words)
