"""An evening as a camera sees it: tiles turned up under moving arms, in changing light.

A deal is drawn only twice, face down and face up. Every frame is pieced together from those two.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from scorer.rounds import GROUP_SIZES, Round
from vision.geometry import Array
from vision.photos.video import Frame
from vision.training.render.clutter import chips
from vision.training.render.layouts import TABLE, Manner, Placed, corners_of, deal, lay_out, shifted
from vision.training.render.paint import hsv, polygon
from vision.training.render.props import moved
from vision.training.render.stage import Camera, Slab, draw
from vision.training.render.tileset import TileSet

Frames = Iterator[Frame]

# In tile widths, as at a table of real size.
_HAND_RADIUS, _CAMERA_DISTANCE = 10, 45
# The tiles take this share of the frame, which leaves room for shake and a nudge.
_FILL = 0.8
_NOISE_FRAMES = 7


@dataclass(frozen=True)
class Setting:
    players: int = 3
    material: str = "black"
    size: tuple[int, int] = (1280, 960)
    rate: float = 5  # frames a second
    tilt: float = 25  # degrees from overhead
    shake: float = 0  # how far a hand-held camera wanders, as a share of the frame
    noise: float = 2  # in grey levels


class Due(NamedTuple):
    ready: float  # when the last arm had left the last hand
    round: Round  # its players in the order of their seats


class Film:
    """Each scene is a generator of frames, so a script is `yield from` one after another."""

    def __init__(self, seed: int, setting: Setting = Setting()) -> None:
        self.setting, self.time, self.light, self.due = setting, 0.0, 1.0, list[Due]()
        self._seed, self._rng = seed, np.random.default_rng(seed)
        self._set = TileSet(self._rng, setting.material, 64)
        self._manner = Manner.tidy(self._rng)
        self._cloth = self._mottled_cloth()
        self._skin = hsv(20, self._rng.uniform(0.25, 0.6), self._rng.uniform(0.4, 0.95))[::-1].tolist()
        width, height = setting.size
        grain = np.abs(self._rng.standard_normal((_NOISE_FRAMES, height, width, 3), np.float32))
        self._noises = (grain * setting.noise * 1.7).astype(np.uint8)
        self._wander = self._rng.uniform((0.3, 0), (2.5, 2 * np.pi), (3, 4, 2, 2))  # rates and phases
        self._nudge = np.zeros(2)
        self._placed = self._lay_out(deal(self._rng, setting.players))
        self._camera = self._aimed(self._rng.uniform(0, 2 * np.pi))
        self._up: set[tuple[int, int]] = set()  # seats, and the sizes of their groups
        self._draw()

    def round(self, played: Round | None = None, pause: float = 0.4, by_group: bool = False) -> Frames:
        """Deal, turn up each hand, and stop as the last comes to rest."""
        played = played or deal(self._rng, self.setting.players)
        yield from self.deal(played)
        for seat in self._rng.permutation(self.setting.players).tolist():
            for sizes in [(size,) for size in GROUP_SIZES[::-1]] if by_group else [GROUP_SIZES]:
                yield from self.wait(pause)
                yield from self.turn_up(seat, sizes)
        self.due.append(Due(self.time, played))

    def deal(self, played: Round) -> Frames:
        yield from self._reach(TABLE, 0, 1)
        self._placed, self._up = self._lay_out(played), {(TABLE, 2)}
        self._draw()
        yield from self._reach(TABLE, 1, 0)

    def turn_up(self, seat: int, sizes: tuple[int, ...] = GROUP_SIZES) -> Frames:
        yield from self._reach(seat, 0, 1)
        self._up |= {(seat, size) for size in sizes}
        self._piece_together()
        yield from self._reach(seat, 1, 0)

    def wait(self, seconds: float) -> Frames:
        for _ in range(round(seconds * self.setting.rate)):
            yield self._frame(self._still)

    def rest_an_arm(self, seat: int, seconds: float, reach: float = 1, fidget: float = 0) -> Frames:
        """On a hand, or short of it. It fidgets by a share of its reach."""
        yield from self._reach(seat, 0, reach)
        for _ in range(round(seconds * self.setting.rate)):
            yield self._frame(self._with_an_arm(seat, reach + fidget * self._rng.uniform(-1, 1)))
        yield from self._reach(seat, reach, 0)

    def block_the_lens(self, seconds: float) -> Frames:
        for _ in range(round(seconds * self.setting.rate)):
            yield self._frame(np.full_like(self._still, 30))

    def cover_a_tile(self, seat: int, covered: bool = True) -> Frames:
        """Put a chip on half of a tile, or take it off."""
        yield from self._reach(seat, 0, 1)
        tile = next(one for one in self._placed if one.seat == seat)
        end = tile.corners(self._set.length)[:2].mean(axis=0) * 0.6 + tile.centre * 0.4
        self._draw(moved(chips(self._rng)[:1], end, 0, self._set.thickness) if covered else [])
        yield from self._reach(seat, 1, 0)

    def nudge(self, shift: tuple[float, float] | Array) -> None:
        """From where the camera first stood, by shares of the frame's long side."""
        self._nudge = np.multiply(shift, max(self.setting.size))

    def move_round_the_table(self, seats: float) -> None:
        """By a whole number of seats, hands lie in the picture where other players' did."""
        self._camera = self._aimed(self._camera.heading + seats * 2 * np.pi / self.setting.players)
        self._draw()

    def seat_in_frame(self, seat: int) -> Array:
        """The middle of a player's tiles, in pixels."""
        return np.asarray(self._camera.project(self._middle(seat)[None])[0] + self._nudge)

    def _mottled_cloth(self) -> Array:
        colour = hsv(self._rng.uniform(0, 360), self._rng.uniform(0.3, 0.7), self._rng.uniform(0.4, 0.6))
        mottling = cv2.GaussianBlur(self._rng.standard_normal((768, 768), np.float32), (0, 0), 2)
        return np.asarray((colour * (1 + 0.25 * mottling[..., None])).clip(0, 255), np.uint8)

    def _lay_out(self, played: Round) -> list[Placed]:
        """People keep their chairs, but never put their tiles down in quite the same place or order."""
        chairs = np.random.default_rng(self._seed)
        tiles, placed = lay_out(chairs, played, "seated", self._set.length, self._manner, _HAND_RADIUS), []
        for seat in (TABLE, *range(len(played.players))):
            hand = [one for one in tiles if one.seat == seat]
            middle = np.mean([one.centre for one in hand], axis=0)
            angle = self._rng.normal(0, 0.05) + np.pi * self._rng.integers(2)
            placed += shifted(shifted(hand, -middle), middle + self._rng.uniform(-0.6, 0.6, 2), angle)
        return placed

    def _aimed(self, heading: float) -> Camera:
        size = self.setting.size
        camera = Camera(size, 1, _CAMERA_DISTANCE, np.radians(self.setting.tilt), heading)
        seen = camera.project(corners_of(self._placed, self._set.length)) - np.divide(size, 2)
        zoom = float((size / np.ptp(seen, axis=0)).min()) * _FILL
        return replace(camera, zoom=zoom, shift=tuple(-(seen.min(axis=0) + seen.max(axis=0)) / 2 * zoom))

    def _middle(self, seat: int) -> Array:
        return np.asarray(np.mean([one.centre for one in self._placed if one.seat == seat], axis=0))

    def _draw(self, on_top: list[Slab] | None = None) -> None:
        things = list(on_top or [])
        for seat in range(self.setting.players):
            things += moved(chips(np.random.default_rng([self._seed, seat])), self._middle(seat) / 2, 0)

        def picture(face_up: bool) -> Array:
            tiles = [
                self._set.slab(one.tile if face_up else None, one.centre, one.angle) for one in self._placed
            ]
            # The same seed lays the cloth and casts the shadows alike each time.
            image, _ = draw(np.random.default_rng(self._seed), self._camera, self._cloth, tiles + things)
            return cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2BGR), (3, 3), 0.6)

        self._face_down, self._face_up = picture(False), picture(True)
        self._piece_together()

    def _piece_together(self) -> None:
        showing = np.zeros(self._face_up.shape[:2], np.uint8)
        for one in self._placed:
            if (one.seat, one.group) in self._up:
                top = self._camera.project(one.corners(self._set.length), self._set.thickness)
                polygon(showing, top, np.array([255]))
        self._still = cv2.copyTo(self._face_up, showing, self._face_down.copy())

    def _reach(self, seat: int, start: float, end: float) -> Frames:
        steps = max(1, round(0.4 * self.setting.rate))
        for reach in np.linspace(start, end, steps + 2)[1:-1]:
            yield self._frame(self._with_an_arm(seat, reach))

    def _with_an_arm(self, seat: int, reach: float) -> Array:
        target, own_hand = self._middle(seat), self._middle(0 if seat == TABLE else seat)
        edge = own_hand * 1.9
        shoulder, palm = self._camera.project(np.array([edge * 1.5, edge + (target - edge) * reach]))
        picture, zoom = self._still.copy(), self._camera.zoom
        cv2.line(
            picture, shoulder.astype(int).tolist(), palm.astype(int).tolist(), self._skin, int(2.6 * zoom)
        )
        cv2.circle(picture, palm.astype(int).tolist(), int(2.3 * zoom), self._skin, -1)
        return np.asarray(picture)

    def _frame(self, picture: Array) -> Frame:
        if self.setting.shake or self._nudge.any():
            picture = cv2.warpPerspective(
                picture, self._sway(), self.setting.size, None, 1, cv2.BORDER_REFLECT
            )
        exposure = self.light * (1 + 0.03 * np.sin(self.time * 1.3))
        noise = self._noises[self._rng.integers(_NOISE_FRAMES)]
        frame = Frame(self.time, cv2.addWeighted(picture, exposure, noise, 1, 0))
        self.time += 1 / self.setting.rate
        return frame

    def _sway(self) -> Array:
        """The whole frame drifts, and each corner a little by itself, which turns and tilts it."""
        waves = np.sin(self._wander[..., 0] * self.time + self._wander[..., 1]).mean(axis=0)
        moves = (waves[0] + waves / 3) * self.setting.shake * max(self.setting.size) + self._nudge
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self.setting.size
        return cv2.getPerspectiveTransform(corners.astype(np.float32), (corners + moves).astype(np.float32))
