"""The Muon optimiser: momentum, with each update made close to orthogonal.

torch's own takes only matrices, not a convolution's kernels, and works in bfloat16. On a CPU without those
instructions it is half as fast.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.95
# Five rounds of this polynomial, from Keller Jordan's Muon, bring every singular value near 1.
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.775, 2.0315
# The root mean square of an AdamW update, matched so that both can share one learning rate.
_UPDATE_SIZE = 0.2


class Muon(torch.optim.Optimizer):
    def __init__(self, kernels: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(kernels, {"lr": 0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for kernel in group["params"]:
            if kernel.grad is None:
                continue
            trend = self.state[kernel].setdefault("trend", torch.zeros_like(kernel))
            trend.lerp_(kernel.grad, 1 - _MOMENTUM)
            update = _orthogonal(kernel.grad.lerp(trend, _MOMENTUM).flatten(1))
            kernel *= 1 - group["lr"] * group["weight_decay"]
            kernel -= group["lr"] * _UPDATE_SIZE * max(update.shape) ** 0.5 * update.reshape(kernel.shape)


def _orthogonal(matrix: Tensor) -> Tensor:
    if len(matrix) > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = _LINEAR * matrix + (_CUBIC * gram + _QUINTIC * gram @ gram) @ matrix
    return matrix
