"""Two Western tiles side by side make a square, which can be halved either way. The set's bars say which."""

from dataclasses import replace

import cv2
import numpy as np

from vision.geometry import Array, axes, centres, from_axes, in_tile_frame, widths
from vision.networks.encodings import FINE_DETAIL, straighten_finely
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.plane import Plane

# In widths. Two longer tiles make no square.
_LONGEST = 2.3
# As shares of a tile's width and length: how far the middle of the square's other tile lies from its own.
_SIDE_BY_SIDE = (1.2, 0.1)
# A tile is 30 pixels wide in a fine crop. A bar lies within this many of its middle, and is at most as thick.
_BAR_PIXELS = 4
# As a share of a face's brightness. A fainter line is no bar.
_FAINTEST_BAR = 0.08
# As a share of the set's usual bar: a tile with less has none, and a seam with more could be one.
_NO_BAR, _LIKE_A_BAR = 0.45, 0.6
# Added to a grey level before it divides, since dark ones are mostly noise.
_NOISE = 20
_FAINTEST_PERCENTILE = 8
_ON_THE_FACE = np.s_[10:-10, 9:-9]


def with_squares_checked(photo: Photo, tiles: list[Sighting], plane: Plane) -> list[Sighting]:
    """The same tiles, contested where two lack the set's bar and have one between them instead."""
    outlines = outlines_of(tiles)
    side_by_side = (np.abs(in_tile_frame(outlines, centres(outlines))) < _SIDE_BY_SIDE).all(axis=2)
    pairs = np.argwhere(np.triu(side_by_side, 1))
    if plane.length > _LONGEST or not len(pairs):
        return tiles
    pixels, scale = photo.detailed(widths(outlines).min(), FINE_DETAIL)
    outlines = outlines * scale
    bars = _bars(pixels, outlines)
    usual = _usual_bar(bars, pairs)
    if usual < _FAINTEST_BAR:
        return tiles
    crossed = set[int]()
    for pair in pairs[bars[pairs].max(axis=1) < _NO_BAR * usual]:
        if _bars(pixels, _across(outlines[pair]))[0] > _LIKE_A_BAR * usual:
            crossed.update(pair.tolist())
    return [replace(one, contested=True) if number in crossed else one for number, one in enumerate(tiles)]


def _usual_bar(bars: Array, pairs: Array) -> float:
    """What three tiles in four show. Squares have no say, since those that are halved wrongly show none."""
    pairs_of_tile = np.bincount(pairs.ravel())
    squares = pairs[(pairs_of_tile[pairs] == 1).all(axis=1)]
    others = np.delete(bars, squares.ravel())
    return float(np.percentile(others if len(others) else bars, 25))


def _across(pair: Array) -> Array:
    """An outline that lies across two tiles, with their seam where its bar would be."""
    step = np.diff(centres(pair), axis=0)[0]
    [(_, along)] = axes(pair[:1])
    return from_axes(centres(pair).mean(axis=0)[None], np.array([[along * 0.8, step * 2]]))


def _bars(pixels: Array, outlines: Array) -> Array:
    """How plainly a line crosses the middle of each outline."""
    strengths = []
    for crop in straighten_finely(pixels, outlines):
        grey = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)[_ON_THE_FACE].astype(float)
        face, half = np.median(grey), len(grey) // 2
        middle = grey[half - _BAR_PIXELS : half + _BAR_PIXELS]
        darker, lighter = face - middle.min(axis=0), middle.max(axis=0) - face
        # A bar has no gap, as a row of pips has, so it is judged near its faintest.
        contrasts = np.percentile([darker, lighter], _FAINTEST_PERCENTILE, axis=1)
        strengths.append(contrasts.max() / (face + _NOISE))
    return np.array(strengths)
