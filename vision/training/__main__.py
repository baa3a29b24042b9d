"""Render, train, export and calibrate. Run the same command again to resume."""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from math import ceil
from multiprocessing import get_context
from pathlib import Path

from vision.training.data.mining import errors_path, mine_errors
from vision.training.data.store import Stream, render_scenes
from vision.training.environment import WORKER_ENVIRONMENT

# Training pauses at these shares of its steps to collect the detector's mistakes.
_PAUSES = (0.02, 0.45)
# For each practice scene, how many of every other kind. A whole round is cut into 18 windows.
_MIX = {
    Stream.TRAINING: 1,
    Stream.WINDOWS: 0.14,
    Stream.HARD_SETS: 0.6,
    Stream.LOOKALIKES: 0.5,
    Stream.CAMOUFLAGE: 0.4,
    Stream.SQUARES: 0.8,
}
_CLOSE_UPS, _CALIBRATION_SCENES = 2.5, 0.2


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m vision.training",
        description=__doc__,
        epilog="The model card has the options of the shipped weights. Example: python -m vision.training "
        "--start models --seed 7",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument(
        "--run", type=Path, default=Path("runs/main"), help="for scenes, checkpoints and models"
    )
    parser.add_argument(
        "--start", type=Path, help="a models folder to go on from, in place of random weights"
    )
    parser.add_argument("--rate", type=float, default=2e-3, help="the peak learning rate")
    parser.add_argument("--seed", type=int, default=4, help="for the scenes and the first weights")
    parser.add_argument("--scenes", type=int, default=7000, help="for practice; other kinds grow with it")
    parser.add_argument("--detector-steps", type=int, default=22000, help="of 12 scenes each")
    parser.add_argument("--classifier-steps", type=int, default=14000, help="of 80 crops each")
    options = parser.parse_args()
    _keep_recipe(options)
    os.environ.update(WORKER_ENVIRONMENT)
    try:
        _train(options)
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command to resume.")
    print(f"The models are in {options.run / 'models'}.")


def _keep_recipe(options: argparse.Namespace) -> None:
    recipe = {key: str(value) for key, value in vars(options).items() if key != "run"}
    path = options.run / "recipe.json"
    if path.exists() and json.loads(path.read_text()) != recipe:
        sys.exit(f"{options.run} was begun with {path.read_text()}. Use those options, or another --run.")
    options.run.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(recipe))


def _train(options: argparse.Namespace) -> None:
    from vision.training.fit.calibrate import calibrate
    from vision.training.fit.jobs import Stage, train_classifiers, train_detector

    def render(stream: Stream, share: float) -> list[Path]:
        return render_scenes(options.run / "scenes", options.seed, stream, ceil(options.scenes * share))

    shards = [shard for stream, share in _MIX.items() for shard in render(stream, share)]
    close_ups = render(Stream.FACES, _CLOSE_UPS)
    threads = max(1, (os.cpu_count() or 1) // 2)
    for number, share in enumerate((*_PAUSES, 1)):
        if errors_path(options.run, number).exists():
            continue
        stage = Stage(options.run, options.start, shards, options.seed, share, threads, options.rate)
        with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
            jobs = [
                pool.submit(train_detector, stage, options.detector_steps),
                pool.submit(train_classifiers, stage, options.classifier_steps, close_ups),
            ]
            for job in jobs:
                job.result()
            if share < 1:
                mine_errors(pool, options.run, shards, number)
    calibrate(options.run / "models", render(Stream.CALIBRATION, _CALIBRATION_SCENES))


if __name__ == "__main__":
    main()
