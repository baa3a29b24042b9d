"""The parts that the classifiers are built from."""

from torch import Tensor, nn
from torch.nn import functional

Layer = tuple[int, int, int]  # a convolution's channels, kernel and stride


def convolution(channels: int, width: int, kernel: int = 3, stride: int = 1) -> list[nn.Module]:
    return [
        nn.Conv2d(channels, width, kernel, stride, (kernel - 1) // 2, bias=False),
        nn.BatchNorm2d(width),
        nn.ReLU(True),
    ]


def layers_for(shape: tuple[int, int, int], layers: list[Layer], hidden: int, outputs: int) -> nn.Sequential:
    """For pictures of this height, width and depth: the convolutions, and then two dense layers."""
    steps: list[nn.Module] = []
    cells, channels = shape[0] * shape[1], shape[2]
    for width, kernel, stride in layers:
        steps += convolution(channels, width, kernel, stride)
        channels, cells = width, cells // stride**2
    dense = [nn.Linear(channels * cells, hidden, bias=False), nn.BatchNorm1d(hidden), nn.ReLU(True)]
    return nn.Sequential(*steps, nn.Flatten(), *dense, nn.Linear(hidden, outputs))


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.steps = nn.Sequential(*convolution(channels, channels), *convolution(channels, channels)[:-1])

    def forward(self, features: Tensor) -> Tensor:
        return functional.relu(features + self.steps(features), inplace=True)


def levelled(crops: Tensor, size: tuple[int, int]) -> Tensor:
    """As planes of one brightness and contrast, since one tile may lie in glare and the next in shadow."""
    values = crops.float().flatten(1)
    values = values - values.mean(dim=1, keepdim=True)
    values = values / ((values * values).mean(dim=1, keepdim=True).sqrt() + 3)
    return values.reshape(-1, size[1], size[0], 3).permute(0, 3, 1, 2)
