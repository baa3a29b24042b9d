"""The scout. It sees too little to read a tile, and enough at once to know a hand by its three groups."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.networks.encodings import STAKES
from vision.training.data.hand_views import HandViews
from vision.training.fit.layers import convolution

_WIDTH = 96
_STAKES_WEIGHT = 0.5


class Scout(nn.Module):
    """Takes 8-bit views (n, 1 + h, w, 3), each below its swatch; gives each cell's logits."""

    def __init__(self, outputs: int = STAKES + 1) -> None:
        super().__init__()
        self.near = nn.Sequential(
            nn.Conv2d(6, 32, 6, stride=4, padding=1, bias=False),
            nn.BatchNorm2d(32),
            nn.ReLU(True),
            *convolution(32, 32),
            *convolution(32, 64, stride=2),
            *convolution(64, 64),
            *convolution(64, _WIDTH, stride=2),
        )
        # Together these take in 23 widths, which is more than the loosest hand.
        self.far = nn.ModuleList(_spread_convolution(step) for step in (1, 2, 1))
        self.head = nn.Sequential(*convolution(_WIDTH, _WIDTH, 1), nn.Conv2d(_WIDTH, outputs, 1))

    def forward(self, pixels: Tensor) -> Tensor:
        view, colour = pixels[:, 1:].float(), pixels[:, :1].float()
        unlike = (view - colour) / (view + colour + 16) * 3
        # This stretches the darkest shades and the palest, so that a tile in shadow or glare stands out.
        shades = torch.log((view + 4) / (275 - view)) * 0.8 + 0.4
        features = self.near(torch.cat([shades, unlike], dim=3).permute(0, 3, 1, 2))
        for step in self.far:
            features = features + step(features)
        logits: Tensor = self.head(features)
        return logits.flatten(2).transpose(1, 2).float()


class Sentry(Scout):
    """It has no output for stakes."""

    def __init__(self) -> None:
        super().__init__(STAKES)


def _spread_convolution(step: int) -> nn.Module:
    spread = nn.Conv2d(_WIDTH, _WIDTH, 3, padding=step, dilation=step, bias=False)
    return nn.Sequential(spread, nn.BatchNorm2d(_WIDTH), nn.ReLU(True))


def window_losses(model: Scout, views: HandViews) -> Tensor:
    pixels, classes, weights, stakes = map(torch.as_tensor, views)
    logits = model(pixels)
    of_hands = functional.cross_entropy(logits[..., :STAKES].transpose(1, 2), classes, reduction="none")
    of_stakes = functional.binary_cross_entropy_with_logits(
        logits[..., STAKES:], stakes.nan_to_num(), weight=stakes.isfinite().float(), reduction="none"
    )
    return (of_hands * weights).sum(dim=1) + of_stakes.sum(dim=(1, 2)) * _STAKES_WEIGHT


def scout_loss(model: Scout, views: HandViews) -> Tensor:
    return window_losses(model, views).mean()
