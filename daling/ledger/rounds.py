"""Recorded rounds, and the balances that follow from them."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection, Row

from daling.ledger.games import Game, now
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import HouseRules, settle
from scorer.json_notation import rules_from_json, rules_to_json

# Chips by player. The house has the rest, so that all sum to zero.
Chips = dict[int, int]


@dataclass(frozen=True)
class Recorded:
    id: str
    game: int
    number: int
    recorded: str
    revision: int
    voided: bool
    rules: HouseRules
    net: Chips
    difference: Chips | None
    sheet: Sheet

    @property
    def counted(self) -> Chips:
        return {} if self.voided else self.net


def net_of(sheet: Sheet, rules: HouseRules) -> Chips:
    owners = [owner for owner in sheet.owners if owner is not None]
    return dict(zip(owners, settle(sheet.to_round(rules)).net, strict=True))


def change(before: Chips, after: Chips) -> Chips:
    return {player: after.get(player, 0) - before.get(player, 0) for player in before | after}


def find_round(db: Connection, round_id: str) -> Recorded | None:
    row = db.execute("SELECT * FROM rounds WHERE id = ?", [round_id]).fetchone()
    return _recorded(row) if row else None


def load_round(db: Connection, round_id: str) -> Recorded:
    if found := find_round(db, round_id):
        return found
    raise RefusalError("gone")


def rounds_between(db: Connection, game: Game, first: int, last: int) -> Iterator[Recorded]:
    return map(
        _recorded,
        db.execute(
            "SELECT * FROM rounds WHERE game = ? AND number BETWEEN ? AND ? ORDER BY number",
            [game.id, first, last],
        ),
    )


def same_deal(db: Connection, game: Game, sheet: Sheet) -> Recorded | None:
    """The latest round with these very tiles."""
    row = db.execute(
        "SELECT * FROM rounds WHERE game = ? AND fingerprint = ? ORDER BY number DESC LIMIT 1",
        [game.id, sheet.fingerprint()],
    ).fetchone()
    return _recorded(row) if row else None


def seating(db: Connection, game: Game) -> list[int] | None:
    """Those playing, clockwise, if the last round that was photographed round a table shows them all."""
    row = db.execute(
        "SELECT net FROM rounds WHERE game = ? AND clockwise = 1 AND voided = 0 ORDER BY number DESC LIMIT 1",
        [game.id],
    ).fetchone()
    seated = [player for player in (_chips(row["net"]) if row else {}) if player in game.playing]
    return seated if len(seated) == len(game.playing) else None


def record_round(db: Connection, game: Game, round_id: str, sheet: Sheet) -> None:
    net, number = net_of(sheet, game.rules), game.rounds + 1
    db.execute(
        "INSERT INTO rounds (id, game, number, recorded, clockwise, fingerprint, rules, "
        "net, sheet) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            round_id,
            game.id,
            number,
            now(),
            sheet.clockwise,
            sheet.fingerprint(),
            json.dumps(rules_to_json(game.rules)),
            _json(net),
            sheet.to_json(),
        ],
    )
    db.execute(
        "INSERT INTO balances SELECT game, number + 1, player, chips FROM "
        "balances WHERE game = ? AND number = ?",
        [game.id, game.rounds],
    )
    _carry_forward(db, game.id, number, net)


def correct_round(db: Connection, old: Recorded, sheet: Sheet) -> None:
    net = net_of(sheet, old.rules)
    db.execute(
        "UPDATE rounds SET sheet = ?, net = ?, fingerprint = ?, clockwise = ? WHERE id = ?",
        [sheet.to_json(), _json(net), sheet.fingerprint(), sheet.clockwise, old.id],
    )
    _revise(db, old, {} if old.voided else net)


def set_voided(db: Connection, old: Recorded, voided: bool) -> None:
    db.execute("UPDATE rounds SET voided = ? WHERE id = ?", [voided, old.id])
    _revise(db, old, {} if voided else old.net)


def balances_after(db: Connection, game: Game, number: int) -> Chips:
    stored = dict(
        db.execute(
            "SELECT player, chips FROM balances WHERE game = ? AND number = ?", [game.id, number]
        ).fetchall()
    )
    return {member.id: stored.get(member.id, 0) for member in game.members}


def _revise(db: Connection, old: Recorded, counted: Chips) -> None:
    difference = change(old.counted, counted)
    db.execute(
        "UPDATE rounds SET revision = revision + 1, difference = ? WHERE id = ?", [_json(difference), old.id]
    )
    _carry_forward(db, old.game, old.number, difference)


def _carry_forward(db: Connection, game: int, number: int, chips: Chips) -> None:
    """Add to the running totals from a round on. They make a long game as quick to open as a short one."""
    db.executemany(
        "INSERT INTO balances SELECT game, number, ?, ? FROM rounds WHERE game = ? AND number >= ? "
        "ON CONFLICT (game, number, player) DO UPDATE SET chips = chips + excluded.chips",
        [(player, amount, game, number) for player, amount in chips.items()],
    )


def _json(chips: Chips) -> str:
    return json.dumps(list(chips.items()))


def _chips(text: str) -> Chips:
    return dict(json.loads(text))


def _recorded(row: Row) -> Recorded:
    return Recorded(
        id=row["id"],
        game=row["game"],
        number=row["number"],
        recorded=row["recorded"],
        revision=row["revision"],
        voided=bool(row["voided"]),
        rules=rules_from_json(json.loads(row["rules"])),
        net=_chips(row["net"]),
        difference=_chips(row["difference"]) if row["difference"] else None,
        sheet=Sheet.from_json(row["sheet"]),
    )
