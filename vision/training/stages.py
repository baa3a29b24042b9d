"""Draws the manual's picture of recognition: python -m vision.training.stages docs/stages.webp."""

import sys
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from vision.geometry import Array
from vision.inspection import inspect_photo
from vision.networks.detections import Detections
from vision.networks.detector import Marks
from vision.networks.runtime import load_networks
from vision.photos.photo import Photo
from vision.training.render.rounds import Conditions, Table

_PANEL, _CROPS_A_ROW = (560, 420), 7


def main(path: str) -> None:
    table = Table(np.random.default_rng(5), Conditions(3, "ivory", "oblong", "even", 42, chair=True))
    table.cloth = np.full((8, 8, 3), (30, 95, 70), np.uint8)
    networks, views = load_networks(), list[Array]()

    def outlining(view: Array) -> tuple[Detections, Marks]:
        detections, marks = networks.detector(view)
        outlines = detections.outlines[detections.scores > 0.5].astype(np.int32)
        views.append(cv2.polylines(view.copy(), list(outlines), True, (255, 60, 160), 2))
        return detections, marks

    inspection = inspect_photo(Photo(table.photograph().jpeg), replace(networks, detector=outlining))
    crops = Image.new("RGB", _PANEL)
    for number, find in enumerate(one for one in inspection.finds if one.fate == "tile"):
        x, y = 14 + number % _CROPS_A_ROW * 78, 44 + number // _CROPS_A_ROW * 126
        crops.paste(Image.fromarray(find.crop).resize((50, 100)), (x, y))
        ImageDraw.Draw(crops).text((x + 12, y + 101), find.likeliest[0][0], font_size=18)
    panels = {
        "1 First look": Image.fromarray(views[0]),
        "2 From overhead": Image.fromarray(views[1]),
        "3 Identify": crops,
        "4 Lay out": Image.fromarray(inspection.examination.reading.plot()[..., ::-1]),
    }
    sheet = Image.new("RGB", (2 * _PANEL[0], 2 * _PANEL[1]))
    for number, (title, panel) in enumerate(panels.items()):
        x, y = number % 2 * _PANEL[0], number // 2 * _PANEL[1]
        sheet.paste(ImageOps.pad(panel, _PANEL), (x, y))
        ImageDraw.Draw(sheet).text((x + 12, y + 8), title, font_size=24, stroke_width=3, stroke_fill="black")
    sheet.save(path, quality=80)


if __name__ == "__main__":
    main(sys.argv[1])
