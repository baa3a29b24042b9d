"""Whether a set has its red pips, and what they then add. A home-made set may have none, or only some."""

from collections.abc import Sequence
from dataclasses import replace

from scorer.tiles import FACES, Tile
from vision.networks.encodings import HIDDEN, RED_CLASS
from vision.tiles.classify import Sighting

# What a painted set has red: the ones, the fours and the double six. A maker may leave out any of them.
_FACES_WITH_RED = (
    [face for face in FACES if 1 in (face.high, face.low)],
    [face for face in FACES if 4 in (face.high, face.low)],
    [Tile(6, 6)],
)
# Where a face this likely lacks its red, the paint is at fault and not the reading.
ALL_BUT_CERTAIN = 0.999
_SOME_RED = 0.1


def is_painted(tiles: Sequence[Sighting]) -> bool:
    """Whether most of the faces that call for red pips show them, and no kind of them was left out."""
    lead = sum((_shows_its_red(tile) - tile.reds[0]) * (1 - tile.hidden) for tile in tiles)
    return bool(lead > 0) and not any(_left_unpainted(faces, tiles) for faces in _FACES_WITH_RED)


def _left_unpainted(faces: list[Tile], tiles: Sequence[Sighting]) -> bool:
    of_the_kind = [tile for tile in tiles if tile.likeliest_face in faces and tile.hidden < 0.5]
    surely_there = any(tile.faces.max() > ALL_BUT_CERTAIN for tile in of_the_kind)
    return surely_there and all(_shows_its_red(tile) < _SOME_RED for tile in of_the_kind)


def _shows_its_red(tile: Sighting) -> float:
    """The probability of as many red pips as its face calls for."""
    return float(tile.reds[RED_CLASS[tile.faces.argmax()]])


def with_colour(tile: Sighting, weight: float) -> Sighting:
    """The sighting of a painted tile, with its faces weighed by the colour classifier's count too."""
    odds = tile.faces * tile.reds[RED_CLASS] ** weight
    classes = tile.classes.copy()
    classes[:HIDDEN] = classes[:HIDDEN].sum() * odds / odds.sum()
    return replace(tile, classes=classes)
