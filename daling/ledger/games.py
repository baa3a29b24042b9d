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

# A round that is set aside keeps its number, so that it can be entered again in its place.
_LAST_ROUND = """SELECT max(number) FROM (
    SELECT max(number) AS number FROM rounds WHERE game = ?1
    UNION SELECT number FROM set_aside WHERE game = ?1 AND part = 'round'
)"""


class Status(Enum):
    PLAYING = "playing"
    OUT = "out"
    LEFT = "left"


class Paying(Enum):
    TABLE = "table"  # chips move after each round
    SCORE = "score"  # only the score is kept, and people settle up later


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
    name: str  # empty until one is given
    paying: Paying | None  # None until someone has said
    hints: bool

    @property
    def playing(self) -> list[int]:
        return [member.id for member in self.members if member.status is Status.PLAYING]

    def find_member(self, player: int | None) -> Member | None:
        return next((member for member in self.members if member.id == player), None)


@dataclass(frozen=True)
class Heading:
    """As much of a game as a list of hundreds needs."""

    id: int
    started: str
    name: str


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


def load_game(db: Connection, game: int | None = None) -> Game:
    """That game, or the current one."""
    row = db.execute(
        "SELECT * FROM games WHERE ?1 IS NULL OR id = ?1 ORDER BY opened DESC LIMIT 1", [game]
    ).fetchone()
    if not row:
        raise RefusalError("gone")
    [rounds] = db.execute(_LAST_ROUND, [row["id"]]).fetchone()
    with decoding():
        players = db.execute("SELECT * FROM players WHERE game = ? ORDER BY number", [row["id"]]).fetchall()
        return Game(
            id=row["id"],
            started=checked(str, row["started"]),
            rules=decode_rules(row["rules"]),
            revision=checked(int, row["revision"]),
            members=[_member(player) for player in players],
            rounds=checked(int, rounds or 0),
            name=checked(str, row["name"]),
            paying=None if row["paying"] is None else Paying(row["paying"]),
            hints=bool(checked(int, row["hints"])),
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


def played_games(db: Connection) -> list[Heading]:
    """Those that have a round, the oldest first."""
    rows = db.execute(
        "SELECT id, started, name FROM games "
        "WHERE EXISTS (SELECT 1 FROM rounds WHERE game = games.id) ORDER BY id"
    )
    return [
        Heading(game, checked(str, started), checked(str, name)) for game, started, name in rows.fetchall()
    ]


def last_played(db: Connection) -> int | None:
    """Of the games that have a round, the one that was open most lately."""
    row = db.execute(
        "SELECT id FROM games WHERE EXISTS (SELECT 1 FROM rounds WHERE game = games.id) ORDER BY opened DESC"
    ).fetchone()
    return int(row["id"]) if row else None


def listed_games(db: Connection) -> list[int]:
    """The current game, and then the others that have any players, the latest first."""
    rows = db.execute(
        "SELECT id, opened = (SELECT max(opened) FROM games) AS is_current FROM games "
        "WHERE is_current OR id IN (SELECT game FROM players) ORDER BY is_current DESC, id DESC"
    )
    return [row["id"] for row in rows.fetchall()]


def start_game(db: Connection, after: Game | None = None) -> None:
    """With the house rules and the way of paying of the game that it comes after, and no hints."""
    rules, paying = (after.rules, after.paying) if after else (HouseRules(), None)
    db.execute(
        "INSERT INTO games (started, opened, rules, paying, hints) "
        "SELECT ?, coalesce(max(opened), 0) + 1, ?, ?, 0 FROM games",
        [now(), encode_rules(rules), paying.value if paying else None],
    )


def drop_empty_games(db: Connection) -> None:
    """Delete the past games that have no round, and nothing that could become one."""
    db.execute(
        "DELETE FROM games WHERE opened < (SELECT max(opened) FROM games) "
        "AND NOT EXISTS (SELECT 1 FROM rounds WHERE game = games.id) "
        "AND NOT EXISTS (SELECT 1 FROM set_aside WHERE game = games.id AND NOT discarded) "
        "AND id NOT IN (SELECT game FROM drafts UNION SELECT game FROM draft_steps)"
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


# These three change no payout. They leave the revision, so that they hold up nobody's Record.
def set_name(db: Connection, game: Game, name: str) -> None:
    db.execute("UPDATE games SET name = ? WHERE id = ?", [name, game.id])


def set_paying(db: Connection, game: Game, paying: Paying) -> None:
    db.execute("UPDATE games SET paying = ? WHERE id = ?", [paying.value, game.id])


def set_hints(db: Connection, game: Game, hints: bool) -> None:
    db.execute("UPDATE games SET hints = ? WHERE id = ?", [hints, game.id])


def add_member(
    db: Connection, game: Game, name: str = "", status: Status = Status.PLAYING, former: Member | None = None
) -> int:
    """A `former` member gets their id back, and their number too if it is still free."""
    numbers = [number for [number] in db.execute("SELECT number FROM players WHERE game = ?", [game.id])]
    if len(numbers) >= MOST_MEMBERS:
        raise RefusalError("too-many-players")
    number = former.number if former and former.number not in numbers else max(numbers, default=0) + 1
    db.execute(
        "INSERT INTO players (id, game, number, name, status) VALUES (?, ?, ?, ?, ?)",
        [former and former.id, game.id, number, name, status.value],
    )
    [member] = db.execute("SELECT last_insert_rowid()").fetchone()
    _revise(db, game)
    return int(member)


def delete_member(db: Connection, game: Game, member: int) -> None:
    """For one whom no round or draft names. See `people.remove_member`."""
    db.execute("DELETE FROM players WHERE id = ? AND game = ?", [member, game.id])
    _revise(db, game)


def rename_member(db: Connection, game: Game, member: int, name: str) -> None:
    db.execute("UPDATE players SET name = ? WHERE id = ? AND game = ?", [name, member, game.id])
    _revise(db, game)


def set_status(db: Connection, game: Game, member: int, status: Status) -> None:
    db.execute("UPDATE players SET status = ? WHERE id = ? AND game = ?", [status.value, member, game.id])
    _revise(db, game)


def _revise(db: Connection, game: Game) -> None:
    db.execute("UPDATE games SET revision = revision + 1 WHERE id = ?", [game.id])
