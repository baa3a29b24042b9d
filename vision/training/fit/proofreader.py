"""The proofreader: a deeper reader of faces, which learns by also marking every pip.

A face's name says little about which mark on it mattered. The map of its pips says so for each, and tells
a faint pip from a glint or an empty socket far sooner.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import CLASS_COUNT, FINE_HEIGHT, FINE_WIDTH, HIDDEN
from vision.training.data.fine_crops import MAP_CELL, FineCrops
from vision.training.fit.layers import convolution, layers_for, levelled

_MAP_WEIGHT = 20


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.steps = nn.Sequential(*convolution(channels, channels), *convolution(channels, channels)[:-1])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.steps(features), inplace=True)


class Proofreader(nn.Module):
    """Takes 8-bit fine crops (n, h, w, 3), and gives each one's logits."""

    def __init__(self) -> None:
        super().__init__()
        self.marks = nn.Sequential(
            *convolution(3, 32, kernel=4, stride=2),
            *convolution(32, 32),
            *convolution(32, 64, stride=2),
            _Residual(64),
        )
        self.pip_map = nn.Sequential(nn.Conv2d(64, MAP_CELL**2, 3, padding=1), nn.PixelShuffle(MAP_CELL))
        self.pattern = nn.Sequential(*convolution(64, 96, stride=2), _Residual(96))
        self.name = layers_for((FINE_HEIGHT // 8, FINE_WIDTH // 8, 96), [(48, 3, 1)], 160, CLASS_COUNT)

    def marks_in(self, crops: Tensor) -> Tensor:
        marks: Tensor = self.marks(levelled(crops, FINE_HEIGHT, FINE_WIDTH).permute(0, 3, 1, 2))
        return marks

    def named(self, marks: Tensor) -> Tensor:
        logits: Tensor = self.name(self.pattern(marks))
        return logits.float()

    def forward(self, crops: Tensor) -> Tensor:
        return self.named(self.marks_in(crops))


def proofreader_loss(model: Proofreader, crops: FineCrops) -> Tensor:
    pixels, classes, pip_maps = map(torch.as_tensor, crops)
    marks = model.marks_in(pixels)
    naming = functional.cross_entropy(model.named(marks), classes, label_smoothing=0.001)
    # Nothing says which pips of a hidden tile show.
    whole = classes != HIDDEN
    map_logits = model.pip_map(marks).float()[whole, 0]
    mapping = functional.binary_cross_entropy_with_logits(map_logits, pip_maps[whole])
    return naming + _MAP_WEIGHT * mapping
