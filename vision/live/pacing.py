"""When a frame is worth recognising. All times are in seconds."""

import numpy as np

from vision.geometry import Array
from vision.live.tracking import Pinned, Tracker

# The table is still once nothing on it has changed for this long.
STILL = 0.35
# Someone may drum their fingers all evening, so a table that is mostly still is looked at now and then.
_AMID_FIDGETS, _MOST_FIDGETING = 1.3, 0.2
# So is one where much keeps moving, or only things far from the tiles do.
_AMID_BUSTLE = 3.0
# A change too faint for a thumbnail is noticed this late at worst.
_LONGEST_WAIT = 30.0
# An open question gets another look this soon, and then ever less often.
_FIRST_RETRY, _BACKING_OFF = 0.3, 1.6
# The next deal may lie this much further out than the last.
_PLAY_MARGIN = 1.25


class Pacer:
    def __init__(self) -> None:
        self._looked_at = -np.inf
        self._still_at = 0.0
        self._next_look = np.inf
        self._retry = _FIRST_RETRY
        self._settled = False
        self._play: Pinned | None = None

    def attend_to(self, tiles: Pinned) -> None:
        """From now on, only the part of the picture round these corners has to be still."""
        middle = tiles.points.mean(axis=0)
        outwards = (tiles.points - middle) * _PLAY_MARGIN
        # Turned a quarter as well, to take in the empty chairs at which a late hand could appear.
        all_round = np.concatenate([outwards, outwards[:, ::-1] * (1, -1)])
        self._play = Pinned(middle + all_round, tiles.pose)

    def is_due(self, time: float, tracker: Tracker) -> bool:
        in_play = self._changes_in_play(tracker)
        moving = in_play > time - STILL
        if moving.any():
            patience = _AMID_FIDGETS if moving.mean() < _MOST_FIDGETING else _AMID_BUSTLE
            changed = time - max(self._looked_at, self._still_at) >= patience
        else:
            self._still_at = time
            # The last look saw a change only if that had come to rest by then.
            changed = bool(in_play.max() > self._looked_at - STILL)
            if changed and self._settled and tracker.is_as_marked():
                self._looked_at, changed = time, False  # only an arm has crossed
        if changed:
            self._retry = _FIRST_RETRY
            return True
        stirred_elsewhere = tracker.changed_at.max() > self._looked_at and not moving.any()
        if stirred_elsewhere and time - self._looked_at >= _AMID_BUSTLE:
            return True
        return time >= self._next_look

    def looked(self, time: float, settled: bool, again: bool, at_the_latest: float) -> None:
        """`again` asks for another look even if nothing changes."""
        wait = min(self._retry, _LONGEST_WAIT) if again else _LONGEST_WAIT
        self._looked_at, self._next_look = time, min(time + wait, at_the_latest)
        self._retry = wait * _BACKING_OFF if again else _FIRST_RETRY
        self._settled = settled

    def attend_to_everything(self) -> None:
        self._play = None

    def hurry(self) -> None:
        self._next_look, self._retry = -np.inf, _FIRST_RETRY

    def _changes_in_play(self, tracker: Tracker) -> Array:
        play = self._play.seen_from(tracker.pose) if self._play else None
        if play is None or not (cells := tracker.cells_within(play)).any():
            return tracker.changed_at
        return np.asarray(tracker.changed_at[cells])
