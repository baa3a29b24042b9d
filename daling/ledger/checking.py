"""Finds every damaged row and sets it aside, so that all other code can trust the rows that it reads.

Rounds come first. They are sealed, so they can vouch for a game or a player whose own row is lost.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import count
from sqlite3 import Connection, Row
from typing import Any

from daling.ledger import (
    drafts,
    games,
    large_photos,
    merges,
    newcomers,
    payments,
    requests,
    rounds,
    set_aside,
)
from daling.ledger.codec import decode_chips, decode_rules, decode_states, encode_rules, readable
from daling.ledger.games import Paying, Status
from daling.ledger.set_aside import Part
from scorer import HouseRules
from scorer.rounds import is_name


def check_rows(db: Connection, thorough: bool = False, last_rounds: Mapping[int, int] = {}) -> None:
    """`thorough` also decodes rounds whose seal holds. `last_rounds` are known to have existed, by game."""
    changes_before = db.total_changes
    damaged, game_by_player = _check_rounds(db, thorough)
    _check_players(db, game_by_player)
    _set_rounds_aside(db, damaged, last_rounds)
    games.ensure_a_game(db)
    for row in _rows(db, "payments"):
        if not readable(lambda one: payments.decode_payment(db, one), row):
            _move(db, "payments", Part.PAYMENT, row)
    _check_drafts(db)
    _check_photos(db)
    for row in _rows(db, "merges"):
        if not readable(merges.decode_merge, row):
            _move(db, "merges", Part.UNDO, row)
    if [type(counter) for [counter] in db.execute("SELECT count FROM changes")] != [int]:
        db.execute("DELETE FROM changes")
        db.execute("INSERT INTO changes SELECT coalesce(max(number), 0) FROM requests")
    if db.total_changes != changes_before:
        requests.note_change(db)


def _rows(db: Connection, table: str, where: str = "1") -> Iterator[Row]:
    """One at a time, so that each may be changed or deleted meanwhile."""
    for [rowid] in db.execute(f"SELECT rowid FROM {table} WHERE {where} ORDER BY rowid").fetchall():
        yield from db.execute(f"SELECT *, rowid AS place FROM {table} WHERE rowid = ?", [rowid]).fetchall()


def _move(db: Connection, table: str, part: Part, row: Row, **more: object) -> None:
    kept = dict(row) | more
    set_aside.keep(db, part, kept.get("game"), kept)
    db.execute(f"DELETE FROM {table} WHERE rowid = ?", [row["place"]])


def _ids(db: Connection, table: str) -> set[Any]:
    return {one for [one] in db.execute(f"SELECT id FROM {table}")}


def _check_rounds(db: Connection, thorough: bool) -> tuple[list[Row], dict[int, int]]:
    """Takes out the damaged rounds, and seals any that has no seal. Also gives the game of each player."""
    said_game = dict(db.execute("SELECT id, game FROM players").fetchall())
    damaged, game_by_player, unsealed = [], dict[int, int](), []
    for row in _rows(db, "rounds"):
        if row["seal"] is None:
            recorded = readable(rounds.decode_round, row)
            # If all its players are another game's, the fault is the round's, and not theirs.
            if recorded and any(said_game.get(one, recorded.game) == recorded.game for one in recorded.net):
                game_by_player |= dict.fromkeys(recorded.net, recorded.game)
                unsealed.append(row["place"])
            else:
                damaged.append(row)
        elif row["seal"] == rounds.seal_of(row) and (not thorough or readable(rounds.decode_round, row)):
            for state in decode_states(row["states"]):
                game_by_player |= dict.fromkeys(state.chips, row["game"])
        else:
            damaged.append(row)
    game_of = said_game | game_by_player
    _check_games(db, set(game_by_player.values()))  # A round cannot be saved without its game.
    for place in unsealed:
        [row] = _rows(db, "rounds", f"rowid = {place}")
        recorded = rounds.decode_round(row)
        if all(game_of.get(player) == recorded.game for player in recorded.ever_paid):
            rounds.save(db, recorded)
        else:
            damaged.append(row)
    db.executemany("DELETE FROM rounds WHERE rowid = ?", [[row["place"]] for row in damaged])
    return damaged, game_by_player


def _set_rounds_aside(db: Connection, damaged: list[Row], last_rounds: Mapping[int, int]) -> None:
    """A game's rounds are numbered without a gap. So a gap is a damaged round's place, or a missing one's."""
    lost_game = "game IS NOT NULL AND game NOT IN (SELECT id FROM games)"
    db.execute(f"UPDATE set_aside SET game = NULL WHERE {lost_game}")
    known_games, game_of = _ids(db, "games"), dict(db.execute("SELECT id, game FROM players").fetchall())
    taken, homeless = defaultdict[Any, set[int]](set), defaultdict[Any, list[Row]](list)
    for game, number in db.execute("SELECT game, number FROM rounds").fetchall():
        taken[game].add(number)
    awaited = [entry for entry in set_aside.listed(db) if entry.part is Part.ROUND]
    for entry in awaited:
        numbers = taken[entry.game]
        highest = max(numbers, default=0) + len(awaited) + len(damaged)
        if (
            entry.game in known_games
            and entry.number
            and 0 < entry.number <= highest
            and entry.number not in numbers
        ):
            numbers.add(entry.number)
        else:
            clear = "UPDATE set_aside SET number = NULL WHERE id = ? AND number IS NOT NULL"
            db.execute(clear, [entry.id])
    for row in damaged:
        theirs = {game_of.get(player) for player in readable(decode_chips, row["net"]) or ()}
        homeless[theirs.pop() if len(theirs) == 1 and None not in theirs else row["game"]].append(row)

    for game in known_games:
        numbers, rows = taken[game], homeless.pop(game, [])
        last = max(0, *numbers, len(numbers) + len(rows), last_rounds.get(game, 0))
        gaps = [number for number in range(1, last + 1) if number not in numbers]
        placed = {row["number"]: row for row in rows if row["number"] in gaps}
        others = [row for row in rows if placed.get(row["number"]) is not row]
        for number in gaps:
            found: Row | dict[str, object] = placed.get(number) or (others.pop() if others else {})
            set_aside.keep(db, Part.ROUND, game, found, number)
    for rows in homeless.values():
        for row in rows:
            set_aside.keep(db, Part.ROUND, None, row)


def _check_games(db: Connection, with_rounds: set[int]) -> None:
    # One row that names a game that is not there is itself damaged. Two show that the game is lost.
    named_twice = """SELECT game FROM (SELECT game FROM players UNION ALL SELECT game FROM drafts)
        WHERE typeof(game) = 'integer' GROUP BY game HAVING count(*) > 1"""
    for game in (with_rounds | {game for [game] in db.execute(named_twice)}) - _ids(db, "games"):
        db.execute("INSERT INTO games (id, started, opened, rules) VALUES (?, '', '', '')", [game])
    for row in _rows(db, "games"):
        sound = {
            "started": readable(datetime.fromisoformat, row["started"]),
            "rules": readable(decode_rules, row["rules"]),
            "name": row["name"] == "" or _is_a_name(row["name"]),
            "paying": row["paying"] in (None, *(way.value for way in Paying)),
            **{column: isinstance(row[column], int) for column in ("opened", "revision", "hints")},
        }
        if not all(sound.values()):
            _mend(db, "games", row, sound, _game_stand_ins(db, row["id"]))
            set_aside.keep(db, Part.GAME, row["id"], row)


def _game_stand_ins(db: Connection, game: int) -> dict[str, object]:
    played = db.execute(
        "SELECT recorded, rules FROM rounds WHERE game = ? ORDER BY number", [game]
    ).fetchall()
    times = [time for time, _ in played if readable(datetime.fromisoformat, time)]
    rules = [encode_rules(HouseRules()), *(one for _, one in played if readable(decode_rules, one))]
    newest, opened = db.execute("SELECT max(id), max(CAST(opened AS INTEGER)) FROM games").fetchone()
    return {
        "started": times[0] if times else games.now(),
        "opened": opened + 1 if game == newest else 0,
        "rules": rules[-1],
        **{"revision": 0, "name": "", "paying": None, "hints": 1},
    }


def _check_players(db: Connection, game_by_player: dict[int, int]) -> None:
    known_games, names = _ids(db, "games"), set[tuple[int, str]]()
    for row in _rows(db, "players"):
        game = game_by_player.get(row["id"], row["game"])
        if game not in known_games:
            _move(db, "players", Part.PLAYER, row)
            continue
        sound = {
            "game": row["game"] == game,
            "number": row["game"] == game and isinstance(row["number"], int),
            "name": row["name"] == "" or (_is_a_name(row["name"]) and (game, row["name"]) not in names),
            "status": readable(Status, row["status"]),
        }
        names.add((game, row["name"]))
        if not all(sound.values()):
            number = row["number"] if sound["number"] else _free_number(db, game)
            _mend(
                db, "players", row, sound, {"game": game, "number": number, "name": "", "status": "playing"}
            )
            set_aside.keep(db, Part.PLAYER, game, row, number)
    for player in sorted(game_by_player.keys() - _ids(db, "players")):
        game = game_by_player[player]
        number = _free_number(db, game)
        db.execute("INSERT INTO players VALUES (?, ?, ?, '', 'playing')", [player, game, number])
        set_aside.keep(db, Part.PLAYER, game, {}, number)


def _is_a_name(value: object) -> bool:
    return isinstance(value, str) and is_name(value)


def _free_number(db: Connection, game: int) -> int:
    taken = {number for [number] in db.execute("SELECT number FROM players WHERE game = ?", [game])}
    return next(number for number in count(1) if number not in taken)


def _mend(
    db: Connection, table: str, row: Row, sound: dict[str, object], stand_ins: dict[str, object]
) -> None:
    columns = [column for column, is_sound in sound.items() if not is_sound]
    changes = ", ".join(f"{column} = :{column}" for column in columns)
    db.execute(f"UPDATE {table} SET {changes} WHERE rowid = {row['place']}", stand_ins)


def _check_drafts(db: Connection) -> None:
    known_games = _ids(db, "games")
    for table in ("drafts", "draft_steps"):
        db.execute(
            f"UPDATE {table} SET rules = (SELECT rules FROM games WHERE id = game) WHERE rules IS NULL"
        )

    last_step: dict[object, Row] = {}
    for row in _rows(db, "draft_steps"):
        if readable(drafts.decode_step, row) is not None and row["game"] in known_games:
            last_step[row["draft"]] = row
        else:
            _move(db, "draft_steps", Part.UNDO, row)
    for lost in last_step.keys() - _ids(db, "drafts"):
        set_aside.keep(
            db, Part.DRAFT, last_step[lost]["game"], {"id": lost, "step": last_step[lost]["sheet"]}
        )
        db.execute("DELETE FROM draft_steps WHERE draft = ?", [lost])

    awaited = [entry for entry in set_aside.listed(db) if entry.part is Part.ROUND]
    for row in _rows(db, "drafts"):
        draft = readable(drafts.decode_draft, row)
        if draft and draft.game in known_games and _has_its_round(db, draft, awaited):
            if row["discarded"] is None:
                newcomers.readmit(db, draft)
        else:
            step = last_step.get(row["id"])
            _move(db, "drafts", Part.DRAFT, row, step=step and step["sheet"])


def _has_its_round(db: Connection, draft: drafts.Draft, awaited: list[set_aside.SetAside]) -> bool:
    """The correction of a round that has been set aside goes on, as that round's new entry."""
    awaited = [entry for entry in awaited if entry.game == draft.game]
    if draft.corrects is None:
        return draft.reenters in (None, *(entry.id for entry in awaited))
    for entry in awaited:
        if entry.kept.get("id") == draft.corrects:
            update = "UPDATE drafts SET corrects = NULL, corrects_revision = NULL, reenters = ? WHERE id = ?"
            return bool(db.execute(update, [entry.id, draft.id]).rowcount)
    query = "SELECT 1 FROM rounds WHERE id = ? AND game = ?"
    return draft.reenters is None and bool(db.execute(query, [draft.corrects, draft.game]).fetchone())


def _check_photos(db: Connection) -> None:
    # typeof() reads none of a photo's bytes.
    for table in ("large_photos", "photos"):
        for row in _rows(db, table, "typeof(jpeg) != 'blob' OR typeof(id) != 'text'"):
            _move(db, table, Part.PHOTO, row)
    for place, finds, covered in db.execute("SELECT rowid, finds, covered FROM large_photos").fetchall():
        if not isinstance(finds, int) or readable(large_photos.decode_covered, covered) is None:
            _move(db, "large_photos", Part.PHOTO, *_rows(db, "large_photos", f"rowid = {place}"))
