"""How wide a photo's tiles are, so that it can be scaled to suit the detector."""

from collections.abc import Iterator

import numpy as np

from vision.geometry import widths
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.detect import detect
from vision.tiles.views import scaled_view

# The detector knows tiles 5 to 40 px wide. These long sides cover a far table down to one tile.
_USUAL_SIDE, _OTHER_SIDES = 448, (1024, 200, 110, 56)
# Near either end of that range, it may see only the largest tiles, or only parts of them.
_TRUSTED_WIDTHS = (5.5, 32)
ENOUGH_FOR_THE_SCALE = 5
_FIRM_SCORE = 0.5
# The scale suits the far tiles, since the detector copes better with large ones than with small.
_FAR_PERCENTILE = 20
# In pixels of the photo. A narrower tile shows no pips, and the grain of a table can pass for one.
_NARROWEST = 8
# The best detections at each scale are enough to judge it by.
_MOST_TO_CLASSIFY = 12
# Clutter gives many half-likely tiles, and this power keeps them from outweighing one that is sure.
_SURENESS_POWER = 8


def tile_widths(photo: Photo, networks: Networks) -> Iterator[float]:
    """A quick guess in pixels if there is one, then a thorough one if tiles show at any scale."""
    usual = detect(scaled_view(photo, _USUAL_SIDE), networks.detector).face_up
    firm = usual.outlines[usual.scores > _FIRM_SCORE]
    if len(firm) >= ENOUGH_FOR_THE_SCALE:
        width = float(np.percentile(widths(firm), _FAR_PERCENTILE))
        if _TRUSTED_WIDTHS[0] < width * _USUAL_SIDE / max(photo.size) < _TRUSTED_WIDTHS[1]:
            yield width

    # Few tiles, or very large or small ones: the classifier says which scale shows real ones.
    sides = [side for side in _OTHER_SIDES if side < 2 * max(photo.size)]
    by_scale = [usual, *(detect(scaled_view(photo, side), networks.detector).face_up for side in sides)]
    searches = []
    for detections in by_scale:
        legible = np.flatnonzero(widths(detections.outlines) > _NARROWEST)
        searches.append(classify(photo, detections.where(legible[:_MOST_TO_CLASSIFY]), networks))
    best = max(searches, key=lambda sightings: sum(map(_weight, sightings)))
    if best:
        weights = np.array([_weight(one) for one in best])
        yield float(np.median(widths(outlines_of(best))[weights >= weights.max() / 2]))


def _weight(sighting: Sighting) -> float:
    whole_domino = sighting.presence * (1 - sighting.hidden)
    return sighting.score * whole_domino**_SURENESS_POWER
