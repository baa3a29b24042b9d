"""Finds a port that no other server holds."""

import socket
from collections.abc import Iterable

from daling.server.addresses import LOOPBACK

# A listener on this machine answers at once; Windows takes seconds to say that there is none.
_ANSWER_SECONDS = 0.25


def first_free(address: str, ports: Iterable[int]) -> int | None:
    return next((port for port in ports if _can_bind(address, port) and not _answers(port)), None)


def _can_bind(address: str, port: int) -> bool:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        return False
    return True


def _answers(port: int) -> bool:
    """Windows and macOS let one server bind 0.0.0.0 and another 127.0.0.1. Either would answer here."""
    try:
        socket.create_connection((LOOPBACK, port), _ANSWER_SECONDS).close()
    except OSError:
        return False
    return True
