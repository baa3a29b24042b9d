"""Names each tile: the likeliest face that one set allows, and any doubt of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from scorer.tiles import FACES, Tile
from vision.geometry import Array
from vision.networks.detections import NO_DETECTIONS, Detections, normalised
from vision.networks.encodings import RED_CLASS, RED_COUNTS
from vision.table.doubts import Code
from vision.table.whole_set import COPIES, as_the_whole_set
from vision.tiles.findings import Findings
from vision.tiles.paint import SURE

ALL_BUT_CERTAIN = 0.999
# The set may choose between close readings, but not overrule one this clear.
_CLEAR = 0.8
_MOST_HIDDEN = 0.1
# Glints on a blank half can pass for pips, and a true face is hardly ever given even this.
_MOST_FOREIGN = 0.02
# In log odds. In a round, a fainter tile is borne out by the hand that it makes whole, or else is spare.
_LEAST_EVIDENCE_ALONE = 3
# The colour classifier has weighed in already, and objects only when it gives the face's red count less.
LEAST_RED_SUPPORT = 0.01
# A face is mirroring a lamp if it is this many times the set's own shade, and this many grey levels more.
# A shadow over the rest of a pale set does less.
_GLARE_TIMES, _GLARE_LEVELS = 2, 30
# If it is also this near white, a white pip can vanish without a trace, and leave another face.
_WASHED_OUT = 225
# So can a dark pip on a face that is this near black.
_BLACKED_OUT = 2


class Name(NamedTuple):
    ranking: tuple[Tile, ...]  # the likeliest faces, best first
    confidence: float
    red_pips: int
    doubt: Code | None


def name_tiles(photos: Sequence[Findings], as_one_set: bool) -> list[Name]:
    tiles = sum((findings.tiles for findings in photos), NO_DETECTIONS)
    if not len(tiles):
        return []
    cut = np.concatenate([findings.cut for findings in photos])
    painted = np.concatenate([np.full(len(one.tiles), one.painted) for one in photos])
    in_glare = np.concatenate([_in_glare(one.tiles) for one in photos if len(one.tiles)])
    pips_may_vanish = (in_glare & (tiles.shades > _WASHED_OUT)) | (tiles.shades < _BLACKED_OUT)
    sure = np.where(pips_may_vanish, ALL_BUT_CERTAIN, SURE)
    covered = tiles.hidden > _MOST_HIDDEN
    shaky = (tiles.presence < 0.5) | (tiles.foreign > _MOST_FOREIGN) | tiles.contested
    if not as_one_set:
        shaky |= np.concatenate([findings.evidence for findings in photos]) < _LEAST_EVIDENCE_ALONE

    odds, one_too_many = tiles.faces, np.zeros(len(tiles), bool)
    confirmed = np.zeros(len(tiles), bool)
    if as_one_set and (whole_set := as_the_whole_set(odds)) is not None:
        # A false tile or an outline across a seam would have left one face short and another over.
        odds, confirmed = whole_set, whole_set.max(axis=1) > SURE
        covered &= ~(confirmed & (tiles.faces.max(axis=1) > ALL_BUT_CERTAIN))
    elif as_one_set:
        odds, one_too_many = _dealt_from_one_set(odds, np.where(cut | covered | shaky, np.inf, sure))

    rankings, likelihoods = np.argsort(-odds, axis=1)[:, :4], odds.max(axis=1)
    unsure = ((likelihoods < sure) | shaky) & ~confirmed
    support = tiles.reds[np.arange(len(tiles)), RED_CLASS[rankings[:, 0]]]
    clash = painted & (support < LEAST_RED_SUPPORT) & ~confirmed
    reasons: dict[Code, Array] = {
        "cut-tile": cut,
        "covered-tile": covered,
        "glare": in_glare & (unsure | clash),
        "extra-copy": one_too_many,
        "unsure-face": unsure,
        "colour-clash": clash,
    }
    confidences = likelihoods * tiles.presence * (1 - tiles.hidden - tiles.foreign).clip(0)
    reds = np.take(RED_COUNTS, np.where(painted, tiles.reds.argmax(axis=1), RED_CLASS[rankings[:, 0]]))
    return [
        Name(
            tuple(FACES[face] for face in ranking),
            float(confidences[number]),
            int(reds[number]),
            next((code for code, applies in reasons.items() if applies[number]), None),
        )
        for number, ranking in enumerate(rankings.tolist())
    ]


def _in_glare(tiles: Detections) -> Array:
    """The set's own shade shows best on the faces with fewest pips."""
    barest = np.argsort(tiles.faces @ [face.pips for face in FACES])[: 1 + len(tiles) // 3]
    return np.asarray(tiles.shades > np.median(tiles.shades[barest]) * _GLARE_TIMES + _GLARE_LEVELS)


def _dealt_from_one_set(odds: Array, sure: Array) -> tuple[Array, Array]:
    """The odds given the copies that are left, and whether each tile is plainly one too many.

    The surest tiles are dealt first, and only one that reaches its `sure` uses up a copy.
    """
    odds, one_too_many, copies_left = odds.copy(), np.zeros(len(odds), bool), COPIES.copy()
    for number in np.argsort(-odds.max(axis=1) * np.isfinite(sure)):
        one_too_many[number] = odds[number] @ (copies_left == 0) > _CLEAR
        if not one_too_many[number]:
            odds[number] = normalised(odds[number] * copies_left)
            copies_left -= odds[number] >= sure[number]
    return odds, one_too_many
