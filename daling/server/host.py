"""What both screens are served from."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from daling.ledger.file import Ledger
from daling.ledger.games import load_game
from daling.play import intake
from daling.play.live.table import LiveTable
from daling.server.door import Door
from daling.server.joining import Invitation
from daling.teaching import collecting
from scorer.rounds import is_hand_count
from vision.internal import Networks


@dataclass(frozen=True)
class Host:
    ledger: Ledger
    reader: Executor  # sees each upload through, side by side with the others
    turns: Executor  # reads one photo or frame at a time, in the order in which they were handed in
    door: Door
    flags: Mapping[str, str]  # that the app was started with
    models: Path | None  # the folder of `networks`, unless they are the shipped ones
    networks: Networks
    dataset: Path  # where the Inspect page saves labelled photos
    live: LiveTable

    @property
    def invitation(self) -> Invitation | None:
        """None while only this machine may connect."""
        return next(iter(self.door.invitations), None)

    def recognise(self, files: Sequence[Path | bytes]) -> list[intake.Recognised]:
        """A job for `reader`."""
        with self.ledger.transaction() as db:
            playing = len(load_game(db).playing)
        players = playing if is_hand_count(playing) else None
        return intake.recognise(files, self.networks, collecting.is_on(self.ledger), self.turns, players)
