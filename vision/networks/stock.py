"""Runs any oriented-box model that Ultralytics exported to ONNX, with no need of Ultralytics."""

from ast import literal_eval
from collections.abc import Iterator
from itertools import product
from math import ceil

import cv2
import numpy as np

from vision.geometry import Array, centres, from_axes
from vision.networks.encodings import OUT_OF_FRAME
from vision.networks.session import Session

# In pixels: about how wide tiles are in the views that a detector is given.
VIEW_TILE_PIXELS = 16
# Windows overlap by this many tile widths each way, so that every tile is whole in one of them.
_MARGIN_WIDTHS = 1.6
# Two zooms within this ratio show the model much the same.
_SAME_ZOOM = 1.3
# A small view shows a part of the photo, and at the input size its tiles would be huge.
_MOST_ZOOM = 2
# An end-to-end head picks its best 300 anchors, and fails on a picture that has fewer.
_LEAST_SIDE = 128
# A row of an end-to-end head, or of one with NMS built in: x, y, w, h, score, class, angle.
_ROW_LENGTH = 7


Boxes = tuple[Array, Array]  # corners and scores


class StockDetector:
    """`tile_pixels` is how wide the model saw tiles in training. Without it, two likely sizes are tried."""

    def __init__(self, session: Session, tile_pixels: float | None = None) -> None:
        self._session, self._tile_pixels = session, tile_pixels
        self._stride = int(session.metadata["stride"])
        self._trained_size = np.array(literal_eval(session.metadata["imgsz"])[::-1])
        batch, self._colours, height, _ = session.input.shape
        self._batch = batch if isinstance(batch, int) else 1
        self._takes_any_size = not isinstance(height, int)
        self._type = np.float16 if "float16" in session.input.type else np.float32

    def __call__(self, bgr: Array) -> Boxes:
        pixels = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB)
        found = [boxes for zoom in self._zooms(pixels) for boxes in self._search(pixels, zoom)]
        corners, scores = map(np.concatenate, zip(*found, strict=True))
        return corners, scores

    def _zooms(self, pixels: Array) -> list[float]:
        if self._tile_pixels:
            return [self._tile_pixels / VIEW_TILE_PIXELS]
        # A model that learnt from whole photos expects the whole view at its input size.
        to_fit = min(float((self._trained_size / pixels.shape[1::-1]).min()), _MOST_ZOOM)
        return [to_fit] if 1 / _SAME_ZOOM < to_fit < _SAME_ZOOM else [to_fit, 1]

    def _search(self, pixels: Array, zoom: float) -> Iterator[Boxes]:
        """A model with a fixed input size sees a larger picture through windows."""
        size = np.rint(np.multiply(pixels.shape[1::-1], zoom)).astype(int).clip(1)
        smoothing = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
        picture = cv2.resize(pixels, size.tolist(), interpolation=smoothing)
        whole_strides = -(-size.clip(_LEAST_SIDE) // self._stride) * self._stride
        window = whole_strides if self._takes_any_size else self._trained_size
        margin = min(_MARGIN_WIDTHS * VIEW_TILE_PIXELS * zoom, window.min() / 4)
        across, down = (_spans(whole, part, margin) for whole, part in zip(size, window, strict=True))
        for (left, *owned_across), (top, *owned_down) in product(across, down):
            part = picture[int(top) :, int(left) :][: window[1], : window[0]]
            outlines, scores = self._boxes_in(part, window)
            outlines += (left, top)
            low, high = np.transpose([owned_across, owned_down])
            owned = ((low <= centres(outlines)) & (centres(outlines) < high)).all(axis=1)
            yield outlines[owned] * (pixels.shape[1::-1] / size), scores[owned]

    def _boxes_in(self, part: Array, window: Array) -> Boxes:
        right, bottom = (window - part.shape[1::-1]).tolist()
        padded = cv2.copyMakeBorder(part, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME)
        if self._colours == 1:
            padded = cv2.cvtColor(padded, cv2.COLOR_RGB2GRAY)[..., None]
        planes = np.divide(padded.transpose(2, 0, 1), 255, dtype=self._type, order="C")
        answer = self._session(np.repeat(planes[None], self._batch, axis=0))[0][0]
        return boxes_from(answer.astype(float))


def boxes_from(answer: Array) -> Boxes:
    """A model that knows the faces shares its belief in a tile among them, so their scores are added up."""
    if answer.shape[1] == _ROW_LENGTH:
        # One box comes once for each class that it may be.
        boxes, box_of_row = np.unique(answer[:, [0, 1, 2, 3, 6]], axis=0, return_inverse=True)
        scores = np.bincount(box_of_row.ravel(), answer[:, 4])
    else:
        # The classic head has a column for each anchor: x, y, w, h, a score for each class, angle.
        boxes, scores = answer[[0, 1, 2, 3, -1]].T, answer[4:-1].sum(axis=0)
    cos, sin = np.cos(boxes[:, 4]), np.sin(boxes[:, 4])
    directions = np.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2)
    return from_axes(boxes[:, :2], directions * boxes[:, 2:4, None]), scores.clip(0, 1)


def _spans(whole: int, window: int, margin: float) -> list[tuple[float, float, float]]:
    """For each window along one side: where it starts, and between what bounds it answers for a tile."""
    count = 1 + max(0, ceil((whole - window) / (window - 2 * margin)))
    starts = np.linspace(0, max(0, whole - window), count).round()
    bounds = [-np.inf, *(starts[1:] + starts[:-1] + window) / 2, np.inf]
    return list(zip(starts, bounds[:-1], bounds[1:], strict=True))
