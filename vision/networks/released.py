"""Networks of version 1.0, made to answer as today's do. They know no backs, blurs or foreign dominoes."""

import numpy as np

from vision.geometry import Array, from_axes
from vision.networks.cells import NEVER, area_logits
from vision.networks.encodings import AREA, CELL, CLASS_COUNT, FACE_UP, NOT_A_TILE, decode_axes
from vision.networks.session import Network

# The 21 faces, hidden and not a tile, in today's order. The six numbers of a nudge follow.
_CLASSES = NOT_A_TILE + 1
PIP_OUTPUTS = _CLASSES + 6


def released_detector(network: Network, pixels: Array) -> list[Array]:
    """It gives one logit for each cell, and the same outline code."""
    [face_up], [codes] = network(pixels)
    rows, columns = pixels.shape[1] // CELL, pixels.shape[2] // CELL
    firm = np.flatnonzero(face_up > 0)
    middles = (np.column_stack([firm % columns, firm // columns]) + 0.5 + codes[firm, :2]) * CELL
    logits = np.full((len(face_up), AREA + 1), NEVER)
    logits[:, FACE_UP] = face_up
    logits[:, AREA] = area_logits(from_axes(middles, decode_axes(codes[firm, 2:])), rows, columns)
    return [logits[None], codes[None]]


def released_pips(network: Network, crops: Array) -> list[Array]:
    [answers] = network(crops)
    return [np.insert(answers, [_CLASSES] * (CLASS_COUNT - _CLASSES), NEVER, axis=1)]
