"""A die or a worn back can just pass for a tile. Far from a round that is whole without it, it is none."""

from dataclasses import replace

from vision.geometry import centres, overhang
from vision.table.layout import lay_out
from vision.table.lookout import Lookout
from vision.table.spacing import Spacing
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.selection import evidence_of

# In log odds. A plainer tile is asked about wherever it lies.
_SLIGHT_EVIDENCE = 3


def without_strays(findings: Findings) -> Findings:
    plane, dominoes = findings.plane, findings.tiles + findings.foreign
    if plane is None:
        return findings
    evidence = evidence_of(dominoes, plane)
    slight = [one for one, weight in zip(dominoes, evidence, strict=True) if weight < _SLIGHT_EVIDENCE]
    firm = outlines_of([one for one in dominoes if one not in slight])
    lookout = Lookout.beyond(centres(firm), findings)
    if lookout is None or not len(firm):
        return findings
    strays = [one for one in slight if lookout.rules_out_a_tile(centres(one.outline).clip(0, findings.size))]
    tiles = [one for one in findings.tiles if one not in strays]
    # Any more could be a faint hand that the scout has overlooked.
    if len(strays) != 1 or not tiles:
        return findings
    outlines = outlines_of(tiles)
    layout = lay_out(Spacing(plane.from_above(outlines)), -overhang(outlines, findings.size))
    # The scout looks for hands, and so sees nothing in a faint table pair.
    if layout.faults or not layout.table:
        return findings
    foreign = [one for one in findings.foreign if one not in strays]
    return replace(findings, tiles=tiles, foreign=foreign, rejected=findings.rejected + strays)
