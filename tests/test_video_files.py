"""Where a video ends, in files as editors and broken downloads leave them, and cameras on other systems."""

from fractions import Fraction
from itertools import islice

import av
import cv2
import numpy as np
import pytest

from vision.photos import video
from vision.photos.video import Camera, VideoError, VideoFile

RATE, SOUND_RATE = 10, 48_000
STEADY = range(12 * RATE)
KINDS = {
    "h264.mkv": {},
    "vp8.webm": {"codec": "libvpx"},
    "mjpeg.avi": {"codec": "mjpeg"},
    "h264.avi": {},
    "h264.mp4": {"movflags": "faststart"},
    "timecode.mov": {"movflags": "faststart", "timecode": "01:00:00:00"},
}


def film(path, ticks=STEADY, codec="libx264", sound_seconds=0, timecode=None, **options):
    """Noise, so that each frame takes a like share of the file. `ticks` are the frames' times, in tenths."""
    noise = np.random.default_rng(0)
    with av.open(path, "w", options=options) as file:
        file.metadata.update({"title": "Cafe"} | ({"timecode": timecode} if timecode else {}))
        picture = file.add_stream(codec, RATE, width=64, height=48)
        picture.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        picture.codec_context.gop_size = RATE
        sound = file.add_stream("aac", SOUND_RATE, layout="mono") if sound_seconds else None
        for tick in ticks:
            frame = av.VideoFrame.from_ndarray(noise.integers(0, 255, (48, 64, 3), np.uint8), "bgr24")
            frame.pts, frame.time_base = tick, Fraction(1, RATE)
            file.mux(picture.encode(frame))
        file.mux(picture.encode())
        for second in range(sound_seconds):
            silence = av.AudioFrame.from_ndarray(np.zeros((1, SOUND_RATE), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = SOUND_RATE, second * SOUND_RATE
            file.mux(sound.encode(silence))
    return path


def watched(path):
    """The times of the frames, and the complaint that followed them."""
    times = []
    try:
        times.extend(frame.time for frame in VideoFile(path).frames())
    except VideoError as error:
        return times, str(error)
    return times, ""


@pytest.mark.parametrize("name", KINDS)
def test_a_file_is_read_to_its_end_and_one_that_was_cut_says_where_it_stops(tmp_path, name):
    path = film(tmp_path / name, **KINDS[name])
    times, complaint = watched(path)
    assert (times[:59], complaint) == (pytest.approx(np.arange(59) / 5), "")

    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) * 6 // 10])
    times, complaint = watched(path)
    assert (times[-1] > 3, "cut short" in complaint, "s of 12" in complaint) == (True, True, True)


SOUND_FILES = {
    "longer-sound.mp4": {"sound_seconds": 20, "movflags": "frag_keyframe+empty_moov"},
    "longer-sound.mkv": {"sound_seconds": 20},
    "trimmed.mp4": {"ticks": range(-5 * RATE, 12 * RATE)},
    "late-start.mkv": {"ticks": range(50 * RATE, 62 * RATE)},
    "no-length.webm": {"codec": "libvpx", "live": "1"},
}


@pytest.mark.parametrize("name", SOUND_FILES)
def test_a_sound_file_is_not_called_damaged(tmp_path, name):
    times, complaint = watched(film(tmp_path / name, **SOUND_FILES[name]))
    assert (times[-1], complaint) == (pytest.approx(11.8), "")


def test_a_long_pause_with_sound_is_not_the_end(tmp_path):
    times, complaint = watched(
        film(tmp_path / "paused.mkv", [*range(10), *range(990, 1000)], sound_seconds=100)
    )
    assert (times[-1], complaint) == (pytest.approx(99.8), "")


def test_an_old_camera_s_file_has_no_ftyp_and_a_title_in_its_own_code_page(tmp_path):
    path = film(tmp_path / "old.mov")
    path.write_bytes(path.read_bytes().replace(b"ftyp", b"free", 1).replace(b"Cafe", b"Caf\xe9"))
    times, complaint = watched(path)
    assert (len(times), complaint) == (60, "")


def test_the_frames_after_a_damaged_stretch_are_read_and_the_loss_is_told(tmp_path):
    path = film(tmp_path / "holed.mp4")
    whole = path.read_bytes()
    third = len(whole) // 3
    path.write_bytes(whole[:third] + bytes(third) + whole[2 * third :])
    times, complaint = watched(path)
    assert (times[-1], "damaged: 4 s" in complaint) == (pytest.approx(11.8), True)


def test_a_playlist_is_not_followed(tmp_path, saved):
    film(tmp_path / "other.mkv")
    assert "not a video" in watched(saved("ffconcat version 1.0\nfile other.mkv\n", "list.mp4"))[1]


class DirectShow:
    """Its `grab` never waits, and a new size drops the format. Each grab takes a microsecond."""

    def __init__(self, pictures):
        self.time, self.grabs, self.format, self.pictures = 0, 0, None, pictures

    def isOpened(self):  # noqa: N802
        return True

    def set(self, setting, value):
        self.format = value if setting == cv2.CAP_PROP_FOURCC else None

    def grab(self):
        self.sleep(1e-6)
        self.grabs += 1
        return True

    def retrieve(self):
        self.pictures -= 1
        return self.pictures >= 0, np.zeros((48, 64, 3), np.uint8)

    def sleep(self, seconds):
        self.time += seconds


def test_a_directshow_camera_is_compressed_spins_no_core_and_is_missed_when_it_stops(monkeypatch):
    device = DirectShow(pictures=6)
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: device)
    monkeypatch.setattr(video, "monotonic", lambda: device.time)
    monkeypatch.setattr(video, "sleep", device.sleep)
    frames = Camera(0).frames()
    assert [frame.time for frame in islice(frames, 6)] == pytest.approx(np.arange(6) / 5, abs=0.02)
    assert (device.grabs < 120, device.format) == (True, cv2.VideoWriter.fourcc(*"MJPG"))
    with pytest.raises(VideoError, match="stopped sending"):
        next(frames)
