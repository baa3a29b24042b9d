"""Whether a set has its red pips, and what they then add. A home-made set may have none."""

from collections.abc import Sequence
from dataclasses import replace

from vision.networks.encodings import HIDDEN, RED_CLASS
from vision.tiles.classify import Sighting


def is_painted(tiles: Sequence[Sighting]) -> bool:
    """Whether most of the faces that call for red pips show them, and not none."""
    lead = 0.0
    for tile in tiles:
        due = RED_CLASS[tile.faces.argmax()]
        lead += (tile.reds[due] - tile.reds[0]) * (1 - tile.hidden)
    return lead > 0


def with_colour(tile: Sighting, weight: float) -> Sighting:
    """The sighting of a painted tile, with its faces weighed by the colour classifier's count too."""
    odds = tile.faces * tile.reds[RED_CLASS] ** weight
    classes = tile.classes.copy()
    classes[:HIDDEN] = classes[:HIDDEN].sum() * odds / odds.sum()
    return replace(tile, classes=classes)
