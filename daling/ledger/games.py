"""Games, their house rules and their players."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from sqlite3 import Connection, Row

from daling.ledger.codec import DamagedError, checked, decode_rules, decoding, encode_rules
from daling.refusal import RefusalError
from scorer import HouseRules
from scorer.rounds import is_name

# Settling up in the fewest transfers tries every subset of the players.
MOST_MEMBERS = 12


class Status(Enum):
    PLAYING = "playing"
    OUT = "out"
    LEFT = "left"


@dataclass(frozen=True)
class Member:
    id: int
    number: int
    name: str
    status: Status


@dataclass(frozen=True)
class Game:
    id: int
    started: str
    rules: HouseRules
    revision: int
    members: list[Member]
    rounds: int

    @property
    def playing(self) -> list[int]:
        return [member.id for member in self.members if member.status is Status.PLAYING]


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def load_game(db: Connection, game: int | None = None) -> Game:
    """That game, or the current one."""
    row = db.execute(
        "SELECT * FROM games WHERE ?1 IS NULL OR id = ?1 ORDER BY opened DESC LIMIT 1", [game]
    ).fetchone()
    if not row:
        raise RefusalError("gone")
    players = db.execute("SELECT * FROM players WHERE game = ? ORDER BY number", [row["id"]]).fetchall()
    [rounds] = db.execute("SELECT max(number) FROM rounds WHERE game = ?", [row["id"]]).fetchone()
    with decoding():
        return Game(
            id=row["id"],
            started=checked(str, row["started"]),
            rules=decode_rules(row["rules"]),
            revision=checked(int, row["revision"]),
            members=[_member(player) for player in players],
            rounds=checked(int, rounds or 0),
        )


def _member(row: Row) -> Member:
    name = checked(str, row["name"])
    if name and not is_name(name):
        raise DamagedError
    return Member(row["id"], checked(int, row["number"]), name, Status(row["status"]))


def check_players(db: Connection, game: int, players: Iterable[int | None]) -> None:
    """A round or a draft that names someone from outside its game is damaged."""
    members = {member for [member] in db.execute("SELECT id FROM players WHERE game = ?", [game])}
    if not set(players) <= members | {None}:
        raise DamagedError


def all_games(db: Connection) -> list[Game]:
    return [
        load_game(db, game) for [game] in db.execute("SELECT id FROM games ORDER BY opened DESC").fetchall()
    ]


def start_game(db: Connection, rules: HouseRules = HouseRules()) -> None:
    db.execute(
        "INSERT INTO games (started, opened, rules) SELECT ?, coalesce(max(opened), 0) + 1, ? FROM games",
        [now(), encode_rules(rules)],
    )


def ensure_a_game(db: Connection) -> None:
    if not db.execute("SELECT 1 FROM games").fetchone():
        start_game(db)


def reopen_game(db: Connection, game: Game) -> None:
    db.execute("UPDATE games SET opened = (SELECT max(opened) + 1 FROM games) WHERE id = ?", [game.id])


def delete_game(db: Connection, game: Game) -> None:
    db.execute("DELETE FROM games WHERE id = ?", [game.id])
    ensure_a_game(db)


def set_rules(db: Connection, game: Game, rules: HouseRules) -> None:
    db.execute("UPDATE games SET rules = ? WHERE id = ?", [encode_rules(rules), game.id])
    _revise(db, game)


def add_member(db: Connection, game: Game, name: str = "", status: Status = Status.PLAYING) -> int:
    [count] = db.execute("SELECT count(*) FROM players WHERE game = ?", [game.id]).fetchone()
    if count >= MOST_MEMBERS:
        raise RefusalError("too-many-players")
    db.execute(
        "INSERT INTO players (game, number, name, status) VALUES (?, ?, ?, ?)",
        [game.id, count + 1, name, status.value],
    )
    [member] = db.execute("SELECT last_insert_rowid()").fetchone()
    _revise(db, game)
    return int(member)


def rename_member(db: Connection, game: Game, member: int, name: str) -> None:
    db.execute("UPDATE players SET name = ? WHERE id = ? AND game = ?", [name, member, game.id])
    _revise(db, game)


def set_status(db: Connection, game: Game, member: int, status: Status) -> None:
    db.execute("UPDATE players SET status = ? WHERE id = ? AND game = ?", [status.value, member, game.id])
    _revise(db, game)


def _revise(db: Connection, game: Game) -> None:
    db.execute("UPDATE games SET revision = revision + 1 WHERE id = ?", [game.id])
