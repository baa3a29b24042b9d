"""Keeps the laptop awake while a game is on. To the system, one that only serves phones looks idle."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from wakepy import keep

from daling.ledger import requests
from daling.refusal import RefusalError
from daling.server.host import Host

# No system goes to sleep in less than a minute.
_LOOK_SECONDS = 30
# A break for dinner is shorter than this, and an app that was forgotten does not run all night.
_GAME_OVER_SECONDS = 3600


@contextmanager
def kept_awake(host: Host) -> Iterator[None]:
    stopped = Event()
    Thread(target=keep_awake, args=(host, stopped.wait), daemon=True).start()
    try:
        yield
    finally:
        stopped.set()


def keep_awake(host: Host, wait: Callable[[float], bool]) -> None:
    """Runs until `wait` gives True. The screen may still dim and lock."""
    looks = _whether_a_game_is_on(host, wait)
    for is_on in looks:
        if is_on:
            with keep.running(on_fail="pass"):  # A server with no desktop never sleeps anyway.
                while next(looks, False):
                    pass


def _whether_a_game_is_on(host: Host, wait: Callable[[float], bool]) -> Iterator[bool]:
    """One is on from the start of the app, from each change to it, and while a camera watches."""
    seen, quiet_for = None, 0
    while not wait(_LOOK_SECONDS):
        changes = _change_count(host)
        quiet_for = 0 if changes != seen or host.live.camera else quiet_for + _LOOK_SECONDS
        seen = changes
        yield quiet_for < _GAME_OVER_SECONDS


def _change_count(host: Host) -> int | None:
    try:
        with host.ledger.transaction() as db:
            return requests.change_count(db)
    except RefusalError:
        return None
