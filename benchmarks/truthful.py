"""Plays rounds as a truthful player, and counts wrong chips and taps: python -m benchmarks.truthful."""

import argparse
import hashlib
import pickle
import statistics
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from daling.ledger.file import Ledger
from daling.play import intake
from tests.truthful.evenings import KINDS, Page, Result, plans, play, scene_for
from tests.truthful.scenes import SPOILED

T = TypeVar("T")

_ROOT = Path(__file__).parents[1]
# What a kept photo, and a kept reading, were made by. A change to any of it makes them anew.
_RENDERER = ("vision/training/render/*.py", "tests/truthful/scenes.py")
_STAGES = ("photos", "networks", "tiles", "table")
_READER = ("models/*", "vision/*.py", *(f"vision/{stage}/*.py" for stage in _STAGES), "daling/play/intake.py")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=_ROOT / "runs/truthful", help="for photos and readings")
    parser.add_argument("--only-taps", action="store_true", help="take no close-up and no retake")
    options = parser.parse_args()
    photos = options.cache / f"photos-{_digest_of_files(_RENDERER)}"
    readings = options.cache / f"readings-{_digest_of_files(_READER)}"

    def recognise(files: Sequence[bytes], players: int | None) -> list[intake.Recognised]:
        path = readings / f"{_digest(files)}-{players}"
        return _kept(path, partial(intake.recognise, files, players=players))

    def rendered(take: Callable[..., T], *details: object) -> T:
        return _kept(photos / _digest([repr((take.__name__, details)).encode()]), partial(take, *details))

    results = []
    with tempfile.TemporaryDirectory() as scratch:
        page = Page(Ledger(Path(scratch)), recognise)
        for plan in tqdm(list(plans(options.seed, options.rounds)), disable=None):
            scene = scene_for(plan, rendered)
            if options.only_taps:
                scene.close_up = scene.retake = None
            results.append(result := play(page, plan, scene))
            if result.trouble:
                tqdm.write(f"Round {len(results)}, {plan.kind}: {result.trouble}")
    _report(results)
    return 0 if all(result.right for result in results) else 1


def _report(results: list[Result]) -> None:
    print("| kind | rounds | wrong or not recorded | mean taps after the first photo |")
    print("| --- | --- | --- | --- |")
    rows: dict[str, Collection[str]] = {kind: [kind] for kind in KINDS}
    rows |= {"mended": SPOILED, "all": KINDS}
    for name, kinds in rows.items():
        if chosen := [result for result in results if result.plan.kind in kinds]:
            failed = sum(not result.right for result in chosen)
            print(
                f"| {name} | {len(chosen)} | {failed} | {statistics.fmean(one.taps for one in chosen):.2f} |"
            )


def _kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        unfinished.write_bytes(pickle.dumps(make()))
        unfinished.replace(path)
    kept: T = pickle.loads(path.read_bytes())
    return kept


def _digest_of_files(patterns: Sequence[str]) -> str:
    paths = sorted(path for pattern in patterns for path in _ROOT.glob(pattern) if path.is_file())
    return _digest([path.read_bytes() for path in paths])


def _digest(contents: Sequence[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(one).digest() for one in contents)).hexdigest()[:16]


if __name__ == "__main__":
    sys.exit(main())
