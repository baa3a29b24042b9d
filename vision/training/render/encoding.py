"""Saves frames as a phone would. It needs PyAV, since OpenCV's wheels write neither H.264 nor HEVC."""

from collections.abc import Iterable
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Literal

import av
import cv2
import numpy as np

from vision.photos.video import Frame

_MILLISECOND = Fraction(1, 1000)
_ENCODERS = {"h264": "libx264", "hevc": "libx265"}


def save_video(
    path: Path,
    frames: Iterable[Frame],
    rate: int,
    codec: Literal["h264", "hevc"] = "h264",
    quarter_turns: int = 0,
    preset: str = "ultrafast",
    megabits: float | None = None,
) -> None:
    """Each frame keeps its own time. With `quarter_turns`, only the metadata says which way is up."""
    stored = (Frame(time, np.rot90(pixels, -quarter_turns)) for time, pixels in frames)
    first = next(stored)
    quality = {"b": f"{megabits}M"} if megabits else {"crf": "23"}
    options = {"preset": preset, "x265-params": "log-level=none", **quality}
    with av.open(path, "w") as container:
        stream = container.add_stream(_ENCODERS[codec], rate, options)
        assert isinstance(stream, av.VideoStream)
        stream.height, stream.width = first.pixels.shape[:2]
        stream.time_base = stream.codec_context.time_base = _MILLISECOND
        stream.set_display_rotation(90 * quarter_turns)
        for time, pixels in chain([first], stored):
            planes = cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420)
            frame = av.VideoFrame.from_ndarray(np.asarray(planes, np.uint8), "yuv420p")
            frame.pts, frame.time_base = round(time / _MILLISECOND), _MILLISECOND
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
