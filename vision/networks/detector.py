"""What any detector gives for a picture, and how the cells of our own become that."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, axes, from_axes, widths
from vision.networks.detections import NO_DETECTIONS, Detections, sigmoid
from vision.networks.encodings import AREA, CELL, FACE_DOWN, FACE_UP, decode_axes
from vision.networks.session import Session

# The pip classifier has the last word, so even a weak detection is worth showing to it.
LEAST_SCORE = 0.1
# A cell is on the map of where tiles lie from this share up. A blur is marked only faintly.
_MARKED = 0.25
# Enough to show that a photo is over the limit on tiles, and few enough to keep the work bounded.
_MOST_CELLS, _MOST_DETECTIONS = 2000, 250
# Two cells describe one tile if their centres lie within these shares of its width and its length.
_SAME_TILE = (0.45, 0.25)
# A cell's vote is its score to this power, so that the best-placed cells decide.
_VOTE_SHARPNESS = 4
# Width over length. From no seat does a tile look thinner, and a sliver has no frame to measure in.
_THINNEST = 0.13


class Marks(NamedTuple):
    """The detector's map of where face-up tiles lie, legible or not: a row for each marked cell."""

    points: Array
    areas: Array  # how much of the cell they take: in square pixels of a view, or in square widths on a table

    def where(self, chosen: Array) -> "Marks":
        return Marks(self.points[chosen], self.areas[chosen])

    def joined(self, other: "Marks") -> "Marks":
        return Marks(*map(np.concatenate, zip(self, other, strict=True)))


NO_MARKS = Marks(np.empty((0, 2)), np.empty(0))

# Takes an RGB picture, whose sides are multiples of SIDE_STEP.
Detector = Callable[[Array], tuple[Detections, Marks]]


def detect_by_cells(network: Session, pixels: Array) -> tuple[Detections, Marks]:
    [logits], [codes] = network(pixels[None])
    shares = sigmoid(logits)
    scores = np.minimum(shares[:, FACE_UP] + shares[:, FACE_DOWN], 1)

    def middles_of(cells: Array) -> Array:
        rows, columns = np.divmod(cells, pixels.shape[1] // CELL)
        return np.asarray((np.column_stack([columns, rows]) + 0.5) * CELL)

    marked = np.flatnonzero(shares[:, AREA] > _MARKED)
    voters = np.flatnonzero(scores > LEAST_SCORE)
    voters = voters[np.argsort(-scores[voters])][:_MOST_CELLS]
    middles = middles_of(voters) + codes[voters, :2] * CELL
    detections = _merge_votes(middles, codes[voters, 2:], scores[voters], shares[voters, FACE_DOWN])
    return detections, Marks(middles_of(marked), shares[marked, AREA] * CELL**2)


def _merge_votes(middles: Array, codes: Array, scores: Array, as_backs: Array) -> Detections:
    """Average the cells that describe one tile. The cells come best first."""
    outlines = from_axes(middles, decode_axes(codes))
    unclaimed = is_tile_shaped(outlines)
    outlines[~unclaimed] = np.eye(4, 2)  # Any shape will do that has a frame.
    # Each outline's frame, in which the cells that agree with it lie between -1 and 1.
    frames = (np.linalg.inv(axes(outlines)) / _SAME_TILE).swapaxes(1, 2)
    points, own_places = middles.T.copy(), frames @ middles[..., None]
    leaders, votes = list[int](), list[Array]()
    while unclaimed.any() and len(leaders) < _MOST_DETECTIONS:
        leader = int(unclaimed.argmax())
        across, along = abs(frames[leader] @ points - own_places[leader]) < 1
        agree = across & along & unclaimed
        leaders.append(leader)
        votes.append(agree)
        unclaimed ^= agree
    if not leaders:
        return NO_DETECTIONS
    weights = np.array(votes) * scores**_VOTE_SHARPNESS
    weights /= weights.sum(axis=1, keepdims=True)
    merged = from_axes(weights @ middles, decode_axes(weights @ codes))
    return Detections.of(merged, scores[leaders].astype(float), weights @ (as_backs / scores))


def is_tile_shaped(outlines: Array) -> Array:
    lengths = np.linalg.norm(outlines[:, 2] - outlines[:, 1], axis=1)
    return np.asarray(widths(outlines) > _THINNEST * lengths)
