"""Finds a photo's tiles: one look as it is, which gives the table's plane, and one as from overhead."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, overhang
from vision.networks.runtime import Networks
from vision.photos import limits
from vision.photos.photo import Photo
from vision.stopwatch import Stopwatch
from vision.tiles.backs import faces_taken_for_backs
from vision.tiles.camera import planes_from_a_chair
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.conclusion import conclude
from vision.tiles.detect import Detections, Look, detect, joined
from vision.tiles.findings import Expected, Findings
from vision.tiles.plane import Plane, fit_plane
from vision.tiles.pooling import pooled, same_outlines
from vision.tiles.refine import with_neighbours_tried, with_unclear_ones_squared
from vision.tiles.scale import ENOUGH_FOR_THE_SCALE, tile_widths
from vision.tiles.second_look import detect_round, detect_widely, unclear_spots
from vision.tiles.selection import select
from vision.tiles.sweep import sweep
from vision.tiles.views import overhead_view, scaled_view, table_round

# How many pixels wide the detector sees a tile in each look.
FIRST_LOOK, OVERHEAD_LOOK = 16, 18
# A first look is made again like this if it finds no tile, since a lone one has no neighbours to be found by.
# So is one that outlines several and can read only a few, which would give a wrong plane.
_CLOSER_LOOK = 24
# An overhead view will do if it shows each tile within this share of its true size and shape.
_MOST_DISTORTION = 0.25
_MOST_OVERHEAD_LOOKS = 3
_FIRM_SCORE = 0.5
# One tile that a wide look finds can show where to make another, if that is this many widths from the first.
_MOST_WIDE_LOOKS, _LOOKED_AT = 2, 4
# Each of two windows may report the same tile.
_FACES_OF_A_HAND, _BACKS_OF_A_HAND = 4, 2
# One face this sure is enough, since a far seat can lie beyond the overhead look.
_SURE_SCORE = 0.9
# A look by a guessed plane counts if it adds this many tiles, this surely whole. One alone could be clutter.
_FURTHER_TILES, _WHOLE = 2, 0.9


class _Overhead(NamedTuple):
    sightings: list[Sighting]  # from every look so far
    look: Look
    seen_from: Plane  # the plane by which the look was made
    plane: Plane  # a better one, from the tiles that the look showed


def find_tiles(
    photo: Photo, networks: Networks, expect: Callable[[Findings], Expected] | None = None, fewest: int = 0
) -> Findings:
    """`expect` says where the caller looks for tiles that were not found, and `fewest` for how many."""
    watch = Stopwatch()
    sightings, first_tiles = _first_look(photo, networks)
    watch.lap("first-look")
    if not first_tiles:
        return Findings(photo.size, rejected=sightings, seconds=watch.seconds)

    # A far tile that the classifier cannot yet read still shows how the table recedes.
    firm = [one for one in sightings if one.score > _FIRM_SCORE]
    known = outlines_of(firm) if len(firm) > len(first_tiles) else _whole_outlines(first_tiles)
    overhead = _overhead_look(photo, sightings, known, fit_plane(known), networks)
    watch.lap("overhead-look")

    sightings, findings = _refined(photo, overhead, networks, expect)
    # Closer looks can find far tiles which show that the overhead one was askew, or stopped short.
    known = _whole_outlines(findings.tiles)
    plane = fit_plane(known) if len(known) else None
    if plane is not None and not _suits(overhead, known, plane, photo.size):
        overhead = _overhead_look(photo, sightings, known, plane, networks)
        sightings, findings = _refined(photo, overhead, networks, expect)
    # Where only the near hand is found, its plane can be too wrong to show any other.
    if 0 < len(findings.tiles) < fewest:
        known = _whole_outlines(findings.tiles)
        looks = [
            _overhead_look(photo, sightings, known, plane, networks)
            for plane in planes_from_a_chair(known, photo.size)
        ]
        overhead = max(looks, key=lambda one: _count_firm(one.sightings, photo.size))
        if _count_firm(overhead.sightings, photo.size) >= len(findings.tiles) + _FURTHER_TILES:
            _, findings = _refined(photo, overhead, networks, expect)
    watch.lap("refine")
    return replace(findings, seconds=watch.seconds)


def _count_firm(sightings: list[Sighting], size: tuple[int, int]) -> int:
    return sum(one.presence * (1 - one.hidden) > _WHOLE for one in select(sightings, None, size))


def _refined(
    photo: Photo, overhead: _Overhead, networks: Networks, expect: Callable[[Findings], Expected] | None
) -> tuple[list[Sighting], Findings]:
    """Looks closer at what is unclear, and more widely where tiles are expected."""
    sightings, plane, look = overhead.sightings, overhead.plane, overhead.look
    sightings = _with_faces_among_backs(photo, sightings, look.face_down, plane, networks)
    spots = unclear_spots(sightings, plane, look.area, photo.size)
    if len(spots):
        detections = detect_round(photo, spots, plane, networks.detector)
        sightings = _with_detections(photo, sightings, detections, networks)
        plane = fit_plane(_whole_outlines(select(sightings, plane, photo.size) or sightings))
    sightings = with_unclear_ones_squared(photo, sightings, plane, look.area, networks)
    sightings = with_neighbours_tried(photo, sightings, plane, look.area, networks)
    looked_at = gaps = np.empty((0, 2))
    findings = conclude(photo, sightings, plane, look, networks, gaps)
    for _ in range(_MOST_WIDE_LOOKS):
        expected = expect(findings) if expect and findings.tiles else None
        if expected is None or not len(expected.points):
            break
        plane = fit_plane(_whole_outlines(findings.tiles))
        spots = expected.points[(plane.distances(expected.points, looked_at) > _LOOKED_AT).all(axis=1)]
        faces, backs = detect_widely(photo, spots, plane, networks.detector)
        if not len(spots) or not (expected.surely or _shows_a_hand(faces, backs, findings)):
            break
        looked_at = np.vstack([looked_at, spots])
        if expected.surely:
            gaps = np.vstack([gaps, spots])
        look = replace(look, face_down=joined([backs.where(backs.scores > _FIRM_SCORE), look.face_down]))
        sightings = _with_detections(photo, sightings, faces, networks)
        sightings = _with_faces_among_backs(photo, sightings, backs, plane, networks)
        sightings = with_unclear_ones_squared(photo, sightings, plane, look.area, networks)
        findings = conclude(photo, sightings, plane, look, networks, gaps)
    if expect and len(gaps) and (further := sweep(photo, findings, expect(findings), networks)):
        sightings = pooled(sightings + further)
        findings = conclude(photo, sightings, plane, look, networks, gaps)
    return sightings, findings


def _shows_a_hand(faces: Detections, backs: Detections, findings: Findings) -> bool:
    """Mostly a vacant seat is just that, and a stray detection there would only make a needless doubt."""
    new_faces = _firm_and_new(faces, outlines_of(findings.tiles))
    new_backs = _firm_and_new(backs, findings.backs.outlines)
    if len(new_faces.scores) >= _FACES_OF_A_HAND or len(new_backs.scores) >= _BACKS_OF_A_HAND:
        return True
    at_the_frame = overhang(new_faces.outlines, findings.size) > 0
    return bool(at_the_frame.any() or (new_faces.scores > _SURE_SCORE).any())


def _firm_and_new(detections: Detections, known: Array) -> Detections:
    firm = detections.where(detections.scores > _FIRM_SCORE)
    return firm.where(same_outlines(firm.outlines, known).sum(axis=1) == 0)


def _first_look(photo: Photo, networks: Networks) -> tuple[list[Sighting], list[Sighting]]:
    """Every sighting, and those that are dominoes. Further scales are added until there are enough."""
    sightings, dominoes = list[Sighting](), list[Sighting]()
    for width in tile_widths(photo, networks):
        for tile_pixels in (FIRST_LOOK, _CLOSER_LOOK):
            view = scaled_view(photo, max(photo.size) * tile_pixels / width)
            detections = detect(view, networks.detector).face_up
            firm = int((detections.scores > _FIRM_SCORE).sum())
            limits.check_tile_count(firm)
            new = classify(photo, detections.in_frame(photo.size), networks)
            sightings = pooled(sightings + new) if sightings else new
            dominoes = select(sightings, None, photo.size)
            if len(dominoes) >= ENOUGH_FOR_THE_SCALE:
                return sightings, dominoes
            if dominoes and firm < ENOUGH_FOR_THE_SCALE:
                break
    return sightings, dominoes


def _overhead_look(
    photo: Photo, sightings: list[Sighting], known: Array, plane: Plane, networks: Networks
) -> _Overhead:
    """The near tiles alone can mislead as to the table's plane and its extent. If so, look again."""
    for _ in range(_MOST_OVERHEAD_LOOKS):
        look = detect(
            overhead_view(photo, plane, known, OVERHEAD_LOOK, outlines_of(sightings)), networks.detector
        )
        sightings = _with_detections(photo, sightings, look.face_up, networks)
        known = _whole_outlines(select(sightings, None, photo.size) or sightings)
        overhead = _Overhead(sightings, look, seen_from=plane, plane=fit_plane(known))
        plane = overhead.plane
        if _suits(overhead, known, plane, photo.size):
            break
    return overhead


def _suits(overhead: _Overhead, tiles: Array, plane: Plane, size: tuple[int, int]) -> bool:
    """Whether the look showed these tiles in their true shape, and the table round them."""
    true_to_shape = overhead.seen_from.misfits(plane.squared(tiles)).max() < _MOST_DISTORTION
    return bool(true_to_shape) and overhead.look.area.takes_in(table_round(tiles, plane, size))


def _whole_outlines(dominoes: list[Sighting]) -> Array:
    """The outline of a hidden tile is a guess, and is used only for want of better."""
    return outlines_of([one for one in dominoes if one.hidden < 0.5] or dominoes)


def _with_detections(
    photo: Photo, sightings: list[Sighting], detections: Detections, networks: Networks
) -> list[Sighting]:
    """Adds a look's detections. One that repeats a plain sighting needs no classifier, and adds its score."""
    detections = detections.in_frame(photo.size)
    plain = [one for one in sightings if one.plain]
    repeats = same_outlines(outlines_of(plain), detections.outlines)
    echoes = [replace(plain[old], score=float(detections.scores[new])) for old, new in np.argwhere(repeats)]
    return pooled(sightings + echoes + classify(photo, detections.where(repeats.sum(axis=0) == 0), networks))


def _with_faces_among_backs(
    photo: Photo, sightings: list[Sighting], backs: Detections, plane: Plane, networks: Networks
) -> list[Sighting]:
    dominoes = outlines_of(select(sightings, plane, photo.size))
    faces = faces_taken_for_backs(photo, backs, dominoes, plane, networks)
    return pooled(sightings + faces) if faces else sightings
