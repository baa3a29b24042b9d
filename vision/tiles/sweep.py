"""The last search for a tile that a hand lacks: the readers try every free place in the hand's row.

The detector goes by a tile's edges, so it can miss one that has the colour of the cloth. Its pips still show.
"""

from itertools import product

import numpy as np

from vision.geometry import Array, axes, centres, mapped, overhang
from vision.networks.encodings import CLASS_COUNT, HIDDEN, ON_CLUTTER, straighten
from vision.networks.runtime import Networks, softmax
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, classify, outlines_of
from vision.tiles.clutter import comparer_for
from vision.tiles.detect import Detections
from vision.tiles.findings import Expected, Findings
from vision.tiles.plane import Plane
from vision.tiles.proofreading import proofreader_logits
from vision.tiles.selection import clashes_of
from vision.tiles.vouching import HALF_BELIEVED, TILE_SHAPED, surely_present

# All that is left of a hand.
_TILES_BY_A_GAP = 5
# In widths. The pip classifier mends an outline that is half a step off.
_STEP = 0.33
_SIDEWAYS, _END_GAPS, _OUT_OF_LINE = np.arange(1.05, 5.5, _STEP), (0.1, 0.6), (0, -_STEP, _STEP)
# In radians, against the tile that offers the place.
_TURNS = (0, -0.2, 0.2)
_MOST_PLACES, _MOST_TO_READ = 250, 16
_PERHAPS = 0.03
# Even odds, since the detector has no opinion.
_SCORE = 0.5
# Among so many places, some cloth will pass with one network. So all three must agree.
_LEGIBLE, _MOST_CLUTTER = 0.98, 0.5


def sweep(photo: Photo, findings: Findings, expected: Expected, networks: Networks) -> list[Sighting]:
    """Further tiles, where some are known to be lacking."""
    plane = findings.plane
    if plane is None or networks.proofreader is None or not (expected.surely and len(expected.points)):
        return []
    comparer = comparer_for(photo, findings.tiles, plane, networks.clutter)
    if comparer is None:
        return []
    taken = outlines_of(findings.tiles + findings.foreign)
    outlines = _likeliest(photo, _free_places(taken, expected.points, plane, photo.size), networks)
    seen = classify(photo, Detections(outlines, np.full(len(outlines), _SCORE)), networks)
    seen = [one for one in seen if _is_a_further_tile(one, taken, plane, photo.size)]
    if not seen:
        return []
    outlines = plane.squared(outlines_of(seen))
    faces = softmax(proofreader_logits(photo, outlines, networks.proofreader))
    clutter = comparer.odds_at(outlines)[:, ON_CLUTTER]
    return [
        surely_present(one)
        for one, proofread, as_clutter in zip(seen, faces, clutter, strict=True)
        if proofread[one.faces.argmax()] > _LEGIBLE and as_clutter < _MOST_CLUTTER
    ]


def _free_places(taken: Array, gaps: Array, plane: Plane, size: tuple[int, int]) -> Array:
    """Outlines in line with the tiles by a gap, the nearest first."""
    nearest = np.argsort(plane.distances(gaps, centres(taken)), axis=1)[:, :_TILES_BY_A_GAP]
    tiles = plane.from_above(taken[np.unique(nearest)])
    directions = axes(tiles) / [[1], [plane.length]]
    steps = _steps(plane.length)
    on_table = np.concatenate([centres(tiles) + step @ directions for step in steps])
    points = mapped(on_table, np.linalg.inv(plane.overhead))
    angles = np.tile(np.arctan2(directions[:, 0, 1], directions[:, 0, 0]), len(steps))

    # The tiles of one row offer the same places.
    _, firsts = np.unique(np.rint(on_table / _STEP), axis=0, return_index=True)
    firsts = np.sort(firsts)
    free = plane.distances(points[firsts], centres(taken)).min(axis=1) > 1 - _STEP / 2
    chosen = firsts[free][:_MOST_PLACES]
    places = np.concatenate([plane.centred_on(points[chosen], angles[chosen] + turn) for turn in _TURNS])
    return np.asarray(places[overhang(places, size) < 0])


def _steps(length: float) -> list[Array]:
    """From a tile to the next of its hand, across and along: end to end, or further on in the row."""
    end_to_end = [(out, length + gap) for gap, out in product(_END_GAPS, _OUT_OF_LINE)]
    in_the_row = list(product(_SIDEWAYS, _OUT_OF_LINE))
    return [way * np.array(step) for step, way in product(end_to_end + in_the_row, (1, -1))]


def _likeliest(photo: Photo, places: Array, networks: Networks) -> Array:
    """By one glance of the pip classifier at each."""
    if not len(places):
        return places
    pixels = photo.pixels()
    crops = straighten(pixels, places * np.divide(pixels.shape[1::-1], photo.size))
    as_a_face = softmax(networks.pips(crops)[0][:, :CLASS_COUNT])[:, :HIDDEN].sum(axis=1)
    best = np.argsort(-as_a_face)[:_MOST_TO_READ]
    return np.asarray(places[best[as_a_face[best] > _PERHAPS]])


def _is_a_further_tile(one: Sighting, taken: Array, plane: Plane, size: tuple[int, int]) -> bool:
    if one.presence * (1 - one.hidden) < HALF_BELIEVED or plane.misfits(one.outline[None])[0] > TILE_SHAPED:
        return False
    return not clashes_of(np.concatenate([one.outline[None], taken]), size)[0].any()
