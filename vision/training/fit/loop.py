"""The training loop, with checkpoints."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

from vision.training.fit.muon import Muon

Model = TypeVar("Model", bound=nn.Module)
Batch = TypeVar("Batch")

_STEPS_A_CHECKPOINT = 250
PEAK_RATE = 2e-3
_WEIGHT_DECAY = 0.05
# Without these instructions, bfloat16 is slower than full precision.
_HAS_BF16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def half_precision() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_HAS_BF16)


def _optimisers(model: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the hidden convolutions, where it learns faster, and AdamW for the rest."""
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    kernels = [weight for weight in weights if weight.ndim == 4 and min(weight.shape[:2]) >= 16]
    rest = [weight for weight in weights if all(weight is not kernel for kernel in kernels)]
    groups: list[dict[str, Any]] = [
        {"params": [weight for weight in rest if weight.ndim > 1]},
        {"params": [weight for weight in rest if weight.ndim <= 1], "weight_decay": 0},
    ]
    return [
        Muon(kernels, _WEIGHT_DECAY),
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True),
    ]


def _step(optimisers: list[torch.optim.Optimizer], rate: float) -> None:
    for optimiser in optimisers:
        for group in optimiser.param_groups:
            group["lr"] = rate
        optimiser.step()


def fit(
    model: Model,
    loss_of: Callable[[Model, Batch], Tensor],
    batches_from: Callable[[Generator], Iterator[Batch]],
    checkpoint: Path,
    seed: int,
    steps: int,
    pause: int,
    peak_rate: float = PEAK_RATE,
) -> None:
    """Train from the checkpoint to step `pause` of `steps`. A resumed run sees the same batches."""
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    model.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    optimisers = _optimisers(model)
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        model.load_state_dict(saved["model"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["steps"]
    stretch = min(_STEPS_A_CHECKPOINT, steps // 4 + 1)
    with tqdm(desc=checkpoint.stem, total=steps, initial=done, unit="step", mininterval=5) as progress:
        for start in range(done, pause, stretch):
            stop, losses = min(start + stretch, pause), []
            for step, batch in zip(
                range(start, stop), batches_from(np.random.default_rng([seed, start])), strict=False
            ):
                model.zero_grad()
                with half_precision():
                    loss = loss_of(model, _moved(batch, device))
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(model.parameters(), 5)
                _step(optimisers, peak_rate * _rate(step, steps))
                losses.append(loss.item())
                progress.update()
            progress.set_postfix(loss=f"{np.mean(losses):.4f}")
            draft = checkpoint.with_suffix(".draft")
            states = [optimiser.state_dict() for optimiser in optimisers]
            torch.save({"model": model.state_dict(), "optimisers": states, "steps": stop}, draft)
            draft.replace(checkpoint)
    model.cpu().eval()


def _moved(batch: Any, device: torch.device) -> Any:
    """A batch is a named tuple of arrays, or of further such tuples."""
    if isinstance(batch, tuple):
        return type(batch)(*(_moved(part, device) for part in batch))
    return torch.as_tensor(batch, device=device)


def _rate(step: int, steps: int) -> float:
    """As a share of the peak: a short rise, a plateau, and over the second half a straight fall."""
    return min((step + 1) / min(100, steps / 10), 1, 0.005 + 2 * (1 - step / steps))
