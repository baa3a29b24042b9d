"""Why a photo cannot be used."""

from typing import Literal

Cause = Literal["unreadable", "not-a-picture", "too-large", "damaged", "too-many"]


class PhotoError(ValueError):
    """A photo cannot be used. The message says why, and `cause` names the kind of reason."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause
