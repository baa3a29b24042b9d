"""Picks the windows that a scout has most to learn from. Most show only bare table or a plain hand."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial

import numpy as np
import torch

from vision.training.data.hand_views import HandViews, mirrored
from vision.training.fit.loop import half_precision
from vision.training.fit.scout import Scout, window_losses

TRIED_FOR_EACH_KEPT = 3
# This share is taken as it comes, so that the model does not forget what is usual.
_UNCHOSEN = 1 / 6
_BATCHES_BEFORE_A_REPEAT = 8


def hard_windows(model: Scout, batches: Iterator[HandViews]) -> Iterator[HandViews]:
    """A copy of the model judges each batch on another core, while the model learns from the one before."""
    judge = deepcopy(model).cpu().eval()

    def hardest() -> HandViews:
        views = next(batches)
        with torch.no_grad(), half_precision():
            losses = window_losses(judge, views).numpy()
        size = len(losses) // TRIED_FOR_EACH_KEPT
        losses[: round(size * _UNCHOSEN)] = np.inf
        chosen = np.argsort(-losses)[:size]
        return HandViews(*(column[chosen] for column in views))

    with ThreadPoolExecutor(1, initializer=partial(torch.set_num_threads, torch.get_num_threads())) as pool:
        coming, earlier = pool.submit(hardest), deque[HandViews]()
        while True:
            ready, coming = coming, pool.submit(hardest)
            earlier.append(ready.result())
            yield earlier[-1]
            # Finding them takes twice as long as learning from them, so each comes again a little later.
            if len(earlier) > _BATCHES_BEFORE_A_REPEAT:
                yield mirrored(earlier.popleft())
