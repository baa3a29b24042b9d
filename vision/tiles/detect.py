"""Runs the detector on a view, and turns its cells into outlines in the photo."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, axes, centres, from_axes, mapped, widths
from vision.networks.encodings import AREA, CELL, FACE_DOWN, FACE_UP, decode_axes
from vision.networks.runtime import sigmoid
from vision.networks.session import Network
from vision.tiles.area import AreaMap
from vision.tiles.views import View

# The classifier has the last word, so even a weak detection is worth showing to it.
_LEAST_FACE_UP_SCORE = 0.1
_LEAST_FACE_DOWN_SCORE = 0.18
# Enough to show that a photo is over the limit on tiles, and few enough to keep the work bounded.
_MOST_CELLS, _MOST_DETECTIONS = 2000, 250
# Two cells describe one tile if their centres lie within these shares of its width and its length.
_SAME_TILE = (0.45, 0.25)
# A cell's vote is its score to this power, so that the best-placed cells decide.
_VOTE_SHARPNESS = 4
# Width over length. From no seat does a tile look thinner, and a sliver has no frame to measure in.
_THINNEST = 0.13
# In widths. A detection whose middle lies further out of the frame has too little in it to go by.
_FURTHEST_OUT = 0.35


class Detections(NamedTuple):
    outlines: Array
    scores: Array

    def where(self, chosen: Array) -> "Detections":
        return Detections(self.outlines[chosen], self.scores[chosen])

    def in_frame(self, size: tuple[int, int]) -> "Detections":
        middles = centres(self.outlines)
        out = np.maximum(-middles, middles - size).max(axis=1)
        return self.where(out < _FURTHEST_OUT * widths(self.outlines))


NO_DETECTIONS = Detections(np.empty((0, 4, 2)), np.empty(0))


def joined(several: list[Detections]) -> Detections:
    return Detections(*map(np.concatenate, zip(NO_DETECTIONS, *several, strict=True)))


@dataclass(frozen=True)
class Look:
    """All that the detector saw in one view, in the photo's pixels."""

    face_up: Detections
    face_down: Detections
    area: AreaMap


def detect(view: View, detector: Network) -> Look:
    logits, codes = (output[0] for output in detector(view.pixels[None]))
    scores = sigmoid(logits)
    rows, columns = (side // CELL for side in view.pixels.shape[:2])
    cells = (np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) + 0.5) * CELL
    middles = cells.reshape(-1, 2) + codes[:, :2] * CELL

    def detections(channel: int, least_score: float) -> Detections:
        voters = np.flatnonzero(scores[:, channel] > least_score)
        voters = voters[np.argsort(-scores[voters, channel])][:_MOST_CELLS]
        outlines, merged_scores = _merge_votes(middles[voters], codes[voters, 2:], scores[voters, channel])
        in_photo = Detections(mapped(outlines, view.to_photo), merged_scores)
        return in_photo.where(is_tile_shaped(in_photo.outlines))

    return Look(
        face_up=detections(FACE_UP, _LEAST_FACE_UP_SCORE),
        face_down=detections(FACE_DOWN, _LEAST_FACE_DOWN_SCORE),
        area=AreaMap(scores[:, AREA].reshape(rows, columns), view.to_photo),
    )


def _merge_votes(middles: Array, codes: Array, scores: Array) -> Detections:
    """Average the cells that describe one tile. The cells come best first."""
    outlines = from_axes(middles, decode_axes(codes))
    shaped = is_tile_shaped(outlines)
    middles, codes, scores, outlines = middles[shaped], codes[shaped], scores[shaped], outlines[shaped]
    # Each outline's frame, in which the cells that agree with it lie between -1 and 1.
    frames = np.linalg.inv(axes(outlines)) / _SAME_TILE
    leaders, votes, unclaimed = list[int](), list[Array](), np.ones(len(scores), bool)
    while unclaimed.any() and len(leaders) < _MOST_DETECTIONS:
        leader = int(unclaimed.argmax())
        agree = np.abs((middles - middles[leader]) @ frames[leader]).max(axis=1) < 1
        leaders.append(leader)
        votes.append(agree & unclaimed)
        unclaimed &= ~agree
    if not leaders:
        return NO_DETECTIONS
    weights = np.array(votes) * scores**_VOTE_SHARPNESS
    shares = weights / weights.sum(axis=1, keepdims=True)
    return Detections(from_axes(shares @ middles, decode_axes(shares @ codes)), scores[leaders])


def is_tile_shaped(outlines: Array) -> Array:
    lengths = np.linalg.norm(outlines[:, 2] - outlines[:, 1], axis=1)
    return np.asarray(widths(outlines) > _THINNEST * lengths)
