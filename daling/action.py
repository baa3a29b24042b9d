"""What every action is made of. A view makes one and calls `perform`.

An action carries the revision of what its screen showed, and is refused if that has changed since.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from sqlite3 import Connection

from daling.ledger import games, requests
from daling.ledger.games import Game
from daling.outcomes import Done, Outcome
from daling.refusal import RefusalError


class Action(ABC):
    @abstractmethod
    def run(self, db: Connection) -> Outcome: ...


def perform(db: Connection, action: Action) -> Outcome:
    """Raises `RefusalError` if it cannot be done; leaving the transaction by that error undoes any part."""
    outcome = action.run(db)
    requests.note_change(db)
    return outcome


@dataclass(frozen=True)
class GameAction(Action):
    game: int
    game_revision: int

    def run(self, db: Connection) -> Outcome:
        game = games.load_game(db, self.game)
        expect(self.game_revision, game.revision)
        self.change(db, game)
        return Done()

    @abstractmethod
    def change(self, db: Connection, game: Game) -> None: ...


def expect_current(db: Connection, game: Game) -> None:
    """Players and rules are set for the rounds to come, so a game that has been put aside is not meant."""
    expect(game.id, games.load_game(db).id)


def expect(shown: int, current: int) -> None:
    if shown != current:
        raise RefusalError("stale")
