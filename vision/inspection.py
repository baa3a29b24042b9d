"""What each network saw in a photo, for a person who wants to know why it was read as it was."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Literal, TypeVar

import numpy as np

from vision.geometry import Array, gaps, same_outlines
from vision.networks.detections import Detections
from vision.networks.encodings import CLASS_NAMES, RED_COUNTS, straighten
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.pipeline import examine_round
from vision.table.examination import Examination
from vision.table.further_hands import unread_patches

_LIKELIEST = 3

Fate = Literal["tile", "foreign", "rejected"]
Answer = TypeVar("Answer")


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
    unread: list[list[float]]  # points where tiles seem to lie, though none was read
    painted: bool
    gaps: Array  # between each two of the reading's tiles, on the table, in tile widths
    seconds: dict[str, float]  # in the detector, pips and colour networks, and in the rest


def inspect_photo(photo: Photo, networks: Networks) -> Inspection:
    seconds = dict.fromkeys(("detector", "pips", "colour"), 0.0)

    def timed(name: str, network: Callable[[Array], Answer]) -> Callable[[Array], Answer]:
        def run(pixels: Array) -> Answer:
            start, answer = perf_counter(), network(pixels)
            seconds[name] += perf_counter() - start
            return answer

        return run

    watched = replace(
        networks,
        detector=timed("detector", networks.detector),
        pips=replace(networks.pips, run=timed("pips", networks.pips.run)),
        colour=replace(networks.colour, run=timed("colour", networks.colour.run)),
    )
    start, examination = perf_counter(), examine_round([photo], watched)
    seconds["rest"] = perf_counter() - start - sum(seconds.values())

    [findings] = examination.findings
    chosen = findings.tiles + findings.foreign + findings.backs
    rejected = findings.detections[~same_outlines(findings.detections.outlines, chosen.outlines).any(axis=1)]
    fates: dict[Fate, Detections] = {
        "tile": findings.tiles,
        "foreign": findings.foreign,
        "rejected": rejected,
    }
    finds = [find for fate, some in fates.items() for find in _finds(fate, some, photo, networks)]
    between = (
        gaps(findings.plane.from_above(findings.tiles.outlines)) if len(findings.tiles) else np.empty((0, 0))
    )
    unread = list(unread_patches(findings))
    return Inspection(examination, finds, findings.backs.outlines, unread, findings.painted, between, seconds)


def _finds(fate: Fate, detections: Detections, photo: Photo, networks: Networks) -> list[Find]:
    pixels = photo.pixels()
    crops = straighten(
        pixels, detections.outlines * np.divide(pixels.shape[1::-1], photo.size), networks.pips.size
    )
    rows = zip(
        detections.outlines,
        detections.scores.tolist(),
        crops,
        detections.classes,
        detections.reds,
        strict=True,
    )
    return [
        Find(
            fate,
            outline,
            score,
            crop,
            likeliest=[(CLASS_NAMES[one], float(classes[one])) for one in np.argsort(-classes)[:_LIKELIEST]],
            red_pips=RED_COUNTS[reds.argmax()],
            red_probability=float(reds.max()),
        )
        for outline, score, crop, classes, reds in rows
    ]
