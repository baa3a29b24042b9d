"""The detector's looks at a photo: a first one, which gives the table's plane, and those from overhead."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from vision.geometry import UNIT_CORNERS, Array, centres, mapped, widths
from vision.networks.detections import Detections
from vision.networks.detector import NO_MARKS, Detector, Marks, is_tile_shaped
from vision.photos.photo import Photo
from vision.tiles.plane import WIDEST_TABLE, Plane, fit_plane, level_plane
from vision.tiles.views import Place, View, overhead_view, scaled_view

# The detector knows tiles 5 to 40 px wide. These long sides suit a whole table, a hand and a single tile.
_NARROWEST = 5
_TABLE_SIDE, _HAND_SIDE, _TILE_SIDE = 704, 224, 72
# Where those show less than one sure tile, any tiles are smaller still.
_FAR_SIDE = 1408
# How many pixels wide it sees a tile from overhead.
_OVERHEAD = 15
FIRM_SCORE = 0.5
# Clutter gives many half-likely tiles, and this power keeps them from outweighing one that is sure.
_SURENESS_POWER = 4
# In widths: how far the overhead look reaches beyond whatever the first one saw.
_REACH = 10
# A weak detection is a hint of a tile if it is within this share of the set's size and shape.
_HINT_MISFIT = 0.5
# In widths. A detection whose middle lies further out of the frame has too little in it to go by.
_FURTHEST_OUT = 0.35


class Table(NamedTuple):
    plane: Plane
    place: Place  # that is worth a look from overhead
    marks_beyond: Marks  # A blurred hand may have no outline to draw that look, and show only on the map.


def likely_tables(photo: Photo, detector: Detector) -> Iterator[Table]:
    """What a first look makes of the table: one guess or two."""

    def at(side: int) -> tuple[Detections, Marks]:
        detections, marks = _in_photo(scaled_view(photo, side), detector, photo)
        return detections, Marks(marks.points, marks.areas * (max(photo.size) / side) ** 2)

    def surest(*looks: tuple[Detections, Marks]) -> tuple[Detections, Marks]:
        return max(looks, key=lambda one: _sureness(one[0]))

    # Halves of tiles that are too large can pass for sure ones. So the smaller copies wait only where this
    # one has a sure tile that they could not show.
    first = detections, _ = at(_TABLE_SIDE)
    is_small = widths(detections.outlines) < _NARROWEST * max(photo.size) / _HAND_SIDE
    if is_a_table := _sureness(detections[is_small]) >= 1:
        yield _table_of(*first, photo)
    best = surest(first, at(_HAND_SIDE), at(_TILE_SIDE))
    if _sureness(best[0]) < 1:
        best = surest(best, at(_FAR_SIDE))
    if not (is_a_table and best is first):
        yield _table_of(*best, photo)


def _table_of(detections: Detections, marks: Marks, photo: Photo) -> Table:
    if not len(detections):
        return Table(level_plane(max(photo.size)), Place((UNIT_CORNERS + 0.5) * photo.size, 0), NO_MARKS)
    # Backs tell the plane as well as faces do, but so does a tiled floor tell its own.
    firm = detections.outlines[_as_faces(detections) >= _as_faces(detections).max() * FIRM_SCORE]
    plane = fit_plane(firm)
    middles = centres(detections.outlines)
    near = plane.distances(middles, np.median(centres(firm), axis=0)[None])[:, 0] < WIDEST_TABLE
    hints = near & (plane.misfits(detections.outlines) < _HINT_MISFIT)
    place = Place(np.concatenate([centres(firm), middles[hints]]), _REACH)
    points, areas = marks.where(plane.distances(marks.points, place.points).min(axis=1) > _REACH)
    return Table(plane, place, Marks(points, areas * plane.widths_a_pixel(points) ** 2))


def look(
    photo: Photo, plane: Plane, place: Place, detector: Detector, tile_pixels: float = _OVERHEAD
) -> tuple[Detections, Marks]:
    """From overhead. The marks' areas are in square widths."""
    view = overhead_view(photo, plane, place, tile_pixels)
    detections, marks = _in_photo(view, detector, photo)
    to_table = plane.overhead @ view.to_photo
    return detections, Marks(marks.points, marks.areas * abs(np.linalg.det(to_table[:2, :2])))


def _in_photo(view: View, detector: Detector, photo: Photo) -> tuple[Detections, Marks]:
    detections, marks = detector(view.pixels)
    outlines = mapped(detections.outlines, view.to_photo)
    middles = centres(outlines)
    in_frame = np.maximum(-middles, middles - photo.size).max(axis=1) < _FURTHEST_OUT * widths(outlines)
    detections = replace(detections, outlines=outlines)[in_frame & is_tile_shaped(outlines)]
    return detections, Marks(mapped(marks.points, view.to_photo), marks.areas)


def _sureness(detections: Detections) -> float:
    return float((_as_faces(detections) ** _SURENESS_POWER).sum())


def _as_faces(detections: Detections) -> Array:
    return np.asarray(detections.scores * (1 - detections.face_down))
