"""From photos of a Da Ling table to a round and its doubts."""

from typing import TYPE_CHECKING

from vision.lazy import lazy_names

if TYPE_CHECKING:
    from vision.networks.errors import ModelsError
    from vision.photos.errors import PhotoError
    from vision.recogniser import Recogniser, read_round, read_tiles
    from vision.table.doubts import Doubt
    from vision.table.readings import Reading, SeenTile
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "vision.networks.errors": ["ModelsError"],
            "vision.photos.errors": ["PhotoError"],
            "vision.recogniser": ["Recogniser", "read_round", "read_tiles"],
            "vision.table.doubts": ["Doubt"],
            "vision.table.readings": ["Reading", "SeenTile"],
        },
    )

__all__ = [
    "Doubt",
    "ModelsError",
    "PhotoError",
    "Reading",
    "Recogniser",
    "SeenTile",
    "read_round",
    "read_tiles",
]
