"""Finds a photo's tiles, and looks closer where the caller is in doubt."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, centres, same_outlines
from vision.networks.detections import Detections
from vision.networks.detector import Marks
from vision.networks.runtime import Networks
from vision.photos import limits
from vision.photos.photo import Photo
from vision.tiles.findings import Findings
from vision.tiles.identify import identify, identify_closely
from vision.tiles.looks import likely_tables, look
from vision.tiles.plane import Plane
from vision.tiles.selection import merged
from vision.tiles.views import Place

# A detection that the pip classifier is this sure of is not read again.
_PLAIN = 0.995
# Under even odds, since the detector has marked such a place but drawn no outline there.
_GUESS_SCORE = 0.3
# In widths: marks this near each other are taken for one tile's.
_ONE_TILE = 1.1
_MOST_GUESSES, _MOST_TO_READ = 4, 48
_GUESSED_TURNS = np.arange(6) * np.pi / 6


def search(photo: Photo, networks: Networks) -> Findings:
    for plane, place, marks_beyond in likely_tables(photo, networks.detector):
        detections, marks = look(photo, plane, place, networks.detector)
        detections, marks = identify(photo, detections, networks), marks.joined(marks_beyond)
        findings = Findings.of(detections, marks, plane, photo.size, networks.calibration.colour_weight)
        if len(findings.tiles):  # Otherwise the guess may have gone by the squares of a cloth.
            break
    limits.check_tile_count(len(findings.tiles) + len(findings.foreign))
    return findings


def look_closer(
    photo: Photo, findings: Findings, place: Place, networks: Networks, tile_pixels: float
) -> Findings:
    """The detector seldom errs the same way at another size, and by now the plane is better known."""
    plane, earlier = findings.plane, findings.detections

    def in_place(points: Array) -> Array:
        return np.asarray((plane.distances(points, place.points) < place.reach).any(axis=1))

    new, marks = look(photo, plane, place, networks.detector, tile_pixels)
    kept = findings.marks.where(~in_place(findings.marks.points))
    marks = kept.joined(marks.where(in_place(marks.points)))

    # One that repeats a plain detection needs no classifier, and only adds its score.
    is_plain = earlier.classes.max(axis=1) > _PLAIN
    plain, unclear = earlier[is_plain], earlier[~is_plain & (earlier.presence > 1 - _PLAIN)]
    old, repeats = np.nonzero(same_outlines(plain.outlines, new.outlines))
    echoes = replace(plain[old], scores=new.scores[repeats])

    # Most misreadings come from an outline that is off the set's size and shape.
    squared = replace(unclear, outlines=plane.squared(unclear.outlines))
    fresh = (
        new[~np.isin(np.arange(len(new)), repeats)]
        + squared
        + _guesses(findings.unread.where(in_place(findings.unread.points)), plane)
    )
    fresh = fresh[in_place(centres(fresh.outlines))]
    fresh = fresh[np.argsort(-fresh.scores * (1 - fresh.face_down / 2), kind="stable")[:_MOST_TO_READ]]
    detections = merged(earlier + echoes + identify_closely(photo, fresh, networks))
    return Findings.of(detections, marks, plane, photo.size, networks.calibration.colour_weight)


def _guesses(marks: Marks, plane: Plane) -> Detections:
    """Outlines turned every way, where the detector has marked most that no tile explains."""
    near, areas, middles = plane.distances(marks.points, marks.points) < _ONE_TILE, marks.areas, list[Array]()
    while len(middles) < _MOST_GUESSES and areas.any():
        weights = near[(near @ areas).argmax()] * areas
        middles.append(weights @ marks.points / weights.sum())
        areas = areas - weights
    outlines = plane.tiles_at(
        np.repeat(np.reshape(middles, (-1, 2)), len(_GUESSED_TURNS), axis=0),
        np.tile(_GUESSED_TURNS, len(middles)),
    )
    return Detections.of(outlines, np.full(len(outlines), _GUESS_SCORE))
