"""The Ultralytics YOLO tile detector and its loss.

The stock losses fit rectangles, or corners in a fixed order. A tilted tile is no rectangle, and a half
turn swaps its corners, so the loss here is the project's own.
"""

import os
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import CELL
from vision.training.examples import Views


def keep_ultralytics_offline() -> None:
    """Must run before Ultralytics is imported, or it sends analytics and installs packages."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")


class Detector(nn.Module):
    """Takes 8-bit pictures (n, h, w, 3); gives each cell's score logit and outline code."""

    def __init__(self) -> None:
        super().__init__()
        keep_ultralytics_offline()
        from ultralytics.nn.tasks import DetectionModel

        self.yolo = DetectionModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        self.head.cv2[0][-1].bias.data.zero_()
        self.head.cv3[0][-1].bias.data.fill_(-3)

    @property
    def head(self) -> Any:
        return self.yolo.model[-1]

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        features = pixels.permute(0, 3, 1, 2).float() / 64 - 1.5
        earlier: list[Tensor] = []
        for layer in self.yolo.model[:-1]:
            features = layer(features if layer.f == -1 else [earlier[source] for source in layer.f])
            earlier.append(features)
        return self.head.cv3[0](features).flatten(1), self.head.cv2[0](features).flatten(2).transpose(1, 2)


def detector_loss(model: nn.Module, views: Views) -> Tensor:
    logits, codes = (output.float() for output in model(torch.from_numpy(views.pixels)))
    owned, due = torch.from_numpy(views.owned), torch.from_numpy(views.outlines)
    positive = owned > 0
    misses, due = codes[positive] - due[positive], due[positive]
    width_in_cells = due[:, 2].exp() * 2
    errors = torch.stack(
        [
            misses[:, :2].norm(dim=1) / width_in_cells * 2,
            misses[:, 2].abs(),
            misses[:, 3:5].norm(dim=1) / 2,
            misses[:, 5].abs() * 1.5,
            misses[:, 6:].norm(dim=1),
        ]
    ).sum(dim=0)
    # A cell's score is how well it draws the outline, so the best-placed cell wins.
    quality = torch.zeros_like(logits)
    quality[positive] = (1.15 - 0.4 * errors.detach()).clamp(0.25, 1)
    scoring = functional.binary_cross_entropy_with_logits(logits, quality, reduction="none")
    # Tiles too small to name only tell the scale; they must not outweigh the rest.
    weights = (width_in_cells * CELL / 12).clamp(max=1)
    total: Tensor = (scoring[owned >= 0].sum() + 1.5 * (errors * weights).sum()) / positive.sum().clamp(min=1)
    return total
