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


def blend_with(model: nn.Module, path: Path, share: float) -> None:
    """Mixes this share of the earlier weights back in.

    After a short further run, the two ends err on different scenes, and a network between them errs less
    than either. A network that has grown since is left as it is.
    """
    own, earlier = model.state_dict(), load_file(path)
    if all(weight.shape == own[name].shape for name, weight in earlier.items()):
        for name, weight in own.items():
            if weight.is_floating_point():
                weight.lerp_(earlier[name], share)


def _widened(weight: Tensor, random: Tensor) -> Tensor:
    if weight.ndim == 0 or weight.ndim != random.ndim or weight.numel() >= random.numel():
        return weight
    wide = random.clone()
    wide[: len(weight)] = 0
    wide[tuple(map(slice, weight.shape))] = weight
    return wide
