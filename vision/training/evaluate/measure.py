"""Render rounds that training never saw, read them, and count those right, checked and wrong."""

import argparse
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
from vision.training.render.spoils import hand_out

_CELL, _COLUMNS, _MOST_CELLS = 400, 5, 60
_MARKS: tuple[Mark, ...] = ("right", "check", "short", "wrong")


@dataclass(frozen=True)
class Result:
    conditions: Conditions
    spoil: str | None
    legible: bool
    marks: tuple[Mark, Mark]  # with the number of players given, and without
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
        epilog="Exits with 1 if any round is wrong with its players named. Example: python -m "
        "vision.training.evaluate --models runs/main/models",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--rounds", type=int, default=1000, help="fair rounds")
    parser.add_argument("--spoiled", type=int, default=1000, help="spoiled rounds")
    parser.add_argument("--seed", type=int, default=3203, help="another gives fresh rounds")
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
    facets = [lambda one, facet=facet: f"{facet}: {_FACETS[facet](one.conditions)}" for facet in _FACETS]
    _print_table(
        "fair rounds", fair, [lambda one: "every pip plain" if one.legible else "some pip faint", *facets]
    )
    _print_table("spoiled rounds", spoiled, [lambda one: str(one.spoil).replace("_", " ")])
    failures = [
        one.failure for one in sorted(results, key=lambda one: "wrong" not in one.marks) if one.failure
    ]
    _contact_sheet(failures[:_MOST_CELLS]).save(options.out / "failures.png")
    print(f"The failures are pictured in {options.out / 'failures.png'}, and the photos are beside it.")
    return int(any(one.marks[0] == "wrong" for one in results))


def _try(options: argparse.Namespace, job: tuple[int, bool]) -> Result:
    cv2.setNumThreads(1)
    attempt = trial(options.seed, *job, cache=options.out / "photos")
    networks = load_networks(options.models, threads=1)
    named, unnamed = (
        examine_round(open_photos(attempt.photos), networks, players).reading
        for players in (len(attempt.round.players), None)
    )
    marks = attempt.mark(named), attempt.mark(unnamed)
    # Only the number of players can tell that a hand is wholly out of the frame.
    if attempt.spoil == hand_out.__name__:
        marks = marks[0], marks[0]
    failed = {"wrong", "short"} & set(marks) or (marks[0] == "check" and not attempt.spoil)
    picture = _picture(attempt, named, " / ".join(marks)) if failed else None
    return Result(attempt.conditions, attempt.spoil, attempt.legible, marks, picture)


def _picture(attempt: Trial, reading: Reading, mark: str) -> Image.Image:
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


def _print_table(title: str, results: Sequence[Result], facets: Sequence[Callable[[Result], str]]) -> None:
    columns = [(way, mark) for way in range(2) for mark in _MARKS]
    headings = [f"{('named', 'unnamed')[way]}: {mark}" for way, mark in columns]
    print(f"| {title} | rounds | {' | '.join(headings)} |\n{'| --- ' * (len(columns) + 2)}|")
    for label_of in (lambda _: "all", *facets):
        for label in sorted(set(map(label_of, results))):
            members = [one for one in results if label_of(one) == label]
            counts = [sum(one.marks[way] == mark for one in members) for way, mark in columns]
            print(f"| {label} | {len(members)} | {' | '.join(map(str, counts))} |")
    print()
