"""Steps 2 and 3 for one photo: locate and identify, in as many looks as the caller wants."""

from collections.abc import Iterator

import numpy as np

from vision.consensus import Survey, outlines_of, weigh
from vision.geometry import Array, widths
from vision.identify import Sighting, identify
from vision.locate import locate
from vision.networks import Networks
from vision.photo import Photo
from vision.views import View, evened, overhead_view, scaled_view

# The detector knows tiles 6 to 40 px wide. These long sides cover a far table down to one tile.
_SCALE_SIDE, _OTHER_SCALE_SIDES = 384, (1024, 200, 110, 56)
_ENOUGH_FOR_THE_SCALE = 5
# Tile widths in pixels: the first look is quick, and later ones see more.
FIRST_LOOK = 15
_LATER_LOOKS = (15, 20, 25)
LOOKS = 1 + len(_LATER_LOOKS)


def surveys(photo: Photo, networks: Networks) -> Iterator[Survey]:
    """LOOKS surveys, each of which adds another look to those before."""

    def look(view: View) -> list[Sighting]:
        return identify(photo, locate(view, networks.detector).within(photo.size), networks)

    width = tile_width(photo, networks)
    if not width:
        yield from [Survey(photo.size, [], [])] * LOOKS
        return
    looks = [look(scaled_view(photo, max(photo.size) * FIRST_LOOK / width))]
    yield (found := weigh(photo.size, looks))
    for number, tile_pixels in enumerate(_LATER_LOOKS):
        if found.plane and found.tiles:
            view = overhead_view(
                photo, found.plane, outlines_of(found.tiles), tile_pixels, mirrored=number % 2 == 0
            )
        else:
            view = scaled_view(photo, max(photo.size) * tile_pixels / width)
        looks.append(look(evened(view, tile_pixels) if number == 0 else view))
        yield (found := weigh(photo.size, looks))


def tile_width(photo: Photo, networks: Networks) -> float | None:
    """About how many pixels wide the photo's tiles are, or None if none shows at any scale."""
    usual = locate(scaled_view(photo, _SCALE_SIDE), networks.detector)
    if (firm := usual.scores > 0.7).sum() >= _ENOUGH_FOR_THE_SCALE:
        width = float(np.median(widths(usual.outlines[firm])))
        if 7 < width * _SCALE_SIDE / max(photo.size) < 32:
            return width
    # Few tiles, or very large or small ones: the classifier says which scale shows real ones.
    sides = [side for side in _OTHER_SCALE_SIDES if side < 2 * max(photo.size)]
    searches = [usual, *(locate(scaled_view(photo, side), networks.detector) for side in sides)]
    best = max((identify(photo, found, networks) for found in searches), key=lambda look: _worths(look).sum())
    if not best:
        return None
    return float(np.median(widths(outlines_of(best))[_worths(best) >= _worths(best).max() / 2]))


def _worths(look: list[Sighting]) -> Array:
    return np.array([one.score * (one.presence * (1 - one.hidden)) ** 8 for one in look])
