"""People across games. Players who have exactly the same name are one person, and the unnamed are nobody."""

from sqlite3 import Connection

from daling.ledger import drafts, games, payments, rounds, set_aside
from daling.ledger.codec import checked
from daling.ledger.games import Game
from daling.refusal import RefusalError


def known_names(db: Connection) -> list[str]:
    """Everyone, those of the latest games first."""
    query = "SELECT name FROM players WHERE name != '' GROUP BY name ORDER BY max(game) DESC, max(id)"
    return [checked(str, name) for [name] in db.execute(query).fetchall()]


def rename(db: Connection, old: str, new: str) -> None:
    """In every game. `new` is nobody else's: see `merges.merge` for that."""
    rename_players(db, players_called(db, old), old, new)
    db.execute("UPDATE merges SET kept = ? WHERE kept = ?", [new, old])


def players_called(db: Connection, name: str) -> list[int]:
    return [player for [player] in db.execute("SELECT id FROM players WHERE name = ?", [name]).fetchall()]


def rename_players(db: Connection, players: list[int], old: str, new: str) -> None:
    """Those of them who are still called `old`."""
    for player in players:
        for [game] in db.execute(
            "SELECT game FROM players WHERE id = ? AND name = ?", [player, old]
        ).fetchall():
            games.rename_member(db, games.load_game(db, game), player, new)


def with_a_past(db: Connection, game: Game) -> set[int]:
    """The members whom a payment or a round names, even one that is set aside."""
    parties = {party for one in payments.payments_in(db, game) for party in (one.payer, one.payee)}
    awaited = {player for one in set_aside.listed(db) if one.game == game.id for player in one.players}
    return (rounds.players_with_rounds(db, game) | parties | awaited) & {one.id for one in game.members}


def remove_member(db: Connection, game: Game, member: int) -> None:
    if member in with_a_past(db, game):
        raise RefusalError("has-rounds")
    drafts.replace_player(db, game.id, member, None)
    games.delete_member(db, game, member)
