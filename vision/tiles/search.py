"""Finds a photo's tiles: one look as it is, which gives the table's plane, and one as from overhead."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.geometry import Array, centres, widths
from vision.networks.runtime import Networks
from vision.photos import limits
from vision.photos.photo import Photo
from vision.stopwatch import Stopwatch
from vision.tiles.backs import find_backs, without_cut_backs
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.clutter import comparer_for
from vision.tiles.detect import Detections, Look, detect
from vision.tiles.findings import Findings
from vision.tiles.paint import is_painted, with_colour
from vision.tiles.plane import Plane, fit_plane
from vision.tiles.pooling import pooled, same_outlines
from vision.tiles.proofreading import proofread
from vision.tiles.refine import with_neighbours_tried, with_unclear_ones_squared
from vision.tiles.scale import ENOUGH_FOR_THE_SCALE, tile_widths
from vision.tiles.second_look import detect_round, detect_widely, unclear_spots
from vision.tiles.selection import select
from vision.tiles.unread import blurred_rows, ends_at_the_frame, refused_beside_tiles
from vision.tiles.views import overhead_view, scaled_view
from vision.tiles.vouching import vouched

# How many pixels wide the detector sees a tile in each look.
FIRST_LOOK, OVERHEAD_LOOK = 16, 18
# A lone tile has no neighbours to be found by, so a first look that finds none is made again like this.
_CLOSER_LOOK = 24
# An overhead view will do if it shows each tile within this share of its true size and shape.
_MOST_DISTORTION = 0.25
_MOST_OVERHEAD_LOOKS = 3
_FIRM_SCORE = 0.5
_SURELY_A_DOMINO = 0.9
# In widths. A detection whose middle lies further out of the frame has too little in it to go by.
_FURTHEST_OUT = 0.35


class _Overhead(NamedTuple):
    sightings: list[Sighting]  # from every look so far
    look: Look
    seen_from: Plane  # the plane by which the look was made
    plane: Plane  # a better one, from the tiles that the look showed


def find_tiles(
    photo: Photo, networks: Networks, gaps_in: Callable[[Findings], Array] | None = None
) -> Findings:
    """`gaps_in` gives the points near which the caller expects a tile that was not found."""
    watch = Stopwatch()
    sightings, first_tiles = _first_look(photo, networks)
    watch.lap("first-look")
    if not first_tiles:
        return Findings(photo.size, rejected=sightings, seconds=watch.seconds)

    # A far tile that the classifier cannot yet read still shows how the table recedes.
    firm = [one for one in sightings if one.score > _FIRM_SCORE]
    known = outlines_of(firm) if len(firm) > len(first_tiles) else _whole_outlines(first_tiles)
    overhead = _overhead_look(photo, sightings, known, networks)
    watch.lap("overhead-look")

    sightings, findings = _refined(photo, overhead, networks, gaps_in)
    # Closer looks can find far tiles which show that the overhead one was askew, and may have missed a hand.
    known = _whole_outlines(findings.tiles)
    if len(known) and not _suits(overhead.seen_from, fit_plane(known).squared(known)):
        overhead = _overhead_look(photo, sightings, known, networks)
        _, findings = _refined(photo, overhead, networks, gaps_in)
    watch.lap("refine")
    return replace(findings, seconds=watch.seconds)


def _refined(
    photo: Photo, overhead: _Overhead, networks: Networks, gaps_in: Callable[[Findings], Array] | None
) -> tuple[list[Sighting], Findings]:
    """Looks closer at what is unclear, and more widely round each gap."""
    sightings, plane, look = overhead.sightings, overhead.plane, overhead.look
    spots = unclear_spots(sightings, plane, look.area, photo.size)
    if len(spots):
        detections = detect_round(photo, spots, plane, networks.detector)
        sightings = _with_detections(photo, sightings, detections, networks)
    sightings = with_unclear_ones_squared(photo, sightings, plane, look.area, networks)
    sightings = with_neighbours_tried(photo, sightings, plane, look.area, networks)
    findings = _findings(photo, sightings, plane, look, networks)
    if gaps_in and findings.tiles and len(spots := gaps_in(findings)):
        plane = fit_plane(_whole_outlines(findings.tiles))
        detections = detect_widely(photo, spots, plane, networks.detector)
        sightings = _with_detections(photo, sightings, detections, networks)
        sightings = with_unclear_ones_squared(photo, sightings, plane, look.area, networks)
        findings = _findings(photo, sightings, plane, look, networks)
    return sightings, findings


def _findings(
    photo: Photo, sightings: list[Sighting], plane: Plane, look: Look, networks: Networks
) -> Findings:
    sightings = without_cut_backs(photo, sightings)
    dominoes = select(sightings, plane, photo.size)
    if comparer := comparer_for(photo, dominoes, plane, networks.clutter):
        sightings = comparer.weighed(sightings)
        if networks.proofreader:
            sightings = vouched(sightings, comparer, networks.proofreader)
        dominoes = select(sightings, plane, photo.size)
    # Playing cards can half pass for tiles. Where there is a set, some tile of it does better.
    if all(one.presence < _SURELY_A_DOMINO for one in dominoes):
        return Findings(photo.size, rejected=sightings)
    chosen = same_outlines(outlines_of(sightings), outlines_of(dominoes)).sum(axis=1)
    rejected = [one for one, is_chosen in zip(sightings, chosen, strict=True) if not is_chosen]

    face_down = _in_frame(look.face_down, photo.size)
    outlines = outlines_of(dominoes)
    backs = find_backs(photo, face_down, rejected, outlines, plane, networks, comparer)
    patches = look.area.unexplained(np.concatenate([outlines, backs.outlines]), photo.size)
    unread = blurred_rows(photo, patches, rejected, plane, networks, comparer)
    unread += ends_at_the_frame(rejected, outlines, plane, photo.size, comparer)
    unread += refused_beside_tiles(patches, rejected, outlines, plane, comparer)
    if networks.proofreader:
        dominoes = proofread(photo, dominoes, plane, networks.proofreader)
    foreign = [one for one in dominoes if one.foreign > 0.5]
    tiles = [one for one in dominoes if one not in foreign]
    if painted := is_painted(tiles):
        tiles = [with_colour(one, networks.calibration.colour_weight) for one in tiles]
    return Findings(photo.size, plane, tiles, foreign, backs, unread, painted, rejected)


def _first_look(photo: Photo, networks: Networks) -> tuple[list[Sighting], list[Sighting]]:
    """Every sighting, and those that are dominoes, at the first scale that shows enough of them."""
    sightings, dominoes = list[Sighting](), list[Sighting]()
    for width in tile_widths(photo, networks):
        for tile_pixels in (FIRST_LOOK, _CLOSER_LOOK):
            view = scaled_view(photo, max(photo.size) * tile_pixels / width)
            detections = detect(view, networks.detector).face_up
            limits.check_tile_count(int((detections.scores > _FIRM_SCORE).sum()))
            sightings = classify(photo, _in_frame(detections, photo.size), networks)
            if dominoes := select(sightings, None, photo.size):
                break
        if len(dominoes) >= ENOUGH_FOR_THE_SCALE:
            break
    return sightings, dominoes


def _overhead_look(photo: Photo, sightings: list[Sighting], known: Array, networks: Networks) -> _Overhead:
    """A plane that rests on the near tiles alone can be far out. If new tiles show that, look again."""
    plane = fit_plane(known)
    for _ in range(_MOST_OVERHEAD_LOOKS):
        look = detect(
            overhead_view(photo, plane, known, OVERHEAD_LOOK, outlines_of(sightings)), networks.detector
        )
        sightings = _with_detections(photo, sightings, look.face_up, networks)
        known = _whole_outlines(select(sightings, None, photo.size) or sightings)
        seen_from, plane = plane, fit_plane(known)
        if _suits(seen_from, plane.squared(known)):
            break
    return _Overhead(sightings, look, seen_from, plane)


def _suits(plane: Plane, tiles: Array) -> bool:
    return bool(plane.misfits(tiles).max() < _MOST_DISTORTION)


def _whole_outlines(dominoes: list[Sighting]) -> Array:
    """The outline of a hidden tile is a guess, and is used only for want of better."""
    return outlines_of([one for one in dominoes if one.hidden < 0.5] or dominoes)


def _with_detections(
    photo: Photo, sightings: list[Sighting], detections: Detections, networks: Networks
) -> list[Sighting]:
    """Adds a look's detections. One that repeats a plain sighting needs no classifier, and adds its score."""
    detections = _in_frame(detections, photo.size)
    plain = [one for one in sightings if one.plain]
    repeats = same_outlines(outlines_of(plain), detections.outlines)
    echoes = [replace(plain[old], score=float(detections.scores[new])) for old, new in np.argwhere(repeats)]
    return pooled(sightings + echoes + classify(photo, detections.where(repeats.sum(axis=0) == 0), networks))


def _in_frame(detections: Detections, size: tuple[int, int]) -> Detections:
    middles = centres(detections.outlines)
    out = np.maximum(-middles, middles - size).max(axis=1)
    return detections.where(out < _FURTHEST_OUT * widths(detections.outlines))
