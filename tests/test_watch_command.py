"""`daling watch`, and the video files that it reads."""

import io
import subprocess
import sys
from itertools import chain

import cv2
import numpy as np
import pytest

from scorer import HouseRules, Round, settle
from scorer.json_notation import to_json
from tests.examples import photo_of
from vision.photos.video import Frame, VideoFile
from vision.training.render.encoding import save_video
from vision.training.render.films import Film, Setting


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Two rounds, between which the camera is carried to the other side of the table."""
    film = Film(7, Setting(players=2, size=(800, 600)))

    def script():
        yield from chain(film.round(), film.wait(1.6))
        film.move_round_the_table(seats=1)
        yield from chain(film.round(), film.wait(2))

    path = tmp_path_factory.mktemp("videos") / "12:30 вечір.mov"
    save_video(path, script(), 5, quarter_turns=1)
    return path, film.due


def hands_in(result):
    return sorted([sorted(group) for group in player["groups"]] for player in result["players"])


def test_each_round_is_a_line_with_its_time_and_a_moved_camera_pays_nobody(daling, evening):
    path, due = evening
    done = daling("watch", path, "--players", "Ann,Bo", "--json", "--stakes", "1,2,4")
    first, second = done.results
    expected = to_json(settle(Round(due[0].round.table, due[0].round.players, HouseRules((1, 2, 4)))))
    assert (hands_in(first), sorted(first["net"])) == (hands_in(expected), sorted(expected["net"]))
    assert [player["name"] for player in first["players"]] == ["Ann", "Bo"]
    assert 0 <= first["time"] - due[0].ready < 2
    assert (second["status"], [doubt["code"] for doubt in second["doubts"]]) == ("check", ["unknown-seats"])
    assert (done.status, done.err) == (3, "")


def test_a_terminal_gets_a_progress_bar_and_is_asked_for_the_seats(daling, evening, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr("sys.stdin", Terminal("Bo,Cy\nBo, Ann\n"))
    monkeypatch.setattr("sys.stderr", screen := Terminal())
    done = daling("watch", evening[0], "--players", "Ann,Bo")
    assert all(text in screen.getvalue() for text in ("%|", "Whose are the hands", "Give each of Ann, Bo"))
    settled, asked, settled_after_all = done.out.split("== 0:")[1:]
    assert ("Ann (hand 1" in settled, "Name the seats again" in asked) == (True, True)
    assert "Bo (hand 1" in settled_after_all


def marked_frames(times):
    """Bright at the top left."""
    pixels = np.zeros((96, 128, 3), np.uint8)
    pixels[:48, :64] = 255
    return [Frame(time, pixels) for time in times]


@pytest.mark.parametrize("codec", ["h264", "hevc"])
@pytest.mark.parametrize("quarter_turns", range(4))
def test_a_phones_video_comes_upright_and_with_its_own_times(tmp_path, codec, quarter_turns):
    times = [*np.arange(0, 1, 1 / 30), 1, 1.7, 2.1, 4.5]
    save_video(tmp_path / "phone.mp4", marked_frames(times), 30, codec, quarter_turns)
    frames = list(VideoFile(tmp_path / "phone.mp4").frames())
    assert [frame.time for frame in frames] == pytest.approx([0, 0.2, 0.4, 0.6, 0.8, 1, 1.7, 2.1, 4.5])
    quadrants = cv2.resize(frames[0].pixels[..., 0], (2, 2), interpolation=cv2.INTER_AREA) > 128
    assert (frames[0].pixels.shape, quadrants.tolist()) == ((96, 128, 3), [[True, False], [False, False]])


def test_a_fluent_video_still_gives_five_frames_a_second(tmp_path):
    save_video(tmp_path / "fluent.mp4", marked_frames(np.arange(120) / 30), 30, preset="medium")
    assert len(list(VideoFile(tmp_path / "fluent.mp4").frames())) == 20


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lambda whole: None, "cannot be read"),
        (lambda whole: b"", "not a video"),
        (lambda whole: "table: 6:6 3:2\n" * 500, "not a video"),
        (lambda whole: photo_of(), "daling settle"),
        (lambda whole: whole[: len(whole) // 2], "cut short"),
        (
            lambda whole: whole[:48] + bytes(whole.rindex(b"moov") - 52) + whole[whole.rindex(b"moov") - 4 :],
            "No frame",
        ),
    ],
)
def test_a_file_that_cannot_be_watched_gets_a_plain_message(
    daling, evening, saved, tmp_path, content, message
):
    data = content(evening[0].read_bytes())
    done = daling("watch", tmp_path / "none" if data is None else saved(data), "--players", "A,B", "--json")
    assert (done.status, message in done.results[0]["message"]) == (1, True)


def test_an_absent_camera_gets_one_plain_message():
    command = [sys.executable, "-m", "daling", "watch", "63", "--players", "Ann,Bo"]
    done = subprocess.run(command, capture_output=True, text=True)
    [message] = done.stderr.splitlines()
    assert (done.returncode, message.startswith("63: There is no such camera")) == (1, True)


def test_a_camera_is_watched_until_it_stops(daling, evening, monkeypatch):
    monkeypatch.delattr(cv2.utils, "logging", raising=False)  # OpenCV 4.12 has none
    capture = cv2.VideoCapture(str(evening[0]))
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture)
    monkeypatch.setattr("vision.photos.video.monotonic", lambda: capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
    done = daling("watch", "0", "--players", "Ann,Bo", "--json")
    assert [result["status"] for result in done.results] == ["settled", "check", "error"]
    assert "stopped sending" in done.results[-1]["message"]


def test_settle_points_to_watch_and_watch_takes_a_models_folder(daling, evening, tmp_path):
    done = daling("settle", evening[0])
    assert (done.status, "daling watch" in done.err) == (1, True)
    assert daling("watch", evening[0], "--players", "A,B", "--models", tmp_path).status == 1
