"""The training jobs, each from rendered shards to ONNX files."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import torch
from numpy.random import Generator
from safetensors.torch import save_file
from torch import nn

from vision.networks.encodings import (
    CROP_HEIGHT,
    CROP_WIDTH,
    FINE_HEIGHT,
    FINE_WIDTH,
    SQUARE_SIDE,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    WIDE_HEIGHT,
    WIDE_WIDTH,
)
from vision.networks.manifest import CLUTTER_FILE, PROOFREADER_FILE, SCOUT_FILE, SEAMS_FILE, SENTRY_FILE
from vision.networks.runtime import load_networks
from vision.training.data.crops import Crops, crop_batches
from vision.training.data.fine_crops import exercises_in, fine_batches
from vision.training.data.hand_views import WINDOW, HandViews, hand_batches
from vision.training.data.mining import load_errors
from vision.training.data.square_crops import square_batches
from vision.training.data.store import load_scenes
from vision.training.data.strips import strip_batches, survey
from vision.training.data.suspects import find_suspects
from vision.training.data.views import VIEW, view_batches
from vision.training.data.wide_crops import wide_batches
from vision.training.fit.classifiers import Classifiers, classifier_loss
from vision.training.fit.clutter import ClutterNet, clutter_loss
from vision.training.fit.detector import Detector, detector_loss
from vision.training.fit.hard_crops import CROPS_TO_TRY, hard_crops
from vision.training.fit.hard_windows import TRIED_FOR_EACH_KEPT, hard_windows
from vision.training.fit.loop import PEAK_RATE, Model, fit
from vision.training.fit.proofreader import Proofreader, proofreader_loss
from vision.training.fit.scout import Scout, Sentry, scout_loss
from vision.training.fit.seams import SeamFinder, seam_loss
from vision.training.fit.start import blend_with, start_from

SCENES_A_STEP = 12
_WIDE_CROPS_A_STEP, _FINE_CROPS_A_STEP, _STRIPS_A_STEP, _SQUARES_A_STEP = 96, 64, 48, 32


@dataclass(frozen=True)
class Stage:
    """A stretch of training: from the checkpoints in `run` up to `share` of all the steps."""

    run: Path
    start: Path | None  # a models folder to go on from
    shards: list[Path]
    seed: int
    share: float
    threads: int
    peak_rate: float = PEAK_RATE
    blend: float = 0  # the share of the weights of `start` that is mixed back in at the end


def train_detector(stage: Stage, steps: int) -> None:
    torch.manual_seed(stage.seed)
    model = Detector()
    _use_threads(stage.threads)
    if stage.start:
        start_from(model, stage.start / "detector.safetensors")
    scenes = list(load_scenes(stage.shards))
    error_rates = load_errors(stage.run, len(scenes)).rates
    batches = partial(view_batches, scenes=scenes, error_rates=error_rates, size=SCENES_A_STEP)
    pause = round(steps * stage.share)
    fit(model, detector_loss, batches, stage.run / "detector.pt", stage.seed, steps, pause, stage.peak_rate)
    _blend(model, "detector", stage)
    export_detector(model, stage.run / "models")


def train_classifiers(stage: Stage, steps: int) -> None:
    torch.manual_seed(stage.seed)
    model = Classifiers()
    _use_threads(stage.threads)
    if stage.start:
        for name, network in model.named_children():
            start_from(network, stage.start / f"{name}.safetensors")
    scenes = list(load_scenes(stage.shards))
    false_finds = load_errors(stage.run, len(scenes)).false_finds

    def batches(rng: Generator) -> Iterator[Crops]:
        return hard_crops(rng, model.pips, crop_batches(rng, scenes, false_finds, CROPS_TO_TRY))

    pause = round(steps * stage.share)
    fit(
        model,
        classifier_loss,
        batches,
        stage.run / "classifiers.pt",
        stage.seed,
        steps,
        pause,
        stage.peak_rate,
    )
    for name, network in model.named_children():
        _blend(network, name, stage)
    export_classifiers(model, stage.run / "models")


def train_clutter(stage: Stage, steps: int, mistaken: Path) -> None:
    """It learns from the mistakes of the detector in the models folder `mistaken`."""
    model = _optional_network(ClutterNet, "clutter", stage)
    suspects = list(find_suspects(stage.shards, load_networks(mistaken, stage.threads).detector))
    batches = partial(wide_batches, scenes=suspects, size=_WIDE_CROPS_A_STEP)
    fit(model, clutter_loss, batches, stage.run / "clutter.pt", stage.seed, steps, steps, stage.peak_rate)
    _export(
        model, stage.run / "models" / CLUTTER_FILE, (2 * WIDE_HEIGHT, WIDE_WIDTH), {0: "crops"}, ["logits"]
    )


def train_proofreader(stage: Stage, steps: int, hesitant: Path) -> None:
    """It sees most of the tiles that the networks in the models folder `hesitant` are unsure of."""
    model = _optional_network(Proofreader, "proofreader", stage)
    exercises = exercises_in(list(load_scenes(stage.shards)), load_networks(hesitant, stage.threads))
    batches = partial(fine_batches, exercises=exercises, size=_FINE_CROPS_A_STEP)
    checkpoint = stage.run / "proofreader.pt"
    fit(model, proofreader_loss, batches, checkpoint, stage.seed, steps, steps, stage.peak_rate)
    _blend(model, "proofreader", stage)
    path = stage.run / "models" / PROOFREADER_FILE
    _export(model, path, (FINE_HEIGHT, FINE_WIDTH), {0: "crops"}, ["logits"])


def train_seam_finder(stage: Stage, steps: int) -> None:
    model = _optional_network(SeamFinder, "seams", stage)
    batches = partial(square_batches, scenes=list(load_scenes(stage.shards)), size=_SQUARES_A_STEP)
    fit(model, seam_loss, batches, stage.run / "seams.pt", stage.seed, steps, steps, stage.peak_rate)
    path = stage.run / "models" / SEAMS_FILE
    _export(model, path, (2 * SQUARE_SIDE, SQUARE_SIDE), {0: "crops"}, ["logits"])


def train_scout(stage: Stage, steps: int) -> None:
    scenes = list(load_scenes(stage.shards))
    batches = partial(hand_batches, scenes=scenes, size=SCENES_A_STEP * TRIED_FOR_EACH_KEPT)
    model = _fit_a_scout(stage, steps, Scout, batches)
    _export(
        model, stage.run / "models" / SCOUT_FILE, (1 + WINDOW, WINDOW), {1: "height", 2: "width"}, ["logits"]
    )


def train_sentry(stage: Stage, steps: int) -> None:
    scenes = list(survey(load_scenes(stage.shards)))
    batches = partial(strip_batches, scenes=scenes, size=_STRIPS_A_STEP * TRIED_FOR_EACH_KEPT)
    model = _fit_a_scout(stage, steps, Sentry, batches)
    _export(
        model, stage.run / "models" / SENTRY_FILE, (1 + STRIP_HEIGHT, STRIP_WIDTH), {0: "strips"}, ["logits"]
    )


def _fit_a_scout(
    stage: Stage, steps: int, kind: type[Scout], batches: Callable[[Generator], Iterator[HandViews]]
) -> Scout:
    name = kind.__name__.lower()
    model = _optional_network(kind, name, stage)

    def hard_batches(rng: Generator) -> Iterator[HandViews]:
        return hard_windows(model, batches(rng))

    pause = round(steps * stage.share)
    fit(model, scout_loss, hard_batches, stage.run / f"{name}.pt", stage.seed, steps, pause, stage.peak_rate)
    return model


def _optional_network(kind: Callable[[], Model], name: str, stage: Stage) -> Model:
    """Ready to train. It has random weights if the folder to go on from lacks it."""
    torch.manual_seed(stage.seed)
    model = kind()
    _use_threads(stage.threads)
    if stage.start and (stage.start / f"{name}.safetensors").exists():
        start_from(model, stage.start / f"{name}.safetensors")
    return model


def _blend(model: nn.Module, name: str, stage: Stage) -> None:
    if stage.blend and stage.start and (stage.start / f"{name}.safetensors").exists():
        blend_with(model, stage.start / f"{name}.safetensors", stage.blend)


def export_detector(model: Detector, folder: Path) -> None:
    _export(model, folder / "detector.onnx", (VIEW, VIEW), {1: "height", 2: "width"}, ["scores", "outlines"])


def export_classifiers(model: Classifiers, folder: Path) -> None:
    for name, network in model.named_children():
        _export(network, folder / f"{name}.onnx", (CROP_HEIGHT, CROP_WIDTH), {0: "crops"}, ["logits"])


def _use_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    # Weight decay drives unused weights to denormals, on which a CPU crawls.
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)


def _export(
    model: nn.Module, path: Path, shape: tuple[int, int], free_axes: dict[int, str], outputs: list[str]
) -> None:
    """Write the ONNX file, and beside it the weights that training can go on from."""
    path.parent.mkdir(exist_ok=True)
    example = torch.zeros(1, *shape, 3, dtype=torch.uint8)
    for weight in model.state_dict().values():
        weight[weight.abs() < 1e-12] = 0
    weights = {name: weight.contiguous() for name, weight in model.state_dict().items()}
    save_file(weights, path.with_suffix(".safetensors"))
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
