"""Stock yolo26n-obb against our detector, trained on the same scenes for the same time, side by side.

Each then takes the detector's place beside the shipped classifiers, and reads the same rendered rounds.
Run `python -m benchmarks.rival` with two idle cores. Detectors already in the output folder are kept.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from benchmarks.rival_training import train_ours, train_stock, write_dataset
from vision.networks.manifest import write_manifest
from vision.networks.runtime import SHIPPED, load_networks
from vision.networks.stock import VIEW_TILE_PIXELS
from vision.photos.photo import open_photos
from vision.pipeline import examine_round
from vision.training.data.store import Stream, render_scenes
from vision.training.environment import WORKER_ENVIRONMENT
from vision.training.evaluate.trials import Trial, trial

_SCENES_A_WHOLE_ROUND = 40


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.rival",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--minutes", type=float, default=30, help="of training for each")
    parser.add_argument(
        "--scenes", type=int, default=2000, help="to train on, besides windows of whole rounds"
    )
    parser.add_argument("--rounds", type=int, default=100, help="to read")
    parser.add_argument("--seed", type=int, default=7, help="for the scenes and the rounds")
    parser.add_argument("--out", type=Path, default=Path("runs/rival"), help="for all that it makes")
    options = parser.parse_args()
    os.environ.update(WORKER_ENVIRONMENT)
    out = options.out.resolve()
    if not (out / "trained.json").exists():
        (out / "trained.json").write_text(json.dumps(_train(options, out)))
    seen = json.loads((out / "trained.json").read_text())
    rivals = {
        "stock yolo26n-obb, classic head": (
            _beside_the_classifiers(out / "stock-classic.onnx"),
            seen["stock"],
        ),
        "stock yolo26n-obb, end-to-end head": (
            _beside_the_classifiers(out / "stock-end-to-end.onnx"),
            seen["stock"],
        ),
        "ours, from scratch": (_beside_the_classifiers(out / "ours/models/detector.onnx"), seen["ours"]),
        "ours, with the shipped weights": (SHIPPED, "–"),
    }
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        rendered = pool.map(
            partial(trial, options.seed, spoiled=False, cache=out / "rounds"), range(options.rounds)
        )
        trials = list(tqdm(rendered, "render rounds", options.rounds, mininterval=2))
    _compare(rivals, trials)


def _train(options: argparse.Namespace, out: Path) -> dict[str, int]:
    shards = render_scenes(out / "scenes", options.seed, Stream.TRAINING, options.scenes)
    whole_rounds = max(1, options.scenes // _SCENES_A_WHOLE_ROUND)
    shards += render_scenes(out / "scenes", options.seed, Stream.WINDOWS, whole_rounds)
    data, seconds = write_dataset(shards, out / "dataset"), options.minutes * 60
    with ProcessPoolExecutor(2, get_context("spawn"), _keep_out_of_the_table) as pool:
        jobs = {
            "stock": pool.submit(train_stock, data, out, seconds),
            "ours": pool.submit(train_ours, shards, out / "ours", seconds),
        }
        return {name: job.result() for name, job in jobs.items()}


def _keep_out_of_the_table() -> None:
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())


def _beside_the_classifiers(detector: Path) -> Path:
    folder = shutil.copytree(SHIPPED, detector.with_name(f"with-{detector.stem}"), dirs_exist_ok=True)
    shutil.copyfile(detector, folder / "detector.onnx")
    (folder / "detector.safetensors").unlink()
    write_manifest(folder, tile_pixels=VIEW_TILE_PIXELS)
    return Path(folder)


def _compare(rivals: dict[str, tuple[Path, object]], trials: list[Trial]) -> None:
    """They take turns at each round, so that a busy moment falls on all alike."""
    networks = {name: load_networks(folder) for name, (folder, _) in rivals.items()}
    marks, times = {name: Counter[str]() for name in rivals}, {name: list[float]() for name in rivals}
    for attempt in tqdm(trials, "read", unit="round", mininterval=2):
        for name in rivals:
            started = time.perf_counter()
            reading = examine_round(open_photos(attempt.photos), networks[name]).reading
            times[name].append(time.perf_counter() - started)
            marks[name][attempt.mark(reading)] += 1
    print("| detector | pictures seen in training | rounds right | check | wrong | median ms a round |")
    print("| --- " * 6 + "|")
    for name, (_, pictures) in rivals.items():
        counts = " | ".join(str(marks[name][mark]) for mark in ("right", "check", "wrong"))
        print(f"| {name} | {pictures} | {counts} | {statistics.median(times[name]) * 1000:.0f} |")


if __name__ == "__main__":
    main()
