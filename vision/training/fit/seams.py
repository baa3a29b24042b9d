"""The seam finder. A bar looks much like a seam, so it is shown what bar the set has, if any."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.geometry import Array
from vision.networks.encodings import SQUARE_SIDE
from vision.training.fit.layers import layers_for, levelled


class SeamFinder(nn.Module):
    """Takes 8-bit crops (n, 2 * h, w, 3): each square above its sample."""

    def __init__(self) -> None:
        super().__init__()
        layers = [(24, 4, 2), (32, 3, 2), (32, 3, 1), (48, 3, 2), (64, 3, 2)]
        self.steps = layers_for((SQUARE_SIDE, SQUARE_SIDE, 6), layers, 96, 1)

    def forward(self, crops: Tensor) -> Tensor:
        """It scores each square both ways, so that turning one only changes the sign of the answer."""
        square, sample = (
            levelled(one, SQUARE_SIDE, SQUARE_SIDE).permute(0, 3, 1, 2).contiguous()
            for one in (crops[:, :SQUARE_SIDE], crops[:, SQUARE_SIDE:])
        )
        both_ways = torch.cat([torch.cat([one, sample], dim=1) for one in (square, square.transpose(2, 3))])
        scores: Tensor = self.steps(both_ways).float().reshape(2, -1, 1)
        return scores[0] - scores[1]


def seam_loss(model: SeamFinder, crops: Array) -> Tensor:
    """In these crops every seam runs down."""
    return -functional.logsigmoid(model(torch.as_tensor(crops))).mean()
