"""What each screen shows, gathered from the ledger."""

from collections.abc import Callable
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from daling.explain import Explanation
from daling.language import Words
from daling.ledger import drafts, games, rounds
from daling.phone.drawing import chart
from daling.play.names import names_in
from daling.play.places import place
from daling.play.review import Review
from daling.sheet import Sheet
from scorer import HouseRules, settle
from scorer.rounds import Group
from scorer.settlement import perfect_split

Query = dict[str, str]

_DRAFTS_OFFERED = 3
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
    return int(text) if text.removeprefix("-").isdecimal() and len(text) < 16 else None


def _of_game(game: games.Game, words: Words) -> dict[str, Any]:
    return {"game": game, "names": names_in(game, words)}


def _of_sheet(sheet: Sheet, rules: HouseRules, labels: list[str], words: Words) -> dict[str, Any]:
    explanation = None
    missed: dict[int, tuple[Group, ...] | None] = {}
    if not sheet.problems():
        settlement = settle(played := sheet.to_round(rules))
        explanation = Explanation(settlement, labels, words)
        losers = (seat for seat in range(len(labels)) if seat not in settlement.absolute.matched)
        missed = {seat: perfect_split(played.players[seat].tiles, played.target) for seat in losers}
    return {"sheet": sheet, "labels": labels, "explanation": explanation, "missed": missed}


def _play(db: Connection, _: Query, words: Words) -> View:
    game = games.load_game(db)
    balances = rounds.balances_after(db, game, game.rounds)
    return View(
        "play",
        _of_game(game, words)
        | {"drafts": drafts.latest_drafts(db, game, _DRAFTS_OFFERED), "balances": balances},
    )


def _draft(db: Connection, query: Query, words: Words) -> View:
    draft_id = query.get("id", "")
    if rounds.find_round(db, draft_id):
        return View("round", _round(db, query, words).values, place("round", id=draft_id))
    review = Review.of(db, drafts.load_draft(db, draft_id))
    sheet, values = review.sheet, _of_game(review.game, words)
    stand_in = "app.hand" if review.game.members else "app.player"
    labels = [
        values["names"][owner] if owner else words(stand_in, number=hand)
        for hand, owner in enumerate(sheet.owners, 1)
    ]
    difference = None
    if review.corrects and not sheet.problems() and all(sheet.owners):
        difference = rounds.change(review.corrects.net, rounds.net_of(sheet, review.rules))
    piece, naming = _whole(query, "piece"), _whole(query, "naming")
    values |= _of_sheet(sheet, review.rules, labels, words) | {
        "review": review,
        "draft": review.draft,
        "difference": difference,
        "piece": None if piece is None else sheet.piece(piece),
        "slot": (_whole(query, "hand"), _whole(query, "group")),
        "naming": naming if naming in range(len(labels)) and review.game.members else None,
    }
    return View("draft", values)


def _round(db: Connection, query: Query, words: Words) -> View:
    recorded = rounds.load_round(db, query.get("id", ""))
    values = _of_game(games.load_game(db, recorded.game), words)
    labels = [values["names"][player] for player in recorded.net]
    return View(
        "round", values | _of_sheet(recorded.sheet, recorded.rules, labels, words) | {"recorded": recorded}
    )


def _score(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    last = min(max(_whole(query, "last") or game.rounds, 1), game.rounds)
    numbers = sorted({round(game.rounds * step / _CHART_POINTS) for step in range(_CHART_POINTS + 1)})
    history = {number: rounds.balances_after(db, game, number) for number in numbers}
    return View(
        "score",
        _of_game(game, words)
        | {
            "balances": history[game.rounds],
            "chart": chart(history) if game.rounds else None,
            "history": list(rounds.rounds_between(db, game, last - _ROUNDS_A_PAGE + 1, last))[::-1],
            "older": max(last - _ROUNDS_A_PAGE, 0),
            "newer": last + _ROUNDS_A_PAGE if last < game.rounds else 0,
        },
    )


def _players(db: Connection, _: Query, words: Words) -> View:
    return View("players", _of_game(games.load_game(db), words) | {"statuses": games.STATUSES})


def _more(db: Connection, query: Query, words: Words) -> View:
    return View(
        "more",
        {
            "games": [_of_game(game, words) for game in games.all_games(db)],
            "deleting": _whole(query, "delete"),
        },
    )


_VIEWS: dict[str, Callable[[Connection, Query, Words], View]] = {
    "draft": _draft,
    "round": _round,
    "score": _score,
    "players": _players,
    "rules": lambda *_: View("rules", {}),
    "more": _more,
}
