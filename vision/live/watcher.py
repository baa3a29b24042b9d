"""Watches a table: a cheap glance at every frame, and a look with the networks when one is due."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from scorer.deals import Deal
from scorer.rounds import Group
from vision.geometry import Array, centres
from vision.live.deals import deal_in, sure_pair
from vision.live.evidence import Evidence
from vision.live.pacing import STILL, Pacer
from vision.live.referee import Call, Referee
from vision.live.seats import Seats
from vision.live.thumbnails import Thumbnail
from vision.live.tracking import Pinned, Pose, Tracker
from vision.networks.runtime import Networks
from vision.photos.errors import PhotoError
from vision.photos.photo import Photo
from vision.pipeline import examine_round
from vision.table.examination import Examination, examine
from vision.table.readings import Reading
from vision.tiles.findings import Findings
from vision.tiles.plane import level_plane


@dataclass(frozen=True, eq=False)
class Sight:
    """What one look saw, and what is to be announced because of it."""

    time: float
    photo: Photo
    pose: Pose
    examination: Examination
    owners: list[int | None]  # for each of the reading's hands
    call: Call | None
    in_doubt: bool  # every hand is up, and a doubt has lasted
    settled: bool  # this deal has been announced, now or before

    @property
    def reading(self) -> Reading:
        return self.examination.reading

    @property
    def pair(self) -> Group:
        return sure_pair(self.examination)

    @property
    def deal(self) -> Deal:
        return deal_in(self.reading)


class Watcher:
    """Call `glance` with each frame, and `look` with the same frame whenever that says so.

    `players` may be changed at any time. With `seats_from_first_round`, they take the first round's hands
    in order; otherwise each needs `place_seat`.
    """

    def __init__(self, networks: Networks, players: Sequence[int], seats_from_first_round: bool) -> None:
        self.players, self.seats = players, Seats()
        self._networks, self._seats_from_first_round = networks, seats_from_first_round
        self._evidence, self._pacer, self._referee = Evidence(), Pacer(), Referee()
        self._tracker: Tracker | None = None
        self._time, self._first_pose = 0.0, Pose()

    @property
    def pose(self) -> Pose:
        return self._tracker.pose if self._tracker else self._first_pose

    @property
    def quiet_for(self) -> float:
        """The seconds since anything in the picture changed."""
        return self._time - float(self._tracker.changed_at.max()) if self._tracker else 0

    def glance(self, time: float, pixels: Array) -> bool:
        """Whether a look is due. `pixels` are BGR or grey, and may be a small copy of the frame."""
        self._time, thumbnail = time, Thumbnail(pixels)
        if self._tracker:
            self._tracker.see(time, thumbnail)
        else:
            self._tracker = Tracker(time, thumbnail, self._first_pose)
        return self._pacer.is_due(time, self._tracker)

    def look(self, photo: Photo) -> Sight:
        time, tracker = self._time, self._tracker
        assert tracker, "a glance comes first"
        tracker.recover()
        findings = self._evidence.pooled_with(time, self._find_tiles(photo), tracker)
        examination = examine([findings], len(self.players) or None)
        reading = examination.reading
        outlines, hands = _outlines(reading, photo), _hand_middles(reading, photo)

        owners = self._owners(hands, findings)
        known = [owner for owner in owners if owner is not None]
        seated = len(known) == len(owners) == len(self.players)
        still = all(tracker.last_change_within(outline) <= time - STILL for outline in outlines)
        call = self._referee.judge(time, examination, len(self.players), seated, still)

        is_first_round = not self.seats.were_named(self.players)
        if seated and (call is Call.SETTLED or (call is Call.IN_DOUBT and is_first_round)):
            self.seats.follow(known, hands, tracker.pose)
            self._pacer.attend_to(Pinned(outlines.reshape(-1, 2), tracker.pose))
        if reading.tiles and still and not self.seats.have_moved(self.players, tracker.pose):
            tracker.remember_this_view()
        in_doubt = self._referee.doubt_has_lasted(time)
        deadline = inf if in_doubt else self._referee.doubt_lasts_at
        settled = self._referee.has_settled(deal_in(reading))
        self._pacer.looked(time, settled, self._referee.wants_another_look, deadline)
        tracker.mark()
        return Sight(time, photo, tracker.pose, examination, owners, call, in_doubt, settled)

    def place_seat(self, player: int, point: Array) -> None:
        """`point` is in shares of the long side of the latest frame, or of the first if none has come."""
        if self.seats.have_moved(self.players, self.pose):
            self.seats.clear()
        self.seats.place(player, point, self.pose)
        if self._tracker:
            self._tracker.remember_this_view()
        self._pacer.attend_to_everything()
        self._pacer.hurry()

    def seat_by_hand(self, owners: Sequence[int], sight: Sight) -> None:
        """Seat the players anew, at the hands of the latest look."""
        self.seats.clear()
        for player, middle in zip(owners, _hand_middles(sight.reading, sight.photo), strict=True):
            self.place_seat(player, middle)

    def look_again(self, announcing_anew: bool = False) -> None:
        """For when the players or their seats have changed."""
        self._pacer.hurry()
        if announcing_anew:
            self._referee.forget()

    def pass_over(self, sight: Sight) -> None:
        self._referee.pass_over(sight.deal)
        self._pacer.hurry()

    def _find_tiles(self, photo: Photo) -> Findings:
        try:
            return examine_round([photo], self._networks, len(self.players) or None).findings[0]
        except PhotoError:  # Too many tiles: a camera that points at a mosaic for a moment sees no round.
            return Findings(photo.size, level_plane(1))

    def _owners(self, hands: Array, findings: Findings) -> list[int | None]:
        if not len(hands):
            return []
        if self._seats_from_first_round and not self.seats.were_named(self.players):
            return list(self.players) if len(hands) == len(self.players) else [None] * len(hands)
        long_side = max(findings.size)
        overhead = findings.plane.overhead @ np.diag([long_side, long_side, 1])
        return self.seats.owners(self.players, hands, self.pose, overhead)


def _outlines(reading: Reading, photo: Photo) -> Array:
    corners = np.array([tile.corners for tile in reading.tiles]).reshape(-1, 4, 2)
    return np.asarray(corners / max(photo.size))


def _hand_middles(reading: Reading, photo: Photo) -> Array:
    middles = centres(_outlines(reading, photo))
    return np.array([middles[list(sum(hand, ()))].mean(axis=0) for hand in reading.hands]).reshape(-1, 2)
