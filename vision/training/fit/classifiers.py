"""The pip and colour classifiers. They share no weights, so each can check the other."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import CLASS_COUNT, FOREIGN, HIDDEN, NUDGE_SCALE, RED_COUNTS, TILE_IN_CROP
from vision.training.data.crops import NO_COLOUR, Crops
from vision.training.fit.layers import Layer, Residual, convolution, layers_for, levelled

_COLOUR_CROPS = 32
_PIP_OUTPUTS = CLASS_COUNT + 6
# The map of pips has a cell for each 2 by 2 pixels of the crop, and a pip is a blur of this many pixels.
_MAP_CELL, _PIP_BLUR = 2, 1.6
_MAP_WEIGHT, _NUDGE_WEIGHT = 8, 4


class PlainNet(nn.Module):
    """Takes 8-bit crops (n, h, w, 3)."""

    size = (32, 64)

    def __init__(self, layers: list[Layer], hidden: int, outputs: int) -> None:
        super().__init__()
        self.steps = layers_for((self.size[1], self.size[0], 3), layers, hidden, outputs)

    def forward(self, crops: Tensor) -> Tensor:
        answer: Tensor = self.steps(levelled(crops, self.size))
        return answer.float()


class PipNet(nn.Module):
    """A deeper one, which learns by also marking every pip on a map.

    A face's name says little about which mark on it mattered. The map says so for each, and tells a faint
    pip from a glint or an empty socket far sooner.
    """

    size = (40, 80)

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(
            *convolution(3, 32, kernel=4, stride=2),
            *convolution(32, 32),
            *convolution(32, 64, stride=2),
            Residual(64),
        )
        self.pip_map = nn.Sequential(nn.Conv2d(64, _MAP_CELL**2, 3, padding=1), nn.PixelShuffle(_MAP_CELL))
        self.pattern = nn.Sequential(*convolution(64, 96, stride=2), Residual(96))
        self.name = layers_for((self.size[1] // 8, self.size[0] // 8, 96), [(48, 3, 1)], 224, _PIP_OUTPUTS)

    def marks_in(self, crops: Tensor) -> Tensor:
        marks: Tensor = self.marks(levelled(crops, self.size))
        return marks

    def named(self, marks: Tensor) -> Tensor:
        answer: Tensor = self.name(self.pattern(marks))
        return answer.float()

    def forward(self, crops: Tensor) -> Tensor:
        return self.named(self.marks_in(crops))


class Classifiers(nn.Module):
    """Both, to be trained on the same batches. The pip classifier also corrects the outline."""

    def __init__(self, start: Path | None = None) -> None:
        """The pip classifier is of the kind that the models folder `start` holds."""
        super().__init__()
        self.pips: PipNet | PlainNet = PipNet()
        if start and "steps.0.weight" in load_file(start / "pips.safetensors"):
            layers = [(32, 4, 2), (32, 3, 1), (64, 3, 2), (64, 3, 1), (96, 3, 2), (96, 3, 1)]
            self.pips = PlainNet(layers, 160, _PIP_OUTPUTS)
        self.colour = PlainNet([(16, 4, 2), (32, 3, 2), (32, 3, 2), (32, 3, 1)], 64, len(RED_COUNTS))


def classifier_loss(model: Classifiers, crops: Crops) -> Tensor:
    pixels, classes, red_classes, nudges, pips, weights = map(torch.as_tensor, crops)
    whole = (classes < HIDDEN) | (classes == FOREIGN)
    if isinstance(model.pips, PipNet):
        marks = model.pips.marks_in(pixels)
        answers = model.pips.named(marks)
        # Nothing says which pips of a hidden tile show, or where those of a photographed one lie.
        known = whole & pips.isfinite().flatten(1).any(dim=1)
        loss = _MAP_WEIGHT * _map_loss(model.pips.pip_map(marks).float()[known, 0], pips[known])
    else:
        answers, loss = model.pips(pixels), pixels.new_zeros((), dtype=torch.float32)
    logits, moves = answers[:, :CLASS_COUNT], answers[:, CLASS_COUNT:]
    surprises = functional.cross_entropy(logits, classes, reduction="none", label_smoothing=0.001)
    loss += (surprises * weights).mean()
    loss += _NUDGE_WEIGHT * functional.smooth_l1_loss(moves[whole] / NUDGE_SCALE, nudges[whole], beta=0.03)

    # Colour is the easier lesson, so a part of the batch will do.
    coloured = (red_classes != NO_COLOUR).nonzero()[:_COLOUR_CROPS, 0]
    planes = pixels[coloured].permute(0, 3, 1, 2).float()
    smaller = functional.interpolate(planes, model.colour.size[::-1], mode="bilinear").permute(0, 2, 3, 1)
    return loss + functional.cross_entropy(
        model.colour(smaller), red_classes[coloured], label_smoothing=0.002
    )


def _map_loss(logits: Tensor, pips: Tensor) -> Tensor:
    def nearness(axis: int) -> Tensor:
        """For each pip, of each column or row of cells."""
        side = PipNet.size[axis]
        cells = torch.arange(1, side, _MAP_CELL, device=pips.device) - side / 2
        offsets = cells - pips[..., axis, None] * float(TILE_IN_CROP[axis] * side)
        return torch.exp(-((offsets / _PIP_BLUR) ** 2) / 2).nan_to_num()

    due = (nearness(1).transpose(1, 2) @ nearness(0)).float().clamp(0, 1)
    return functional.binary_cross_entropy_with_logits(logits, due, reduction="sum") / max(due.numel(), 1)
