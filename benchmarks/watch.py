"""How fast `daling watch` is, and what a still table costs: `python -m benchmarks.watch`."""

import json
import os
import subprocess
import sys
import time
from collections import deque
from itertools import chain, cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import av
import cv2

from benchmarks.measuring import heading, row, seconds
from tests.serving import Server, request
from vision.live.watcher import Watcher
from vision.networks.runtime import load_networks
from vision.photos.photo import Photo
from vision.photos.video import FRAMES_A_SECOND, Frame, VideoFile
from vision.training.render.encoding import save_video
from vision.training.render.films import Film, Setting

# Encoding takes far longer than watching, so the film is kept.
_FILM = Path("runs/films/1080p.mp4")
_SETTING = Setting(players=4, size=(1920, 1080), rate=30, tilt=35)
_NAMES = ["A", "B", "C", "D"]
_SECONDS, _ROUNDS, _STILL_SECONDS = 60, 2, 20
_MEGABITS = 8  # a second, as a phone records


def _render(film: Film) -> None:
    """A round every half minute, which is faster than people play."""
    scenes = [
        chain(film.round(pause=1), film.wait(4), film.rest_an_arm(0, 1), film.wait(17))
        for _ in range(_ROUNDS)
    ]
    _FILM.parent.mkdir(parents=True, exist_ok=True)
    unfinished = _FILM.with_stem("unfinished")
    save_video(unfinished, islice(chain(*scenes), _SECONDS * 30), 30, preset="superfast", megabits=_MEGABITS)
    unfinished.rename(_FILM)


def _watch_the_file() -> None:
    command = [sys.executable, "-m", "daling", "watch", str(_FILM), "--players", ",".join(_NAMES), "--json"]
    start = time.perf_counter()
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    wall = time.perf_counter() - start
    assert len(lines) == _ROUNDS, lines
    megabits = _FILM.stat().st_size * 8 / 1e6 / _SECONDS
    measure = f"a 1080p file at 30 frames and {megabits:.1f} Mbit a second"
    row(measure, f"{_SECONDS / wall:.1f}× as fast as it plays: {wall:.1f} s for {_SECONDS}")
    row("only decoding it, on every core", f"{_SECONDS / seconds(_decode):.1f}× as fast as it plays")


def _decode() -> None:
    with av.open(str(_FILM)) as file:
        file.streams.video[0].thread_type = "AUTO"
        deque(file.decode(video=0), maxlen=0)


def _still_frames() -> list[Frame]:
    """A few seconds of the film in which a whole round lies still, with their own noise and flicker."""
    return list(islice((frame for frame in VideoFile(_FILM).frames() if frame.time > 18), 10))


def _watch_a_still_table(frames: list[Frame]) -> None:
    watcher = Watcher(load_networks(), range(len(_NAMES)), seats_from_first_round=True)

    def watch(first_second: int, length: int) -> float:
        start = time.process_time()
        for number in range(first_second * FRAMES_A_SECOND, (first_second + length) * FRAMES_A_SECOND):
            pixels = frames[number % len(frames)].pixels
            if watcher.glance(number / FRAMES_A_SECOND, pixels):
                watcher.look(Photo(pixels))
        return (time.process_time() - start) / length

    watch(0, 3)
    share = watch(3, _STILL_SECONDS)
    row("a still table in `watch`, without the decoder", f"{share:.1%} of a core")


def _serve_a_still_table(frames: list[Frame]) -> None:
    """The whole server's process, while it is sent frames as the page sends them."""
    jpegs = [
        [cv2.imencode(".jpg", one, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes() for one in sizes]
        for sizes in (
            (cv2.resize(pixels, (480, 270), None, 0, 0, cv2.INTER_AREA), pixels) for _, pixels in frames
        )
    ]
    with TemporaryDirectory() as folder, Server(Path(folder)) as server:
        state: dict[str, Any] = {"stamp": "", "detail": False}

        def send(route: str, body: bytes, small: int = 0) -> None:
            stamp = str(state["stamp"]).replace(" ", "+")
            address = f"/api/live/{route}?camera=1&small={small}&unless={stamp}"
            state.update(json.loads(request(server.port, "POST", address, body).body))

        def film(length: int) -> float:
            start, before = time.perf_counter(), _cpu_seconds(server.process.pid)
            for small, detailed in cycle(jpegs):
                sent_at = time.perf_counter()
                if sent_at > start + length:
                    break
                send("frame", small + detailed if state["detail"] else small, len(small))
                pause = 0 if state["detail"] else state["pause"] / 1000
                time.sleep(max(0, sent_at + pause - time.perf_counter()))
            return (_cpu_seconds(server.process.pid) - before) / (time.perf_counter() - start)

        for tap in [*({"do": "add-player", "name": name} for name in _NAMES), {"do": "start"}]:
            send("tap", json.dumps(tap).encode())
        film(1)
        table = Film(0, _SETTING)
        for seat in range(len(_NAMES)):
            x, y = table.seat_in_frame(seat) / max(_SETTING.size)
            send("tap", json.dumps({"do": "seat", "player": seat + 1, "x": x, "y": y}).encode())
        film(10)
        assert "Waiting for the next deal" in str(state["parts"]), state
        share = film(_STILL_SECONDS)
    row("a still table in the live view: the whole server", f"{share:.1%} of a core")


def _cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    cv2.setNumThreads(1)  # as in the command
    if not _FILM.exists():
        _render(Film(0, _SETTING))
    heading()
    _watch_the_file()
    frames = _still_frames()
    _watch_a_still_table(frames)
    _serve_a_still_table(frames)
    print(f"\nLoad average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
