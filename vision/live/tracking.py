"""Follows the camera from frame to frame, and notes when each part of the picture last changed."""

from dataclasses import dataclass, field

import numpy as np

from vision.geometry import Array, mapped
from vision.live.thumbnails import Thumbnail


@dataclass(frozen=True, eq=False)
class Pose:
    """Where the camera points, against an earlier frame. Poses of different origins cannot be compared."""

    origin: object = field(default_factory=object)
    from_origin: Array = field(default_factory=lambda: np.eye(3))

    def after(self, motion: Array) -> "Pose":
        homography = motion @ self.from_origin
        return Pose(self.origin, homography / homography[2, 2])

    def since(self, earlier: "Pose") -> Array | None:
        """The homography from an earlier frame, or None if the camera has been lost in between."""
        if self.origin is not earlier.origin:
            return None
        return np.asarray(self.from_origin @ np.linalg.inv(earlier.from_origin))


@dataclass(frozen=True, eq=False)
class Pinned:
    """Points on the table, as they lay in one frame."""

    points: Array
    pose: Pose

    def seen_from(self, pose: Pose) -> Array | None:
        motion = pose.since(self.pose)
        return None if motion is None else mapped(self.points, motion)


class Tracker:
    def __init__(self, time: float, first: Thumbnail, pose: Pose) -> None:
        self.pose = pose
        self.changed_at: Array = np.full(first.cells, time)  # for each cell
        self._latest = first
        # Frames are held against the last one that differed, so that a slow change adds up.
        self._anchor = self._home = self._marked = (first, self.pose)

    def see(self, time: float, thumbnail: Thumbnail) -> None:
        anchor, anchor_pose = self._anchor
        self._latest, self.pose = thumbnail, anchor_pose
        changed = anchor.changes_to(thumbnail)
        if not changed.any():
            return
        motion = anchor.motion_to(thumbnail)
        if motion is None:
            self.pose, self.changed_at = Pose(), np.full(thumbnail.cells, time)
        else:
            self.pose = anchor_pose.after(motion)
            changed = anchor.changes_to(thumbnail, motion)
            self.changed_at[changed] = time
        if changed.any():
            self._anchor = (thumbnail, self.pose)

    def last_change_within(self, points: Array) -> float:
        return float(self.changed_at[self.cells_within(points)].max(initial=-np.inf))

    def cells_within(self, points: Array) -> Array:
        return self._latest.cells_within(points)

    def mark(self) -> None:
        self._marked = (self._latest, self.pose)

    def is_as_marked(self) -> bool:
        """Whether whatever has passed over the table since `mark` has left it as it was."""
        marked, marked_pose = self._marked
        motion = self.pose.since(marked_pose)
        return motion is not None and not marked.changes_to(self._latest, motion).any()

    def remember_this_view(self) -> None:
        self._home = (self._latest, self.pose)

    def recover(self) -> None:
        """Someone in front of the lens, or a light switched off, loses a camera that has not moved at all."""
        home, home_pose = self._home
        if self.pose.origin is not home_pose.origin and (motion := home.motion_to(self._latest)) is not None:
            self.pose = home_pose.after(motion)
            self._anchor = (self._latest, self.pose)
