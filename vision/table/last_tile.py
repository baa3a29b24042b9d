"""A round of five that lacks one tile says which. A refused sighting of just that face, in the gap, is it."""

from dataclasses import replace

from scorer.tiles import FULL_SET
from vision.table.layout import lay_out_in_photo
from vision.table.whole_set import faces_confirmed_by_the_set
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.findings import Findings
from vision.tiles.plane import Plane
from vision.tiles.selection import clashes_of
from vision.tiles.vouching import HALF_BELIEVED, TILE_SHAPED


def with_the_last_tile(findings: Findings) -> Findings:
    plane = findings.plane
    if plane is None or len(findings.tiles) != len(FULL_SET) - 1:
        return findings
    for one in sorted(findings.rejected, key=lambda one: -one.presence):
        if one.presence > HALF_BELIEVED and _completes(one, findings, plane):
            rejected = [other for other in findings.rejected if other is not one]
            return replace(findings, tiles=[*findings.tiles, one], rejected=rejected)
    return findings


def _completes(last: Sighting, findings: Findings, plane: Plane) -> bool:
    tiles = [*findings.tiles, last]
    outlines = outlines_of(tiles)
    if plane.misfits(outlines)[-1] > TILE_SHAPED or clashes_of(outlines, findings.size)[-1].any():
        return False
    if faces_confirmed_by_the_set(tiles)[-1] != last.likeliest_face:
        return False
    return not lay_out_in_photo(outlines, plane, findings.size).faults
