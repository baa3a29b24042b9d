"""The geometry of the page's pictures. The templates turn it into SVG."""

from daling.phone.drawing.chart import CHART_HEIGHT, CHART_WIDTH
from daling.phone.drawing.labels import frame, place_labels
from daling.phone.drawing.marks import outline, window
from daling.phone.drawing.pips import pips

__all__ = ["CHART_HEIGHT", "CHART_WIDTH", "frame", "outline", "pips", "place_labels", "window"]
