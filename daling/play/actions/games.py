"""Starting, naming, reopening and deleting games, and their house rules."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.action import Action, GameAction, expect, expect_current
from daling.ledger import games
from daling.ledger.games import Game
from daling.outcomes import Done, Outcome
from daling.score.names import entered_title
from scorer import HouseRules

STAKE_PRESETS = (HouseRules().stakes, (1, 2, 3))


@dataclass(frozen=True)
class NewGame(Action):
    game: int  # the one being played

    def run(self, db: Connection) -> Outcome:
        current = games.load_game(db)
        expect(self.game, current.id)
        games.start_game(db, after=current)
        games.drop_empty_games(db)
        return Done()


@dataclass(frozen=True)
class NameGame(GameAction):
    name: str

    def change(self, db: Connection, game: Game) -> None:
        games.set_name(db, game, entered_title(self.name))


@dataclass(frozen=True)
class Reopen(GameAction):
    def change(self, db: Connection, game: Game) -> None:
        games.reopen_game(db, game)


@dataclass(frozen=True)
class DeleteGame(GameAction):
    rounds: int  # as many as the person was told would go

    def change(self, db: Connection, game: Game) -> None:
        expect(self.rounds, game.rounds)
        games.delete_game(db, game)


@dataclass(frozen=True)
class SetRules(GameAction):
    rules: HouseRules

    def change(self, db: Connection, game: Game) -> None:
        expect_current(db, game)
        games.set_rules(db, game, self.rules)


@dataclass(frozen=True)
class SetHints(GameAction):
    hints: bool

    def change(self, db: Connection, game: Game) -> None:
        games.set_hints(db, game, self.hints)
