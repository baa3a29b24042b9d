"""The public way in."""

from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path

from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, is_hand_count
from vision.networks.adapter import Find, adapted
from vision.networks.runtime import load_networks
from vision.photos.errors import memory_errors_named
from vision.photos.photo import Photo, open_photos
from vision.photos.sources import PhotoSource
from vision.pipeline import examine_round, examine_tiles
from vision.table.readings import Reading, SeenTile


class Recogniser:
    """Reads photos with the weights in a models folder, or with the shipped ones.

    `detector` takes the place of the folder's: an Ultralytics oriented-box model, or a function from a BGR
    picture to corners (n, 4, 2) and scores (n,).

    A photo is a path, a file's bytes, a Pillow image, or an array in OpenCV's BGR order. One that cannot
    be used raises `PhotoError`. A wrong or damaged folder or detector raises `ModelsError`.
    """

    def __init__(self, models: str | PathLike[str] | None = None, detector: Find | None = None) -> None:
        self._networks = load_networks(None if models is None else Path(models))
        if detector is not None:
            self._networks = replace(self._networks, detector=adapted(detector), detector_is_ours=False)

    def read_round(self, *photos: PhotoSource, players: int | None = None) -> Reading:
        """Read one round from its photos. Another number of hands than `players` is a doubt."""
        if players is not None and not (isinstance(players, Integral) and is_hand_count(players)):
            raise ValueError(
                f"`players` is a number from {FEWEST_PLAYERS} to {MOST_PLAYERS}, not {players!r}."
            )
        with memory_errors_named():
            return examine_round(open_photos(photos), self._networks, players).reading

    def read_tiles(self, photo: PhotoSource) -> list[SeenTile]:
        """List the face-up tiles in any photo, without assuming that they come from one set."""
        with memory_errors_named():
            return examine_tiles(Photo(photo), self._networks).tiles


def read_round(*photos: PhotoSource, players: int | None = None) -> Reading:
    """`Recogniser.read_round`, with the shipped weights."""
    return Recogniser().read_round(*photos, players=players)


def read_tiles(photo: PhotoSource) -> list[SeenTile]:
    """`Recogniser.read_tiles`, with the shipped weights."""
    return Recogniser().read_tiles(photo)
