"""People across games. Players who have exactly the same name are one person, and the unnamed are nobody."""

from sqlite3 import Connection

from daling.ledger import drafts, games, payments, rounds
from daling.ledger.codec import checked
from daling.ledger.games import Game, Member, Status
from daling.refusal import RefusalError


def known_names(db: Connection) -> list[str]:
    """Everyone, those of the latest games first."""
    query = "SELECT name FROM players WHERE name != '' GROUP BY name ORDER BY max(game) DESC, max(id)"
    return [checked(str, name) for [name] in db.execute(query).fetchall()]


def rename(db: Connection, old: str, new: str) -> None:
    """In every game. If `new` is someone's already, the two become one person."""
    if old == new:
        return
    shared = db.execute(
        "SELECT game FROM players WHERE name = ? INTERSECT SELECT game FROM players WHERE name = ?",
        [old, new],
    )
    for [game_id] in shared.fetchall():
        game = games.load_game(db, game_id)
        members = {member.name: member for member in game.members}
        _absorb(db, game, members[old], members[new])
    db.execute(
        "UPDATE games SET revision = revision + 1 WHERE id IN (SELECT game FROM players WHERE name = ?)",
        [old],
    )
    db.execute("UPDATE players SET name = ? WHERE name = ?", [new, old])


def remove_member(db: Connection, game: Game, member: int) -> None:
    if any(member in recorded.ever_paid for recorded in rounds.rounds_between(db, game, 1, game.rounds)):
        raise RefusalError("has-rounds")
    drafts.replace_player(db, game, member, None)
    games.delete_member(db, game, member)


def _absorb(db: Connection, game: Game, duplicate: Member, kept: Member) -> None:
    """One person was entered twice in one game. All that was the duplicate's goes to the other."""
    for recorded in rounds.rounds_between(db, game, 1, game.rounds):
        if duplicate.id in recorded.net and kept.id in recorded.net:
            raise RefusalError("played-together", name=duplicate.name, other=kept.name)
    rounds.replace_player(db, game, duplicate.id, kept.id)
    payments.replace_player(db, game, duplicate.id, kept.id)
    drafts.replace_player(db, game, duplicate.id, kept.id)
    if duplicate.status is Status.PLAYING:
        games.set_status(db, game, kept.id, Status.PLAYING)
    games.delete_member(db, game, duplicate.id)
