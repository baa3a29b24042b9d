"""The text of a dataset: its class names, and a label file's lines."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import yaml

from scorer.errors import excerpt
from scorer.tiles import FACES, Tile
from vision.datasets.errors import DatasetError
from vision.geometry import Array, axes, centres

Classes = Mapping[int, str]

OWN_CLASSES: Classes = dict(enumerate(map(str, FACES)))
# Some tools put another sign in the colon's place, or none.
_FACE_NAME = re.compile(r"\[?([1-6])\s*[-:_|x.]?\s*([1-6])\]?")
# As a share of the photo. A tile that the frame cuts has corners outside it, but a pixel is far more.
_FURTHEST_OUT = 0.5
_LEAST_AREA = 1e-8


class Label(NamedTuple):
    face: Tile
    corners: Array  # (4, 2), as shares of the photo's width and height
    line: int = 0


def face_named(name: str) -> Tile | None:
    match = _FACE_NAME.fullmatch(name.strip())
    return Tile(int(match[1]), int(match[2])) if match else None


def classes_in_yaml(text: str, source: object) -> Classes:
    try:
        # Any other loader reads an unquoted 6:5 as a number in base 60.
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise DatasetError(
            f"{source}{f', line {mark.line + 1}' if mark else ''}: this is not YAML."
        ) from None
    names = document.get("names") if isinstance(document, dict) else None
    if isinstance(names, list):
        names = {str(number): name for number, name in enumerate(names)}
    if not isinstance(names, dict) or not all(
        number.isdecimal() and isinstance(name, str) for number, name in names.items()
    ):
        raise DatasetError(f"{source}: it needs `names`, a list of classes such as ['1:1', '2:1'].")
    return {int(number): name for number, name in names.items()}


def parse_labels(text: str, classes: Classes, source: object) -> list[Label]:
    """A line that repeats another counts once, as it does for Ultralytics."""
    labels: dict[tuple[Tile, bytes], Label] = {}
    for number, line in enumerate(text.splitlines(), 1):
        try:
            if line.strip():
                face, corners = _parse_line(line.split(), classes)
                labels.setdefault((face, corners.tobytes()), Label(face, corners, number))
        except ValueError as error:
            raise DatasetError(f"{source}, line {number}: {error}") from None
    return list(labels.values())


def _parse_line(words: list[str], classes: Classes) -> tuple[Tile, Array]:
    if len(words) == 5:
        raise ValueError("this is an upright box. Export the dataset with oriented boxes (OBB).")
    # CVAT may add a track's number, and Roboflow may close a polygon with its first corner.
    if len(words) == 10 or (len(words) == 11 and words[1:3] == words[9:]):
        words = words[:9]
    if len(words) != 9:
        raise ValueError(f"a label is a class and four corners, which is 9 numbers, not {len(words)}.")
    class_number, *numbers = map(_number, words)
    if class_number not in classes:
        raise ValueError(f"the dataset has no class {excerpt(words[0])}.")
    name = classes[int(class_number)]
    if not (face := face_named(name)):
        raise ValueError(f"class {words[0]} is {excerpt(name)}, which is no face from 1:1 to 6:6.")
    return face, checked_corners(np.reshape(numbers, (4, 2)))


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        raise ValueError(f"{excerpt(word)} is not a number.") from None


def checked_corners(corners: Array) -> Array:
    """The corners, clockwise. Raises `ValueError` unless they outline something in the photo."""
    if not (np.abs(corners - 0.5) <= 0.5 + _FURTHEST_OUT).all() or np.abs(centres(corners) - 0.5).max() > 0.6:
        raise ValueError("corners are shares of the photo's width and height, from 0 to 1.")
    across, down = (corners - centres(corners)).T
    clockwise = corners[np.argsort(np.arctan2(down, across))]
    if len(np.unique(corners, axis=0)) < 4 or np.linalg.det(axes(clockwise)) < _LEAST_AREA:
        raise ValueError("the four corners enclose nothing.")
    return np.asarray(clockwise)


def spell_labels(labels: Sequence[Label], classes: Classes) -> str:
    numbers = {face_named(name): number for number, name in classes.items()}
    # Other tools refuse a corner outside the photo.
    corners = [" ".join(f"{share:.6f}" for share in one.corners.clip(0, 1).ravel()) for one in labels]
    return "".join(f"{numbers[one.face]} {spelt}\n" for one, spelt in zip(labels, corners, strict=True))
