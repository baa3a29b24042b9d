"""What both screens are served from."""

from concurrent.futures import Executor
from dataclasses import dataclass

from daling.ledger.file import Ledger
from daling.server.joining import Invitation


@dataclass(frozen=True)
class Host:
    ledger: Ledger
    reader: Executor  # reads photos, one job at a time
    invitation: Invitation | None  # None while only this machine may connect
    lan_command: str  # what would let phones join
