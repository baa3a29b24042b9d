"""Recorded rounds. Each row carries a checksum, so that no change to it goes unnoticed."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from sqlite3 import Connection, Row

from daling.ledger import codec
from daling.ledger.codec import Chips, DamagedError, Event, State, checked
from daling.ledger.games import Game, check_players, now
from daling.refusal import RefusalError
from daling.sheet import Sheet
from scorer import HouseRules, settle

# Tiles do not lie on the table for longer, and among many rounds two share a hand by chance.
_RECENT_ROUNDS = 3
# A phone that has rested for longer may have moved, and is asked about again.
_SEATINGS_REMEMBERED = 20

_SEALED = (
    *("id", "game", "number", "recorded", "revision", "voided", "clockwise"),
    *("fingerprint", "rules", "net", "states", "sheet", "takings"),
)
_SAVE = f"""INSERT INTO rounds ({", ".join(_SEALED)}, seal) VALUES (:{", :".join(_SEALED)}, :seal)
    ON CONFLICT (id) DO UPDATE SET {", ".join(f"{one} = :{one}" for one in _SEALED[1:])}, seal = :seal"""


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


def recent_seatings(db: Connection, game: Game) -> list[Recorded]:
    """Each camera's last round that counts, in a ring and in lines. The latest comes first."""
    query = "SELECT * FROM rounds WHERE game = ? AND number > ? AND NOT voided ORDER BY number DESC"
    latest: dict[tuple[str | None, bool], Row] = {}
    for row in db.execute(query, [game.id, game.rounds - _SEATINGS_REMEMBERED]).fetchall():
        with codec.decoding():
            latest.setdefault((json.loads(row["sheet"]).get("camera"), row["clockwise"]), row)
    return [_recorded(db, row) for row in latest.values()]


def record_round(
    db: Connection,
    game: Game,
    round_id: str,
    sheet: Sheet,
    rules: HouseRules | None = None,
    number: int | None = None,
) -> None:
    """As the game's next round and under its rules, unless others are given."""
    rules, number = rules or game.rules, number or game.rounds + 1
    net = net_of(sheet, rules)
    states = [State(Event.RECORDED, net)]
    save(db, Recorded(round_id, game.id, number, now(), 0, False, rules, net, states, sheet))


def correct_round(db: Connection, old: Recorded, sheet: Sheet) -> None:
    _revise(db, replace(old, sheet=sheet, net=net_of(sheet, old.rules)), Event.CORRECTED)


def set_voided(db: Connection, old: Recorded, voided: bool) -> None:
    _revise(db, replace(old, voided=voided), Event.VOIDED if voided else Event.RESTORED)


def players_with_rounds(db: Connection, game: Game) -> set[int]:
    """With any whom a round named before a correction."""
    nets = db.execute("SELECT DISTINCT net FROM rounds WHERE game = ?", [game.id]).fetchall()
    pasts = db.execute("SELECT states FROM rounds WHERE game = ? AND revision", [game.id]).fetchall()
    with codec.decoding():
        players = {player for [net] in nets for player in codec.decode_chips(net)}
        return players.union(*(state.chips for [past] in pasts for state in codec.decode_states(past)))


def _revise(db: Connection, changed: Recorded, event: Event) -> None:
    states = [*changed.states, State(event, changed.counted)]
    save(db, replace(changed, revision=changed.revision + 1, states=states))


def save(db: Connection, recorded: Recorded) -> None:
    """The only place that writes a round."""
    row = {
        "id": recorded.id,
        "game": recorded.game,
        "number": recorded.number,
        "recorded": recorded.recorded,
        "revision": recorded.revision,
        "voided": int(recorded.voided),
        "clockwise": int(recorded.sheet.clockwise),
        "fingerprint": recorded.sheet.fingerprint(),
        "rules": codec.encode_rules(recorded.rules),
        "net": codec.encode_chips(recorded.net),
        "states": codec.encode_states(recorded.states),
        "sheet": codec.encode_sheet(recorded.sheet),
        "takings": codec.compact(_takings(recorded)),
    }
    db.execute(_SAVE, row | {"seal": seal_of(row)})


def seal_of(row: Row | dict[str, object]) -> int:
    return zlib.crc32("\n".join(str(row[column]) for column in _SEALED).encode())


def _takings(recorded: Recorded) -> list[list[int]]:
    settlement = settle(recorded.sheet.to_round(recorded.rules))
    # The chips stand as they were stored. A new calculation says who took what only if it agrees.
    agrees = settlement.net == tuple(recorded.net.values())
    takers, winner = (settlement.takers, settlement.absolute.winner) if agrees else ((), None)
    hands = enumerate(recorded.sheet.hands)
    return [[takers.count(seat), int(winner == seat), int(hand.guessed)] for seat, hand in hands]


def decode_round(row: Row) -> Recorded:
    with codec.decoding():
        recorded = Recorded(
            id=checked(str, row["id"]),
            game=checked(int, row["game"]),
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
        agrees = list(recorded.net) == owners and recorded.states[-1].chips == recorded.counted
    if not agrees or not recorded.sheet.is_legal():
        raise DamagedError
    return recorded


def _recorded(db: Connection, row: Row) -> Recorded:
    if row["seal"] != seal_of(row):
        raise DamagedError
    recorded = decode_round(row)
    check_players(db, recorded.game, recorded.ever_paid)
    return recorded
