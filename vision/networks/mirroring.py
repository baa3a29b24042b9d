"""Networks that also see each picture's three mirror images, and average their answers.

They learnt from all four alike, yet seldom err the same way in each. It takes four times as long.
"""

from dataclasses import replace
from functools import partial

import numpy as np

from vision.geometry import Array
from vision.networks.encodings import AREA, CELL, CLASS_COUNT, WIDE_HEIGHT, mirrored_codes, mirrored_nudges
from vision.networks.runtime import Networks, sigmoid
from vision.networks.session import Network
from vision.networks.stock import StockDetector

# The direction in which columns are taken, and rows.
_MIRRORS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


def can_be_mirrored(networks: Networks) -> bool:
    """A stock detector gives each tile to one cell, which need not be the same in a mirror image."""
    return not isinstance(networks.detector, StockDetector)


def with_mirrors(networks: Networks) -> Networks:
    return replace(
        networks,
        detector=partial(_detect, networks.detector),
        pips=partial(_read_pips, networks.pips),
        clutter=partial(_compare, networks.clutter) if networks.clutter else None,
        proofreader=partial(_proofread, networks.proofreader) if networks.proofreader else None,
    )


def pips_without_mirrors(networks: Networks) -> Network:
    """The pip classifier as it was loaded, for work that is not worth four looks."""
    pips = networks.pips
    return pips.args[0] if isinstance(pips, partial) and pips.func is _read_pips else pips


def _mirrored(pictures: Array, across: int, along: int) -> Array:
    return np.ascontiguousarray(pictures[:, ::along, ::across])


def _detect(detector: Network, views: Array) -> list[Array]:
    count, height, width, _ = views.shape
    all_logits, all_codes = [], []
    for mirror in _MIRRORS:
        answers = detector(_mirrored(views, *mirror))
        logits, codes = (one.reshape(count, height // CELL, width // CELL, -1) for one in answers)
        all_logits.append(_mirrored(logits, *mirror))
        all_codes.append(mirrored_codes(_mirrored(codes, *mirror), *mirror))
    # A cell's outline means nothing in an image where it sees no tile.
    weights = sigmoid(np.max(np.array(all_logits)[..., :AREA], axis=-1, keepdims=True)) + 1e-6
    codes = (weights * all_codes).sum(axis=0) / weights.sum(axis=0)
    return [one.reshape(count, -1, one.shape[-1]) for one in (np.mean(all_logits, axis=0), codes)]


def _read_pips(pips: Network, crops: Array) -> list[Array]:
    answers = []
    for mirror in _MIRRORS:
        logits, nudges = np.split(pips(_mirrored(crops, *mirror))[0], [CLASS_COUNT], axis=1)
        answers.append(np.hstack([logits, mirrored_nudges(nudges, *mirror)]))
    return [np.mean(answers, axis=0)]


def _compare(clutter: Network, pairs: Array) -> list[Array]:
    """The place stays above its sample."""
    crops = pairs.reshape(-1, WIDE_HEIGHT, *pairs.shape[2:])
    answers = [clutter(_mirrored(crops, *mirror).reshape(pairs.shape))[0] for mirror in _MIRRORS]
    return [np.mean(answers, axis=0)]


def _proofread(proofreader: Network, crops: Array) -> list[Array]:
    return [np.mean([proofreader(_mirrored(crops, *mirror))[0] for mirror in _MIRRORS], axis=0)]
