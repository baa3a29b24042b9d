"""Render rounds that training never saw, read them, and report right, check and wrong."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from multiprocessing import get_context
from pathlib import Path

import cv2
from PIL import Image, ImageDraw, ImageOps
from tqdm import tqdm

from vision.networks.runtime import SHIPPED, load_networks
from vision.photos.photo import open_photos
from vision.pipeline import examine_round
from vision.table.readings import Reading
from vision.training.evaluate.trials import Mark, Trial, trial
from vision.training.render.rounds import Conditions

_CELL, _COLUMNS, _MOST_CELLS = 400, 5, 60
_MARKS: tuple[Mark, ...] = ("right", "check", "wrong")


@dataclass(frozen=True)
class Result:
    conditions: Conditions
    spoil: str | None
    legible: bool
    mark: Mark
    failure: Image.Image | None


_FACETS: dict[str, Callable[[Conditions], str]] = {
    "tilt": lambda seen: f"{int(seen.tilt // 10 * 10)}° to {int(seen.tilt // 10 * 10) + 10}°",
    "light": lambda seen: seen.light,
    "set": lambda seen: seen.material,
    "players": lambda seen: str(seen.players),
    "layout": lambda seen: seen.layout,
    "laid": lambda seen: "loosely" if seen.loose else "tidily",
    "camera": lambda seen: "from a chair" if seen.chair else "from further off",
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m vision.training.evaluate",
        description=__doc__,
        epilog="Exits with 1 if any round is wrong. Example: python -m "
        "vision.training.evaluate --models runs/main/models",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--rounds", type=int, default=1000, help="fair rounds")
    parser.add_argument("--spoiled", type=int, default=1000, help="spoiled rounds")
    parser.add_argument("--seed", type=int, default=2057, help="another gives fresh rounds")
    parser.add_argument("--models", type=Path, default=SHIPPED, help="the folder of weights")
    parser.add_argument(
        "--out", type=Path, default=Path("runs/measure"), help="for the photos and the contact sheet"
    )
    options = parser.parse_args()
    jobs = [(number, False) for number in range(options.rounds)] + [
        (number, True) for number in range(options.spoiled)
    ]
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        results = list(
            tqdm(pool.map(partial(_try, options), jobs), "measure", len(jobs), unit="round", mininterval=2)
        )

    fair, spoiled = results[: options.rounds], results[options.rounds :]
    by_facet = [
        [(f"{facet}: {label(one.conditions)}", one.mark) for one in fair] for facet, label in _FACETS.items()
    ]
    _print_table(
        "fair rounds",
        [("all", one.mark) for one in fair],
        [[("every pip plain" if one.legible else "some pip faint", one.mark) for one in fair], *by_facet],
    )
    _print_table(
        "spoiled rounds",
        [("all", one.mark) for one in spoiled],
        [[(str(one.spoil).replace("_", " "), one.mark) for one in spoiled]],
    )
    failures = [one.failure for one in sorted(results, key=lambda one: one.mark != "wrong") if one.failure]
    _contact_sheet(failures[:_MOST_CELLS]).save(options.out / "failures.png")
    print(f"The failures are pictured in {options.out / 'failures.png'}, and the photos are beside it.")
    return int(any(one.mark == "wrong" for one in results))


def _try(options: argparse.Namespace, job: tuple[int, bool]) -> Result:
    cv2.setNumThreads(1)
    attempt = trial(options.seed, *job, cache=options.out / "photos")
    reading = examine_round(open_photos(attempt.photos), load_networks(options.models, threads=1)).reading
    mark = attempt.mark(reading)
    failed = mark == "wrong" or (mark == "check" and not attempt.spoil)
    picture = _picture(attempt, reading, mark) if failed else None
    return Result(attempt.conditions, attempt.spoil, attempt.legible, mark, picture)


def _picture(attempt: Trial, reading: Reading, mark: Mark) -> Image.Image:
    """The first doubt close up, or else the whole photo."""
    doubt = next((doubt for doubt in reading.doubts if doubt.point), None)
    number = doubt.photo if doubt else 0
    image = Image.open(BytesIO(attempt.photos[number])).convert("RGB")
    for seen in reading.tiles:
        if seen.photo == number:
            ImageDraw.Draw(image).polygon(seen.corners, outline="magenta" if seen.doubtful else "cyan")
    if doubt and doubt.point:
        x, y = doubt.point
        image = image.crop((x - _CELL / 2, y - _CELL / 2, x + _CELL / 2, y + _CELL / 2))
    image = ImageOps.pad(image, (_CELL, _CELL))
    caption = f"{attempt.name}: {mark}\n{' '.join(dict.fromkeys(doubt.code for doubt in reading.doubts))}"
    ImageDraw.Draw(image).text((4, 4), caption, "yellow", font_size=16, stroke_width=2, stroke_fill="black")
    return image


def _contact_sheet(cells: Sequence[Image.Image]) -> Image.Image:
    sheet = Image.new("RGB", (_CELL * _COLUMNS, _CELL * max(1, -(-len(cells) // _COLUMNS))))
    for number, cell in enumerate(cells):
        sheet.paste(cell, (number % _COLUMNS * _CELL, number // _COLUMNS * _CELL))
    return sheet


def _print_table(title: str, overall: list[tuple[str, Mark]], facets: list[list[tuple[str, Mark]]]) -> None:
    print(f"| {title} | rounds | right | check | wrong |\n| --- | --- | --- | --- | --- |")
    for marked in (overall, *facets):
        rows = defaultdict[str, Counter[Mark]](Counter)
        for label, mark in marked:
            rows[label][mark] += 1
        for label, tally in sorted(rows.items()):
            print(f"| {label} | {tally.total()} | {' | '.join(str(tally[mark]) for mark in _MARKS)} |")
    print()
