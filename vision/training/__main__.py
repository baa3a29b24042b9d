"""Render, train, export and calibrate. Run the same command again to resume."""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from vision.networks.manifest import write_manifest
from vision.training.data.mining import errors_path, mine_errors
from vision.training.data.store import Stream, render_scenes
from vision.training.environment import WORKER_ENVIRONMENT

# Training pauses at these shares of its steps to collect the detector's mistakes.
_PAUSES = (0.02, 0.45)
_SCENES_A_CALIBRATION_SCENE = 10
# Scenes of their own, for each step of the clutter classifier, proofreader, scout and seam finder.
_LOOKALIKES_A_STEP, _FACES_A_STEP, _TABLES_A_STEP, _SQUARES_A_STEP = 0.375, 2.38, 1 / 3, 4 / 3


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
    parser.add_argument(
        "--blend", type=float, default=0, help="the share of --start's weights to mix back into the readers"
    )
    parser.add_argument("--seed", type=int, default=4, help="for the scenes and the first weights")
    parser.add_argument("--scenes", type=int, default=14000, help="to train on; a tenth as many calibrate")
    parser.add_argument("--rounds", type=int, default=1000, help="whole photos, to cut further scenes from")
    parser.add_argument("--hard-sets", type=int, default=0, help="further scenes, of faint or worn sets")
    parser.add_argument("--detector-steps", type=int, default=22000, help="of 12 scenes each")
    parser.add_argument("--classifier-steps", type=int, default=26000, help="of 80 crops each")
    parser.add_argument("--clutter-steps", type=int, default=16000, help="of 96 pairs of crops each")
    parser.add_argument("--proofreader-steps", type=int, default=21000, help="of 64 crops each")
    parser.add_argument("--scout-steps", type=int, default=24000, help="of 12 windows each")
    parser.add_argument("--sentry-steps", type=int, default=13000, help="of 48 strips each")
    parser.add_argument("--seam-steps", type=int, default=18000, help="of 32 squares each")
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
    from vision.training.fit.jobs import (
        Stage,
        train_classifiers,
        train_clutter,
        train_detector,
        train_proofreader,
        train_scout,
        train_seam_finder,
        train_sentry,
    )

    def render(stream: Stream, count: int) -> list[Path]:
        return render_scenes(options.run / "scenes", options.seed, stream, max(1, count))

    def stage_of(shards: list[Path], share: float = 1) -> Stage:
        threads = max(1, (os.cpu_count() or 1) // 2)
        return Stage(
            options.run, options.start, shards, options.seed, share, threads, options.rate, options.blend
        )

    shards = render(Stream.TRAINING, options.scenes)
    shards += render(Stream.WINDOWS, options.rounds)
    shards += render(Stream.HARD_SETS, options.hard_sets)
    shards += render(Stream.LOOKALIKES, int(options.clutter_steps * _LOOKALIKES_A_STEP))
    for number, share in enumerate((*_PAUSES, 1)):
        if errors_path(options.run, number).exists():
            continue
        stage = stage_of(shards, share)
        with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
            jobs = [
                pool.submit(train_detector, stage, options.detector_steps),
                pool.submit(train_classifiers, stage, options.classifier_steps),
            ]
            for job in jobs:
                job.result()
            if share < 1:
                mine_errors(pool, options.run, shards, number)

    from vision.training.fit.calibrate import calibrate

    models = options.run / "models"
    calibrate(models, render(Stream.CALIBRATION, options.scenes // _SCENES_A_CALIBRATION_SCENE))
    faces = render(Stream.FACES, int(options.proofreader_steps * _FACES_A_STEP))
    tables = render(Stream.HANDS, int(options.scout_steps * _TABLES_A_STEP))
    squares = render(Stream.SQUARES, int(options.seam_steps * _SQUARES_A_STEP))
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        jobs = [
            pool.submit(train_clutter, stage_of(shards), options.clutter_steps, models),
            pool.submit(
                train_proofreader, stage_of(faces), options.proofreader_steps, options.start or models
            ),
            pool.submit(train_scout, stage_of(tables), options.scout_steps),
            pool.submit(train_sentry, stage_of(shards), options.sentry_steps),
            pool.submit(train_seam_finder, stage_of(squares), options.seam_steps),
        ]
        for job in jobs:
            job.result()
    write_manifest(models)


if __name__ == "__main__":
    main()
