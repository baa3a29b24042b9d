"""Chooses the crops that have most to teach. Most are soon too easy, and trying one costs far less."""

from collections import deque
from collections.abc import Iterator

import numpy as np
import torch
from numpy.random import Generator
from torch import nn

from vision.geometry import Array
from vision.networks.encodings import BACK, BLURRED, CLASS_COUNT, NOT_A_TILE
from vision.training.data.crops import Crops, mirrored
from vision.training.fit.loop import half_precision

CROPS_TO_TRY, _CROPS_TO_KEEP = 200, 80
# Past this, a miss is as likely to be a crop that nobody could read.
_LARGEST_MISS = 0.4
_ODDS_OF_AN_EASY_CROP = 0.025
# A blank crop could be any of these, so a mix-up among them is mostly no fault.
_FEATURELESS, _SHARE_FORGIVEN = [NOT_A_TILE, BACK, BLURRED], 0.95
# An easy crop stands for many that were passed over. In full, that weight would drown the hard ones.
_WEIGHT_POWER = 0.7
_BATCHES_BEFORE_A_REPEAT = 20


def hard_crops(rng: Generator, pips: nn.Module, batches: Iterator[Crops]) -> Iterator[Crops]:
    """The harder part of each batch. Finding it is dear, so it comes once more a little later, mirrored."""
    earlier = deque[Crops]()
    for crops in batches:
        odds = _ODDS_OF_AN_EASY_CROP + np.sqrt(_misses(pips, crops).clip(0, _LARGEST_MISS))
        kept = rng.choice(len(odds), _CROPS_TO_KEEP, replace=False, p=odds / odds.sum())
        passed_over = np.maximum(odds.mean() / odds[kept], _CROPS_TO_KEEP / len(odds))
        weights = passed_over.astype(np.float32) ** _WEIGHT_POWER
        hard = Crops(*(column[kept] for column in crops))._replace(weights=weights / weights.mean())
        yield hard
        earlier.append(mirrored(rng, hard))
        if len(earlier) > _BATCHES_BEFORE_A_REPEAT:
            yield earlier.popleft()


def _misses(pips: nn.Module, crops: Crops) -> Array:
    """For each crop, the probability that the classifier gives to wrong classes."""
    pips.eval()
    with torch.no_grad(), half_precision():
        logits = pips(torch.as_tensor(crops.pixels, device=next(pips.parameters()).device))
    pips.train()
    classes = logits[:, :CLASS_COUNT].cpu().softmax(dim=1).double().numpy()
    classes[np.arange(len(classes)), crops.classes] = 0
    featureless = np.flatnonzero(np.isin(crops.classes, _FEATURELESS))
    classes[featureless[:, None], _FEATURELESS] *= 1 - _SHARE_FORGIVEN
    return np.asarray(classes.sum(axis=1))
