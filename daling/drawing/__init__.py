"""The geometry of both screens' pictures. Their templates turn it into SVG."""

from daling.drawing.chart import CHART_HEIGHT, CHART_WIDTH
from daling.drawing.labels import frame, main_photo, place_labels
from daling.drawing.marks import outline, stood_upright, window
from daling.drawing.pips import pips

__all__ = [
    "CHART_HEIGHT",
    "CHART_WIDTH",
    "frame",
    "main_photo",
    "outline",
    "pips",
    "place_labels",
    "stood_upright",
    "window",
]
