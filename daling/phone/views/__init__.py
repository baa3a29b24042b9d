"""From the address of a screen to its template and its view."""

from collections.abc import Callable
from sqlite3 import Connection

from daling.language import Words
from daling.phone.views import evening, round
from daling.phone.views.view import Query, View

__all__ = ["View", "view_of"]

_VIEWS: dict[str, Callable[[Connection, Query, Words], View]] = {
    "draft": round.draft,
    "round": round.recorded_round,
    "score": evening.game_score,
    "evening": evening.finished,
    "standings": evening.all_time,
    "more": evening.more,
    "set-aside": evening.set_aside,
    "players": evening.players,
    "regulars": evening.everyone,
    "person": evening.person,
    "rules": evening.rules,
    "practice": evening.practice,
    "adviser": evening.adviser,
}


def view_of(db: Connection, query: Query, words: Words) -> View:
    return _VIEWS.get(query.get("view", ""), round.play)(db, query, words)
