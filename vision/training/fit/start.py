"""Gives a network the weights of an earlier run, whose layers may have had fewer channels."""

from pathlib import Path

from safetensors.torch import load_file
from torch import Tensor, nn


def start_from(model: nn.Module, path: Path) -> None:
    """New channels stay random, and no old one listens to them yet, so the answers are the earlier ones.

    Where layers are concatenated, only the last may have grown.
    """
    own = model.state_dict()
    earlier = {name: _widened(weight, own.get(name, weight)) for name, weight in load_file(path).items()}
    model.load_state_dict(earlier)


def _widened(weight: Tensor, random: Tensor) -> Tensor:
    if weight.ndim == 0 or weight.ndim != random.ndim or weight.numel() >= random.numel():
        return weight
    wide = random.clone()
    wide[: len(weight)] = 0
    wide[tuple(map(slice, weight.shape))] = weight
    return wide
