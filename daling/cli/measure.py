"""`daling measure`: scores a set of weights on a dataset."""

import json
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from scorer import Tile
from scorer.json_notation import Json
from scorer.tiles import FACES
from vision.internal import DatasetError, Mark, Score, contact_sheet, load_networks, read_dataset, score

_MEANINGS = {
    "tiles": "labelled",
    "found": "outlined, whatever face was read",
    "right": "found and named correctly",
    "doubted": "right, but a person would be asked",
    "wrong": "found and misnamed",
    "missed": "not found",
    "extra": "found where there is no label",
    "silent": "wrong or extra, and nobody would be asked",
    "rounds": "photos whose labels lie as a whole round does",
    "settled": "of those, read with no fault and no question",
}


def run(options: Namespace) -> int:
    networks, source = load_networks(options.models), str(options.dataset)
    try:
        examples = read_dataset(options.dataset).examples
        result = score(tqdm(examples, unit="photo", leave=False, disable=None), networks)
    except DatasetError as error:
        if not options.json:
            raise
        print(json.dumps({"source": source, "status": "error", "message": str(error)}))
        return 1
    sheet = options.sheet or _usual_sheet(options.dataset)
    if options.json:
        print(json.dumps({"source": source, **_to_json(result), "contact_sheet": str(sheet)}))
    else:
        print(f"Photos: {result.photos}", *count_table([result]), "", *_confusion_table(result), sep="\n")
    # After the figures, so that a folder that cannot be written to does not cost them.
    _save_sheet(result, sheet)
    if not options.json:
        print(f"\nThe failures are pictured in {sheet}.")
    return 0


def count_table(scores: Sequence[Score]) -> list[str]:
    """A column for each score."""
    counts = [one.counts() for one in scores]

    def cell(row: str, column: dict[str, int]) -> str:
        has_a_share = row in ("found", "right") and column["tiles"]
        share = f"{column[row] / column['tiles']:.1%}" if has_a_share else ""
        return f"{column[row]:>6} {share:>6}"

    return [
        f"{row:8}{''.join(cell(row, one) for one in counts)}  {words}" for row, words in _MEANINGS.items()
    ]


def _confusion_table(result: Score) -> list[str]:
    confusion = result.confusion()
    rows, columns = (
        [face for face in (*FACES, None) if any(pair[side] == face for pair in confusion)] for side in (0, 1)
    )
    lines = [
        "Labels down, readings across:",
        " " * 5 + "".join(f" {_name(read, 'missed')}" for read in columns),
    ]
    for due in rows:
        cells = (f" {confusion[due, read] or '.':>{len(_name(read, 'missed'))}}" for read in columns)
        lines.append(f"{_name(due, 'extra'):5}{''.join(cells)}")
    return lines


def _name(face: Tile | None, otherwise: str) -> str:
    return str(face or otherwise)


def _to_json(result: Score) -> Json:
    confusion: dict[str, dict[str, int]] = {}
    for (due, read), times in result.confusion().items():
        confusion.setdefault(_name(due, "extra"), {})[_name(read, "missed")] = times
    in_order = {due: dict(sorted(row.items())) for due, row in sorted(confusion.items())}
    failures = [_failure_to_json(mark) for mark in result.failures()]
    return {"status": "measured", **result.counts(), "confusion": in_order, "failures": failures}


def _failure_to_json(mark: Mark) -> Json:
    return {
        "photo": mark.photo,
        "line": mark.line,
        "point": [round(value) for value in mark.outline.mean(axis=0).tolist()],
        "verdict": mark.verdict,
        "silent": mark.is_silent,
        "label": str(mark.due) if mark.due else None,
        "read": str(mark.read.tile) if mark.read else None,
    }


def _usual_sheet(dataset: Path) -> Path:
    return dataset / "failures.png" if dataset.is_dir() else dataset.with_name(f"{dataset.stem}-failures.png")


def _save_sheet(result: Score, path: Path) -> None:
    cells = [
        (picture, mark.caption, Path(mark.photo).name + (f", line {mark.line}" if mark.line else ""))
        for mark, picture in result.close_ups
    ]
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        contact_sheet(cells).save(path, "JPEG" if path.suffix.lower() in (".jpg", ".jpeg") else "PNG")
    except OSError as error:
        raise OSError(
            error.errno, f"{path} cannot be saved: {error.strerror}. Choose with --sheet."
        ) from None
