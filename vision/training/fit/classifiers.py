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
from vision.training.fit.layers import Layer, layers_for, levelled

_COLOUR_CROPS = 32


class CropNet(nn.Module):
    """Takes 8-bit crops (n, h, w, 3)."""

    def __init__(self, layers: list[Layer], hidden: int, outputs: int) -> None:
        super().__init__()
        self.steps = layers_for((CROP_HEIGHT, CROP_WIDTH, 3), layers, hidden, outputs)

    def forward(self, crops: Tensor) -> Tensor:
        answer: Tensor = self.steps(levelled(crops, CROP_HEIGHT, CROP_WIDTH).permute(0, 3, 1, 2))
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
