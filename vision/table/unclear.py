"""Which part of a photo its doubts say is worth a closer look."""

import numpy as np

from vision.geometry import centres
from vision.table.doubts import OF_THE_WHOLE_ROUND
from vision.table.examination import Examination
from vision.tiles.views import Place

# In widths: how far from a doubt another tile of the same hand can lie, and from any tile another hand.
_SAME_HAND, _SAME_TABLE = 6, 24
# Each of these explains the other, so there is nothing to look for.
_NOT_TURNED_YET = {"hand-count", "face-down-hand"}


def unclear_place(examination: Examination, photo: int) -> Place | None:
    reading, findings = examination.reading, examination.findings[photo]
    middles = centres(np.concatenate([findings.tiles.outlines, findings.foreign.outlines]))
    if not len(middles):
        return Place(centres(findings.detections.outlines), _SAME_HAND) if len(findings.detections) else None
    codes = {doubt.code for doubt in examination.doubts}
    if codes == _NOT_TURNED_YET:
        return None
    # No one of several photos need show the whole round.
    if len(examination.findings) == 1 and codes.intersection(OF_THE_WHOLE_ROUND):
        return Place(middles, _SAME_TABLE)
    doubts = [doubt for doubt in examination.doubts if doubt.photo == photo and doubt.point]
    points = [centres(np.array(reading.tiles[tile].corners)) for doubt in doubts for tile in doubt.tiles]
    points += [np.array(doubt.point) for doubt in doubts]
    return Place(np.array(points), _SAME_HAND) if points else None
