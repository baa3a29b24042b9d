"""The way a photo goes, once it is open: find its tiles, name them, lay them out, and say what is unclear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from scorer.rounds import HAND_SIZE, TABLE_SIZE
from vision.geometry import Array
from vision.networks.mirroring import can_be_mirrored, with_mirrors
from vision.networks.runtime import Networks
from vision.photos.errors import photo_named
from vision.photos.photo import Photo
from vision.table.arrangement import arrange
from vision.table.causes import merged
from vision.table.dark_seats import DarkSeats
from vision.table.doubts import Doubt
from vision.table.expectations import expected_tiles
from vision.table.last_tile import with_the_last_tile
from vision.table.matters import Locator, looks_like_a_round, matters_of
from vision.table.naming import name_as_one_set, name_each
from vision.table.readings import Reading, SeenTile, seen_tile
from vision.table.rereading import loses_tiles, worth_rereading
from vision.table.strays import without_strays
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.scouting import map_ends, map_hands
from vision.tiles.search import find_tiles

_SMALLEST_ROUND = TABLE_SIZE + 2 * HAND_SIZE
_OF_A_FURTHER_PLAYER = {"faint-tiles", "face-down-hand"}


@dataclass(frozen=True)
class Examination:
    """A reading, and what lies behind it. Its doubts may each merge several of the `matters`."""

    reading: Reading
    matters: tuple[Doubt, ...]
    findings: tuple[Findings, ...]  # for each photo


@dataclass(frozen=True)
class TileList:
    """The tiles in a photo, and the outlines of dominoes that are none of the game's."""

    tiles: list[SeenTile]
    foreign: list[Array]


def examine_round(photos: Sequence[Photo], networks: Networks) -> Examination:
    # One of several photos may show any part of the round.
    fewest = _SMALLEST_ROUND if len(photos) == 1 else 0
    findings = []
    for number, photo in enumerate(photos):
        with photo_named(number, len(photos)):
            findings.append(_search(photo, networks, fewest))
    examination = _after_rereading(round_from(findings), photos, networks, fewest)
    return _after_searching_dark_seats(examination, photos, networks)


def _after_rereading(
    first: Examination, photos: Sequence[Photo], networks: Networks, fewest: int
) -> Examination:
    findings = list(first.findings)
    in_doubt = worth_rereading(findings, first.matters)
    if not in_doubt or not can_be_mirrored(networks):
        return first
    for number in in_doubt:
        with photo_named(number, len(photos)):
            findings[number] = _reread(photos[number], findings[number], networks, fewest)
    return round_from(findings)


def _after_searching_dark_seats(
    first: Examination, photos: Sequence[Photo], networks: Networks
) -> Examination:
    if any(matter.code in _OF_A_FURTHER_PLAYER for matter in first.matters):
        return first
    findings = []
    for number, (photo, found) in enumerate(zip(photos, first.findings, strict=True)):
        with photo_named(number, len(photos)):
            findings.append(_with_dark_seats_searched(photo, found, networks))
    return first if tuple(findings) == first.findings else round_from(findings)


def _search(photo: Photo, networks: Networks, fewest: int) -> Findings:
    found = with_the_last_tile(find_tiles(photo, networks, expected_tiles, fewest))
    if networks.scout is None or found.plane is None or len(found.tiles) < _SMALLEST_ROUND:
        return found
    start, tiles = perf_counter(), outlines_of(found.tiles)
    hints = np.concatenate([found.backs.outlines, outlines_of(found.rejected)])
    hand_map, stake_map = map_hands(photo, tiles, hints, found.plane, networks.scout)
    end_map = map_ends(photo, tiles, found.plane, networks.sentry) if networks.sentry else None
    seconds = _seconds_with_more_refining(found, perf_counter() - start)
    scouted = replace(found, hand_map=hand_map, stake_map=stake_map, end_map=end_map, seconds=seconds)
    return without_strays(scouted)


def _reread(photo: Photo, first: Findings, networks: Networks, fewest: int) -> Findings:
    second = _search(photo, with_mirrors(networks), fewest)
    seconds = _seconds_with_more_refining(first, sum(second.seconds.values()))
    return replace(first if loses_tiles(first, second) else second, seconds=seconds)


def _with_dark_seats_searched(photo: Photo, findings: Findings, networks: Networks) -> Findings:
    """The evenly lit copy only adds signs of a further player. The tiles stay as they were read."""
    seats = DarkSeats.of(photo, findings)
    if seats is None:
        return findings
    start, copy = perf_counter(), seats.shadows.lifted()
    lit = _search(copy, networks, _SMALLEST_ROUND)
    signs = seats.signs_in(lit, round_from([lit]).matters)
    seconds = _seconds_with_more_refining(findings, perf_counter() - start)
    return replace(findings, unread=findings.unread + signs, seconds=seconds)


def _seconds_with_more_refining(findings: Findings, more: float) -> dict[str, float]:
    return findings.seconds | {"refine": findings.seconds["refine"] + more}


def round_from(findings: Sequence[Findings]) -> Examination:
    verdicts = name_as_one_set(findings)
    sightings = [(sighting, photo) for photo, found in enumerate(findings) for sighting in found.tiles]
    tiles = [
        seen_tile(one, verdict, photo) for (one, photo), verdict in zip(sightings, verdicts, strict=True)
    ]
    arrangement = arrange(findings)
    matters = matters_of(findings, tiles, verdicts, arrangement)
    reading = Reading(
        tiles=tuple(tiles),
        table=arrangement.table,
        hands=tuple(arrangement.hands),
        loose=arrangement.loose,
        places=Locator(findings, tiles).places_of_hands(arrangement.hands),
        clockwise=arrangement.clockwise,
        doubts=merged(matters, looks_like_a_round(findings, arrangement)),
    )
    return Examination(reading, tuple(matter.doubt for matter in matters), tuple(findings))


def examine_tiles(photo: Photo, networks: Networks) -> TileList:
    findings = find_tiles(photo, networks)
    tiles = map(seen_tile, findings.tiles, name_each(findings))
    top_first = sorted(tiles, key=lambda tile: min(corner[::-1] for corner in tile.corners))
    return TileList(top_first, [one.outline for one in findings.foreign])
