"""A player whom a draft brought into a game stays only if a round with them is recorded."""

from contextlib import suppress
from sqlite3 import Connection

from daling.ledger import drafts, games, people
from daling.ledger.drafts import Draft
from daling.ledger.games import Game, Status
from daling.likeness import likeness
from daling.refusal import RefusalError


def release(db: Connection, draft: Draft) -> None:
    """After Undo, Discard or Record: take out those of its newcomers whom nothing else needs."""
    if not draft.newcomers:
        return
    needed = {player for one in drafts.open_drafts(db) for _, player in drafts.players_named(db, one.id)}
    names = dict(draft.newcomers)
    for player in draft.newcomers.keys() - needed:
        for [game_id] in db.execute("SELECT game FROM players WHERE id = ?", [player]).fetchall():
            game = games.load_game(db, game_id)
            member = game.find_member(player)
            if member and member.status is Status.OUT and player not in people.with_a_past(db, game):
                names[player] = member.name
                games.delete_member(db, game, player)
    drafts.set_newcomers(db, draft, names)


def readmit(db: Connection, draft: Draft) -> None:
    """Bring back the newcomers that it names. The hand of anyone else who is gone has no owner."""
    newcomers = dict(draft.newcomers)
    for game_id, player in sorted(drafts.players_named(db, draft.id)):
        game = games.load_game(db, game_id)
        if not game.find_member(player):
            name = newcomers.pop(player, None)
            successor = None if name is None else _admitted(db, game, name, newcomers)
            drafts.replace_player(db, game.id, player, successor, only=[draft.id])
    if newcomers != draft.newcomers:
        drafts.set_newcomers(db, draft, newcomers)


def _admitted(db: Connection, game: Game, name: str, newcomers: dict[int, str]) -> int | None:
    for member in game.members:
        if name and likeness(member.name) == likeness(name):  # Someone has added them meanwhile.
            return member.id
    with suppress(RefusalError):  # The game is full.
        player = games.add_member(db, game, name, Status.OUT)
        newcomers[player] = name
        return player
    return None
