"""Steps 2 and 3 for one photo: locate and identify, in as many looks as the caller wants."""

from collections.abc import Iterator

from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.classify import FULL_DETAIL, Sighting, identify
from vision.tiles.closeup import close_up
from vision.tiles.detect import WEAK_SCORE, locate
from vision.tiles.scale import ENOUGH_FOR_THE_SCALE, tile_widths
from vision.tiles.selection import Survey, outlines_of, weigh
from vision.tiles.views import View, evened, overhead_view, scaled_view

# Tile widths in pixels: the first look is quick, and later ones see more.
FIRST_LOOK = 15
_LATER_LOOKS = (15, 20, 25)
# Later looks go this low. A tile far out of focus scores little more, and the classifier can still know it.
_FAINTEST_SCORE = 0.07
LOOKS = 1 + len(_LATER_LOOKS)


def surveys(photo: Photo, networks: Networks) -> Iterator[Survey]:
    """LOOKS surveys, each of which adds another look to those before."""

    def look(view: View, detail: float = FULL_DETAIL, least_score: float = _FAINTEST_SCORE) -> list[Sighting]:
        candidates = locate(view, networks.detector, least_score).within(photo.size)
        return identify(photo, candidates, networks, detail)

    looks: list[list[Sighting]] = []
    for width in tile_widths(photo, networks):
        # Less detail spares a second decode. This look stands alone only if it finds exactly one whole set.
        looks = [look(scaled_view(photo, max(photo.size) * FIRST_LOOK / width), FIRST_LOOK, WEAK_SCORE)]
        if len((found := weigh(photo.size, looks)).tiles) >= ENOUGH_FOR_THE_SCALE:
            break
    if not looks:
        yield from [Survey(photo.size, [], [])] * LOOKS
        return
    yield found
    for number, tile_pixels in enumerate(_LATER_LOOKS):
        if found.plane and found.tiles:
            view = overhead_view(
                photo, found.plane, outlines_of(found.tiles), tile_pixels, mirrored=number % 2 == 0
            )
        else:
            view = scaled_view(photo, max(photo.size) * tile_pixels / width)
        looks.append(look(evened(view, tile_pixels) if number == 0 else view))
        found = weigh(photo.size, looks)
        yield (found := close_up(photo, found, networks) if number else found)
