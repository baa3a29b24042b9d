"""Why a photo cannot be used."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

Cause = Literal[
    "unreadable", "not-a-picture", "too-large", "damaged", "too-many", "too-many-tiles", "out-of-memory"
]

# OpenCV and ONNX Runtime raise errors of their own, which only the wording tells from others.
_LACK_OF_MEMORY = re.compile("insufficient memory|failed to allocate|bad.alloc", re.IGNORECASE)


class PhotoError(ValueError):
    """A photo cannot be used. The message says why, and `cause` names the kind of reason.

    `photo` is its index among several, and otherwise None.
    """

    def __init__(self, cause: Cause, message: str, photo: int | None = None) -> None:
        super().__init__(message)
        self.cause = cause
        self.photo = photo

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.cause, str(self), self.photo), self.__dict__


def cut_short() -> PhotoError:
    return PhotoError(
        "damaged", "The photo is damaged or was cut short, and the lost part may hold a hand. Send it again."
    )


@contextmanager
def photo_named(index: int, count: int) -> Iterator[None]:
    """Make any `PhotoError` say which photo is at fault, where there are several."""
    try:
        yield
    except PhotoError as error:
        if count == 1:
            raise
        raise PhotoError(error.cause, f"Photo {index + 1}: {error}", index) from None


@contextmanager
def memory_errors_named() -> Iterator[None]:
    """Turn any library's failure to get memory into a `PhotoError` that says so."""
    try:
        yield
    except Exception as error:
        if not (isinstance(error, MemoryError) or _LACK_OF_MEMORY.search(str(error))):
            raise
        raise PhotoError(
            "out-of-memory",
            "There is not enough memory to read the photo. Close other programs, or use a smaller photo.",
        ) from None
