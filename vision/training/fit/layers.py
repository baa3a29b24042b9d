"""The parts that the classifiers are built from."""

from torch import Tensor, nn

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


def levelled(pictures: Tensor, height: int, width: int) -> Tensor:
    """Each with the same brightness and contrast, since one tile may lie in glare and the next in shadow."""
    values = pictures.float().flatten(1)
    values = values - values.mean(dim=1, keepdim=True)
    values = values / ((values * values).mean(dim=1, keepdim=True).sqrt() + 3)
    return values.reshape(-1, height, width, 3)
