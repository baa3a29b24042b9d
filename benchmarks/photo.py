"""Photo to payout against stock Ultralytics, on rendered rounds."""

import argparse
import os
import statistics
import tempfile
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks.measuring import DALING, compile_the_project, heading, in_new_processes, medians, row
from vision import read_round
from vision.training.evaluate.trials import Mark, trial
from vision.training.fit.detector import keep_ultralytics_offline
from vision.training.render.light import from_jpeg, to_jpeg

_FAIR_ROUNDS, _SPOILED_ROUNDS = 32, 8
_LONG_SIDE = 4032
# On a CPU, stock's warm-up only imports torchvision, which does not load beside every build of torch.
_STOCK = """
from ultralytics.nn.autobackend import AutoBackend
AutoBackend.warmup = lambda *_, **__: None
from ultralytics import YOLO; YOLO(sys.argv[1]).predict(sys.argv[2], imgsz=1024, verbose=False)
"""


class Case(NamedTuple):
    photo: Path
    mark: Mark


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.photo", description=__doc__)
    parser.add_argument("--seed", type=int, default=2033, help="another gives fresh rounds")
    options = parser.parse_args()
    keep_ultralytics_offline()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [_case(Path(scratch), options.seed, number, False) for number in range(_FAIR_ROUNDS)]
        # A step of 2 takes in many kinds of spoiling, but not a hand that no photo can show to be left out.
        cases += [_case(Path(scratch), options.seed, 2 * n, True) for n in range(_SPOILED_ROUNDS)]
        size = statistics.median(case.photo.stat().st_size for case in cases)
        print(f"The median photo is {size / 1e6:.1f} MB; cores: {os.cpu_count()}.\n")
        weights = Path(scratch, "stock.pt")
        usual = _loaded(cases, weights)
        heading()
        _new_process(usual.photo, weights)


def _case(folder: Path, seed: int, number: int, spoiled: bool) -> Case:
    """A rendered round, enlarged to 12 MP, with a sensor's grain, which is most of a phone's file."""
    attempt = trial(seed, number, spoiled)
    pixels, path = from_jpeg(attempt.photos[0]), folder / f"{attempt.name}.jpg"
    zoom = _LONG_SIDE / max(pixels.shape)
    pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    grain = 2 * np.random.default_rng(number).standard_normal((*pixels.shape[:2], 1), np.float32)
    path.write_bytes(to_jpeg((pixels + grain).clip(0, 255).astype(np.uint8), 90))
    return Case(path, attempt.mark(read_round(path)))


def _loaded(cases: list[Case], weights: Path) -> Case:
    """Prints the times with the models loaded, and returns the settled photo whose time is the median."""
    pillow_open = Image.open  # Ultralytics replaces it.
    import torch
    from ultralytics import YOLO
    from ultralytics.nn.autobackend import AutoBackend

    YOLO("yolo26n-obb.yaml").save(weights)  # Only its time counts, so it needs no training.
    model = YOLO(weights)
    AutoBackend.warmup = lambda *_, **__: None

    def stock(threads: int, photo: Path) -> None:
        torch.set_num_threads(threads)
        model.predict(photo, imgsz=1024, verbose=False)

    by_threads = {count: partial(stock, count, cases[0].photo) for count in (1, os.cpu_count() or 1)}
    _, threads = min(zip(medians(*by_threads.values(), repeats=3), by_threads, strict=True))
    works = (
        lambda photo: read_round(photo).to_json(),
        partial(stock, threads),
        lambda photo: pillow_open(photo).convert("RGB"),
    )
    times = {case: medians(*(partial(work, case.photo) for work in works), repeats=3) for case in cases}

    settled = [case for case in cases if case.mark != "check"]
    kinds = {"all": cases, "settled": settled, "ending in a check": [c for c in cases if c not in settled]}
    print(
        "| photos | count | ours | stock | Pillow's decoding | as fast as stock | against Pillow | at worst |"
    )
    print("| --- " * 8 + "|")
    for kind, members in kinds.items():
        own, stocks, decodes = columns = 1000 * np.array([times[case] for case in members]).T
        cells = " | ".join(f"{time:.0f} ms" for time in np.median(columns, axis=1))
        ratios = (
            f"{np.median(stocks / own):.2f}× | {np.median(own / decodes):.2f}× | {(own / decodes).max():.1f}×"
        )
        print(f"| {kind} | {len(members)} | {cells} | {ratios} |")
    print(f"\nWrong or short of a hand: {sum(case.mark in ('wrong', 'short') for case in cases)}.\n")
    return sorted(settled, key=lambda case: times[case][0])[len(settled) // 2]


def _new_process(photo: Path, weights: Path) -> None:
    compile_the_project()
    (ours, memory), (stock, its_memory) = in_new_processes(
        (DALING, "settle", photo), (_STOCK, weights, photo)
    )
    row("new process to result, against stock", f"{stock / ours:.1f}× as fast: {ours:.2f} s to {stock:.2f} s")
    row("peak memory", f"{memory:.0f} MB; stock {its_memory:.0f} MB")


if __name__ == "__main__":
    main()
