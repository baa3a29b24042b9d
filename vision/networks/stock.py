"""Any oriented-box model that Ultralytics exported to ONNX, made to answer as our own detector does."""

import re
from ast import literal_eval
from collections.abc import Iterator
from itertools import product
from math import ceil
from typing import NamedTuple

import cv2
import numpy as np

from vision.geometry import Array, centres, from_axes
from vision.networks.cells import as_cells
from vision.networks.encodings import FACE_DOWN, FACE_UP, OUT_OF_FRAME
from vision.networks.session import Session

# In pixels: about how wide tiles are in the views that a detector is given.
VIEW_TILE_PIXELS = 20
# Windows overlap by this many tile widths each way, so that every tile is whole in one of them.
_MARGIN_WIDTHS = 1.6
# Two zooms within this ratio show the model much the same.
_SAME_ZOOM = 1.3
# A small view shows a part of the photo, and at the input size its tiles would be huge.
_MOST_ZOOM = 2
# An end-to-end head picks its best 300 anchors, and fails on a picture that has fewer.
_LEAST_SIDE = 128
_LEAST_SCORE = 0.02
# Any other class is offered to the pip classifier as a tile, and it refuses what is none.
_A_BACK = re.compile(r"backs?|face.?down", re.IGNORECASE)
# A row of an end-to-end head, or of one with NMS built in: x, y, w, h, score, class, angle.
_ROW_LENGTH = 7


class Boxes(NamedTuple):
    outlines: Array
    scores: Array
    channels: Array  # FACE_UP or FACE_DOWN


class StockDetector:
    """`tile_pixels` is how wide the model saw tiles in training. Without it, two likely sizes are tried."""

    def __init__(self, session: Session, tile_pixels: float | None = None) -> None:
        self._session, self._tile_pixels = session, tile_pixels
        names = literal_eval(session.metadata["names"])
        self._is_back = np.array([bool(_A_BACK.fullmatch(str(names[key]))) for key in sorted(names)])
        self._stride = int(session.metadata["stride"])
        self._trained_size = np.array(literal_eval(session.metadata["imgsz"])[::-1])
        batch, self._colours, height, _ = session.input.shape
        self._batch = batch if isinstance(batch, int) else 1
        self._takes_any_size = not isinstance(height, int)
        self._type = np.float16 if "float16" in session.input.type else np.float32

    def __call__(self, pictures: Array) -> list[Array]:
        [pixels] = pictures
        found = [boxes for zoom in self._zooms(pixels) for boxes in self._search(pixels, zoom)]
        outlines, scores, channels = map(np.concatenate, zip(*found, strict=True))
        return as_cells(outlines, scores, channels, pixels.shape)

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
            outlines, scores, channels = self._boxes_in(part, window)
            outlines += (left, top)
            low, high = np.transpose([owned_across, owned_down])
            owned = ((low <= centres(outlines)) & (centres(outlines) < high)).all(axis=1)
            yield Boxes(outlines[owned] * (pixels.shape[1::-1] / size), scores[owned], channels[owned])

    def _boxes_in(self, part: Array, window: Array) -> Boxes:
        right, bottom = (window - part.shape[1::-1]).tolist()
        padded = cv2.copyMakeBorder(part, 0, bottom, 0, right, cv2.BORDER_CONSTANT, value=OUT_OF_FRAME)
        if self._colours == 1:
            padded = cv2.cvtColor(padded, cv2.COLOR_RGB2GRAY)[..., None]
        planes = np.divide(padded.transpose(2, 0, 1), 255, dtype=self._type, order="C")
        answer = self._session(np.repeat(planes[None], self._batch, axis=0))[0][0]
        return boxes_from(answer.astype(float), self._is_back)


def boxes_from(answer: Array, is_back: Array) -> Boxes:
    """A model that knows the faces shares its belief in a tile among them, so their scores are added up."""
    if answer.shape[1] == _ROW_LENGTH:
        # One box comes once for each class that it may be.
        boxes, box_of_row = np.unique(answer[:, [0, 1, 2, 3, 6]], axis=0, return_inverse=True)
        by_class = np.zeros((len(boxes), len(is_back)))
        np.add.at(by_class, (box_of_row.ravel(), answer[:, 5].astype(int)), answer[:, 4])
    else:
        # The classic head has a column for each anchor: x, y, w, h, a score for each class, angle.
        boxes, by_class = answer[[0, 1, 2, 3, -1]].T, answer[4:-1].T
    face_up, face_down = by_class @ ~is_back, by_class @ is_back
    scores = np.maximum(face_up, face_down).clip(max=1)
    kept = (scores > _LEAST_SCORE) & (boxes[:, 2:4] > 1).all(axis=1)
    channels = np.where(face_down > face_up, FACE_DOWN, FACE_UP)
    return Boxes(_outlines(boxes[kept]), scores[kept], channels[kept])


def _outlines(boxes: Array) -> Array:
    """Heads differ in which side they call the width, so the shorter one is taken."""
    sides, angles = boxes[:, 2:4], boxes[:, 4]
    angles = angles + np.pi / 2 * (sides[:, 0] > sides[:, 1])
    cos, sin = np.cos(angles), np.sin(angles)
    directions = np.stack([cos, sin, -sin, cos], axis=1).reshape(-1, 2, 2)
    return from_axes(boxes[:, :2], directions * np.sort(sides, axis=1)[..., None])


def _spans(whole: int, window: int, margin: float) -> list[tuple[float, float, float]]:
    """For each window along one side: where it starts, and between what bounds it answers for a tile."""
    count = 1 + max(0, ceil((whole - window) / (window - 2 * margin)))
    starts = np.linspace(0, max(0, whole - window), count).round()
    bounds = [-np.inf, *(starts[1:] + starts[:-1] + window) / 2, np.inf]
    return list(zip(starts, bounds[:-1], bounds[1:], strict=True))
