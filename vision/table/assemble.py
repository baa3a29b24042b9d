"""Joins the photos of a round into one reading, and words its doubts."""

from collections.abc import Iterator, Sequence

import numpy as np

from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS
from vision.geometry import Array, centres
from vision.networks.encodings import RED_COUNTS
from vision.table.copies import Verdict
from vision.table.doubts import MESSAGES, Code, Doubt, place_in_words
from vision.table.layout import Cluster, Hand, arrange, faults_at_the_frame
from vision.table.readings import Reading, SeenTile, count_doubt
from vision.table.seating import seat
from vision.tiles.classify import Sighting
from vision.tiles.selection import Survey, faint_spot, outlines_of

_ALTERNATIVES = 3


def seen_tile(sighting: Sighting, verdict: Verdict, photo: int = 0) -> SeenTile:
    return SeenTile(
        tile=verdict.ranking[0],
        corners=tuple((x, y) for x, y in sighting.outline.tolist()),
        photo=photo,
        red_pips=RED_COUNTS[sighting.reds.argmax()],
        confidence=verdict.confidence,
        doubtful=verdict.doubt is not None,
        alternatives=verdict.ranking[1 : 1 + _ALTERNATIVES],
    )


def assemble(surveys: Sequence[Survey], verdicts: Sequence[Verdict]) -> Reading:
    sightings = [(photo, sighting) for photo, found in enumerate(surveys) for sighting in found.tiles]
    tiles = [
        seen_tile(sighting, verdict, photo)
        for (photo, sighting), verdict in zip(sightings, verdicts, strict=True)
    ]
    outlines = np.array([tile.corners for tile in tiles]).reshape(-1, 4, 2)
    faults: list[tuple[Code, Cluster]] = [
        (verdict.doubt, (number,)) for number, verdict in enumerate(verdicts) if verdict.doubt
    ]
    tables: list[Cluster] = []
    hands: list[Hand] = []
    loose: Cluster = ()
    clockwise = False
    for photo, found in enumerate(surveys):
        own = [number for number, tile in enumerate(tiles) if tile.photo == photo]
        layout = arrange(outlines[own])
        layout.faults = layout.faults or faults_at_the_frame(layout, outlines[own], found.size)
        seated, clockwise = seat(layout, outlines[own])
        tables += [_renumbered(layout.table, own, outlines)] if layout.table else []
        hands += [tuple(_renumbered(group, own, outlines) for group in hand) for hand in seated]
        loose += _renumbered(layout.loose, own, outlines)
        faults += [(code, _renumbered(cluster, own, outlines)) for code, cluster in layout.faults]
    faults += [("unclear-table", table) for table in tables[1:]]
    faults += _repeated_hands(hands, tiles)

    def place(photo: int, point: Array) -> str:
        return place_in_words(point, outlines_of(surveys[photo].tiles)) + (
            f" of photo {photo + 1}" if len(surveys) > 1 else ""
        )

    def spot(cluster: Cluster) -> tuple[int, Array]:
        return tiles[cluster[0]].photo, centres(outlines[list(cluster)]).mean(axis=0)

    def doubt(code: Code, cluster: Cluster, photo: int, point: Array) -> Doubt:
        face = f"[{tiles[cluster[0]].tile}]" if cluster else ""
        message = MESSAGES[code].format(place=place(photo, point), tile=face)
        return Doubt(code, message, cluster, photo, (float(point[0]), float(point[1])))

    doubts = [doubt(code, cluster, *spot(cluster)) for code, cluster in faults]
    for photo, found in enumerate(surveys):
        if not found.tiles:
            which = f"Photo {photo + 1}: " if len(surveys) > 1 else ""
            doubts.append(Doubt("no-tiles", which + MESSAGES["no-tiles"], photo=photo))
        elif (point := faint_spot(found)) is not None:
            doubts.append(doubt("faint-tiles", (), photo, point))
    if tiles and not tables:
        doubts.append(Doubt("no-table", MESSAGES["no-table"]))
    if tiles and not FEWEST_PLAYERS <= len(hands) <= MOST_PLAYERS:
        doubts.append(count_doubt(len(hands), f"{FEWEST_PLAYERS} to {MOST_PLAYERS}"))
    return Reading(
        tiles=tuple(tiles),
        table=tables[0] if tables else (),
        hands=tuple(hands),
        loose=sum(tables[1:], loose),
        places=tuple(place(*spot(sum(hand, ()))) for hand in hands),
        clockwise=clockwise and len(surveys) == 1,
        doubts=tuple(doubts),
    )


def _renumbered(cluster: Cluster, own: list[int], outlines: Array) -> Cluster:
    """One photo's tile numbers as the round's, left to right."""
    return tuple(sorted((own[number] for number in cluster), key=lambda number: outlines[number, :, 0].sum()))


def _repeated_hands(hands: list[Hand], tiles: list[SeenTile]) -> Iterator[tuple[Code, Cluster]]:
    """A hand of faces that the set holds twice could be photographed twice and still be legal."""
    first_photo: dict[object, int] = {}
    for cluster in (sum(hand, ()) for hand in hands):
        photo = tiles[cluster[0]].photo
        if first_photo.setdefault(tuple(sorted(tiles[number].tile for number in cluster)), photo) != photo:
            yield "repeated-hand", cluster
