"""Upright frames from a video file or a camera, a few a second. OpenCV does the decoding."""

import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from math import floor
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import cv2

from vision.geometry import Array
from vision.photos import formats

# People move slowly enough that more would show nothing new.
FRAMES_A_SECOND = 5
# Above this rate, frames that no other is built on are not even decoded.
_FLUENT_RATE = 20
# A file that ends this many seconds before it says that it will has lost its end.
_MOST_SHORTFALL = 2
_FRAMES_AHEAD = 8
_CAMERA_SIZE = (1920, 1080)


class VideoError(ValueError):
    """A video or a camera cannot be used. The message says why."""


class Frame(NamedTuple):
    time: float  # in seconds from the start
    pixels: Array  # in BGR order


class VideoFile:
    """`seconds` is its length, or None if the file does not say."""

    def __init__(self, path: Path) -> None:
        _check_is_a_video(path)
        self._capture = _open_file(path, discard="default")
        rate, count = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self.seconds = count / rate if count > 0 and rate > 0 else None
        if rate > _FLUENT_RATE:
            self._capture = _open_file(path, discard="nonref")
        # Only MP4 and MOV count their frames. Other formats estimate, from a rate that may vary.
        with path.open("rb") as file:
            self._knows_its_length = file.read(8).endswith(b"ftyp")

    def frames(self) -> Iterator[Frame]:
        """A second thread decodes ahead, so that neither core waits while a frame is being read."""
        decoded = self._decoded()
        with ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, decoded, None) for _ in range(_FRAMES_AHEAD))
            while frame := ahead.popleft().result():
                ahead.append(decoder.submit(next, decoded, None))
                yield frame

    def _decoded(self) -> Iterator[Frame]:
        moment, last_step, last_slot = 0.0, 0.0, None
        while self._capture.grab():
            # A frame's own time stamp, since a phone slows its rate in poor light.
            stamp = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            moment, last_step = max(stamp, moment), stamp - moment
            if _slot(moment) != last_slot:
                last_slot = _slot(moment)
                decoded, pixels = self._capture.retrieve()
                if decoded:
                    yield Frame(moment, pixels)
        if last_slot is None:
            raise VideoError("No frame of this video can be decoded. Save it as H.264 or HEVC.")
        if self._knows_its_length and self.seconds and self.seconds - moment > _MOST_SHORTFALL + last_step:
            raise VideoError(
                f"The video is damaged or was cut short: it stops at {moment:.0f} s of {self.seconds:.0f}."
            )


class Camera:
    seconds = None

    def __init__(self, number: int) -> None:
        _silence_opencv()
        self._capture = cv2.VideoCapture(number)
        if not self._capture.isOpened():
            raise VideoError(
                "There is no such camera, or it cannot be opened. The first is number 0. Check that it is "
                "plugged in, that no other program has it, and that the terminal may use it."
            )
        # Uncompressed, USB has room for only a few frames of this size a second.
        self._capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _CAMERA_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _CAMERA_SIZE[1])

    def frames(self) -> Iterator[Frame]:
        """Every frame is taken from the camera, so that none queues, but only a few are decoded."""
        start, last_slot = monotonic(), None
        while self._capture.grab():
            moment = monotonic() - start
            if _slot(moment) != last_slot:
                last_slot = _slot(moment)
                decoded, pixels = self._capture.retrieve()
                if decoded:
                    yield Frame(moment, pixels)
        raise VideoError("The camera has stopped sending pictures. Check its cable.")


def _slot(moment: float) -> int:
    """Which fifth of a second this is. Rounding first keeps 0.6 out of the slot before."""
    return floor(round(moment * FRAMES_A_SECOND, 3))


def _check_is_a_video(path: Path) -> None:
    """FFmpeg would also play a text file, or fetch what a playlist names."""
    try:
        with path.open("rb") as file:
            kind = formats.format_of(file.read(512))
    except OSError as error:
        raise VideoError(f"It cannot be read: {error.strerror}.") from None
    if kind is None:
        raise VideoError("This is not a video. Use MP4, MOV, MKV, WebM or AVI.")
    if kind != "video":
        raise VideoError("This is a picture, not a video. Use “daling settle” for it.")


def _open_file(path: Path, discard: str) -> cv2.VideoCapture:
    _silence_opencv()
    os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] = f"avdiscard;{discard}"
    # A whole path, or FFmpeg would take the start of "12:30.mp4" for a protocol.
    capture = cv2.VideoCapture(str(path.resolve()))
    if not capture.isOpened():
        raise VideoError("The video cannot be opened. It may be damaged or cut short, or hold only sound.")
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    return capture


def _silence_opencv() -> None:
    """Its warnings, and FFmpeg's, would bury the one message that says what to do."""
    os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
