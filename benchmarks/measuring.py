"""What the benchmarks share: the photo, timers and the report's rows."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from scorer import Round
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.rounds import Conditions, Table

_SIZE = (4032, 3024)
# A child's own count. The one that the system gives its parent includes the parent's memory at the fork.
_REPORT_PEAK = (
    "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read(), file=sys.stderr))\n"
)


def twelve_megapixels(seed: int = 0) -> tuple[bytes, Round]:
    """Five players round a table, among chips and clutter, as a phone saves it."""
    table = Table(np.random.default_rng([12, seed]), Conditions(5, "black", "seated", "even", 25))
    camera = table.aim()
    scale = max(_SIZE) / max(camera.size)
    size = _SIZE if camera.size[0] > camera.size[1] else _SIZE[::-1]
    camera = replace(
        camera, size=size, zoom=camera.zoom * scale, shift=(camera.shift[0] * scale, camera.shift[1] * scale)
    )
    return to_jpeg(from_jpeg(table.photograph(camera).jpeg), 90), table.round


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int = 15) -> list[float]:
    """Taken in turns, after a warm-up, so that a busy moment falls on all alike."""
    turns = [[seconds(work) for work in works] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def in_new_process(script: str, *arguments: object, repeats: int = 3) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a Python script."""
    times, peaks = [], []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-c", _REPORT_PEAK + script, *map(str, arguments)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        )
        times.append(time.perf_counter() - start)
        peaks.append(megabytes(done.stderr, "VmHWM"))
    return statistics.median(times), max(peaks)


def megabytes(status: str, field: str) -> float:
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def resident_megabytes(process: int) -> float:
    return megabytes(Path(f"/proc/{process}/status").read_text(), "VmRSS")


def heading() -> None:
    print("| measure | result | target | met |\n| --- | --- | --- | --- |")


def row(measure: str, result: str, target: str, met: bool) -> None:
    print(f"| {measure} | {result} | {target} | {'yes' if met else 'NO'} |", flush=True)
