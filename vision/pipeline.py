"""The way a photo goes. Each step is a module beside this one."""

from collections.abc import Sequence

from vision.assemble import assemble, seen_tile
from vision.errors import PhotoError
from vision.limits import check_photo_count
from vision.networks import Networks, load_networks
from vision.photo import Photo, PhotoSource
from vision.readings import Reading, SeenTile
from vision.reconcile import judge, reconcile
from vision.survey import survey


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
    for thorough in (False, True):
        surveys = [survey(photo, networks, thorough) for photo in photos]
        reading = assemble(surveys, reconcile([tile for found in surveys for tile in found.tiles]))
        if not reading.doubts:
            break
    return reading


def tiles_in(photo: Photo, networks: Networks) -> list[SeenTile]:
    tiles = [
        seen_tile(sighting, judge(sighting)) for sighting in survey(photo, networks, thorough=True).tiles
    ]
    return sorted(tiles, key=lambda tile: min(corner[::-1] for corner in tile.corners))
