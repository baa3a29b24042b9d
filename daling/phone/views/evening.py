"""The screens that are not a round's. Each reads its address, and hands a view to its template."""

from sqlite3 import Connection

from daling.advice.adviser import Adviser
from daling.advice.practice import Practice, new_deal, opponents_in
from daling.drawing.chart import chart
from daling.language import Words
from daling.ledger import games
from daling.phone.views.view import Query, View, whole
from daling.play.actions.games import STAKE_PRESETS
from daling.score import damage
from daling.views import evening, people, score, splits, standings
from daling.views.games import game_list
from daling.views.look import player_colours
from daling.views.rules import rule_book
from scorer.advice import MOST_OPPONENTS
from scorer.rounds import HAND_SIZE
from scorer.tiles import FACES

_PLACES = {str(place): place for place in range(HAND_SIZE)}
_FACES = {str(face): face for face in FACES}


def game_score(db: Connection, query: Query, words: Words) -> View:
    asked = whole(query, "id")
    shown = score.score(db, words, asked, whole(query, "last"))
    values = {
        "which": {} if asked is None else {"id": asked},  # for the addresses that stay in this game
        "chart": chart(shown.by_round) if shown.game.rounds else None,
        "colours": player_colours(shown.game),
        "last_evening": evening.last_evening(db, words),
    }
    return View("score", vars(shown) | values)


def finished(db: Connection, query: Query, words: Words) -> View:
    return View("evening", vars(evening.evening(db, words, whole(query, "id"))))


def all_time(db: Connection, _: Query, words: Words) -> View:
    return View("standings", vars(standings.table(db, words)))


def set_aside(db: Connection, _: Query, words: Words) -> View:
    return View("set_aside", {"notices": damage.notices(db, words)})


def more(db: Connection, query: Query, words: Words) -> View:
    values = {"has_set_aside": bool(damage.notices(db, words)), "deleting": whole(query, "delete")}
    return View("more", vars(game_list(db, words, whole(query, "page") or 0)) | values)


def players(db: Connection, query: Query, words: Words) -> View:
    shown = people.players(db, words)
    values = {
        "offered": shown.offered,
        "statuses": list(games.Status),
        "presets": STAKE_PRESETS,
        # "Saved" is true only until something else changes.
        "saved": query.get("saved") if whole(query, "revision") == shown.game.revision else None,
    }
    return View("players", vars(shown) | values)


def everyone(db: Connection, _: Query, __: Words) -> View:
    return View("regulars", vars(people.everyone(db)))


def person(db: Connection, query: Query, _: Words) -> View:
    return View("person", vars(people.person(db, query.get("id", ""), query.get("into"))))


def rules(db: Connection, _: Query, words: Words) -> View:
    return View("rules", vars(rule_book(games.load_game(db).rules, words)))


def practice(db: Connection, query: Query, _: Words) -> View:
    """The deal and the picks are in the address, a digit for each picked tile, so nothing is stored."""
    game = games.load_game(db)
    picked = tuple(_PLACES[digit] for digit in dict.fromkeys(query.get("picked", "")) if digit in _PLACES)
    deal = Practice(whole(query, "deal") or game.id, picked, opponents_in(game), game.rules)
    return View("practice", {"practice": deal, "next_deal": new_deal(), "splits": splits})


def adviser(db: Connection, query: Query, _: Words) -> View:
    game = games.load_game(db)
    tiles = [_FACES[name] for name in query.get("tiles", "").split() if name in _FACES]
    opponents = min(whole(query, "against") or opponents_in(game), MOST_OPPONENTS)
    return View("adviser", {"adviser": Adviser.of(tiles, opponents, game.rules), "splits": splits})
