"""What each screen shows, gathered from the ledger."""

from collections.abc import Callable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from daling.drawing.chart import chart
from daling.language import Words
from daling.ledger import drafts, games, rounds
from daling.phone.addresses import place, spell_slot
from daling.play import prompts
from daling.play.grid import draft_grid, round_grid
from daling.play.latest import latest_round
from daling.play.names import names_in
from daling.play.owed import owed_against
from daling.play.review import Review

Query = dict[str, str]

_ROUNDS_A_PAGE = 10
_CHART_POINTS = 40


@dataclass(frozen=True)
class View:
    template: str
    values: dict[str, Any]
    location: str = ""  # set where the screen is not the one asked for


def view_of(db: Connection, query: Query, words: Words) -> View:
    return _VIEWS.get(query.get("view", ""), _play)(db, query, words)


def _whole(query: Query, key: str) -> int | None:
    text = query.get(key, "")
    return int(text) if text.isdecimal() and len(text) < 16 else None


def _of_game(game: games.Game, words: Words) -> dict[str, Any]:
    return {"game": game, "names": names_in(game, words)}


def _just_discarded(db: Connection, query: Query) -> list[str]:
    listed = query.get("discarded", "").split(",")
    return [draft.id for draft in drafts.discarded_drafts(db) if draft.id in listed]


def _play(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    opened, discarded = drafts.open_drafts(db), drafts.discarded_drafts(db)
    corrected = {one.corrects for one in opened + discarded if one.corrects}
    values = {
        "drafts": opened,
        "discarded": discarded,
        "just_discarded": _just_discarded(db, query),
        "round_numbers": {one: rounds.load_round(db, one).number for one in corrected},
        "balances": rounds.balances_after(db, game, game.rounds),
    }
    return View("play", _of_game(game, words) | values)


def _draft(db: Connection, query: Query, words: Words) -> View:
    draft_id = query.get("id", "")
    if rounds.find_round(db, draft_id):
        return View("round", _round(db, query, words).values, place("round", id=draft_id))
    review = Review.of(db, drafts.load_draft(db, draft_id))
    sheet, prompt = review.sheet, prompts.next_prompt(review, words)
    owed = []
    if review.corrects and review.net and not prompt:
        owed = owed_against(review.corrects.states, review.net, words)
    values = {
        "review": review,
        "draft": review.draft,
        "sheet": sheet,
        "grid": draft_grid(review, words),
        "prompt": prompt,
        "lineup": prompts.lineup_in_words(review, words),
        "owed": owed,
        "other_drafts": len(drafts.open_drafts(db)) - 1,
        "piece": sheet.find_piece(_whole(query, "piece")),
        "hand": sheet.find_hand(_whole(query, "hand")),
        "panel": _panel(review, query, words),
    }
    return View("draft", _of_game(review.game, words) | values)


def _panel(review: Review, query: Query, words: Words) -> prompts.Prompt | None:
    """The question that a person has opened over a draft, by tapping a tile, a gap or a name."""
    sheet = review.sheet
    if piece := sheet.find_piece(_whole(query, "piece")):
        return prompts.which_tile(review, piece, words)
    if hand := sheet.find_hand(_whole(query, "hand")):
        return prompts.whose_hand(review, hand, words)
    for gap in sheet.gaps():
        if spell_slot(gap) == query.get("gap"):
            return prompts.which_is_missing(review, gap, words)
    return prompts.who_is_playing(review, words) if "lineup" in query else None


def _round(db: Connection, query: Query, words: Words) -> View:
    recorded = rounds.load_round(db, query.get("id", ""))
    game = games.load_game(db, recorded.game)
    values = {
        "recorded": recorded,
        "sheet": recorded.sheet,
        "grid": round_grid(recorded, game, words),
        "owed": owed_against(recorded.states[:-1], recorded.counted, words),
        "is_current": game.id == games.load_game(db).id,
        "recorded_again": rounds.recorded_again(db, game, recorded),
        "newer": _newer(db, game, recorded),
        "just_discarded": _just_discarded(db, query),
    }
    return View("round", _of_game(game, words) | values)


def _newer(db: Connection, game: games.Game, recorded: rounds.Recorded) -> str:
    """The address of the latest round of the game, if it is not this one."""
    latest = latest_round(db, game)
    if not latest or latest.id == recorded.id:
        return ""
    return place("draft" if isinstance(latest, drafts.Draft) else "round", id=latest.id)


def _score(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    last = min(max(_whole(query, "last") or game.rounds, 1), game.rounds)
    numbers = sorted({round(game.rounds * step / _CHART_POINTS) for step in range(_CHART_POINTS + 1)})
    history = {number: rounds.balances_after(db, game, number) for number in numbers}
    values = {
        "balances": history[game.rounds],
        "chart": chart(history) if game.rounds else None,
        "history": list(rounds.rounds_between(db, game, last - _ROUNDS_A_PAGE + 1, last))[::-1],
        "older": max(last - _ROUNDS_A_PAGE, 0),
        "newer": last + _ROUNDS_A_PAGE if last < game.rounds else 0,
    }
    return View("score", _of_game(game, words) | values)


def _players(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    # "Saved" is true only until something else changes.
    saved = query.get("saved") if _whole(query, "revision") == game.revision else None
    return View("players", _of_game(game, words) | {"statuses": list(games.Status), "saved": saved})


def _rules(db: Connection, _: Query, __: Words) -> View:
    return View("rules", {"rules": games.load_game(db).rules})


def _more(db: Connection, query: Query, words: Words) -> View:
    entries = [_of_game(game, words) for game in games.all_games(db)]
    return View("more", {"games": entries, "deleting": _whole(query, "delete")})


_VIEWS: dict[str, Callable[[Connection, Query, Words], View]] = {
    "draft": _draft,
    "round": _round,
    "score": _score,
    "players": _players,
    "rules": _rules,
    "more": _more,
}
