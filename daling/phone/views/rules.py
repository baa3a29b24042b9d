"""The Rules screen, with its practice deal."""

import random
from sqlite3 import Connection

from daling.advice.practice import PICKS, Practice
from daling.language import Words
from daling.ledger import games
from daling.phone.views.view import Query, View, whole
from scorer.advice import MOST_OPPONENTS
from scorer.rounds import HAND_SIZE
from scorer.tiles import FACES

_DEALS = 1_000_000
_PLACES = {str(place): place for place in range(HAND_SIZE)}


def rules(db: Connection, query: Query, _: Words) -> View:
    game = games.load_game(db)
    # The deal and the picks are in the address, a digit for each picked tile, so nothing is stored.
    picked = tuple(_PLACES[digit] for digit in dict.fromkeys(query.get("picked", "")) if digit in _PLACES)
    opponents = min(max(len(game.playing) - 1, 1), MOST_OPPONENTS)
    deal = whole(query, "deal") or game.id
    values = {
        "rules": game.rules,
        "practice": Practice(deal, picked[:PICKS], opponents, game.rules),
        "practising": "deal" in query,
        "next_deal": random.randrange(1, _DEALS),
        "by_copies": {copies: [face for face in FACES if face.copies == copies] for copies in (2, 1)},
    }
    return View("rules", values)
