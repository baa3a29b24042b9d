"""Steps 2 and 3 for one photo: locate and identify, and look again if anything is unclear."""

from dataclasses import dataclass

import numpy as np

from vision.geometry import UNIT_CORNERS, axes, centres, in_tile_frame, widths
from vision.identify import Sighting, identify
from vision.locate import locate, tile_width
from vision.networks import Networks
from vision.photo import Photo

# Tile widths in pixels at which to search: the first is quick, the second sees more.
_LOOKS = (16, 23)
_FIRM_SCORE = 0.5


@dataclass(frozen=True)
class Survey:
    size: tuple[int, int]
    tiles: list[Sighting]
    glimpses: list[Sighting]  # things that might be tiles, too faint to count as such


def survey(photo: Photo, networks: Networks, thorough: bool = False) -> Survey:
    found = Survey(photo.size, [], [])
    width = tile_width(photo, networks.detector)
    sightings: list[Sighting] = []
    for look in _LOOKS if width else ():
        assert width
        sightings += identify(photo, locate(photo, networks.detector, look / width), networks)
        found = _sift(photo.size, sightings)
        if found.tiles:
            width = float(np.median(widths(np.array([tile.outline for tile in found.tiles]))))
            if not (thorough or found.glimpses) and min(map(_clarity, found.tiles)) > 0.9:
                break
    return found


def _clarity(sighting: Sighting) -> float:
    return (
        sighting.presence
        * (1 - sighting.hidden)
        * float(sighting.faces.max())
        * min(1, sighting.score / _FIRM_SCORE)
    )


def _is_tile(sighting: Sighting) -> bool:
    """The weaker the detector's word, the more the classifier's must be worth."""
    if sighting.score >= _FIRM_SCORE:
        return sighting.presence > 0.5
    return sighting.presence * (1 - sighting.hidden) > 0.9 and sighting.score > 0.25


def _sift(size: tuple[int, int], sightings: list[Sighting]) -> Survey:
    """Of sightings that overlap keep the best, and tell tiles from glimpses."""
    plausible = [one for one in sightings if one.presence > 0.3 or one.score > 0.6]
    plausible.sort(key=lambda one: (_is_tile(one), one.score * (0.1 + _clarity(one))), reverse=True)
    if not plausible:
        return Survey(size, [], [])
    outlines = np.array([one.outline for one in plausible])
    spots = np.concatenate([UNIT_CORNERS * (0.5, 0.75), UNIT_CORNERS * (0.5, 0.25)])
    points = centres(outlines)[:, None] + spots @ axes(outlines)
    within = (np.abs(in_tile_frame(outlines, points.reshape(-1, 2))) < 0.5).all(axis=2)
    within = within.reshape(len(outlines), len(outlines), len(spots))
    kept: list[int] = []
    for number in range(len(plausible)):
        if (
            within[kept, number].any(axis=0).mean() < 0.3
            and not (within[number, kept].mean(axis=1) > 0.5).any()
        ):
            kept.append(number)
    distinct = [plausible[number] for number in kept]
    return Survey(size, list(filter(_is_tile, distinct)), [one for one in distinct if not _is_tile(one)])
