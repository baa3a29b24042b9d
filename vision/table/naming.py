"""Names each tile: the likeliest face that one set allows, and any doubt of it."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from scorer.tiles import FACES, Tile
from vision.geometry import Array
from vision.networks.encodings import RED_CLASS, RED_COUNTS
from vision.table.doubts import Code
from vision.table.whole_set import COPIES, faces_confirmed_by_the_set
from vision.tiles.classify import Sighting
from vision.tiles.findings import Findings
from vision.tiles.paint import ALL_BUT_CERTAIN

# A face is taken without asking at this calibrated probability.
SURE = 0.98
# The set may choose between close readings, but not overrule one this clear.
_CLEAR = 0.8
_MOST_HIDDEN = 0.1
# Glints on a blank half can pass for pips, and a true face is hardly ever given even this.
_MOST_FOREIGN = 0.02
_LEAST_PRESENCE = 0.8
# The colour classifier objects when it gives the face's red count less than this.
LEAST_RED_SUPPORT = 0.1
# Dark red often passes for black, so against a face that is all but certain, it must be surer.
_LEAST_SUPPORT_IF_CERTAIN = 0.01
# In grey levels. A face this much paler than most of the photo's is mirroring a lamp.
_GLARE = 50
# If it is also this near white, a white pip can vanish without a trace, and leave another face.
_WASHED_OUT = 225
# So can a dark pip on a face that is this near black.
_BLACKED_OUT = 2
# The doubts that the whole set can settle. A tile that is partly out of sight is asked about, unless it only
# seems covered: its face is all but certain too.
_OF_THE_READING = ("glare", "extra-copy", "unsure-face", "colour-clash")


class Verdict(NamedTuple):
    ranking: tuple[Tile, ...]  # every face, likeliest first
    confidence: float
    red_pips: int
    doubt: Code | None


def name_each(findings: Findings) -> list[Verdict]:
    """Without assuming that the tiles come from one set."""
    return [judge(sighting, findings) for sighting in findings.tiles]


def name_as_one_set(photos: Sequence[Findings]) -> list[Verdict]:
    """Deal the set to the surest tiles first. Only a tile beyond doubt uses up a copy."""
    tiles = [(sighting, findings) for findings in photos for sighting in findings.tiles]
    verdicts = [judge(*tile) for tile in tiles]
    copies_left = COPIES.copy()
    for number in sorted(range(len(tiles)), key=lambda number: -verdicts[number].confidence):
        verdicts[number] = verdict = judge(*tiles[number], copies_left)
        if not verdict.doubt:
            copies_left[FACES.index(verdict.ranking[0])] -= 1
    for number, face in enumerate(faces_confirmed_by_the_set([sighting for sighting, _ in tiles])):
        if face is not None:
            verdicts[number] = _known_to_be(face, verdicts[number], *tiles[number])
    return verdicts


def _known_to_be(face: Tile, verdict: Verdict, sighting: Sighting, findings: Findings) -> Verdict:
    seems_covered = verdict.doubt == "covered-tile" and sighting.faces[FACES.index(face)] > ALL_BUT_CERTAIN
    return Verdict(
        ranking=(face, *(other for other in verdict.ranking if other != face)),
        confidence=_odds_of_a_whole_tile(sighting),
        red_pips=verdict.red_pips if findings.painted else face.red_pips,
        doubt=None if verdict.doubt in _OF_THE_READING or seems_covered else verdict.doubt,
    )


def judge(sighting: Sighting, findings: Findings, copies_left: Array | None = None) -> Verdict:
    """Name one tile. To the networks all faces are as common, but one with more copies left is likelier."""
    odds = sighting.faces
    one_too_many = copies_left is not None and odds[copies_left == 0].sum() > _CLEAR
    if copies_left is not None and not one_too_many:
        odds = odds * copies_left / (odds @ copies_left)
    order = np.argsort(-odds)
    face, likelihood = int(order[0]), float(odds[order[0]])

    in_glare = sighting.shade > median(one.shade for one in findings.tiles) + _GLARE
    pips_may_vanish = (in_glare and sighting.shade > _WASHED_OUT) or sighting.shade < _BLACKED_OUT
    sure = ALL_BUT_CERTAIN if pips_may_vanish else SURE
    unsure = likelihood < sure or sighting.presence < _LEAST_PRESENCE or sighting.foreign > _MOST_FOREIGN
    least_support = _LEAST_SUPPORT_IF_CERTAIN if likelihood > ALL_BUT_CERTAIN else LEAST_RED_SUPPORT
    clash = findings.painted and sighting.reds[RED_CLASS[face]] < least_support
    covered = sighting.hidden > _MOST_HIDDEN
    reasons: list[tuple[bool, Code]] = [
        (sighting.cut, "cut-tile"),
        (covered, "covered-tile"),
        (bool(in_glare and (unsure or clash)), "glare"),
        (one_too_many, "extra-copy"),
        (unsure or sighting.contested, "unsure-face"),
        (clash, "colour-clash"),
    ]
    return Verdict(
        ranking=tuple(FACES[number] for number in order),
        confidence=likelihood * _odds_of_a_whole_tile(sighting),
        red_pips=RED_COUNTS[sighting.reds.argmax()] if findings.painted else FACES[face].red_pips,
        doubt=next((code for applies, code in reasons if applies), None),
    )


def _odds_of_a_whole_tile(sighting: Sighting) -> float:
    return sighting.presence * (1 - sighting.hidden - sighting.foreign)
