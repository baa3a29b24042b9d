"""Making two people one, and two again."""

import json
from collections import Counter
from dataclasses import dataclass, replace
from sqlite3 import Connection, Row

from daling.ledger import drafts, games, people, rounds
from daling.ledger.codec import Chips, State, checked, chips_from, compact, decoding
from daling.ledger.games import Game, Member, Status
from daling.refusal import RefusalError
from scorer.json_notation import Json


@dataclass(frozen=True)
class Share:
    """The duplicate's part in one round."""

    held_a_hand: bool  # if not, they were in it only before a correction
    states: list[Chips]  # what each of the two had in each of its states


@dataclass(frozen=True)
class Absorbed:
    """The duplicate in a game where both were players, and all that was theirs there."""

    game: int
    member: Member
    kept: int
    kept_status: Status
    rounds: dict[str, Share]
    drafts: list[str]
    payments: dict[str, list[int]]  # those where they were the "payer", and the "payee"


@dataclass(frozen=True)
class Merge:
    id: int
    duplicate: str
    kept: str
    renamed: list[int]  # the duplicate's players in the other games
    absorbed: list[Absorbed]

    @property
    def players(self) -> set[int]:
        """Those who bear the kept name by it."""
        return {*self.renamed, *(one.kept for one in self.absorbed)}

    @property
    def touched(self) -> set[int]:
        return self.players | {one.member.id for one in self.absorbed}


_ROLES = ("payer", "payee")


def merge(db: Connection, duplicate: str, kept: str) -> None:
    shared = "SELECT game FROM players WHERE name = ? INTERSECT SELECT game FROM players WHERE name = ?"
    absorbed = []
    for [game_id] in db.execute(shared, [duplicate, kept]).fetchall():
        game = games.load_game(db, game_id)
        members = {member.name: member for member in game.members}
        absorbed.append(_absorb(db, game, members[duplicate], members[kept]))
    renamed = people.players_called(db, duplicate)
    people.rename_players(db, renamed, duplicate, kept)
    moved = compact({"renamed": renamed, "absorbed": [_absorbed_to_json(one) for one in absorbed]})
    db.execute("INSERT INTO merges (duplicate, kept, moved) VALUES (?, ?, ?)", [duplicate, kept, moved])


def payments_between(db: Connection, one: str, other: str) -> int:
    query = """SELECT count(*) FROM payments
        WHERE (SELECT count(*) FROM players WHERE id IN (payer, payee) AND name IN (?, ?)) = 2"""
    return int(db.execute(query, [one, other]).fetchone()[0])


def undoable(db: Connection) -> list[Merge]:
    """The latest first. Merges of the same players are undone in that order, so the earlier ones wait."""
    existing = {player for [player] in db.execute("SELECT id FROM players")}
    found, touched_later = [], set[int]()
    for row in db.execute("SELECT * FROM merges ORDER BY id DESC").fetchall():
        one = decode_merge(row)
        if one.players & existing and not one.touched & touched_later:
            found.append(one)
        touched_later |= one.touched if one.players & existing else set()
    return found


def undo(db: Connection, merged: Merge) -> None:
    """The duplicate gets back all that was theirs. What was played or paid since stays where it is."""
    for one in merged.absorbed:
        if db.execute("SELECT 1 FROM games WHERE id = ?", [one.game]).fetchone():
            _part(db, games.load_game(db, one.game), one)
    people.rename_players(db, merged.renamed, merged.kept, merged.duplicate)
    twice = "SELECT 1 FROM players WHERE name = ? GROUP BY game HAVING count(*) > 1"
    if db.execute(twice, [merged.duplicate]).fetchone():
        raise RefusalError("name-reused", name=merged.duplicate)
    db.execute("DELETE FROM merges WHERE id = ?", [merged.id])


def _absorb(db: Connection, game: Game, duplicate: Member, kept: Member) -> Absorbed:
    """One person was entered twice in one game. All that was the duplicate's goes to the other."""
    shares, pair = {}, (duplicate.id, kept.id)
    for recorded in rounds.rounds_between(db, game, 1, game.rounds):
        if duplicate.id in recorded.net and kept.id in recorded.net:
            raise RefusalError("played-together", name=duplicate.name, other=kept.name)
        if duplicate.id in recorded.ever_paid:
            theirs = [
                {one: state.chips[one] for one in pair if one in state.chips} for state in recorded.states
            ]
            shares[recorded.id] = Share(duplicate.id in recorded.net, theirs)
            states = [State(state.event, _handed(state.chips, *pair)) for state in recorded.states]
            recorded.sheet.replace_player(*pair)
            rounds.save(db, replace(recorded, net=_handed(recorded.net, *pair), states=states))

    payments = {}
    for role in _ROLES:
        payments[role] = [
            one for [one] in db.execute(f"SELECT id FROM payments WHERE {role} = ?", [duplicate.id])
        ]
        db.execute(f"UPDATE payments SET {role} = ? WHERE {role} = ?", [kept.id, duplicate.id])

    in_drafts = [
        draft.id
        for draft in drafts.open_drafts(db) + drafts.discarded_drafts(db)
        if drafts.players_of(draft.sheet) & set(pair) == {duplicate.id}
    ]
    drafts.replace_player(db, game.id, *pair)
    if duplicate.status is Status.PLAYING:
        games.set_status(db, game, kept.id, Status.PLAYING)
    games.delete_member(db, game, duplicate.id)
    return Absorbed(game.id, duplicate, kept.id, kept.status, shares, in_drafts, payments)


def _part(db: Connection, game: Game, absorbed: Absorbed) -> None:
    duplicate, kept = absorbed.member, absorbed.kept
    games.add_member(db, game, duplicate.name, duplicate.status, former=duplicate)
    if duplicate.status is Status.PLAYING and kept in game.playing:
        games.set_status(db, game, kept, absorbed.kept_status)

    for round_id, share in absorbed.rounds.items():
        if recorded := rounds.find_round(db, round_id):
            owner = duplicate.id if share.held_a_hand else kept
            # In states since the merge, as after a correction, the hand is whoever's it was at the merge.
            since = [{owner: state.chips.get(kept, 0)} for state in recorded.states[len(share.states) :]]
            states = [
                State(state.event, _parted(state.chips, kept, theirs))
                for state, theirs in zip(recorded.states, share.states + since, strict=False)
            ]
            if share.held_a_hand:
                recorded.sheet.replace_player(kept, owner)
            rounds.save(db, replace(recorded, net=_handed(recorded.net, kept, owner), states=states))

    for role in _ROLES:
        update = f"UPDATE payments SET {role} = ? WHERE id = ? AND {role} = ?"
        db.executemany(update, [(duplicate.id, payment, kept) for payment in absorbed.payments[role]])

    held = {round_id for round_id, share in absorbed.rounds.items() if share.held_a_hand}
    corrections = [
        one.id for one in drafts.open_drafts(db) + drafts.discarded_drafts(db) if one.corrects in held
    ]
    drafts.replace_player(db, game.id, kept, duplicate.id, only=absorbed.drafts + corrections)


def _handed(chips: Chips, old: int, new: int) -> Chips:
    totals = Counter[int]()
    for player, amount in chips.items():
        totals[new if player == old else player] += amount
    return dict(totals)


def _parted(chips: Chips, kept: int, theirs: Chips) -> Chips:
    parted: Chips = {}
    for player, amount in chips.items():
        parted |= theirs if player == kept else {player: amount}
    return parted


def _absorbed_to_json(absorbed: Absorbed) -> Json:
    return {
        "game": absorbed.game,
        "player": absorbed.member.id,
        "number": absorbed.member.number,
        "status": absorbed.member.status.value,
        "kept": absorbed.kept,
        "kept_status": absorbed.kept_status.value,
        "rounds": {
            round_id: {"held": share.held_a_hand, "states": [list(one.items()) for one in share.states]}
            for round_id, share in absorbed.rounds.items()
        },
        "drafts": absorbed.drafts,
        "payments": absorbed.payments,
    }


def decode_merge(row: Row) -> Merge:
    duplicate = checked(str, row["duplicate"])
    with decoding():
        moved = json.loads(row["moved"])
        renamed = [checked(int, player) for player in moved["renamed"]]
        absorbed = [_absorbed(saved, duplicate) for saved in moved["absorbed"]]
    return Merge(row["id"], duplicate, checked(str, row["kept"]), renamed, absorbed)


def _absorbed(saved: Json, name: str) -> Absorbed:
    return Absorbed(
        game=checked(int, saved["game"]),
        member=Member(
            checked(int, saved["player"]), checked(int, saved["number"]), name, Status(saved["status"])
        ),
        kept=checked(int, saved["kept"]),
        kept_status=Status(saved["kept_status"]),
        rounds={
            round_id: Share(checked(bool, share["held"]), [chips_from(one) for one in share["states"]])
            for round_id, share in saved["rounds"].items()
        },
        drafts=[checked(str, draft) for draft in saved["drafts"]],
        payments={role: [checked(int, one) for one in saved["payments"][role]] for role in _ROLES},
    )
