"""Teaches each strange set from five labelled photos, and scores the weights on new ones.

Run `python -m benchmarks.learn`. The photos and the weights stay in the output folder.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.strange_sets import DESIGNS, labelled_photo
from vision.datasets.reading import read_dataset
from vision.datasets.scoring import score
from vision.datasets.writing import DatasetWriter
from vision.networks.runtime import load_networks
from vision.training.render.rounds import Conditions

_PHOTOS_TO_TEACH = 5
_COLUMNS = ("tiles", "right", "doubted", "extra", "silent", "rounds", "settled")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learn", description=__doc__)
    parser.add_argument("--sets", nargs="+", choices=DESIGNS, default=list(DESIGNS))
    parser.add_argument("--seed", type=int, default=1, help="another gives fresh photos")
    parser.add_argument("--photos", type=int, default=20, help="new ones, to score on")
    parser.add_argument("--out", type=Path, default=Path("runs/learn"))
    options = parser.parse_args()
    print(f"| set | weights | {' | '.join(_COLUMNS)} | CPU s | wall s |\n{'| --- ' * (len(_COLUMNS) + 4)}|")
    for name in options.sets:
        folder = options.out / f"{name}-{options.seed}"
        taught = render(folder / "taught", name, options.seed, _PHOTOS_TO_TEACH, to_teach=True)
        new = render(folder / f"new-{options.photos}", name, options.seed, options.photos, to_teach=False)
        _row(name, "shipped", new, None, "| |")
        shutil.rmtree(folder / "models", ignore_errors=True)
        started, used = time.perf_counter(), _children_seconds()
        learn = [sys.executable, "-m", "daling", "learn", str(taught), "--out", str(folder / "models")]
        subprocess.run(learn, stdout=sys.stderr, check=True)
        times = f"{_children_seconds() - used:.0f} | {time.perf_counter() - started:.0f} |"
        _row(name, "learnt", new, folder / "models", times)


def render(folder: Path, name: str, seed: int, count: int, to_teach: bool) -> Path:
    """To teach, the whole set in even light, as the manual asks. Otherwise any round, in any light."""
    if not folder.exists():
        draft = folder.with_suffix(".draft")
        writer = DatasetWriter(draft)
        for number in range(count):
            rng = np.random.default_rng([seed, list(DESIGNS).index(name), to_teach, number])
            conditions = Conditions.random(rng)
            if to_teach:
                conditions = replace(conditions, players=5, light="even")
            writer.put(
                writer.place_for(f"{number}-{conditions.light}"),
                *labelled_photo(rng, DESIGNS[name], conditions),
            )
        draft.replace(folder)
    return folder


def _children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def _row(name: str, weights: str, dataset: Path, models: Path | None, times: str) -> None:
    counts = score(read_dataset(dataset).examples, load_networks(models)).counts()
    cells = {column: str(counts[column]) for column in _COLUMNS}
    cells["right"] += f" ({counts['right'] / counts['tiles']:.1%})"
    print(f"| {name} | {weights} | {' | '.join(cells.values())} | {times}", flush=True)


if __name__ == "__main__":
    main()
