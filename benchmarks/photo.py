"""Photo to payout against stock Ultralytics, on a mix of rendered rounds."""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks.measuring import heading, in_new_processes, medians, row
from scorer import DoubtfulRoundError, Round, format_round, settle, to_json
from vision import read_round
from vision.inspection import inspect_photo
from vision.networks.runtime import Networks, load_networks
from vision.photos.photo import Photo
from vision.pipeline import examine_round
from vision.training.evaluate.trials import Mark, trial
from vision.training.fit.detector import keep_ultralytics_offline

_FAIR_ROUNDS, _SPOILED_ROUNDS = 32, 8
_LONG_SIDE = 4032
_DALING = "from daling.cli import main; sys.exit(main(sys.argv[1:]))"
_STOCK = "from ultralytics import YOLO; YOLO(sys.argv[1]).predict(sys.argv[2], imgsz=1024, verbose=False)"
# On a CPU, stock's warm-up only imports torchvision, which does not load beside every build of torch.
_SKIP_WARM_UP = """
from ultralytics.nn.autobackend import AutoBackend
AutoBackend.warmup = lambda *_, **__: None
"""
_HEAVY = ("numpy", "cv2", "PIL", "onnxruntime", "streamlit", "starlette")


class Case(NamedTuple):
    photo: Path
    round: Round
    mark: Mark


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.photo", description=__doc__)
    parser.add_argument("stock", type=Path, help="the yolo26n-obb weights that benchmarks.rival trained")
    parser.add_argument("--seed", type=int, default=2033, help="another gives fresh rounds")
    options = parser.parse_args()
    keep_ultralytics_offline()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [_case(Path(scratch), options.seed, number, False) for number in range(_FAIR_ROUNDS)]
        # A step of 3 takes in most kinds of spoiling.
        cases += [_case(Path(scratch), options.seed, 3 * n + 1, True) for n in range(_SPOILED_ROUNDS)]
        size = statistics.median(case.photo.stat().st_size for case in cases)
        print(f"The median photo is {size / 1e6:.1f} MB; cores: {os.cpu_count()}. {_stages(cases)}\n")
        usual = _loaded(cases, options.stock)
        heading()
        _optional_networks(cases)
        _new_process(usual.photo, options.stock)
        _typed_and_batches(usual.photo, usual.round)


def _case(folder: Path, seed: int, number: int, spoiled: bool) -> Case:
    """A rendered round, enlarged to 12 MP."""
    attempt = trial(seed, number, spoiled)
    picture, path = Image.open(BytesIO(attempt.photos[0])), folder / f"{attempt.name}.jpg"
    width, height = (side * _LONG_SIDE // max(picture.size) for side in picture.size)
    picture.resize((width, height), Image.Resampling.BICUBIC).save(path, quality=90)
    return Case(path, attempt.round, attempt.mark(read_round(path)))


def _stages(cases: list[Case]) -> str:
    steps = {"open": [medians(partial(Photo, case.photo), repeats=1)[0] for case in cases]}
    for case in cases:
        for step, time in inspect_photo(Photo(case.photo), load_networks()).seconds.items():
            steps.setdefault(step, []).append(time)
    parts = [f"{step} {1000 * statistics.median(times):.0f} ms" for step, times in steps.items()]
    return f"By step: {', '.join(parts)}."


def _loaded(cases: list[Case], weights: Path) -> Case:
    """Prints the times with the models loaded, and returns the settled photo whose time is the median."""
    import torch
    from ultralytics import YOLO
    from ultralytics.nn.autobackend import AutoBackend

    model = YOLO(weights)
    AutoBackend.warmup = lambda *_, **__: None  # it would run once, before the timing

    def ours(photo: Path) -> None:
        with suppress(DoubtfulRoundError):
            settle(read_round(photo).to_round())

    def pillow(photo: Path) -> None:
        Image.open(photo).convert("RGB")

    def stock(threads: int, photo: Path) -> None:
        torch.set_num_threads(threads)
        model.predict(photo, imgsz=1024, verbose=False)

    by_threads = {count: partial(stock, count, cases[0].photo) for count in (1, os.cpu_count() or 1)}
    _, threads = min(zip(medians(*by_threads.values(), repeats=3), by_threads, strict=True))
    works = (ours, partial(stock, threads), pillow)
    times = {case: medians(*(partial(work, case.photo) for work in works), repeats=3) for case in cases}

    settled = [case for case in cases if case.mark != "check"]
    kinds = {"all": cases, "settled": settled, "ending in a check": [c for c in cases if c not in settled]}
    print("| photos | count | ours | our slowest | stock | Pillow's decoding | as fast as stock |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for kind, members in kinds.items():
        own, stocks, decodes = ([1000 * times[case][work] for case in members] for work in range(len(works)))
        usual = [statistics.median(column) for column in (own, stocks, decodes)]
        cells = " | ".join(f"{time:.0f} ms" for time in (usual[0], max(own), *usual[1:]))
        print(f"| {kind} | {len(members)} | {cells} | {usual[1] / usual[0]:.1f}× |")
    print(f"\nWrong: {sum(case.mark == 'wrong' for case in cases)}.\n")
    return sorted(settled, key=lambda case: times[case][0])[len(settled) // 2]


def _optional_networks(cases: list[Case]) -> None:
    """The time that each adds to the median photo, and to all of them together."""
    networks = load_networks()
    without = {
        "the clutter classifier": replace(networks, clutter=None),
        "the proofreader": replace(networks, proofreader=None),
        "the scout and the sentry": replace(networks, scout=None, sentry=None),
        "the seam finder": replace(networks, seams=None),
    }

    def read(photo: Path, chosen: Networks) -> None:
        examine_round([Photo(photo)], chosen)

    choices = (networks, *without.values())
    times = [medians(*(partial(read, case.photo, one) for one in choices), repeats=1) for case in cases]
    with_all, *others = np.transpose(times)
    for name, lacking in zip(without, others, strict=True):
        usual, in_all = np.median(with_all / lacking), with_all.sum() / lacking.sum()
        row(f"with {name}, against without", f"{usual:.2f}× the time; {in_all:.2f}× over all photos")


def _new_process(photo: Path, weights: Path) -> None:
    stocks = {"stock without its warm-up": _SKIP_WARM_UP + _STOCK}
    if subprocess.run([sys.executable, "-c", "import torchvision"], capture_output=True).returncode == 0:
        stocks = {"stock": _STOCK} | stocks
    # Installing compiles a package, and stock is installed.
    for package in ("daling", "scorer", "vision"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    (ours, memory), *others = in_new_processes(
        (_DALING, "settle", photo), *((script, weights, photo) for script in stocks.values())
    )
    for name, (stock, _) in zip(stocks, others, strict=True):
        row(
            f"new process to result, against {name}",
            f"{stock / ours:.1f}× as fast: {ours:.2f} s to {stock:.2f} s",
        )
    row("peak memory", f"{memory:.0f} MB; stock {others[0][1]:.0f} MB")


def _typed_and_batches(photo: Path, played: Round) -> None:
    typed = photo.with_name("round.txt")
    typed.write_text(format_round(played))
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "daling", "settle", typed],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    heavy = [name for name in _HEAVY if f" {name}\n" in imports]
    row(
        "a typed round, new process",
        f"{in_new_processes((_DALING, 'settle', typed))[0][0]:.2f} s; loads {', '.join(heavy) or 'neither'}",
    )

    def lines(count: int) -> list[Path]:
        (game := photo.with_name(f"{count}.jsonl")).write_text(
            (json.dumps(to_json(settle(played))) + "\n") * count
        )
        return [game]

    for measure, few, many in (
        ("100 photos against 10", [photo] * 10, [photo] * 100),
        ("20,000 typed rounds against 2,000", lines(2000), lines(20_000)),
    ):
        (short, small), (long, large) = in_new_processes(
            *((_DALING, "settle", "--each", "--json", *inputs) for inputs in (few, many)), repeats=3
        )
        row(measure, f"{long / short:.1f}× the time; {large:.0f} MB to {small:.0f} MB")


if __name__ == "__main__":
    main()
