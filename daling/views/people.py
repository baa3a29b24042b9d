"""This game's players, everyone who has played, and one of them."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import games, merges, people, rounds
from daling.ledger.games import Game
from daling.play.seating import ring_of
from daling.refusal import RefusalError
from daling.score import regulars
from daling.score.names import names_in
from daling.score.transfers import Party
from daling.views.look import player_colours

_REGULARS_OFFERED = 12  # any other is found by typing their name


@dataclass(frozen=True)
class Players:
    game: Game
    names: dict[Party, str]
    colours: dict[int, str]
    removable: set[int]  # those whom no round or payment names
    last_time: list[str]  # for a game that has no players yet
    regulars: list[str]  # who are not in this game, the latest first
    seats: str  # who sits where, once the table has said

    @property
    def offered(self) -> list[str]:
        return self.regulars[:_REGULARS_OFFERED]


@dataclass(frozen=True)
class Everyone:
    people: list[str]
    merges: list[merges.Merge]  # that can be undone


@dataclass(frozen=True)
class Person:
    person: str
    others: list[str]
    into: str | None  # whom they are about to be merged into
    payments: int  # between those two


def players(db: Connection, words: Words) -> Players:
    game = games.load_game(db)
    return Players(
        game,
        names_in(game, words),
        player_colours(game),
        removable={member.id for member in game.members} - people.with_a_past(db, game),
        last_time=regulars.last_time(db, game),
        regulars=regulars.not_in(db, game),
        seats=_seats(db, game, words),
    )


def _seats(db: Connection, game: Game, words: Words) -> str:
    names, ring = names_in(game, words), ring_of(game.playing, rounds.recent_seatings(db, game))
    return words("players.seats", names=words.listing([names[player] for player in ring])) if ring else ""


def everyone(db: Connection) -> Everyone:
    return Everyone(sorted(people.known_names(db), key=str.casefold), merges.undoable(db))


def person(db: Connection, name: str, into: str | None = None) -> Person:
    known = sorted(people.known_names(db), key=str.casefold)
    if name not in known:
        raise RefusalError("gone")
    others = [one for one in known if one != name]
    into = into if into in others else None
    return Person(name, others, into, merges.payments_between(db, name, into) if into else 0)
