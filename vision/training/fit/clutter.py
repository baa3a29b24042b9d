"""The clutter classifier. It tells dominoes from other things by comparing them with one of the set."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import ON_A_BACK, WIDE_HEIGHT, WIDE_WIDTH
from vision.training.data.wide_crops import WideCrops
from vision.training.fit.layers import layers_for, levelled


class ClutterNet(nn.Module):
    """Takes 8-bit wide crops (n, 2 * h, w, 3): each place above its sample."""

    def __init__(self) -> None:
        super().__init__()
        layers = [(32, 4, 2), (64, 3, 2), (64, 3, 1), (96, 3, 2), (96, 3, 1), (96, 3, 2)]
        self.steps = layers_for((WIDE_HEIGHT, WIDE_WIDTH, 9), layers, 128, ON_A_BACK + 1)

    def forward(self, crops: Tensor) -> Tensor:
        place, sample = crops[:, :WIDE_HEIGHT].float(), crops[:, WIDE_HEIGHT:].float()
        # Levelling shows the shapes in any light, but hides how the two differ in shade.
        unlike = (place - sample) / (place + sample + 16) * 3
        shapes = [levelled(one, WIDE_HEIGHT, WIDE_WIDTH) for one in (place, sample)]
        # Joining whole planes is several times quicker than joining each pixel's channels.
        planes = torch.cat([one.permute(0, 3, 1, 2).contiguous() for one in (*shapes, unlike)], dim=1)
        answer: Tensor = self.steps(planes)
        return answer.float()


def clutter_loss(model: ClutterNet, crops: WideCrops) -> Tensor:
    pixels, classes = map(torch.as_tensor, crops)
    return functional.cross_entropy(model(pixels), classes)
