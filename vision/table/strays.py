"""A die or a worn back can just pass for a tile. Far from a round that is whole without it, it is none."""

from collections import Counter
from dataclasses import replace

from scorer.tiles import FULL_SET
from vision.geometry import centres
from vision.table.layout import lay_out_in_photo, tiles_at_fault
from vision.table.lookout import Lookout
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Findings
from vision.tiles.selection import evidence_of
from vision.tiles.unread import BESIDE

# In log odds. A plainer tile could be all that shows of a further hand.
_SLIGHT_EVIDENCE = 3
# Any more would be a sign of a second set.
_MOST_BEYOND_THE_SET = 2


def without_strays(findings: Findings) -> Findings:
    return _without_a_slight_one(_without_any_beyond_the_set(findings))


def _without_any_beyond_the_set(findings: Findings) -> Findings:
    """However plain it looks, a thing apart from the round is no player's if the round has all its copies."""
    plane, outlines = findings.plane, outlines_of(findings.tiles)
    faces = [one.likeliest_face for one in findings.tiles]
    surplus = Counter(faces) - Counter(FULL_SET)
    if plane is None or not 0 < surplus.total() <= _MOST_BEYOND_THE_SET:
        return findings
    layout = lay_out_in_photo(outlines, plane, findings.size)
    if Counter(faces[number] for number in layout.loose) != surplus:
        return findings
    strays = [findings.tiles[number] for number in layout.loose]
    tiles = [one for one in findings.tiles if one not in strays]
    places, others = centres(outlines_of(strays)), centres(outlines_of(tiles))
    if (plane.distances(places, others) < BESIDE).any():
        return findings
    # With a seat to spare, it could be a misread tile of a further hand.
    if len(tiles) < len(FULL_SET):
        lookout = Lookout.beyond(others, findings)
        otherwise_whole = tiles_at_fault(layout.faults) == set(layout.loose)
        if lookout is None or not otherwise_whole or not all(map(lookout.rules_out_a_tile, places)):
            return findings
    return replace(findings, tiles=tiles, rejected=findings.rejected + strays)


def _without_a_slight_one(findings: Findings) -> Findings:
    plane, dominoes = findings.plane, findings.tiles + findings.foreign
    if plane is None:
        return findings
    evidence = evidence_of(dominoes, plane)
    slight = [one for one, weight in zip(dominoes, evidence, strict=True) if weight < _SLIGHT_EVIDENCE]
    # A home-made set leaves dominoes over, and its box has them printed on it.
    slight += [one for one in findings.foreign if one not in slight]
    firm = outlines_of([one for one in dominoes if one not in slight])
    lookout = Lookout.beyond(centres(firm), findings) if slight and len(firm) else None
    if lookout is None:
        return findings
    strays = [one for one in slight if lookout.rules_out_a_tile(centres(one.outline).clip(0, findings.size))]
    tiles = [one for one in findings.tiles if one not in strays]
    # Any more could be a faint hand that the scout has overlooked.
    if len(strays) != 1 or not tiles:
        return findings
    outlines = outlines_of(tiles)
    layout = lay_out_in_photo(outlines, plane, findings.size)
    # The scout looks for hands, and so sees nothing in a faint table pair.
    if layout.faults or not layout.table:
        return findings
    foreign = [one for one in findings.foreign if one not in strays]
    return replace(findings, tiles=tiles, foreign=foreign, rejected=findings.rejected + strays)
