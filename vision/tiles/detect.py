"""Step 2, locate: where the detector sees face-up tiles."""

from typing import NamedTuple

import numpy as np

from vision.geometry import Array, centres, from_axes, in_tile_frame, mapped, widths
from vision.networks.encodings import CELL, brighten, decode_axes
from vision.networks.runtime import Network
from vision.tiles.views import View

WEAK_SCORE = 0.15
_MOST_CANDIDATES = 150


class Candidates(NamedTuple):
    outlines: Array
    scores: Array

    def within(self, size: tuple[int, int]) -> "Candidates":
        """Without those whose middles lie well outside a photo of this size."""
        middles = centres(self.outlines)
        inside = np.maximum(-middles, middles - size).max(axis=1) < 0.35 * widths(self.outlines)
        return Candidates(self.outlines[inside], self.scores[inside])


def locate(view: View, detector: Network, least_score: float = WEAK_SCORE) -> Candidates:
    outlines, scores = detect(view.pixels, detector, least_score)
    outlines = mapped(outlines, view.to_photo)
    sound = is_tile_shaped(outlines)
    return Candidates(outlines[sound], scores[sound])


def detect(pixels: Array, detector: Network, least_score: float = WEAK_SCORE) -> Candidates:
    logits, codes = (output[0] for output in detector(brighten(pixels)[None]))
    scores = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    cells = np.flatnonzero(scores > least_score)
    cells = cells[np.argsort(-scores[cells])][: 10 * _MOST_CANDIDATES]
    rows, columns = np.divmod(cells, pixels.shape[1] // CELL)
    middles = (np.column_stack([columns, rows]) + 0.5 + codes[cells, :2]) * CELL
    return _merge_votes(middles, codes[cells, 2:], scores[cells])


def _merge_votes(middles: Array, codes: Array, scores: Array) -> Candidates:
    """Average the cells that describe one tile. The cells come best first."""
    outlines = from_axes(middles, decode_axes(codes))
    sound = np.flatnonzero(is_tile_shaped(outlines))
    offsets = np.abs(in_tile_frame(outlines[sound], centres(outlines[sound])))
    agree = (offsets[..., 0] < 0.45) & (offsets[..., 1] < 0.25)
    unclaimed = np.ones(len(sound), bool)
    leaders, ballots = list[int](), list[Array]()
    while unclaimed.any() and len(leaders) < _MOST_CANDIDATES:
        leader = int(unclaimed.argmax())
        leaders.append(leader)
        ballots.append((agree[leader] & unclaimed) * scores[sound] ** 4)
        unclaimed &= ~agree[leader]
    if not leaders:
        return Candidates(np.empty((0, 4, 2)), np.empty(0))
    shares = np.array(ballots) / np.sum(ballots, axis=1, keepdims=True)
    averaged = from_axes(shares @ middles[sound], decode_axes(shares @ codes[sound]))
    keep = is_tile_shaped(averaged)
    return Candidates(averaged[keep], scores[sound][leaders][keep])


def is_tile_shaped(outlines: Array) -> Array:
    """False for a sliver, which no tile makes from any seat and which has no frame to measure in."""
    return np.asarray(widths(outlines) > 0.13 * np.linalg.norm(outlines[:, 2] - outlines[:, 1], axis=1))
