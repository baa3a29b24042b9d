"""Rendered rounds to measure on, and how a reading of one is marked."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from scorer.errors import DoubtfulRoundError
from scorer.rounds import Round
from vision.table.readings import Reading
from vision.training.data.store import Stream
from vision.training.render.legibility import is_legible
from vision.training.render.rounds import Conditions, Table
from vision.training.render.spoils import SPOILS

# A round is short if it is settled without one of its hands, and wrong if it is amiss in any other way.
Mark = Literal["right", "check", "short", "wrong"]


@dataclass(frozen=True)
class Trial:
    name: str
    conditions: Conditions
    spoil: str | None
    round: Round
    photos: list[bytes]
    legible: bool = False  # whether it is a fair round in which every pip shows

    def mark(self, reading: Reading) -> Mark:
        try:
            read = reading.to_round()
        except DoubtfulRoundError:
            return "check"
        due, given = (
            [list(map(sorted, player.groups)) for player in one.players] for one in (self.round, read)
        )
        if sorted(read.table) != sorted(self.round.table) or any(hand not in due for hand in given):
            return "wrong"
        if len(given) < len(due):
            return "short"
        # At an oblong table, hands that are not said to be in seating order may come in any.
        if self.conditions.layout == "oblong" and not reading.clockwise:
            return "right" if sorted(given) == sorted(due) else "wrong"
        starts = range(len(due)) if self.conditions.layout != "lines" or self.spoil else [0]
        return "right" if any(given == due[start:] + due[:start] for start in starts) else "wrong"


def trial(seed: int, number: int, spoiled: bool, cache: Path | None = None) -> Trial:
    """One round, with its photos kept in `cache`, since rendering takes longer than reading."""
    rng = np.random.default_rng([seed, Stream.SPOILED_ROUNDS if spoiled else Stream.FAIR_ROUNDS, number])
    table = Table(rng, Conditions.random(rng))
    spoil = SPOILS[number % len(SPOILS)] if spoiled else None
    name = f"{seed}-{spoil.__name__ if spoil else 'fair'}-{number}"
    if spoil:
        photos = _cached(lambda: spoil(table), cache, name)
        return Trial(name, table.conditions, spoil.__name__, table.round, photos)
    camera, tiles = table.aim(), table.slabs()
    photos = _cached(lambda: [table.photograph(camera, tiles).jpeg], cache, name)
    return Trial(name, table.conditions, None, table.round, photos, is_legible(photos[0], camera, tiles))


def _cached(render: Callable[[], list[bytes]], cache: Path | None, name: str) -> list[bytes]:
    if not cache:
        return render()
    if not (cache / name).is_dir():
        draft = cache / f"{name}.draft"
        draft.mkdir(parents=True, exist_ok=True)
        for place, photo in enumerate(render()):
            (draft / f"{place}.jpg").write_bytes(photo)
        draft.replace(cache / name)
    return [path.read_bytes() for path in sorted((cache / name).iterdir())]
