"""How wide a photo's tiles are, so that it can be scaled to suit the detector."""

from collections.abc import Iterator

import numpy as np

from vision.geometry import Array, median, widths
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, identify
from vision.tiles.detect import locate
from vision.tiles.selection import outlines_of
from vision.tiles.views import scaled_view

# The detector knows tiles 5 to 40 px wide. These long sides cover a far table down to one tile.
_USUAL_SIDE, _OTHER_SIDES = 384, (1024, 200, 110, 56)
ENOUGH_FOR_THE_SCALE = 5
# In pixels of the photo. A narrower tile shows no pips, and the grain of a table can pass for one.
_NARROWEST = 8


def tile_widths(photo: Photo, networks: Networks) -> Iterator[float]:
    """A quick guess in pixels if there is one, then a thorough one if tiles show at any scale."""
    usual = locate(scaled_view(photo, _USUAL_SIDE), networks.detector)
    if (firm := usual.scores > 0.6).sum() >= ENOUGH_FOR_THE_SCALE:
        width = median(widths(usual.outlines[firm]))
        if 5.5 < width * _USUAL_SIDE / max(photo.size) < 32:
            yield width
    # Few tiles, or very large or small ones: the classifier says which scale shows real ones.
    sides = [side for side in _OTHER_SIDES if side < 2 * max(photo.size)]
    searches = [usual, *(locate(scaled_view(photo, side), networks.detector) for side in sides)]
    looks = [identify(photo, found, networks) for found in searches]
    legible = [[one for one in look if widths(one.outline) > _NARROWEST] for look in looks]
    best = max(legible, key=lambda look: _worths(look).sum())
    if best:
        yield median(widths(outlines_of(best))[_worths(best) >= _worths(best).max() / 2])


def _worths(look: list[Sighting]) -> Array:
    return np.array([one.score * (one.presence * (1 - one.hidden)) ** 8 for one in look])
