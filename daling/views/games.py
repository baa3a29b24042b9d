"""The list of games, a page at a time."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import games
from daling.ledger.games import Game
from daling.score.names import names_in
from daling.score.standings import title_of

_GAMES_A_PAGE = 10


@dataclass(frozen=True)
class Listed:
    game: Game
    title: str
    details: list[str]  # how many rounds, and who played


@dataclass(frozen=True)
class GameList:
    games: list[Listed]  # the current one first, and then the latest
    current: int
    page: int  # from 0
    last_page: int


def game_list(db: Connection, words: Words, page: int = 0) -> GameList:
    ids = games.listed_games(db)
    last_page = (len(ids) - 1) // _GAMES_A_PAGE
    page = min(page, last_page)
    shown = [games.load_game(db, game) for game in ids[page * _GAMES_A_PAGE :][:_GAMES_A_PAGE]]
    return GameList([_listed(game, words) for game in shown], ids[0], page, last_page)


def _listed(game: Game, words: Words) -> Listed:
    names = names_in(game, words)
    players = [names[member.id] for member in game.members]
    return Listed(game, title_of(game), [words("score.rounds", count=game.rounds), *players])
