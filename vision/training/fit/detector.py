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

from vision.networks.encodings import AREA, CELL, FACE_DOWN, FACE_UP
from vision.training.data.views import Views

# Against the outlines of face-up tiles, which matter most.
_BACK_WEIGHT, _AREA_WEIGHT = 0.5, 0.5
# A smaller error counts for less and less. The classifier mends those, and they drown the rare large one.
_LARGE_ERROR = 0.9
# Without a loss of its own, a shape is learnt last, and every tile is outlined as if seen from overhead.
_SHAPE_WEIGHT = 5


def keep_ultralytics_offline() -> None:
    """Must run before Ultralytics is imported, or it sends analytics and installs packages."""
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")


class Detector(nn.Module):
    """Takes 8-bit pictures (n, h, w, 3); gives each cell's three logits and its outline code."""

    def __init__(self) -> None:
        super().__init__()
        keep_ultralytics_offline()
        from ultralytics.nn.modules import Conv
        from ultralytics.nn.tasks import DetectionModel

        self.yolo = DetectionModel(str(Path(__file__).with_suffix(".yaml")), verbose=False)
        # The stock box branch has 16 channels, too few to tell a tile's slant as well as its turn.
        layers = [Conv(channels, 32, 3, act=nn.ReLU()) for channels in (64, 32)]
        self.head.cv2[0] = nn.Sequential(*layers, nn.Conv2d(32, 8, 1))
        for layer in layers:
            layer.bn.eps, layer.bn.momentum = self.yolo.model[0].bn.eps, self.yolo.model[0].bn.momentum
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
        logits, codes = self.head.cv3[0](features), self.head.cv2[0](features)
        return logits.flatten(2).transpose(1, 2), codes.flatten(2).transpose(1, 2)


def detector_loss(model: nn.Module, views: Views) -> Tensor:
    pixels, outlined, excused, face_down, due_codes, area, area_weights = map(torch.as_tensor, views)
    logits, codes = (output.float() for output in model(pixels))
    errors = _outline_errors(codes[outlined], due_codes[outlined])
    # A cell's score is how well it draws the outline, so the best-placed cell wins.
    quality = torch.zeros_like(area)
    quality[outlined] = (1.15 - 0.4 * errors.detach()).clamp(0.25, 1)

    def surprise(channel: int, due: Tensor, weights: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            logits[..., channel], due, weights, reduction="sum"
        )

    scoring = surprise(FACE_UP, quality * ~face_down, (~excused).float())
    scoring += _BACK_WEIGHT * surprise(FACE_DOWN, quality * face_down, (~excused).float())
    scoring += _AREA_WEIGHT * surprise(AREA, area, area_weights)
    # Tiles too small to name only tell the scale; they must not outweigh the rest.
    width_in_pixels = due_codes[outlined][:, 2].exp() * 2 * CELL
    weights = (width_in_pixels / 12).clamp(max=1) * torch.where(face_down[outlined], _BACK_WEIGHT, 1)
    weights *= (errors.detach() / _LARGE_ERROR).clamp(max=1.5)
    shaping = (_shape_errors(codes[outlined], due_codes[outlined]) * ~face_down[outlined]).sum()
    return (scoring + 1.5 * (errors * weights).sum() + _SHAPE_WEIGHT * shaping) / outlined.sum().clamp(min=1)


def _shape_errors(codes: Tensor, due: Tensor) -> Tensor:
    """Those of each outline's slant and proportions, from which the table's plane is worked out."""

    def shape(code: Tensor) -> tuple[Tensor, Tensor]:
        across, along = functional.normalize(code[:, 3:5]), functional.normalize(code[:, 6:])
        return across[:, 0] * along[:, 1] - across[:, 1] * along[:, 0], code[:, 2] - code[:, 5]

    (slant, proportion), (due_slant, due_proportion) = shape(codes), shape(due)
    return (slant - due_slant).abs() / 2 + (proportion - due_proportion).abs()


def _outline_errors(codes: Tensor, due: Tensor) -> Tensor:
    """For each cell, the errors of its outline's place, size and direction, added up."""
    misses, width_in_cells = codes - due, due[:, 2].exp() * 2
    place = misses[:, :2].norm(dim=1) / width_in_cells * 2
    across = misses[:, 2].abs() + misses[:, 3:5].norm(dim=1) / 2
    along = misses[:, 5].abs() * 1.5 + misses[:, 6:].norm(dim=1)
    errors: Tensor = place + across + along
    return errors
