"""Where the rules of the game expect tiles that were not found, so that the search can look there again."""

import numpy as np

from scorer.tiles import FULL_SET
from vision.geometry import Array, centres, mapped
from vision.table.layout import Layout, lay_out_in_photo
from vision.table.vacancies import vacant_places
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Expected, Findings

# In widths. A hand that lies further out of the frame than this shows nothing.
_FURTHEST_OUT = 7
# In widths. One look takes in the points that are this near.
_ONE_LOOK = 9


def expected_tiles(findings: Findings) -> Expected:
    """Beside the heaps that lack a tile for no reason that shows. If none does, in the empty places."""
    if findings.plane is None or len(findings.tiles) >= len(FULL_SET):
        return Expected(np.empty((0, 2)), surely=False)
    plane, outlines = findings.plane, outlines_of(findings.tiles)
    layout = lay_out_in_photo(outlines, plane, findings.size)
    on_table = mapped(centres(outlines), plane.overhead)
    short = [tiles for code, tiles in layout.faults if code == "missing-tile" or tiles[0] in layout.loose]
    unexplained = [tiles for tiles in short if all(findings.tiles[tile].hidden < 0.5 for tile in tiles)]
    places = [on_table[list(tiles)].mean(axis=0) for tiles in unexplained]
    if not short:
        places += _empty_places(layout, on_table)
    points = mapped(np.reshape(places, (-1, 2)), np.linalg.inv(plane.overhead))
    in_frame = points.clip(0, findings.size)
    in_sight = plane.distances(points, in_frame).diagonal() < _FURTHEST_OUT
    if short or not layout.table:
        return Expected(in_frame[in_sight], surely=True)
    return Expected(plane.spread_out(in_frame[in_sight], _ONE_LOOK), surely=False)


def _empty_places(layout: Layout, on_table: Array) -> list[Array]:
    """From above: the middle of a table with no pair, or else the seats with no hand."""
    hands = np.array([on_table[list(sum(hand, ()))].mean(axis=0) for hand in layout.hands])
    if not layout.table:
        return [hands.mean(axis=0)] if len(hands) > 1 else []
    return vacant_places(on_table[list(layout.table)].mean(axis=0), hands) if len(hands) else []
