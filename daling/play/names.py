"""What to call the players of a game, and which names a page takes."""

import unicodedata
from collections.abc import Sequence

from daling.language import Words
from daling.ledger.games import Game, Member
from daling.play.transfers import HOUSE, Party
from daling.refusal import RefusalError
from scorer.rounds import is_name

LONGEST_NAME = 40
# Letters and symbols that draw nothing: the Hangul fillers and the blank of Braille.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def names_in(game: Game, words: Words) -> dict[Party, str]:
    """A different name for each player, and one for the house."""
    names: dict[Party, str] = {member.id: member.name for member in game.members}
    for member in game.members:
        if not member.name:
            stand_in = words("app.player", number=member.number)
            while _likeness(stand_in) in map(_likeness, names.values()):
                stand_in += "′"
            names[member.id] = stand_in
    return names | {HOUSE: words("app.house")}


def entered_names(typed: Sequence[str], others: Sequence[Member]) -> list[str]:
    """Names as they are to be stored. Each must differ to the eye from the rest, and from the others'."""
    names = [_entered(text) for text in typed]
    taken = {_likeness(member.name) for member in others}
    for name in filter(None, names):
        if _likeness(name) in taken:
            raise RefusalError("same-name")
        taken.add(_likeness(name))
    return names


def _entered(text: str) -> str:
    name = unicodedata.normalize("NFC", text).strip()
    if name and (len(name) > LONGEST_NAME or not is_name(name)):
        raise RefusalError("bad-name")
    # An accent alone is no more a name than a space is.
    visible = any(
        not unicodedata.category(letter).startswith("M") for letter in _likeness(name).replace(" ", "")
    )
    return name if visible else ""


def _likeness(name: str) -> str:
    """The same for names that differ only in case, encoding, spacing or characters that draw nothing."""
    drawn = "".join(letter for letter in name if not _draws_nothing(letter))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", drawn).casefold())
    return " ".join(folded.split())


def _draws_nothing(letter: str) -> bool:
    selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return selector or letter in _BLANK_LETTERS or unicodedata.category(letter) == "Cf"
