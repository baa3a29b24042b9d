"""The public way in."""

from os import PathLike
from pathlib import Path

from vision.networks.runtime import load_networks
from vision.photos.errors import memory_errors_named
from vision.photos.photo import Photo, open_photos
from vision.photos.sources import PhotoSource
from vision.pipeline import examine_round, examine_tiles
from vision.table.readings import Reading, SeenTile


class Recogniser:
    """Reads photos with the weights in a models folder, or with the shipped ones.

    A photo is a path, a file's bytes, a Pillow image, or an array in OpenCV's BGR order. One that cannot
    be used raises `PhotoError`. A wrong or damaged folder raises `ModelsError`.
    """

    def __init__(self, models: str | PathLike[str] | None = None) -> None:
        self._networks = load_networks(None if models is None else Path(models))

    def read_round(self, *photos: PhotoSource) -> Reading:
        """Read one round from its photos."""
        with memory_errors_named():
            return examine_round(open_photos(photos), self._networks).reading

    def read_tiles(self, photo: PhotoSource) -> list[SeenTile]:
        """List the face-up tiles in any photo, without assuming that they come from one set."""
        with memory_errors_named():
            return examine_tiles(Photo(photo), self._networks).tiles


def read_round(*photos: PhotoSource) -> Reading:
    """`Recogniser.read_round`, with the shipped weights."""
    return Recogniser().read_round(*photos)


def read_tiles(photo: PhotoSource) -> list[SeenTile]:
    """`Recogniser.read_tiles`, with the shipped weights."""
    return Recogniser().read_tiles(photo)
