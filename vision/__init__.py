"""From photos of a Da Ling table to a round and its doubts."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vision.doubts import Doubt
    from vision.errors import PhotoError
    from vision.pipeline import read_round, read_tiles
    from vision.readings import Reading, SeenTile

__all__ = ["Doubt", "PhotoError", "Reading", "SeenTile", "read_round", "read_tiles"]

_HOMES = {
    "Doubt": "doubts",
    "PhotoError": "errors",
    "Reading": "readings",
    "SeenTile": "readings",
    "read_round": "pipeline",
    "read_tiles": "pipeline",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that telling a typed round from a photo costs no vision library.
    if name not in _HOMES:
        raise AttributeError(f"module 'vision' has no attribute {name!r}")
    return getattr(import_module(f"vision.{_HOMES[name]}"), name)
