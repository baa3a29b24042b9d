"""Pools what several looks made of each tile, for as long as nothing has touched it."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from vision.geometry import same_outlines
from vision.live.tracking import Pinned, Tracker
from vision.networks.detections import Detections, softmax
from vision.tiles.findings import Findings

_LOOKS_KEPT = 4


@dataclass(frozen=True, eq=False)
class _Look:
    time: float
    tiles: Detections
    outlines: Pinned


class Evidence:
    def __init__(self) -> None:
        self._looks = deque[_Look](maxlen=_LOOKS_KEPT)

    def pooled_with(self, time: float, findings: Findings, tracker: Tracker) -> Findings:
        """Only tiles that this look has found are in it, so nothing outlives its deal."""
        tiles, outlines = findings.tiles, findings.tiles.outlines / max(findings.size)
        untouched_since = np.array([tracker.last_change_within(outline) for outline in outlines])
        classes, reds, looks = np.log(tiles.classes), np.log(tiles.reds), np.ones((len(tiles), 1))
        for look in self._looks:
            old_outlines = look.outlines.seen_from(tracker.pose)
            if old_outlines is None:
                continue
            same = same_outlines(outlines, old_outlines) & (untouched_since <= look.time)[:, None]
            classes += same @ np.log(look.tiles.classes)
            reds += same @ np.log(look.tiles.reds)
            looks += same.sum(axis=1, keepdims=True)
        self._looks.append(_Look(time, tiles, Pinned(outlines, tracker.pose)))
        # A mean, not a product: frames of one scene share their errors, so repeating a guess proves nothing.
        pooled = replace(tiles, classes=softmax(classes / looks), reds=softmax(reds / looks))
        # The tile may have been changed between two frames, so the past can only raise a doubt.
        differs = pooled.faces.argmax(axis=1) != tiles.faces.argmax(axis=1)
        classes = np.where(differs[:, None], tiles.classes, pooled.classes)
        return replace(findings, tiles=replace(pooled, classes=classes, contested=tiles.contested | differs))
