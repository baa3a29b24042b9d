"""The screens of whole games: one game's score, the standings, and the list of games."""

from sqlite3 import Connection

from daling.drawing.chart import chart
from daling.language import Words
from daling.ledger import games, people, results, rounds
from daling.ledger.codec import Chips
from daling.ledger.games import Game
from daling.phone.views.view import Query, View, of_game, whole
from daling.score import damage, standings
from daling.score.debts import debts_in
from daling.score.transfers import HOUSE, Party, with_house

_ROUNDS_A_PAGE = 10
_GAMES_A_PAGE = 10
_CHART_POINTS = 40


def score(db: Connection, query: Query, words: Words) -> View:
    asked = whole(query, "id")
    game, current = games.load_game(db, asked), games.load_game(db)
    last = min(max(whole(query, "last") or game.rounds, 1), game.rounds)
    history, debts = standings.chips_by_round(db, game, _CHART_POINTS), debts_in(db, game)
    values = {
        "which": {} if asked is None else {"id": asked},  # for the addresses that stay in this game
        "is_current": game.id == current.id,
        "balances": history[game.rounds],
        "chart": chart(history) if game.rounds else None,
        "debts": debts,
        "parties": _parties(db, game, history[game.rounds]),
        "damage": damage.open_notices(db, words, game.id),
        "summary": standings.summary(game, standings.of_game(db, game, words), debts, words),
        "history": list(rounds.rounds_between(db, game, last - _ROUNDS_A_PAGE + 1, last))[::-1],
        "older": max(last - _ROUNDS_A_PAGE, 0),
        "newer": last + _ROUNDS_A_PAGE if last < game.rounds else 0,
    }
    return View("score", of_game(game, words) | values)


def _parties(db: Connection, game: Game, balances: Chips) -> list[Party]:
    """Those who may have paid or been paid."""
    players = people.with_a_past(db, game)
    return [party for party in with_house(balances) if party in players or party is HOUSE]


def all_time(db: Connection, _: Query, words: Words) -> View:
    values = {"standings": standings.all_time(results.tallies(db)), "damage": damage.open_notices(db, words)}
    return View("standings", values)


def set_aside(db: Connection, _: Query, words: Words) -> View:
    return View("set_aside", {"notices": damage.notices(db, words)})


def more(db: Connection, query: Query, words: Words) -> View:
    listed = games.listed_games(db)
    last_page = (len(listed) - 1) // _GAMES_A_PAGE
    page = min(whole(query, "page") or 0, last_page)
    shown = listed[page * _GAMES_A_PAGE :][:_GAMES_A_PAGE]
    values = {
        "games": [of_game(games.load_game(db, game), words) for game in shown],
        "current": listed[0],
        "has_set_aside": bool(damage.notices(db, words)),
        "page": page,
        "last_page": last_page,
        "deleting": whole(query, "delete"),
    }
    return View("more", values)
