"""The way a photo goes: find its tiles, then lay them out as a round."""

from collections.abc import Sequence
from dataclasses import dataclass

from scorer.rounds import MOST_PLAYERS
from vision.geometry import Array
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.table.assemble import assemble, seen_tile
from vision.table.copies import judge, reconcile
from vision.table.doubts import Doubt
from vision.table.readings import Reading, SeenTile
from vision.tiles.search import surveys


@dataclass(frozen=True)
class Examination:
    """A reading, and every matter in it that a person must settle. Its own doubts may merge several."""

    reading: Reading
    matters: tuple[Doubt, ...]


@dataclass(frozen=True)
class TileList:
    """The tiles in a photo, and the outlines of dominoes that are none of the game's."""

    tiles: list[SeenTile]
    foreign: list[Array]


def examine_round(photos: Sequence[Photo], networks: Networks) -> Examination:
    """Look until the round is clear, or the looks run out."""
    for look, found in enumerate(zip(*(surveys(photo, networks) for photo in photos), strict=True)):
        reading = assemble(found, reconcile([tile for survey in found for tile in survey.tiles]))
        # A round that lacks a whole hand still looks legal, so one look will do only for a full table.
        searched = look > 0 and not any(survey.hints_at_more for survey in found)
        if not reading.doubts and (searched or len(reading.hands) == MOST_PLAYERS):
            break
    return Examination(reading, reading.doubts)


def examine_tiles(photo: Photo, networks: Networks) -> TileList:
    *_, found = surveys(photo, networks)
    tiles = [seen_tile(sighting, judge(sighting)) for sighting in found.tiles]
    return TileList(sorted(tiles, key=lambda tile: min(corner[::-1] for corner in tile.corners)), [])
