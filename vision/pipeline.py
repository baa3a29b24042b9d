"""The way a photo goes, once it is open. Every command, page and camera comes through here."""

from collections.abc import Sequence
from dataclasses import replace

from vision.networks.runtime import Networks
from vision.photos.errors import photo_named
from vision.photos.photo import Photo
from vision.table.examination import Examination, examine
from vision.table.readings import TileList, list_tiles
from vision.table.unclear import unclear_place
from vision.tiles.search import look_closer, search

# How many pixels wide the detector sees a tile in each closer look. A photo in no doubt gets none.
_CLOSER_LOOKS = (21, 18)
_PLOTTED_SIDE = 1200


def examine_round(photos: Sequence[Photo], networks: Networks, players: int | None = None) -> Examination:
    findings = []
    for number, photo in enumerate(photos):
        with photo_named(number, len(photos)):
            findings.append(search(photo, networks))
    examination = examine(findings, players)
    for tile_pixels in _CLOSER_LOOKS:
        for number, photo in enumerate(photos):
            if place := unclear_place(examination, number):
                with photo_named(number, len(photos)):
                    findings[number] = look_closer(photo, findings[number], place, networks, tile_pixels)
                examination = examine(findings, players)
    pictures = tuple((photo.reduced(_PLOTTED_SIDE), photo.size) for photo in photos)
    return replace(examination, reading=replace(examination.reading, photos=pictures))


def examine_tiles(photo: Photo, networks: Networks) -> TileList:
    """The same tiles, each named by itself, since they need not come from one set."""
    return list_tiles(examine_round([photo], networks).findings[0])
