"""What the benchmarks share: the photo, a ledger, timers and the report's rows."""

import compileall
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from daling.ledger import games, rounds
from daling.ledger.file import Ledger
from scorer import Round
from tests.examples import dealt, sheet_of
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.rounds import Conditions, Table

DALING = "from daling.cli import main; sys.exit(main(sys.argv[1:]))"
_SIZE = (4032, 3024)
_PLAYERS, _PEOPLE = 4, 12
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
    pixels = from_jpeg(table.photograph(camera).jpeg)
    # A sensor's grain is most of a phone's file.
    grainy = (pixels + table.rng.normal(0, 4, (*pixels.shape[:2], 1))).clip(0, 255).astype(np.uint8)
    return to_jpeg(grainy, 90), table.round


def fill_ledger(folder: Path, game_count: int, round_count: int) -> None:
    chance, deals = random.Random(1), [dealt(seed, _PLAYERS) for seed in range(100)]
    with Ledger(folder).transaction(write=True) as db:
        for number in range(game_count):
            if number:
                games.start_game(db)
            people = chance.sample(range(_PEOPLE), _PLAYERS)
            players = [games.add_member(db, games.load_game(db), f"Person {one + 1}") for one in people]
            for place_in_game in range(round_count):
                sheet = sheet_of(chance.choice(deals), players)
                rounds.record_round(db, games.load_game(db), f"{number}-{place_in_game}", sheet)


def compile_the_project() -> None:
    """As installing it does."""
    for package in ("daling", "scorer", "vision"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(*works: Callable[[], object], repeats: int = 15) -> list[float]:
    """Taken in turns, after a warm-up, so that a busy moment falls on all alike."""
    turns = [[seconds(work) for work in works] for _ in range(repeats + 1)]
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]


def in_new_processes(*commands: tuple[object, ...], repeats: int = 7) -> list[tuple[float, float]]:
    """The median seconds and the peak megabytes of each Python script with its arguments."""
    peaks = [0.0] * len(commands)

    def run(number: int) -> None:
        script, *arguments = map(str, commands[number])
        done = subprocess.run(
            [sys.executable, "-c", _REPORT_PEAK + script, *arguments],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=True,
        )
        peaks[number] = max(peaks[number], megabytes(done.stderr, "VmHWM"))

    times = medians(*(partial(run, number) for number in range(len(commands))), repeats=repeats)
    return list(zip(times, peaks, strict=True))


def megabytes(status: str, field: str) -> float:
    return int(status.split(f"{field}:")[1].split()[0]) * 1024 / 1e6


def resident_megabytes(process: int) -> float:
    return megabytes(Path(f"/proc/{process}/status").read_text(), "VmRSS")


def heading() -> None:
    print("| measure | result |\n| --- | --- |")


def row(measure: str, result: str) -> None:
    print(f"| {measure} | {result} |", flush=True)
