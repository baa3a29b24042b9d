"""What every screen's view is made of."""

from dataclasses import dataclass
from typing import Any

from daling.language import Words
from daling.ledger.games import Game
from daling.score.names import names_in

Query = dict[str, str]


@dataclass(frozen=True)
class View:
    template: str
    values: dict[str, Any]
    location: str = ""  # set where the screen is not the one asked for
    complete: bool = True  # False while part of it is being worked out, so that the page asks again


def whole(query: Query, key: str) -> int | None:
    text = query.get(key, "")
    return int(text) if text.isdecimal() and len(text) < 16 else None


def of_game(game: Game, words: Words) -> dict[str, Any]:
    return {"game": game, "names": names_in(game, words)}
