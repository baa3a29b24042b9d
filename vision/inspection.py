"""What each network saw in a photo, for a person who wants to know why it was read as it was."""

from dataclasses import dataclass
from time import perf_counter
from typing import Literal

import numpy as np

from scorer.tiles import FACES
from vision.geometry import Array, gaps
from vision.networks.encodings import RED_COUNTS, straighten
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.pipeline import Examination, examine_round
from vision.table.arrangement import arrange
from vision.tiles.classify import Sighting, outlines_of

CLASS_NAMES = (*map(str, FACES), "hidden", "not-a-tile", "foreign", "back", "blurred")
_LIKELIEST = 3

Fate = Literal["tile", "foreign", "rejected"]


@dataclass(frozen=True, eq=False)
class Find:
    fate: Fate
    outline: Array
    score: float  # the detector's
    crop: Array  # straightened, as the classifiers saw it
    likeliest: list[tuple[str, float]]  # of CLASS_NAMES, with their probabilities
    red_pips: int
    red_probability: float


@dataclass(frozen=True, eq=False)
class Inspection:
    examination: Examination
    finds: list[Find]  # the reading's tiles come first, in its order
    backs: Array  # outlines
    unread: list[Array]  # points where tiles seem to lie, though none was read
    painted: bool
    gaps: Array  # between each two of the reading's tiles, on the table, in tile widths
    seconds: dict[str, float]  # first-look, overhead-look, refine, lay-out


def inspect_photo(photo: Photo, networks: Networks) -> Inspection:
    start = perf_counter()
    examination = examine_round([photo], networks)
    [findings] = examination.findings
    seconds = findings.seconds | {"lay-out": perf_counter() - start - sum(findings.seconds.values())}
    finds = [_find("tile", one, photo) for one in findings.tiles]
    finds += [_find("foreign", one, photo) for one in findings.foreign]
    finds += [_find("rejected", one, photo) for one in findings.rejected]
    between = np.empty((0, 0))
    if findings.plane and findings.tiles:
        between = gaps(findings.plane.from_above(outlines_of(findings.tiles)))
    unread = [point for _, point in arrange([findings]).unread]
    return Inspection(examination, finds, findings.backs.outlines, unread, findings.painted, between, seconds)


def _find(fate: Fate, sighting: Sighting, photo: Photo) -> Find:
    pixels = photo.pixels()
    [crop] = straighten(pixels, sighting.outline[None] * np.divide(pixels.shape[1::-1], photo.size))
    ranking = np.argsort(-sighting.classes)[:_LIKELIEST]
    return Find(
        fate=fate,
        outline=sighting.outline,
        score=sighting.score,
        crop=crop,
        likeliest=[(CLASS_NAMES[number], float(sighting.classes[number])) for number in ranking],
        red_pips=RED_COUNTS[sighting.reds.argmax()],
        red_probability=float(sighting.reds.max()),
    )
