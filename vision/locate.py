"""Step 2, locate: where the detector sees face-up tiles."""

from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, centres, from_axes, in_tile_frame, widths
from vision.networks import Network
from vision.photo import Photo
from vision.tensors import CELL, SIDE_STEP, brighten, decode_axes

# The detector knows tiles 6 to 40 px wide. These long sides cover a far table down to one tile.
_SEARCH_SIDES = (448, 160, 64)
_FAR_SEARCH_SIDE = 1024
_LARGEST_SIDE = 1800
_FAINTEST_SCORE = 0.15
_FIRM_SCORE = 0.5
_MOST_CANDIDATES = 150


class Candidates(NamedTuple):
    outlines: Array  # in pixels of the full-size photo
    scores: Array


def tile_width(photo: Photo, detector: Network) -> float | None:
    """About how many pixels wide the photo's tiles are, or None if none shows at any scale."""
    views, pixels = [], photo.pixels()
    for side in _SEARCH_SIDES:
        pixels = _resized(pixels, photo.size, side)
        views.append(detect(pixels, photo.size, detector))
    best = max(views, key=_evidence)
    if _evidence(best) < 3 and max(photo.size) > _SEARCH_SIDES[0]:
        far = detect(_resized(photo.pixels(), photo.size, _FAR_SEARCH_SIDE), photo.size, detector)
        best = max(best, far, key=_evidence)
    if not len(best.scores):
        return None
    return float(np.median(widths(best.outlines[best.scores >= min(_FIRM_SCORE, best.scores.max())])))


def locate(photo: Photo, detector: Network, scale: float) -> Candidates:
    """Search the whole photo, resized by `scale`: a hand may lie where the first search saw none."""
    side = min(max(photo.size) * scale, _LARGEST_SIDE)
    return detect(_resized(photo.pixels(side * 0.9), photo.size, side), photo.size, detector)


def _evidence(candidates: Candidates) -> float:
    return float((candidates.scores**3).sum())


def _resized(pixels: Array, photo_size: tuple[int, int], long_side: float) -> Array:
    size = [max(1, round(side * long_side / max(photo_size) / SIDE_STEP)) * SIDE_STEP for side in photo_size]
    # Halving averages, so it cannot alias, and is far quicker than averaging by any other ratio.
    while pixels.shape[1] >= 2 * size[0] and pixels.shape[0] >= 2 * size[1]:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return cv2.resize(pixels, size)


def detect(pixels: Array, photo_size: tuple[int, int], detector: Network) -> Candidates:
    logits, codes = (output[0] for output in detector(brighten(pixels)[None]))
    scores = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    cells = np.flatnonzero(scores > _FAINTEST_SCORE)
    cells = cells[np.argsort(-scores[cells])][: 10 * _MOST_CANDIDATES]
    rows, columns = np.divmod(cells, pixels.shape[1] // CELL)
    middles = (np.column_stack([columns, rows]) + 0.5 + codes[cells, :2]) * CELL
    merged = _merge_votes(middles, codes[cells, 2:], scores[cells])
    return merged._replace(outlines=merged.outlines * np.divide(photo_size, pixels.shape[1::-1]))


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
