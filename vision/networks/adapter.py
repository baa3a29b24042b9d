"""Any other detector, made to answer as ours does: a function, an Ultralytics model, or its export."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from vision.geometry import Array, axes, centres, in_tile_frame
from vision.networks.detections import Detections
from vision.networks.detector import LEAST_SCORE, NO_MARKS, Detector, Marks, is_tile_shaped
from vision.networks.errors import ModelsError

# Takes a BGR picture, and gives corners (n, 4, 2) and scores (n,).
Find = Callable[[Array], tuple[Any, Any]]

_EXPECTED = "A detector must give (corners, scores): finite numbers of the shapes (n, 4, 2) and (n,)"
# Two outlines are of one tile if their centres lie within these shares of its width and its length.
_SAME_TILE = (0.3, 0.15)
_MOST_OUTLINES = 1000


def adapted(detector: Any) -> Detector:
    """Whichever class it gives a tile, the pip classifier says what that shows, and whether it is a back."""
    if task := getattr(detector, "task", None):
        if task != "obb":
            raise ModelsError(f"This is an Ultralytics '{task}' model. A detector's task must be 'obb'.")
        return partial(_detect, partial(_predict, detector))
    if not callable(detector):
        raise ModelsError(
            f"A detector is an Ultralytics oriented-box model or a function, not {type(detector).__name__}."
        )
    return partial(_detect, detector)


def _predict(model: Any, picture: Array) -> tuple[Array, Array]:
    boxes = model.predict(picture, conf=LEAST_SCORE, verbose=False)[0].obb.cpu().numpy()
    return boxes.xyxyxyxy, boxes.conf


def _detect(find: Find, pixels: Array) -> tuple[Detections, Marks]:
    corners, scores = _checked(find(cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)))
    # An outline begins with a short edge.
    across, along = np.linalg.norm(axes(corners), axis=2).T
    outlines = np.where((across > along)[:, None, None], np.roll(corners, 1, axis=1), corners)
    detections = Detections.of(outlines, scores)[(scores > LEAST_SCORE) & is_tile_shaped(outlines)]
    detections = detections[np.argsort(-detections.scores)[:_MOST_OUTLINES]]
    offsets = np.abs(in_tile_frame(detections.outlines, centres(detections.outlines)))
    repeats = np.triu((offsets < _SAME_TILE).all(axis=2), 1).any(axis=0)
    return detections[~repeats], NO_MARKS


def _checked(answer: Any) -> tuple[Array, Array]:
    try:
        corners, scores = (np.asarray(part, float) for part in answer)
    except (TypeError, ValueError):
        raise ModelsError(f"{_EXPECTED}. This one gave {type(answer).__name__}.") from None
    if not corners.size and not scores.size:
        return np.empty((0, 4, 2)), np.empty(0)
    if scores.ndim != 1 or corners.shape != (len(scores), 4, 2) or not np.isfinite(corners).all():
        raise ModelsError(f"{_EXPECTED}. This one gave {corners.shape} and {scores.shape}.")
    if not ((scores >= 0) & (scores <= 1)).all():
        raise ModelsError(f"A detector's scores must be from 0 to 1. This one gave up to {scores.max():g}.")
    return corners, scores
