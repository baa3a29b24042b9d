"""Two Western tiles side by side make a square, which can be halved either way and reads well both ways."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, centres, halved_the_other_way, side_by_side, widths
from vision.networks.encodings import FINE_DETAIL, HIDDEN, LONGEST_IN_A_SQUARE, squares_above_samples
from vision.networks.runtime import Networks
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.detect import Detections
from vision.tiles.plane import Plane
from vision.tiles.proofreading import proofread

# In log odds. The detector halves all but about one square in a thousand rightly, so a tie goes to it.
_LEAST_SUPPORT = 0
# A false alarm is seldom this strong, so only from here is a square halved again. From the second, its
# new halves are taken without asking.
_SURELY_ACROSS, _BEYOND_DOUBT_ACROSS = -4, -8
# From here the seam is so plain that the other halves are no rivals, however well they read.
_SURELY_AS_OUTLINED = 4


def with_squares_checked(
    photo: Photo, tiles: list[Sighting], plane: Plane, networks: Networks
) -> list[Sighting]:
    """Two tiles whose seam seems to run across their outlines are contested, and may be halved again.

    A plain seam between them ends their contest with the other halves.
    """
    outlines = outlines_of(tiles)
    pairs = side_by_side(outlines)
    # Short tiles that all lie one way can pass for long ones. A wrongly halved square gives them away.
    if networks.seams is None or plane.length > LONGEST_IN_A_SQUARE or not len(pairs):
        return tiles
    support = _support_for(photo, pairs, outlines, plane, networks.seams)
    tiles = list(tiles)
    halved, doubted = set[int](), set[int]()
    for log_odds, (one, other) in sorted(zip(support.tolist(), pairs.tolist(), strict=True)):
        settled = False
        # The middle tile of three is in two squares, and can be halved again in only one.
        if log_odds < _SURELY_ACROSS and halved.isdisjoint([one, other]):
            halves = _halved_again(photo, [tiles[one], tiles[other]], plane, networks)
            tiles[one], tiles[other] = halves or (tiles[one], tiles[other])
            halved |= {one, other}
            settled = bool(halves) and log_odds < _BEYOND_DOUBT_ACROSS and _is_alone([one, other], pairs)
        if log_odds < _LEAST_SUPPORT and not settled:
            doubted |= {one, other}
        if log_odds > _SURELY_AS_OUTLINED and tiles[one].crossed and tiles[other].crossed:
            tiles[one], tiles[other] = (replace(tiles[number], contested=False) for number in (one, other))
    for number in doubted:
        tiles[number] = replace(tiles[number], contested=True)
    return tiles


def _is_alone(pair: list[int], pairs: Array) -> bool:
    """Whether no third tile lies alongside, with which the halves could be shared in further ways."""
    return bool(np.isin(pairs, pair).any(axis=1).sum() == 1)


def _support_for(photo: Photo, pairs: Array, outlines: Array, plane: Plane, seam_finder: Network) -> Array:
    """The log odds that each pair's seam runs as it is outlined."""
    pixels, scale = photo.detailed(widths(outlines).min(), FINE_DETAIL)
    support = []
    for samples, way in zip(_samples_for(pairs, outlines, plane), (1, -1), strict=True):
        crops = squares_above_samples(pixels, outlines[pairs] * scale, outlines[samples] * scale)
        support.append(seam_finder(crops[:, :, ::way].copy())[0][:, 0])
    return np.asarray(np.mean(support, axis=0))


def _halved_again(photo: Photo, pair: list[Sighting], plane: Plane, networks: Networks) -> list[Sighting]:
    """The other halves, if both pass for tiles."""
    outlines = plane.squared(halved_the_other_way(outlines_of(pair)))
    halves = classify(photo, Detections(outlines, np.array([one.score for one in pair])), networks)
    if networks.proofreader:
        halves = proofread(photo, halves, plane, networks.proofreader)
    return halves if all(one.classes[:HIDDEN].sum() > 0.5 for one in halves) else []


def _samples_for(pairs: Array, outlines: Array, plane: Plane) -> Array:
    """Two rows of tiles to show the set's bar. Lone ones come first, since a square may be halved wrongly."""
    lone = np.setdiff1d(np.arange(len(outlines)), pairs)
    choice = lone if len(lone) else np.arange(len(outlines))
    distances = plane.distances(centres(outlines[pairs]).mean(axis=1), centres(outlines[choice]))
    return np.asarray(choice[np.argsort(distances, axis=1).take([0, 1], axis=1, mode="clip")].T)
