"""The two training jobs, each from rendered shards to ONNX files. They run side by side."""

import warnings
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import torch
from torch import nn

from vision.networks.encodings import CROP_HEIGHT, CROP_WIDTH
from vision.training.classifiers import Classifiers, classifier_loss
from vision.training.detector import Detector, detector_loss
from vision.training.examples import VIEW, crop_batches, view_batches
from vision.training.fit import fit
from vision.training.mining import load_false_finds
from vision.training.store import load_scenes


@dataclass(frozen=True)
class Leg:
    """A stretch of training: from the checkpoints in `run` up to `share` of all the steps."""

    run: Path
    shards: list[Path]
    seed: int
    share: float
    threads: int


def train_detector(leg: Leg, steps: int) -> None:
    torch.manual_seed(leg.seed)
    model = Detector()
    _use_threads(leg.threads)
    batches = partial(view_batches, scenes=list(load_scenes(leg.shards)), size=12)
    fit(model, detector_loss, batches, leg.run / "detector.pt", leg.seed, steps, round(steps * leg.share))
    _export(
        model,
        leg.run / "models/detector.onnx",
        (VIEW, VIEW),
        {1: "height", 2: "width"},
        ["scores", "outlines"],
    )


def train_classifiers(leg: Leg, steps: int) -> None:
    torch.manual_seed(leg.seed)
    model = Classifiers()
    _use_threads(leg.threads)
    scenes = list(load_scenes(leg.shards))
    batches = partial(
        crop_batches, scenes=scenes, false_finds=load_false_finds(leg.run, len(scenes)), size=96
    )
    fit(
        model, classifier_loss, batches, leg.run / "classifiers.pt", leg.seed, steps, round(steps * leg.share)
    )
    for name, network in model.named_children():
        _export(network, leg.run / f"models/{name}.onnx", (CROP_HEIGHT, CROP_WIDTH), {0: "crops"}, ["logits"])


def _use_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    # Weight decay drives unused weights to denormals, on which a CPU crawls.
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _export(
    model: nn.Module, path: Path, shape: tuple[int, int], free_axes: dict[int, str], outputs: list[str]
) -> None:
    path.parent.mkdir(exist_ok=True)
    example = torch.zeros(1, *shape, 3, dtype=torch.uint8)
    for weight in model.state_dict().values():
        weight[weight.abs() < 1e-12] = 0
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        # The tracing exporter, unlike its successor, writes no source paths into the file.
        torch.onnx.export(
            model,
            (example,),
            path,
            input_names=["pixels"],
            output_names=outputs,
            dynamic_axes={"pixels": free_axes},
            opset_version=17,
            dynamo=False,
        )
