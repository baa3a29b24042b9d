"""Who is in a game, and who they are in other games."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.action import Action, GameAction, expect_current
from daling.ledger import games, merges, people
from daling.ledger.games import Game, Status
from daling.likeness import likeness
from daling.outcomes import Done, Outcome
from daling.refusal import RefusalError
from daling.score import regulars
from daling.score.names import as_known, entered_names


@dataclass(frozen=True)
class AddPlayer(GameAction):
    name: str = ""

    def change(self, db: Connection, game: Game) -> None:
        expect_current(db, game)
        regulars.add_by_name(db, game, self.name)


@dataclass(frozen=True)
class SamePlayers(GameAction):
    """Begin with the players of the last game."""

    def change(self, db: Connection, game: Game) -> None:
        expect_current(db, game)
        for name, status in regulars.last_lineup(db, game).items():
            games.add_member(db, game, name, status)


@dataclass(frozen=True)
class RemovePlayer(GameAction):
    player: int

    def change(self, db: Connection, game: Game) -> None:
        people.remove_member(db, game, self.player)


@dataclass(frozen=True)
class SetStatus(GameAction):
    player: int
    status: Status

    def change(self, db: Connection, game: Game) -> None:
        expect_current(db, game)
        games.set_status(db, game, self.player, self.status)


@dataclass(frozen=True)
class Rename(GameAction):
    """Say who a game's players are. Typing Cy over Bo must not hand Cy all of Bo's other games."""

    names: dict[int, str]

    def change(self, db: Connection, game: Game) -> None:
        # Only a changed name is checked: an older ledger may hold both Ann and ann.
        changed = [one for one in game.members if self.names.get(one.id, one.name) != one.name]
        others = [one for one in game.members if one not in changed]
        names = entered_names([self.names[member.id] for member in changed], others)
        known = people.known_names(db)
        for member, name in zip(changed, names, strict=True):
            if member.name and not name and member.id in people.with_a_past(db, game):
                raise RefusalError("name-needed", name=member.name)  # The standings know people by name.
            if name and name not in known and likeness(name) == likeness(member.name):
                people.rename(db, member.name, name)  # the same person, in a better spelling
            else:
                games.rename_member(db, game, member.id, as_known(name, known))


@dataclass(frozen=True)
class RenamePerson(Action):
    """In every game."""

    person: str
    name: str

    def run(self, db: Connection) -> Outcome:
        others = _everyone_but(db, self.person)
        [name] = entered_names([self.name], [])
        if not name:
            raise RefusalError("bad-name")
        if name != self.person and as_known(name, others) in others:
            raise RefusalError("name-taken", name=as_known(name, others))
        people.rename(db, self.person, name)
        return Done()


@dataclass(frozen=True)
class MergePerson(Action):
    """`person` is a duplicate, and all their games become those of `into`."""

    person: str
    into: str

    def run(self, db: Connection) -> Outcome:
        if self.into not in _everyone_but(db, self.person):
            raise RefusalError("stale")
        merges.merge(db, self.person, self.into)
        return Done()


@dataclass(frozen=True)
class UndoMerge(Action):
    merge: int

    def run(self, db: Connection) -> Outcome:
        merged = next((one for one in merges.undoable(db) if one.id == self.merge), None)
        if not merged:
            raise RefusalError("stale")
        merges.undo(db, merged)
        return Done()


def _everyone_but(db: Connection, person: str) -> list[str]:
    known = people.known_names(db)
    if person not in known:
        raise RefusalError("stale")
    return [name for name in known if name != person]
