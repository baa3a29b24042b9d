"""The last search for a tile that a hand lacks: the readers try every free place in the hand's row.

The detector goes by a tile's edges, so it can miss one that has the colour of the cloth. Its pips still show.
"""

from itertools import product

import numpy as np

from vision.geometry import Array, axes, centres, mapped, overhang
from vision.networks.encodings import CLASS_COUNT, HIDDEN, ON_CLUTTER, straighten
from vision.networks.mirroring import pips_without_mirrors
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
_GAPS = np.arange(0.05, 4.5, _STEP)
# A tile that lies askew points out of its row, by about a step in this many widths.
_GAP_FOR_A_STEP = 1.8
# In radians, against the tile that offers the place.
_TURNS = (0, -0.2, 0.2, np.pi / 2)
_MOST_TO_GLANCE_AT, _MOST_TO_COMPARE, _MOST_TO_READ = 1200, 80, 16
# A place with less than this share of the contrast of the set's faintest tile is bare table.
_LEAST_CONTRAST = 0.4
_MIDDLE_OF_A_CROP = np.s_[:, 9:-9:2, 8:-8:2]
_PERHAPS, _SURELY_CLUTTER = 0.03, 0.9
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
    outlines = _likeliest(photo, _free_places(taken, expected.points, plane, photo.size), taken, networks)
    # Spotted cloth offers so many places that they would crowd out the tile.
    outlines = outlines[comparer.odds_at(outlines)[:, ON_CLUTTER] < _SURELY_CLUTTER][:_MOST_TO_READ]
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
    chosen = np.repeat(firsts[free], len(_TURNS))
    places = plane.centred_on(points[chosen], angles[chosen] + np.resize(_TURNS, len(chosen)))
    return np.asarray(places[overhang(places, size) < 0])


def _steps(length: float) -> list[Array]:
    """From a tile to the next of its hand, across and along. That may lie beside it, or off its end."""
    steps = []
    for gap, way in product(_GAPS, (1, -1)):
        most = 1 + int(gap / _GAP_FOR_A_STEP)
        for out_of_line in np.arange(-most, most + 1) * _STEP:
            steps.append(np.array([way * (1 + gap), out_of_line]))
            steps.append(np.array([out_of_line, way * ((length + 1) / 2 + gap)]))
    return steps


def _likeliest(photo: Photo, places: Array, tiles: Array, networks: Networks) -> Array:
    """By one glance of the pip classifier at each that is not bare."""
    pixels = photo.pixels()
    scale = np.divide(pixels.shape[1::-1], photo.size)
    crops, least = straighten(pixels, places * scale), _contrasts(straighten(pixels, tiles * scale)).min()
    marked = np.flatnonzero(_contrasts(crops) > least * _LEAST_CONTRAST)[:_MOST_TO_GLANCE_AT]
    if not len(marked):
        return np.empty((0, 4, 2))
    [logits] = pips_without_mirrors(networks)(crops[marked])
    as_a_face = softmax(logits[:, :CLASS_COUNT])[:, :HIDDEN].sum(axis=1)
    best = np.argsort(-as_a_face)[:_MOST_TO_COMPARE]
    return np.asarray(places[marked[best[as_a_face[best] > _PERHAPS]]])


def _contrasts(crops: Array) -> Array:
    return np.asarray(np.ptp(crops[_MIDDLE_OF_A_CROP], axis=(1, 2)).max(axis=1))


def _is_a_further_tile(one: Sighting, taken: Array, plane: Plane, size: tuple[int, int]) -> bool:
    if one.presence * (1 - one.hidden) < HALF_BELIEVED or plane.misfits(one.outline[None])[0] > TILE_SHAPED:
        return False
    return not clashes_of(np.concatenate([one.outline[None], taken]), size)[0].any()
