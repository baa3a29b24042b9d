"""The three ONNX networks, and the calibration that turns their logits into probabilities."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from vision.geometry import Array

# Found by place: `import models` could get a user's own models.py.
SHIPPED = Path(__file__).resolve().parents[2] / "models"
_MOST_THREADS = 4


class Network:
    def __init__(self, path: Path, threads: int = _MOST_THREADS) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, threads)
        # Three networks take turns, and one's spinning threads would slow the next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Every photo has another shape, so remembered memory plans only pile up.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])

    def __call__(self, pixels: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, {"pixels": pixels})
        return outputs


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


@dataclass(frozen=True)
class Calibration:
    pip_temperature: float = 1
    colour_temperature: float = 1
    colour_weight: float = 0.5


@dataclass(frozen=True)
class Networks:
    detector: Network
    pips: Network
    colour: Network
    calibration: Calibration


@cache
def load_networks(folder: Path = SHIPPED, threads: int = _MOST_THREADS) -> Networks:
    detector, pips, colour = (
        Network(folder / f"{name}.onnx", threads) for name in ("detector", "pips", "colour")
    )
    return Networks(
        detector, pips, colour, Calibration(**json.loads((folder / "calibration.json").read_bytes()))
    )
