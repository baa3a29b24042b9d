"""A run of fine-tuning, from a dataset to a models folder. Begun again, it resumes."""

import shutil
from collections.abc import Sequence
from hashlib import sha256
from math import ceil
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from scorer.tiles import FACES, Tile
from vision.datasets.errors import DatasetError
from vision.datasets.reading import Example
from vision.datasets.writing import HELD_BACK_EVERY
from vision.networks.errors import ModelsError
from vision.networks.manifest import CALIBRATION, MANIFEST, NETWORK_FILES, read_manifest, write_manifest
from vision.networks.runtime import SHIPPED, load_networks
from vision.training.data.mining import errors_path, mine_errors
from vision.training.fit.calibrate import calibrate
from vision.training.learn.own_set import OwnSet
from vision.training.learn.photos import study
from vision.training.learn.scenes import render_mix
from vision.training.learn.workers import train, two_workers

_UNFINISHED = "unfinished"
_RECIPE = "recipe.txt"
_PEAK_RATE = 6e-4
# For each step of the pip and colour classifiers, so that both workers end together.
_DETECTOR_STEPS = 1.5


class Split(NamedTuple):
    to_learn: list[Example]
    held_back: list[Example]

    def unseen_faces(self) -> list[Tile]:
        return sorted(set(FACES) - {label.face for one in self.to_learn for label in one.labels})


def split(examples: Sequence[Example]) -> Split:
    """The dataset's own split, unless it has none or another leaves more faces to learn from.

    Photos with no labels are left out, since they may only have been skipped.
    """
    labelled = [one for one in examples if one.labels]
    names = list(dict.fromkeys(one.name.stem for one in labelled))
    if len(names) < 2:
        raise DatasetError(
            f"Learning needs at least 2 photos with labelled tiles, since one is held back. There is "
            f"{'only one' if names else 'none'}. Five of the whole set are enough."
        )
    choices = [{one.name.stem for one in labelled if one.is_held_back}]
    choices += [set(names[::-1][start::HELD_BACK_EVERY]) for start in range(HELD_BACK_EVERY)]
    splits = [
        Split(
            [one for one in labelled if one.name.stem not in held],
            [one for one in labelled if one.name.stem in held],
        )
        for held in choices
        if 0 < len(held) < len(names)
    ]
    return min(splits, key=lambda one: len(one.unseen_faces()))


def learn(examples: Sequence[Example], out: Path, start: Path | None, steps: int) -> None:
    """Nothing is done if `out` already holds the result of this very run."""
    start = start or SHIPPED
    networks = load_networks(start)
    # Only Ultralytics can train a detector of its own, so one is passed on as it is.
    keeps_detector = not networks.detector_is_ours
    _check_weights(start, ["pips", "colour"] if keeps_detector else ["pips", "colour", "detector"])
    recipe = _recipe(examples, start, steps)
    if (out / MANIFEST).exists() and read_manifest(out).about == recipe:
        return
    run = _run_folder(out, recipe)

    studies = [study(one, networks) for one in tqdm(examples, "photos", unit="photo", mininterval=2)]
    own = OwnSet.of(studies)
    if not own.pictures:
        raise DatasetError("Every labelled tile touches the edge of its photo. Add photos of whole tiles.")
    with two_workers() as pool:
        shards = render_mix(pool, run / "scenes", studies, own, steps)
        if not errors_path(run, 0).exists():
            shutil.copyfile(start / "detector.onnx", run / "models/detector.onnx")
            if not keeps_detector:
                mine_errors(pool, run, shards.training, 0)
        lengths = {"classifiers": steps}
        if not keeps_detector:
            lengths["detector"] = ceil(steps * _DETECTOR_STEPS)
        jobs = [
            pool.submit(train, name, run, start, shards.training, n, _PEAK_RATE)
            for name, n in lengths.items()
        ]
        for job in jobs:
            job.result()
    calibrate(run / "models", shards.calibration, least=networks.calibration)
    write_manifest(run / "models", recipe, read_manifest(start).tile_pixels if keeps_detector else None)
    # The manifest goes last, and marks the folder as whole.
    for path in sorted((run / "models").iterdir(), key=lambda path: path.name == MANIFEST):
        shutil.copyfile(path, out / path.name)
    shutil.rmtree(run)


def _check_weights(start: Path, names: list[str]) -> None:
    if lacking := [f"{name}.safetensors" for name in names if not (start / f"{name}.safetensors").is_file()]:
        raise ModelsError(
            f"{start} can read photos, but not go on learning: it lacks {', '.join(lacking)}. "
            "Leave out --models to start from the shipped weights."
        )


def _recipe(examples: Sequence[Example], start: Path, steps: int) -> str:
    """A sentence that differs between any two runs that would give different weights."""
    digest = sha256(b"".join((start / name).read_bytes() for name in NETWORK_FILES))
    for example in examples:
        digest.update(example.file.read_bytes())
        digest.update(repr([(str(label.face), label.corners.tolist()) for label in example.labels]).encode())
    return f"daling learn, {steps} steps; photos: {len(examples)}; inputs: {digest.hexdigest()[:16]}"


def _run_folder(out: Path, recipe: str) -> Path:
    """For scenes and checkpoints. Those of another recipe are of no use."""
    if out.exists() and not out.is_dir():
        raise ModelsError(f"{out} is a file. Give --out a folder.")
    run = out / _UNFINISHED
    if (run / _RECIPE).exists():
        if (run / _RECIPE).read_text() == recipe:
            print(f"Resuming from {run}.", flush=True)
            return run
        print("The photos or the options have changed, so learning starts again.", flush=True)
        shutil.rmtree(run)
    if taken := [
        name for name in (*NETWORK_FILES, CALIBRATION, MANIFEST, _UNFINISHED) if (out / name).exists()
    ]:
        raise ModelsError(f"{out} already holds {taken[0]}. Give --out another folder, or delete that one.")
    (run / "models").mkdir(parents=True)
    (run / _RECIPE).write_text(recipe)
    return run
