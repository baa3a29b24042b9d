"""Compares what a set of weights reads with a dataset's labels, tile by tile."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from PIL import Image

from scorer.rounds import HAND_SIZE, TABLE_SIZE, is_hand_count
from scorer.tiles import Tile
from vision.datasets.contact_sheet import MOST_CELLS, close_up
from vision.datasets.outlines import tile_outlines
from vision.datasets.reading import Example
from vision.geometry import Array, centres, in_tile_frame, overhang
from vision.networks.runtime import Networks
from vision.pipeline import examine_round
from vision.table.layout import lay_out
from vision.table.readings import SeenTile, list_tiles
from vision.table.spacing import Spacing
from vision.tiles.plane import fit_plane

Verdict = Literal["right", "doubted", "wrong", "missed", "extra"]


@dataclass(frozen=True, eq=False)
class Mark:
    """A labelled tile, a tile that was read, or both where they are the same one."""

    photo: str
    outline: Array
    due: Tile | None
    line: int | None  # of the label
    read: SeenTile | None

    @property
    def verdict(self) -> Verdict:
        if not (self.due and self.read):
            return "missed" if self.due else "extra"
        if self.read.tile != self.due:
            return "wrong"
        return "doubted" if self.read.doubtful else "right"

    @property
    def is_silent(self) -> bool:
        return bool(self.read and self.read.tile != self.due and not self.read.doubtful)

    @property
    def caption(self) -> str:
        silent = "silent " if self.is_silent else ""
        faces = [f"is {self.due}"] if self.due else []
        faces += [f"read {self.read.tile}"] if self.read and self.read.tile != self.due else []
        return f"{silent}{self.verdict}: {', '.join(faces)}"


@dataclass
class Score:
    photos: int = 0
    marks: list[Mark] = field(default_factory=list)
    rounds: int = 0  # the photos whose labels lie as a whole round does
    settled: int = 0  # of those, the ones that were read with no fault and no doubt
    close_ups: list[tuple[Mark, Image.Image]] = field(default_factory=list)  # of the worst failures

    def counts(self) -> dict[str, int]:
        """A doubted tile is among the right ones, and a silent one among the wrong or the extra."""
        tally = Counter(mark.verdict for mark in self.marks)
        right = tally["right"] + tally["doubted"]
        return {
            "photos": self.photos,
            "tiles": len(self.marks) - tally["extra"],
            "found": right + tally["wrong"],
            "right": right,
            "doubted": tally["doubted"],
            "wrong": tally["wrong"],
            "missed": tally["missed"],
            "extra": tally["extra"],
            "silent": sum(mark.is_silent for mark in self.marks),
            "rounds": self.rounds,
            "settled": self.settled,
        }

    def confusion(self) -> Counter[tuple[Tile | None, Tile | None]]:
        """How often each face, or nothing, was read as each face, or nothing."""
        return Counter((mark.due, mark.read.tile if mark.read else None) for mark in self.marks)

    def failures(self) -> list[Mark]:
        return sorted((mark for mark in self.marks if mark.verdict != "right"), key=_gravity)

    def is_better_than(self, other: "Score") -> bool:
        """In the order of the product's aims: no silent fault, few faults, few questions."""

        def cost(counts: dict[str, int]) -> tuple[int, ...]:
            faults = counts["wrong"] + counts["missed"] + counts["extra"]
            return counts["silent"], faults, -counts["settled"], counts["doubted"]

        ours, theirs = self.counts(), other.counts()
        return cost(ours) < cost(theirs) and ours["right"] >= theirs["right"]


def score(examples: Iterable[Example], networks: Networks) -> Score:
    total = Score()
    for example in examples:
        with example.opened() as photo:
            examination = examine_round([photo], networks)
            marks = compare(example, photo.size, list_tiles(examination.findings[0]).tiles)
            total.close_ups += [
                (one, close_up(photo, one.outline)) for one in marks if one.verdict != "right"
            ]
        total.close_ups = sorted(total.close_ups, key=lambda cell: _gravity(cell[0]))[:MOST_CELLS]
        total.marks += marks
        total.photos += 1
        if _lies_as_a_round(example.outlines(photo.size), photo.size):
            total.rounds += 1
            reading = examination.reading
            as_one_set = compare(example, photo.size, list(reading.tiles))
            total.settled += not reading.doubts and all(mark.verdict == "right" for mark in as_one_set)
    return total


def _lies_as_a_round(corners: Array, size: tuple[int, int]) -> bool:
    if not is_hand_count((len(corners) - TABLE_SIZE) // HAND_SIZE):
        return False
    outlines = tile_outlines(corners)
    layout = lay_out(Spacing.of(fit_plane(outlines).from_above(outlines)), -overhang(outlines, size))
    return bool(layout.table) and not layout.doubts


def compare(example: Example, size: tuple[int, int], tiles: list[SeenTile]) -> list[Mark]:
    """A tile that was read belongs to a label that holds its centre. The best-centred pairs go first."""
    labelled, read = example.outlines(size), np.array([seen.corners for seen in tiles]).reshape(-1, 4, 2)
    offsets = np.abs(in_tile_frame(labelled, centres(read))).max(axis=2)
    pairs: dict[int, int] = {}
    for label, seen in sorted(np.argwhere(offsets < 0.5).tolist(), key=lambda pair: offsets[*pair]):
        if label not in pairs and seen not in pairs.values():
            pairs[label] = seen
    name = str(example.name)
    marks = [
        Mark(name, labelled[number], one.face, one.line, tiles[pairs[number]] if number in pairs else None)
        for number, one in enumerate(example.labels)
    ]
    extras = [number for number in range(len(tiles)) if number not in pairs.values()]
    return marks + [Mark(name, read[number], None, None, tiles[number]) for number in extras]


def _gravity(mark: Mark) -> tuple[bool, bool]:
    return not mark.is_silent, mark.verdict == "doubted"
