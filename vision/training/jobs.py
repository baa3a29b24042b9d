"""The two training jobs, each from rendered shards to ONNX files. They run side by side."""

import warnings
from functools import partial
from pathlib import Path

import cv2
import torch
from torch import nn

from vision.tensors import CROP_HEIGHT, CROP_WIDTH
from vision.training.classifiers import Classifiers, classifier_loss
from vision.training.detector import Detector, detector_loss
from vision.training.examples import VIEW, crop_batches, view_batches
from vision.training.fit import fit
from vision.training.store import load_scenes


def train_detector(shards: list[Path], run: Path, seed: int, steps: int, threads: int) -> None:
    torch.manual_seed(seed)
    model = Detector()
    _use_threads(threads)
    batches = partial(view_batches, scenes=list(load_scenes(shards)), size=12)
    fit(model, detector_loss, batches, run / "detector.pt", seed, steps)
    _export(
        model, run / "models/detector.onnx", (VIEW, VIEW), {1: "height", 2: "width"}, ["scores", "outlines"]
    )


def train_classifiers(shards: list[Path], run: Path, seed: int, steps: int, threads: int) -> None:
    torch.manual_seed(seed)
    model = Classifiers()
    _use_threads(threads)
    batches = partial(crop_batches, scenes=list(load_scenes(shards)), size=96)
    fit(model, classifier_loss, batches, run / "classifiers.pt", seed, steps)
    for name, network in model.named_children():
        _export(network, run / f"models/{name}.onnx", (CROP_HEIGHT, CROP_WIDTH), {0: "crops"}, ["logits"])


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
