"""What to call the players of a game, and which names a page takes."""

import unicodedata
from collections.abc import Sequence

from daling.language import Words
from daling.ledger.games import Game, Member
from daling.likeness import likeness
from daling.refusal import RefusalError
from daling.score.transfers import HOUSE, Party
from scorer.rounds import is_name

LONGEST_NAME = 40


def names_in(game: Game, words: Words) -> dict[Party, str]:
    """A different name for each player, and one for the house."""
    names: dict[Party, str] = {member.id: member.name for member in game.members}
    for member in game.members:
        if not member.name:
            stand_in = words("app.player", number=member.number)
            while likeness(stand_in) in map(likeness, names.values()):
                stand_in += "′"
            names[member.id] = stand_in
    return names | {HOUSE: words("app.house")}


def entered_names(typed: Sequence[str], others: Sequence[Member]) -> list[str]:
    """Names as they are to be stored. Each must differ to the eye from the rest, and from the others'."""
    names = [_entered(text) for text in typed]
    taken = {likeness(member.name) for member in others}
    for name in filter(None, names):
        if likeness(name) in taken:
            raise RefusalError("same-name")
        taken.add(likeness(name))
    return names


def _entered(text: str) -> str:
    name = unicodedata.normalize("NFC", text).strip()
    if name and (len(name) > LONGEST_NAME or not is_name(name)):
        raise RefusalError("bad-name")
    # An accent alone is no more a name than a space is.
    visible = any(
        not unicodedata.category(letter).startswith("M") for letter in likeness(name).replace(" ", "")
    )
    return name if visible else ""


def as_known(name: str, known: Sequence[str]) -> str:
    """The name of the person whom an entered name means, spelt as in their other games."""
    if not name or name in known:
        return name
    return next((one for one in known if likeness(one) == likeness(name)), name)


def entered_title(text: str) -> str:
    """A game's name, which follows the rules of a player's."""
    return _entered(text)
