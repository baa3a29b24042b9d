"""Pools what several looks made of each tile, for as long as nothing has touched it."""

from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from vision.geometry import Array
from vision.live.tracking import Pinned, Tracker
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.findings import Findings
from vision.tiles.pooling import same_outlines

_LOOKS_KEPT = 4


@dataclass(frozen=True, eq=False)
class _Look:
    time: float
    tiles: list[Sighting]
    outlines: Pinned


class Evidence:
    def __init__(self) -> None:
        self._looks = deque[_Look](maxlen=_LOOKS_KEPT)

    def pooled_with(self, time: float, findings: Findings, tracker: Tracker) -> Findings:
        """Only tiles that this look has found are in it, so nothing outlives its deal."""
        outlines = outlines_of(findings.tiles) / max(findings.size)
        untouched_since = [tracker.last_change_within(outline) for outline in outlines]
        earlier: list[list[Sighting]] = [[] for _ in findings.tiles]
        for look in self._looks:
            old_outlines = look.outlines.seen_from(tracker.pose)
            if old_outlines is None:
                continue
            for new, old in np.argwhere(same_outlines(outlines, old_outlines)):
                if untouched_since[new] <= look.time:
                    earlier[new].append(look.tiles[old])
        self._looks.append(_Look(time, findings.tiles, Pinned(outlines, tracker.pose)))
        return replace(findings, tiles=list(map(_pooled, findings.tiles, earlier)))


def _pooled(now: Sighting, earlier: list[Sighting]) -> Sighting:
    alike = [now, *earlier]
    pooled = replace(
        now,
        classes=_geometric_mean([one.classes for one in alike]),
        reds=_geometric_mean([one.reds for one in alike]),
    )
    # The tile may have been changed between two frames, so the past can raise a doubt but never name a face.
    return pooled if pooled.likeliest_face == now.likeliest_face else replace(now, contested=True)


def _geometric_mean(probabilities: list[Array]) -> Array:
    """A mean, not a product: frames of one scene share their errors, so repeating a guess proves nothing."""
    odds = np.exp(np.log(np.array(probabilities) + 1e-12).mean(axis=0))
    return np.asarray(odds / odds.sum())
