"""One error class for each cause of a round being refused."""


class RoundError(ValueError):
    """A round cannot be settled. The message says what is wrong and where."""

    def __reduce__(self) -> tuple[object, ...]:
        # Unpickling would call __init__ with the message alone, and some subclasses take more.
        return _blank_error, (type(self), *self.args), self.__dict__


def _blank_error(kind: type[RoundError], *args: object) -> RoundError:
    return kind.__new__(kind, *args)


class NotationError(RoundError):
    """The text or JSON does not spell a round."""


class IllegalRoundError(RoundError):
    """The round is spelled well, but could not have been dealt or played."""


class DoubtfulRoundError(RoundError):
    """The JSON is a result that still lists doubts. `document` is that JSON, parsed."""

    def __init__(self, message: str, document: dict[str, object]) -> None:
        super().__init__(message)
        self.document = document


def excerpt(value: object) -> str:
    """Some of a user's input, short and printable enough to quote in a message."""
    text = value if isinstance(value, str) else repr(value)
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:40])
    return f"“{shown}…”" if len(text) > 40 else f"“{shown}”"
