"""Whether a set has its red pips, and what they then add. A home-made set may have none, or only some."""

from dataclasses import replace

import numpy as np

from scorer.tiles import FACES, Tile
from vision.networks.detections import Detections, normalised
from vision.networks.encodings import HIDDEN, RED_CLASS

# What a painted set has red: the ones, the fours and the double six. A maker may leave out any of them.
_KINDS_WITH_RED = np.array(
    [[1 in (one.high, one.low), 4 in (one.high, one.low), one == Tile(6, 6)] for one in FACES]
)
# A face is taken without asking at this calibrated probability. If it lacks its red, the paint is at fault.
SURE = 0.98
_SOME_RED = 0.1


def is_painted(tiles: Detections) -> bool:
    """Whether most of the faces that call for red pips show them, and no kind of them was left out."""
    faces = tiles.faces.argmax(axis=1)
    shows_its_red = tiles.reds[np.arange(len(tiles)), RED_CLASS[faces]]
    lead = (shows_its_red - tiles.reds[:, 0]) @ (1 - tiles.hidden)
    of_each_kind = _KINDS_WITH_RED[faces].T & (tiles.hidden < 0.5)
    left_out = (of_each_kind @ (tiles.faces.max(axis=1) > SURE)) & ~(
        of_each_kind @ (shows_its_red > _SOME_RED)
    )
    return bool(lead > 0 and not left_out.any())


def with_colour(tiles: Detections, weight: float) -> Detections:
    """Painted tiles, with their faces weighed by the colour classifier's count too."""
    classes = tiles.classes.copy()
    odds = normalised(tiles.faces * tiles.reds[:, RED_CLASS] ** weight)
    classes[:, :HIDDEN] = odds * classes[:, :HIDDEN].sum(axis=1, keepdims=True)
    return replace(tiles, classes=classes)
