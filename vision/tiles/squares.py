"""Two Western tiles side by side make a square, which can be halved either way and reads well both ways."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, centres, side_by_side, widths
from vision.networks.encodings import FINE_DETAIL, LONGEST_IN_A_SQUARE, squares_above_samples
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.plane import Plane

# In log odds. The detector halves all but about one square in a thousand rightly, so a tie goes to it.
_LEAST_SUPPORT = 0


def with_squares_checked(
    photo: Photo, tiles: list[Sighting], plane: Plane, seam_finder: Network
) -> list[Sighting]:
    """The same tiles, contested where the seam of two seems to run across their outlines."""
    outlines = outlines_of(tiles)
    pairs = side_by_side(outlines)
    if plane.length > LONGEST_IN_A_SQUARE or not len(pairs):
        return tiles
    pixels, scale = photo.detailed(widths(outlines).min(), FINE_DETAIL)
    support = []
    for samples, way in zip(_samples_for(pairs, outlines, plane), (1, -1), strict=True):
        crops = squares_above_samples(pixels, outlines[pairs] * scale, outlines[samples] * scale)
        support.append(seam_finder(crops[:, :, ::way].copy())[0][:, 0])
    crossed = pairs[np.mean(support, axis=0) < _LEAST_SUPPORT]
    return [replace(one, contested=True) if number in crossed else one for number, one in enumerate(tiles)]


def _samples_for(pairs: Array, outlines: Array, plane: Plane) -> Array:
    """Two rows of tiles to show the set's bar. Lone ones come first, since a square may be halved wrongly."""
    lone = np.setdiff1d(np.arange(len(outlines)), pairs)
    choice = lone if len(lone) else np.arange(len(outlines))
    distances = plane.distances(centres(outlines[pairs]).mean(axis=1), centres(outlines[choice]))
    return np.asarray(choice[np.argsort(distances, axis=1).take([0, 1], axis=1, mode="clip")].T)
