"""The screens of people: this game's players, everyone who has played, and one of them."""

from sqlite3 import Connection

from daling.language import Words
from daling.ledger import games, merges, people
from daling.phone.views.view import Query, View, of_game, whole
from daling.play.actions.games import STAKE_PRESETS
from daling.refusal import RefusalError
from daling.score import regulars

_REGULARS_OFFERED = 12  # any other is found by typing their name


def players(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    values = {
        "statuses": list(games.Status),
        # "Saved" is true only until something else changes.
        "saved": query.get("saved") if whole(query, "revision") == game.revision else None,
        "with_rounds": people.with_a_past(db, game),
        "last_time": regulars.last_time(db, game),
        "regulars": regulars.not_in(db, game),
        "offered": _REGULARS_OFFERED,
        "presets": STAKE_PRESETS,
    }
    return View("players", of_game(game, words) | values)


def everyone(db: Connection, _: Query, __: Words) -> View:
    names = sorted(people.known_names(db), key=str.casefold)
    return View("regulars", {"people": names, "merges": merges.undoable(db)})


def person(db: Connection, query: Query, _: Words) -> View:
    name, known = query.get("id", ""), people.known_names(db)
    if name not in known:
        raise RefusalError("gone")
    others = sorted((one for one in known if one != name), key=str.casefold)
    into = query["into"] if query.get("into") in others else None
    payments = merges.payments_between(db, name, into) if into else 0
    return View("person", {"person": name, "others": others, "into": into, "payments": payments})
