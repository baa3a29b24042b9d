"""The training loop, with checkpoints."""

import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

Model = TypeVar("Model", bound=nn.Module)
Batch = TypeVar("Batch")

_STEPS_A_CHECKPOINT = 250
_PEAK_RATE = 4e-3


def fit(
    model: Model,
    loss_of: Callable[[Model, Batch], Tensor],
    batches_from: Callable[[Generator], Iterator[Batch]],
    checkpoint: Path,
    seed: int,
    steps: int,
    pause: int,
) -> None:
    """Train from the checkpoint to step `pause` of `steps`. A resumed run sees the same batches."""
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    matrices = [weight for weight in model.parameters() if weight.ndim > 1]
    others = [weight for weight in model.parameters() if weight.ndim <= 1]
    groups: list[dict[str, Any]] = [{"params": matrices}, {"params": others, "weight_decay": 0}]
    optimiser = torch.optim.AdamW(
        groups,
        betas=(0.9, 0.98),
        weight_decay=0.05,
        fused=True,
    )
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        model.load_state_dict(saved["model"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["steps"]
    with tqdm(desc=checkpoint.stem, total=steps, initial=done, unit="step", mininterval=5) as progress:
        for start in range(done, pause, _STEPS_A_CHECKPOINT):
            stop, losses = min(start + _STEPS_A_CHECKPOINT, pause), []
            for step, batch in zip(
                range(start, stop), batches_from(np.random.default_rng([seed, start])), strict=False
            ):
                for group in optimiser.param_groups:
                    group["lr"] = _rate(step, steps)
                optimiser.zero_grad()
                loss = loss_of(model, batch)
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(model.parameters(), 5)
                optimiser.step()
                losses.append(loss.item())
                progress.update()
            progress.set_postfix(loss=f"{np.mean(losses):.4f}")
            draft = checkpoint.with_suffix(".draft")
            torch.save(
                {"model": model.state_dict(), "optimiser": optimiser.state_dict(), "steps": stop}, draft
            )
            draft.replace(checkpoint)
    model.eval()


def _rate(step: int, steps: int) -> float:
    return _PEAK_RATE * min((step + 1) / 150, 0.005 + 0.5 * (1 + math.cos(math.pi * step / steps)))
