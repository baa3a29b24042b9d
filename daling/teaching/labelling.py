"""A photo whose labels a person is correcting, on its way into a dataset."""

from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any

import numpy as np

from scorer import Tile
from scorer.json_notation import Json
from scorer.tiles import FACES
from vision.internal import DatasetWriter, Label, Proposal, checked_corners

_FACES_BY_NAME: dict[str, Tile] = {str(face): face for face in FACES}


class BadLabelError(Exception):
    """A tile has no face, or an outline that encloses nothing in the photo."""


@dataclass(frozen=True)
class Worksheet:
    name: str
    jpeg: bytes
    proposal: Proposal
    id: str = field(default_factory=lambda: token_hex(8))

    def tiles(self, dataset: Path) -> list[Json]:
        """Its labels in the dataset if it is there, and otherwise the models' reading."""
        writer = DatasetWriter(dataset)
        place = writer.place_for(self.name, self.jpeg)
        if place in writer.photos and not writer.is_unedited(place):
            return [_to_json(label, doubtful=False) for label in writer.labels_of(place)]
        pairs = zip(self.proposal.labels, self.proposal.names, strict=True)
        return [_to_json(label, name.doubt is not None) for label, name in pairs]

    def save(self, dataset: Path, tiles: Any) -> None:
        """`tiles` come from the browser, in the form that `tiles` gave them."""
        try:
            labels = [_from_json(tile) for tile in tiles]
        except (KeyError, TypeError, ValueError):
            raise BadLabelError from None
        writer = DatasetWriter(dataset)
        writer.put(writer.place_for(self.name, self.jpeg), self.jpeg, labels, by_hand=True)


def photos_in(dataset: Path) -> dict[Path, bool]:
    """Each photo, and whether a person has saved or edited its labels."""
    writer = DatasetWriter(dataset)
    by_name = sorted(writer.photos, key=lambda photo: photo.name)
    return {dataset / photo: not writer.is_unedited(photo) for photo in by_name}


def _to_json(label: Label, doubtful: bool) -> Json:
    return {"face": str(label.face), "corners": label.corners.tolist(), "doubtful": doubtful}


def _from_json(tile: Json) -> Label:
    corners = np.array(tile["corners"], float).reshape(4, 2)
    return Label(_FACES_BY_NAME[tile["face"]], checked_corners(corners.clip(0, 1)))
