"""The way a photo goes. Each step is a module beside this one."""

from collections.abc import Sequence

from scorer.rounds import MOST_PLAYERS
from vision.assemble import assemble, seen_tile
from vision.errors import PhotoError
from vision.limits import check_photo_count
from vision.networks import Networks, load_networks
from vision.photo import Photo, PhotoSource
from vision.readings import Reading, SeenTile
from vision.reconcile import judge, reconcile
from vision.survey import surveys


def read_round(*photos: PhotoSource) -> Reading:
    """Read one round from its photos: paths, or files' bytes. Raises `PhotoError` for an unusable one."""
    return round_in(open_photos(photos), load_networks())


def read_tiles(photo: PhotoSource) -> list[SeenTile]:
    """List the face-up tiles in any photo, without assuming that they come from one set."""
    return tiles_in(Photo(photo), load_networks())


def open_photos(sources: Sequence[PhotoSource]) -> list[Photo]:
    check_photo_count(len(sources))
    photos = []
    for number, source in enumerate(sources, 1):
        try:
            photos.append(Photo(source))
        except PhotoError as error:
            raise PhotoError(error.cause, f"Photo {number}: {error}") if len(sources) > 1 else error from None
    return photos


def round_in(photos: Sequence[Photo], networks: Networks) -> Reading:
    """Look until the round is clear, or the looks run out."""
    for look, found in enumerate(zip(*(surveys(photo, networks) for photo in photos), strict=True)):
        reading = assemble(found, reconcile([tile for survey in found for tile in survey.tiles]))
        # A round that lacks a whole hand still looks legal, so one look will do only for a full table.
        searched = look > 0 and not any(survey.hints_at_more for survey in found)
        if not reading.doubts and (searched or len(reading.hands) == MOST_PLAYERS):
            break
    return reading


def tiles_in(photo: Photo, networks: Networks) -> list[SeenTile]:
    *_, found = surveys(photo, networks)
    tiles = [seen_tile(sighting, judge(sighting)) for sighting in found.tiles]
    return sorted(tiles, key=lambda tile: min(corner[::-1] for corner in tile.corners))
