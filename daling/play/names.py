"""What to call the players of a game."""

from daling.language import Words
from daling.ledger.games import Game
from daling.play.transfers import HOUSE
from daling.sheet import NEWCOMER


def names_in(game: Game, words: Words) -> dict[int, str]:
    """A different name for each player, and for the house and a newcomer."""
    names = {member.id: member.name for member in game.members}
    for member in game.members:
        if not member.name:
            stand_in = words("app.player", number=member.number)
            while stand_in in names.values():
                stand_in += "′"
            names[member.id] = stand_in
    return names | {HOUSE: words("app.house"), NEWCOMER: words("app.new_player")}
