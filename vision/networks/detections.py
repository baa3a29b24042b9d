"""The one type that holds a photo's detections, from any detector to the layout."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from vision.geometry import Array
from vision.networks.encodings import BACK, BLURRED, CLASS_COUNT, FOREIGN, HIDDEN, NOT_A_TILE, RED_COUNTS

_ROWS = {"outlines": (4, 2), "classes": (CLASS_COUNT,), "reds": (len(RED_COUNTS),)}


@dataclass(frozen=True, eq=False)
class Detections:
    """A row for each place where a domino may lie. Index it as an array, and join two with `+`."""

    outlines: Array
    # The detector's: that a domino lies there, and if so that it lies face down.
    scores: Array
    face_down: Array
    # The classifiers' probabilities, which are all alike until they have been asked.
    classes: Array
    reds: Array  # for each of RED_COUNTS
    shades: Array  # the grey level between the pips
    contested: Array  # whether other outlines explain the same pips nearly as well

    def __post_init__(self) -> None:
        for name, column in self._columns().items():
            if column.shape != (due := (len(self.outlines), *_ROWS.get(name, ()))):
                raise ValueError(f"the {name} have the shape {column.shape}, not {due}")

    @classmethod
    def of(cls, outlines: Array, scores: Array, face_down: Array | None = None) -> Self:
        count, colours = len(outlines), len(RED_COUNTS)
        return cls(
            outlines,
            scores,
            np.zeros(count) if face_down is None else face_down,
            np.full((count, CLASS_COUNT), 1 / CLASS_COUNT),
            np.full((count, colours), 1 / colours),
            np.zeros(count),
            np.zeros(count, bool),
        )

    def __len__(self) -> int:
        return len(self.outlines)

    def __getitem__(self, chosen: Any) -> Self:
        return replace(self, **{name: column[chosen] for name, column in self._columns().items()})

    def __add__(self, other: Self) -> Self:
        theirs = other._columns()
        return replace(
            self, **{name: np.concatenate([ours, theirs[name]]) for name, ours in self._columns().items()}
        )

    @cached_property
    def presence(self) -> Array:
        """The probability of a face-up domino that is sharp enough to ask about."""
        return np.asarray(1 - self.classes[:, [NOT_A_TILE, BACK, BLURRED]].sum(axis=1)).clip(1e-9)

    @cached_property
    def hidden(self) -> Array:
        """If there is one, the probability that part of it cannot be seen."""
        return np.asarray(self.classes[:, HIDDEN] / self.presence)

    @cached_property
    def foreign(self) -> Array:
        """If there is one, the probability that it is none of the game's."""
        return np.asarray(self.classes[:, FOREIGN] / self.presence)

    @cached_property
    def faces(self) -> Array:
        """If it is a whole tile of the game, the probability of each face."""
        return normalised(self.classes[:, :HIDDEN])

    def _columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in _COLUMNS}


_COLUMNS = [column.name for column in fields(Detections)]
NO_DETECTIONS = Detections.of(np.empty((0, 4, 2)), np.empty(0))


def normalised(odds: Array) -> Array:
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    return normalised(np.exp((logits - logits.max(axis=-1, keepdims=True)).clip(-60), dtype=np.float64))
