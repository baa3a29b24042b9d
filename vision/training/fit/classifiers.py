"""The pip and colour classifiers. They share no weights, so each can check the other."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import (
    CLASS_COUNT,
    CROP_HEIGHT,
    CROP_WIDTH,
    FOREIGN,
    HIDDEN,
    NUDGE_SCALE,
    RED_COUNTS,
)
from vision.training.data.crops import NO_COLOUR, Crops

_COLOUR_CROPS = 32


class CropNet(nn.Module):
    """Takes 8-bit crops (n, h, w, 3). `layers` lists each convolution's channels, kernel and stride."""

    def __init__(self, layers: list[tuple[int, int, int]], hidden: int, outputs: int) -> None:
        super().__init__()
        steps: list[nn.Module] = []
        channels, cells = 3, CROP_HEIGHT * CROP_WIDTH
        for width, kernel, stride in layers:
            steps += [
                nn.Conv2d(channels, width, kernel, stride, (kernel - 1) // 2, bias=False),
                nn.BatchNorm2d(width),
                nn.ReLU(True),
            ]
            channels, cells = width, cells // stride**2
        dense = [nn.Linear(channels * cells, hidden, bias=False), nn.BatchNorm1d(hidden), nn.ReLU(True)]
        self.steps = nn.Sequential(*steps, nn.Flatten(), *dense, nn.Linear(hidden, outputs))

    def forward(self, crops: Tensor) -> Tensor:
        # Each crop is levelled by itself, since one tile may lie in glare and the next in shadow.
        values = crops.float().flatten(1)
        values = values - values.mean(dim=1, keepdim=True)
        values = values / ((values * values).mean(dim=1, keepdim=True).sqrt() + 3)
        answer: Tensor = self.steps(values.reshape(-1, CROP_HEIGHT, CROP_WIDTH, 3).permute(0, 3, 1, 2))
        return answer.float()


class Classifiers(nn.Module):
    """Both, to be trained on the same batches. The pip classifier also corrects the outline."""

    def __init__(self) -> None:
        super().__init__()
        pip_layers = [(32, 4, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (96, 3, 2), (96, 3, 1)]
        self.pips = CropNet(pip_layers, 160, CLASS_COUNT + 6)
        self.colour = CropNet([(16, 4, 2), (32, 3, 2), (32, 3, 2), (32, 3, 1)], 64, len(RED_COUNTS))


def classifier_loss(model: Classifiers, crops: Crops) -> Tensor:
    pixels, classes, red_classes, nudges, weights = map(torch.as_tensor, crops)
    logits, moves = model.pips(pixels).split([CLASS_COUNT, 6], dim=1)
    whole = (classes < HIDDEN) | (classes == FOREIGN)
    # Colour is the easier lesson, so a part of the batch will do.
    coloured = (red_classes != NO_COLOUR).nonzero()[:_COLOUR_CROPS, 0]
    surprises = functional.cross_entropy(logits, classes, reduction="none", label_smoothing=0.002)
    return (
        (surprises * weights).mean()
        + functional.cross_entropy(
            model.colour(pixels[coloured]), red_classes[coloured], label_smoothing=0.002
        )
        + 4 * functional.smooth_l1_loss(moves[whole] / NUDGE_SCALE, nudges[whole], beta=0.03)
    )
