"""People from earlier games, whom this one can take with a tap."""

from sqlite3 import Connection

from daling.ledger import games, people
from daling.ledger.games import Game, Status
from daling.likeness import likeness
from daling.score.names import as_known, entered_names
from scorer.rounds import MOST_PLAYERS


def not_in(db: Connection, game: Game) -> list[str]:
    """Those who played most lately come first."""
    present = {likeness(member.name) for member in game.members}
    return [name for name in people.known_names(db) if likeness(name) not in present]


def last_time(db: Connection, game: Game) -> list[str]:
    """The players to offer a game that has none yet."""
    return list(last_lineup(db, game))


def last_lineup(db: Connection, game: Game) -> dict[str, Status]:
    """Everyone plays if there is room. If not, those who left stay away, and those who sat out begin so."""
    played = [] if game.members else games.played_games(db)
    if not played:
        return {}
    named = [member for member in games.load_game(db, played[-1].id).members if member.name]
    if len(named) > MOST_PLAYERS:
        named = [member for member in named if member.status is not Status.LEFT]
    return {member.name: member.status if len(named) > MOST_PLAYERS else Status.PLAYING for member in named}


def add_by_name(db: Connection, game: Game, typed: str, status: Status = Status.PLAYING) -> int:
    """A name that looks like a regular's is that regular."""
    [name] = entered_names([typed], game.members)
    return games.add_member(db, game, as_known(name, people.known_names(db)), status)
