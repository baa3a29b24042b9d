"""The table as one camera watches it. All of this is in memory; only drafts and rounds are stored."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from threading import Lock
from time import monotonic

import numpy as np

from daling.ledger import games, requests, rounds
from daling.ledger.file import Ledger
from daling.play.edits import require
from daling.play.live.announcer import Announcer
from daling.play.live.recording import draft_of, waiting_draft
from daling.play.seating import ring_of, turned
from daling.refusal import RefusalError
from scorer.rounds import is_hand_count
from vision.internal import Array, Call, Networks, Photo, Sight, Watcher

# Seconds with no frame, after which nobody may be seeing a countdown, and after which the camera has stopped.
_GAP, _SILENCE = 3, 10
# Seconds with no movement, after which fewer frames will do.
_REST = 3


@dataclass(frozen=True, eq=False)
class View:
    """The table at the latest frame. Points are in shares of that frame's long side."""

    size: tuple[float, float] = (1, 0.75)
    sight: Sight | None = None  # the latest look
    motion: Array | None = None  # from that look's frame to this one
    seats: dict[int, Array] = field(default_factory=dict)
    moved: bool = False
    wants_detail: bool = False  # the next frame should come at full size too
    resting: bool = False  # nothing has moved for a while, so fewer frames will do

    def of_players(self, playing: Sequence[int]) -> "View":
        """The game may have changed since the latest frame, which may be long past."""
        return replace(self, seats={player: seat for player, seat in self.seats.items() if player in playing})


class LiveTable:
    def __init__(
        self, ledger: Ledger, turns: Executor, networks: Networks, clock: Callable[[], float] = monotonic
    ) -> None:
        self.announcer, self.view = Announcer(ledger, clock), View()
        self._ledger, self._turns, self._clock = ledger, turns, clock
        self._watcher = Watcher(networks, [], seats_from_first_round=False)
        self._busy = Lock()
        self._camera, self._heard_at = "", -inf
        self._trusts_the_ledger = True  # for who sits where, until someone asks to name the seats again

    @property
    def camera(self) -> str | None:
        """The id of the page whose camera is watching."""
        return self._camera if self._clock() - self._heard_at < _SILENCE else None

    def seconds_left(self) -> int | None:
        return self.announcer.seconds_left() if self.camera else None

    def start(self, camera: str) -> None:
        """The latest camera to start takes over from any other."""
        self.announcer.stop()
        self._camera, self._heard_at = camera, self._clock()
        with self._ledger.transaction(write=True) as db:
            requests.note_change(db)

    def stop(self, camera: str) -> None:
        if camera == self._camera:
            self._camera, self._heard_at = "", -inf
            self.announcer.stop()

    def see(self, camera: str, small: bytes, detailed: bytes = b"") -> None:
        """Take a frame, unless it is another camera's or the last is still being read."""
        if camera != self._camera or not self._busy.acquire(blocking=False):
            return
        try:
            if not self.camera:
                self.announcer.stop()
            elif self._clock() - self._heard_at > _GAP:
                self.announcer.begin_again()
            self._heard_at = self._clock()
            self._take(Photo(small), detailed)
            self.announcer.tick()
        finally:
            self._busy.release()

    def place_seat(self, player: int, x: float, y: float) -> None:
        with self._changing_seats():
            self._follow_the_players()
            require(player in self._watcher.players and 0 <= x <= 1 and 0 <= y <= 1)
            self._watcher.place_seat(player, np.array([x, y]))

    def swap_seats(self, one: int, other: int) -> None:
        with self._changing_seats():
            self._watcher.seats.swap(one, other)

    def clear_seats(self) -> None:
        with self._changing_seats():
            self._watcher.seats.clear()
            self._trusts_the_ledger = False

    def take_over(self) -> str:
        """Make a draft of a table in doubt, for a person to answer its questions. Gives the draft's id."""
        with self._busy:
            sight = self.view.sight
            if not sight or sight.settled or not sight.reading.tiles:
                raise RefusalError("stale")
            with self._ledger.transaction(write=True) as db:
                draft = waiting_draft(db, sight.deal) or draft_of(db, sight, self._ledger)
            self._watcher.pass_over(sight)
            self.view = replace(self.view, sight=replace(sight, in_doubt=False, settled=True))
            return draft.id

    def _follow_the_players(self) -> None:
        with self._ledger.transaction() as db:
            playing = games.load_game(db).playing
        if playing != self._watcher.players:
            self._watcher.players = playing
            self._watcher.look_again()

    def _take(self, small: Photo, detailed: bytes) -> None:
        self._follow_the_players()
        has_players = is_hand_count(len(self._watcher.players))
        is_due = self._watcher.glance(self._clock(), small.pixels()) and has_players
        sight = self.view.sight
        if is_due and detailed:
            sight = self._turns.submit(self._watcher.look, Photo(detailed)).result()
            self._act_on(sight)
            self._seat_the_rest(sight)
        width, height = np.divide(small.size, max(small.size))
        self.view = View(
            (width, height),
            sight,
            wants_detail=is_due and not detailed,
            resting=self._watcher.quiet_for > _REST,
        )
        self._follow_the_camera()

    def _act_on(self, sight: Sight) -> None:
        if sight.call is Call.CHANGED:
            self.announcer.note_changed_tiles()
        elif sight.call is Call.SETTLED:
            try:
                self.announcer.announce(sight)
            except RefusalError:  # Perhaps the disk is full. The round is not lost while it lies there.
                self._watcher.look_again(announcing_anew=True)
                raise

    def _seat_the_rest(self, sight: Sight) -> None:
        """Where photos have shown who sits where, one seat in the picture places everybody."""
        watcher, reading = self._watcher, sight.reading
        placed = watcher.seats.in_frame(watcher.players, watcher.pose)
        all_up = len(reading.hands) == len(watcher.players) and not reading.doubts
        if not (self._trusts_the_ledger and all_up and reading.clockwise and len(placed) == 1):
            return
        if watcher.seats.have_moved(watcher.players, watcher.pose):
            return
        with self._ledger.transaction() as db:
            recent = rounds.recent_seatings(db, games.load_game(db))
        [(player, seat)] = placed.items()
        corners = [
            [reading.tiles[tile].corners for group in hand for tile in group] for hand in reading.hands
        ]
        middles = np.array([np.mean(one, axis=(0, 1)) for one in corners]) / max(sight.photo.size)
        hand = int(np.linalg.norm(middles - seat, axis=1).argmin())
        if ring := ring_of(watcher.players, recent):
            watcher.seat_by_hand(turned(ring, ring.index(player) - hand), sight)

    def _follow_the_camera(self) -> None:
        watcher, sight = self._watcher, self.view.sight
        self.view = replace(
            self.view,
            motion=watcher.pose.since(sight.pose) if sight else None,
            seats=watcher.seats.in_frame(watcher.players, watcher.pose),
            moved=watcher.seats.have_moved(watcher.players, watcher.pose),
        )

    @contextmanager
    def _changing_seats(self) -> Iterator[None]:
        """A round that is not yet recorded is announced again, under the new names."""
        self.announcer.stop()
        with self._busy:
            yield
            self._watcher.look_again(announcing_anew=self.announcer.withdraw())
            self.view = replace(self.view, sight=None)
            self._follow_the_camera()
