"""Upright frames from a video file or a camera, a few a second. PyAV reads files, and OpenCV cameras."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import floor
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.stream import Disposition

from vision.geometry import Array
from vision.photos import formats

# People move slowly enough that more would show nothing new.
FRAMES_A_SECOND = 5
# Above this rate, frames that no other is built on are not even decoded.
_FLUENT_RATE = 20
_FRAMES_AHEAD = 8
# A sound file may end a little before it says, and a round lies on the table for longer than this.
_NEGLIGIBLE_SECONDS = 2
# FFmpeg would also play a text file, or fetch what a playlist names.
_ONLY_VIDEO_FILES = {"format_whitelist": "mov,matroska,avi", "protocol_whitelist": "file"}
# An AVI that was written to a pipe has this in place of its count of frames.
_UNCOUNTED = 2**30

_CAMERA_SIZE = (1920, 1080)
# DirectShow does not wait for a frame. This is shorter than any camera's, so that none queues elsewhere.
_CAMERA_PAUSE_SECONDS = 0.01
_CAMERA_SILENCE_SECONDS = 10


class VideoError(ValueError):
    """A video or a camera cannot be used. The message says why."""


class Frame(NamedTuple):
    time: float  # in seconds from the start
    pixels: Array  # in BGR order


class VideoFile:
    """`seconds` is its length, or None if the file does not say."""

    def __init__(self, path: Path) -> None:
        self._file = _open(path)
        filmed = [one for one in self._file.streams.video if Disposition.attached_pic not in one.disposition]
        if not filmed or not filmed[0].codec_context:
            raise VideoError("It holds only sound, or a kind of video that cannot be decoded.")
        self._stream = stream = filmed[0]
        stream.codec_context.thread_type = "AUTO"
        if (stream.average_rate or 0) > _FLUENT_RATE:
            stream.codec_context.skip_frame = "NONREF"
        self.seconds = _stated_length(self._file, stream)
        self._read_until = self._lost_seconds = 0.0

    def frames(self) -> Iterator[Frame]:
        """A second thread decodes ahead, so that neither core waits while a frame is being read."""
        chosen = self._chosen()
        with self._file, ThreadPoolExecutor(1) as decoder:
            ahead = deque(decoder.submit(next, chosen, None) for _ in range(_FRAMES_AHEAD))
            while frame := ahead.popleft().result():
                ahead.append(decoder.submit(next, chosen, None))
                yield frame

    def _chosen(self) -> Iterator[Frame]:
        moment, first_stamp, last_slot = 0.0, None, None
        for frame in self._decoded():
            # A frame's own time stamp, since a phone slows its rate in poor light. An AVI's is its `dts`.
            stamp = frame.dts if self._file.format.name == "avi" else frame.pts
            if stamp is not None:
                first_stamp = stamp if first_stamp is None else first_stamp
                moment = max(moment, float((stamp - first_stamp) * (self._stream.time_base or 0)))
            if _slot(moment) != last_slot:
                last_slot = _slot(moment)
                upright = np.rot90(frame.to_ndarray(format="bgr24"), round(frame.rotation / 90))
                yield Frame(moment, np.ascontiguousarray(upright))
        if last_slot is None:
            raise VideoError("No frame of this video can be decoded. Save it as H.264 or HEVC.")
        if self.seconds and self.seconds - self._read_until > _NEGLIGIBLE_SECONDS:
            raise VideoError(f"The video was cut short: it stops at {moment:.0f} s of {self.seconds:.0f}.")
        if self._lost_seconds > _NEGLIGIBLE_SECONDS:
            raise VideoError(f"The video is damaged: {self._lost_seconds:.0f} s of it cannot be decoded.")

    def _decoded(self) -> Iterator[av.VideoFrame]:
        for packet in self._video_packets():
            try:
                yield from self._stream.decode(packet)
            except av.FFmpegError:  # The rounds after a damaged stretch can still be read.
                self._lost_seconds += float((packet.duration or 0) * packet.time_base) if packet else 0

    def _video_packets(self) -> Iterator["av.Packet[Any] | None"]:
        """Notes how far the file goes, sound included: that may outlast the picture. None ends the video."""
        # What cannot be read shows as a file that stops early.
        with suppress(av.FFmpegError):
            for packet in self._file.demux():
                # A time code is one packet, at the start, that claims the whole length.
                if packet.size and packet.stream.type != "data":
                    end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                    self._read_until = max(self._read_until, float(end * packet.time_base))
                    if packet.stream is self._stream:
                        yield packet
        yield None


class Camera:
    seconds = None

    def __init__(self, number: int) -> None:
        self._capture = cv2.VideoCapture(number)
        if not self._capture.isOpened():
            raise VideoError(
                "There is no such camera, or it cannot be opened. The first is number 0. Check that it is "
                "plugged in and that no other program has it. If you are asked whether the terminal may "
                "use it, allow that and try again."
            )
        # Uncompressed, USB has room for only a few frames of this size a second. Linux offers the size only
        # once it has the format, and DirectShow forgets the format when it is given a size.
        compressed = cv2.VideoWriter.fourcc(*"MJPG")
        self._capture.set(cv2.CAP_PROP_FOURCC, compressed)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, _CAMERA_SIZE[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _CAMERA_SIZE[1])
        self._capture.set(cv2.CAP_PROP_FOURCC, compressed)

    def frames(self) -> Iterator[Frame]:
        """Every frame is taken from the camera, so that none queues, but only a few are decoded."""
        start, last_slot, failures = monotonic(), None, 0
        while failures < _CAMERA_SILENCE_SECONDS * FRAMES_A_SECOND and self._capture.grab():
            moment = monotonic() - start
            if _slot(moment) == last_slot:
                sleep(_CAMERA_PAUSE_SECONDS)
                continue
            last_slot = _slot(moment)
            decoded, pixels = self._capture.retrieve()
            failures = 0 if decoded else failures + 1
            if decoded:
                yield Frame(moment, pixels)
        raise VideoError("The camera has stopped sending pictures. Check its cable.")


def _slot(moment: float) -> int:
    """Which fifth of a second this is. Rounding first keeps 0.6 out of the slot before."""
    return floor(round(moment * FRAMES_A_SECOND, 3))


def _open(path: Path) -> InputContainer:
    try:
        with path.open("rb") as file:
            kind = formats.format_of(file.read(512))
    except OSError as error:
        raise VideoError(f"It cannot be read: {error.strerror}.") from None
    if kind not in (None, "video"):
        raise VideoError("This is a picture, not a video. Use “daling settle” for it.")
    try:
        # A whole path, or FFmpeg would take the start of "12:30.mp4" for a protocol.
        return av.open(str(path.resolve()), container_options=_ONLY_VIDEO_FILES, metadata_errors="ignore")
    except av.FFmpegError:
        if kind:
            raise VideoError("The video cannot be opened. It may be damaged or cut short.") from None
        raise VideoError("This is not a video. Use MP4, MOV, MKV, WebM or AVI.") from None


def _stated_length(file: InputContainer, stream: av.VideoStream) -> float | None:
    if file.format.name == "avi":  # FFmpeg shortens its duration to fit what is left of the file.
        return float(stream.frames * (stream.time_base or 0)) if 0 < stream.frames < _UNCOUNTED else None
    return file.duration / av.time_base if file.duration else None
