"""Games, their house rules and their players."""

import json
from dataclasses import dataclass
from datetime import datetime
from sqlite3 import Connection

from daling.refusal import RefusalError
from scorer import HouseRules
from scorer.json_notation import rules_from_json, rules_to_json
from scorer.rounds import is_name

STATUSES = ("playing", "out", "left")
# Settling up in the fewest transfers tries every subset of the players.
MOST_MEMBERS = 12
LONGEST_NAME = 40


@dataclass(frozen=True)
class Member:
    id: int
    number: int
    name: str
    status: str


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
        return [member.id for member in self.members if member.status == "playing"]


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def load_game(db: Connection, game: int | None = None) -> Game:
    """That game, or the current one."""
    row = db.execute(
        "SELECT * FROM games WHERE ?1 IS NULL OR id = ?1 ORDER BY opened DESC LIMIT 1", [game]
    ).fetchone()
    if not row:
        raise RefusalError("gone")
    members = db.execute(
        "SELECT id, number, name, status FROM players WHERE game = ? ORDER BY number", [row["id"]]
    )
    [rounds] = db.execute("SELECT max(number) FROM rounds WHERE game = ?", [row["id"]]).fetchone()
    rules = rules_from_json(json.loads(row["rules"]))
    return Game(
        row["id"],
        row["started"],
        rules,
        row["revision"],
        [Member(*member) for member in members],
        rounds or 0,
    )


def all_games(db: Connection) -> list[Game]:
    return [
        load_game(db, game) for [game] in db.execute("SELECT id FROM games ORDER BY opened DESC").fetchall()
    ]


def start_game(db: Connection, rules: HouseRules = HouseRules()) -> None:
    db.execute(
        "INSERT INTO games (started, opened, rules) SELECT ?, coalesce(max(opened), 0) + 1, ? FROM games",
        [now(), json.dumps(rules_to_json(rules))],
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
    db.execute("UPDATE games SET rules = ? WHERE id = ?", [json.dumps(rules_to_json(rules)), game.id])
    _revise(db, game)


def add_member(db: Connection, game: Game, name: str = "") -> int:
    [count] = db.execute("SELECT count(*) FROM players WHERE game = ?", [game.id]).fetchone()
    if count >= MOST_MEMBERS:
        raise RefusalError("too-many-players")
    [member] = db.execute(
        "INSERT INTO players (game, number, name, status) VALUES (?, ?, '', 'playing') RETURNING id",
        [game.id, count + 1],
    ).fetchone()
    rename_members(db, game, {member: name})
    return int(member)


def rename_members(db: Connection, game: Game, names: dict[int, str]) -> None:
    for member, name in names.items():
        name = name.strip()
        if name and (len(name) > LONGEST_NAME or not is_name(name)):
            raise RefusalError("bad-name")
        db.execute("UPDATE players SET name = ? WHERE id = ? AND game = ?", [name, member, game.id])
    if db.execute(
        "SELECT 1 FROM players WHERE game = ? AND name != '' GROUP BY name HAVING count(*) > 1", [game.id]
    ).fetchone():
        raise RefusalError("same-name")
    _revise(db, game)


def set_status(db: Connection, game: Game, member: int, status: str) -> None:
    if status not in STATUSES:
        raise RefusalError("bad-tap")
    db.execute("UPDATE players SET status = ? WHERE id = ? AND game = ?", [status, member, game.id])
    _revise(db, game)


def _revise(db: Connection, game: Game) -> None:
    db.execute("UPDATE games SET revision = revision + 1 WHERE id = ?", [game.id])
