"""Recorded rounds, and the balances that follow from them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from sqlite3 import Connection, Row

from daling.ledger import codec, results
from daling.ledger.codec import Chips, DamagedError, Event, State, checked
from daling.ledger.games import Game, check_players, now
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import HouseRules, settle

# Tiles do not lie on the table for longer, and among many rounds two share a hand by chance.
_RECENT_ROUNDS = 3


@dataclass(frozen=True)
class Recorded:
    id: str
    game: int
    number: int
    recorded: str
    revision: int
    voided: bool
    rules: HouseRules
    net: Chips  # in the order of the hands
    states: list[State]  # oldest first; the last is how it stands
    sheet: Sheet

    @property
    def counted(self) -> Chips:
        return {} if self.voided else self.net

    @property
    def ever_paid(self) -> set[int]:
        """Its players, and any whom it named before a correction."""
        return {*self.net, *(player for state in self.states for player in state.chips)}

    @property
    def corrected(self) -> bool:
        return any(state.event is Event.CORRECTED for state in self.states)


def net_of(sheet: Sheet, rules: HouseRules) -> Chips:
    owners = [hand.owner for hand in sheet.hands if hand.owner is not None]
    return dict(zip(owners, settle(sheet.to_round(rules)).net, strict=True))


def change(before: Chips, after: Chips) -> Chips:
    return {player: after.get(player, 0) - before.get(player, 0) for player in before | after}


def find_round(db: Connection, round_id: str) -> Recorded | None:
    row = db.execute("SELECT * FROM rounds WHERE id = ?", [round_id]).fetchone()
    return _recorded(db, row) if row else None


def load_round(db: Connection, round_id: str) -> Recorded:
    if found := find_round(db, round_id):
        return found
    raise RefusalError("gone")


def rounds_between(db: Connection, game: Game, first: int, last: int) -> Iterator[Recorded]:
    query = "SELECT * FROM rounds WHERE game = ? AND number BETWEEN ? AND ? ORDER BY number"
    return (_recorded(db, row) for row in db.execute(query, [game.id, first, last]).fetchall())


def same_deal(db: Connection, game: Game, sheet: Sheet) -> Recorded | None:
    """The latest round with these very tiles. One that counts comes before any that is voided."""
    row = db.execute(
        "SELECT * FROM rounds WHERE game = ? AND fingerprint = ? ORDER BY voided, number DESC LIMIT 1",
        [game.id, sheet.fingerprint()],
    ).fetchone()
    return _recorded(db, row) if row else None


def similar_deal(db: Connection, game: Game, sheet: Sheet) -> Recorded | None:
    """A recent round that counts, and may be this deal with a tile misread or a hand left out."""
    recent = list(rounds_between(db, game, game.rounds - _RECENT_ROUNDS + 1, game.rounds))
    similar = [one for one in recent if not one.voided and sheet.deal().resembles(one.sheet.deal())]
    return similar[-1] if similar else None


def recorded_again(db: Connection, game: Game, recorded: Recorded) -> Recorded | None:
    """The round that counts in place of a voided one. Restoring that would count their tiles twice."""
    twin = same_deal(db, game, recorded.sheet) if recorded.voided else None
    return twin if twin and not twin.voided else None


def last_order(db: Connection, game: Game, clockwise: bool) -> list[int]:
    """The players, hand by hand, in the last round that lay round a table, or in the last that did not."""
    row = db.execute(
        "SELECT net FROM rounds WHERE game = ? AND clockwise = ? AND voided = 0 ORDER BY number DESC LIMIT 1",
        [game.id, clockwise],
    ).fetchone()
    with codec.decoding():
        return list(codec.decode_chips(row["net"])) if row else []


def record_round(db: Connection, game: Game, round_id: str, sheet: Sheet) -> None:
    net, number = net_of(sheet, game.rules), game.rounds + 1
    db.execute(
        "INSERT INTO rounds (id, game, number, recorded, clockwise, fingerprint, rules, net, states, sheet) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            round_id,
            game.id,
            number,
            now(),
            sheet.clockwise,
            sheet.fingerprint(),
            codec.encode_rules(game.rules),
            codec.encode_chips(net),
            codec.encode_states([State(Event.RECORDED, net)]),
            codec.encode_sheet(sheet),
        ],
    )
    db.execute(
        "INSERT INTO balances SELECT game, number + 1, player, chips FROM "
        "balances WHERE game = ? AND number = ?",
        [game.id, game.rounds],
    )
    _carry_forward(db, game.id, number, net)
    results.store(db, game.id, number, sheet, game.rules, net)


def correct_round(db: Connection, old: Recorded, sheet: Sheet) -> None:
    net = net_of(sheet, old.rules)
    db.execute(
        "UPDATE rounds SET sheet = ?, net = ?, fingerprint = ?, clockwise = ? WHERE id = ?",
        [codec.encode_sheet(sheet), codec.encode_chips(net), sheet.fingerprint(), sheet.clockwise, old.id],
    )
    _revise(db, old, sheet, State(Event.CORRECTED, {} if old.voided else net))


def set_voided(db: Connection, old: Recorded, voided: bool) -> None:
    db.execute("UPDATE rounds SET voided = ? WHERE id = ?", [voided, old.id])
    _revise(db, old, old.sheet, State(Event.VOIDED, {}) if voided else State(Event.RESTORED, old.net))


def balances_after(db: Connection, game: Game, number: int) -> Chips:
    query = "SELECT player, chips FROM balances WHERE game = ? AND number = ?"
    stored = dict(db.execute(query, [game.id, number]).fetchall())
    return {member.id: checked(int, stored.get(member.id, 0)) for member in game.members}


def players_with_rounds(db: Connection, game: Game) -> set[int]:
    rows = db.execute("SELECT player FROM balances WHERE game = ? AND number = ?", [game.id, game.rounds])
    return {player for [player] in rows.fetchall()}


def replace_player(db: Connection, game: Game, old: int, new: int) -> None:
    """Give one player's hands and chips to another, who has a hand in none of the same rounds."""

    def handed_over(chips: Chips) -> Chips:
        totals = Counter[int]()
        for player, amount in chips.items():
            totals[new if player == old else player] += amount
        return dict(totals)

    for recorded in rounds_between(db, game, 1, game.rounds):
        if old in recorded.ever_paid:
            recorded.sheet.replace_player(old, new)
            net = codec.encode_chips(handed_over(recorded.net))
            states = [State(state.event, handed_over(state.chips)) for state in recorded.states]
            db.execute(
                "UPDATE rounds SET net = ?, states = ?, sheet = ? WHERE id = ?",
                [net, codec.encode_states(states), codec.encode_sheet(recorded.sheet), recorded.id],
            )
    db.execute("UPDATE results SET player = ? WHERE game = ? AND player = ?", [new, game.id, old])
    db.execute(
        "INSERT INTO balances SELECT game, number, ?, chips FROM balances WHERE game = ? AND player = ? "
        "ON CONFLICT (game, number, player) DO UPDATE SET chips = chips + excluded.chips",
        [new, game.id, old],
    )
    db.execute("DELETE FROM balances WHERE game = ? AND player = ?", [game.id, old])


def _revise(db: Connection, old: Recorded, sheet: Sheet, state: State) -> None:
    states = codec.encode_states([*old.states, state])
    db.execute("UPDATE rounds SET revision = revision + 1, states = ? WHERE id = ?", [states, old.id])
    _carry_forward(db, old.game, old.number, change(old.counted, state.chips))
    results.store(db, old.game, old.number, sheet, old.rules, state.chips)


def _carry_forward(db: Connection, game: int, number: int, chips: Chips) -> None:
    """Add to the running totals from a round on. They make a long game as quick to open as a short one."""
    db.executemany(
        "INSERT INTO balances SELECT game, number, ?, ? FROM rounds WHERE game = ? AND number >= ? "
        "ON CONFLICT (game, number, player) DO UPDATE SET chips = chips + excluded.chips",
        [(player, amount, game, number) for player, amount in chips.items()],
    )


def _recorded(db: Connection, row: Row) -> Recorded:
    with codec.reading("round", row["game"], row["number"]):
        recorded = Recorded(
            id=checked(str, row["id"]),
            game=row["game"],
            number=checked(int, row["number"]),
            recorded=checked(str, row["recorded"]),
            revision=checked(int, row["revision"]),
            voided=bool(checked(int, row["voided"])),
            rules=codec.decode_rules(row["rules"]),
            net=codec.decode_chips(row["net"]),
            states=codec.decode_states(row["states"]),
            sheet=codec.decode_sheet(row["sheet"]),
        )
        owners = [hand.owner for hand in recorded.sheet.hands]
        if not recorded.sheet.is_legal() or list(recorded.net) != owners:
            raise DamagedError
        check_players(db, recorded.game, recorded.ever_paid)
    return recorded
