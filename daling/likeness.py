"""Which names are the same to the eye."""

import unicodedata

# Letters and symbols that draw nothing: the Hangul fillers and the blank of Braille.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0\u2800"


def likeness(name: str) -> str:
    """The same for names that differ only in case, encoding, spacing or characters that draw nothing."""
    drawn = "".join(letter for letter in name if not _draws_nothing(letter))
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", drawn).casefold())
    return " ".join(folded.split())


def _draws_nothing(letter: str) -> bool:
    selector = "VARIATION SELECTOR" in unicodedata.name(letter, "")
    return selector or letter in _BLANK_LETTERS or unicodedata.category(letter) == "Cf"
