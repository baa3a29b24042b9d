"""The training jobs, each from rendered shards to ONNX files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator

from vision.networks.encodings import resized
from vision.training.data.crops import Crops, crop_batches
from vision.training.data.mining import load_errors
from vision.training.data.store import load_scenes
from vision.training.data.views import view_batches
from vision.training.fit.classifiers import Classifiers, classifier_loss
from vision.training.fit.detector import Detector, detector_loss
from vision.training.fit.export import export_classifiers, export_detector
from vision.training.fit.hard_crops import CROPS_TO_TRY, hard_crops
from vision.training.fit.loop import PEAK_RATE, fit
from vision.training.fit.start import start_from

SCENES_A_STEP = 12
# So many show the range of each layer, for the export in integers.
_BATCHES_FOR_RANGES = 10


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
    samples = islice(batches(np.random.default_rng(stage.seed)), _BATCHES_FOR_RANGES)
    export_detector(model, stage.run / "models", (view[None] for views in samples for view in views.pixels))


def train_classifiers(stage: Stage, steps: int, close_ups: Sequence[Path] = ()) -> None:
    """`close_ups` are further shards, whose scenes are too small for the detector."""
    torch.manual_seed(stage.seed)
    model = Classifiers(stage.start)
    _use_threads(stage.threads)
    if stage.start:
        for name, network in model.named_children():
            start_from(network, stage.start / f"{name}.safetensors")
    scenes = list(load_scenes(stage.shards))
    false_finds = load_errors(stage.run, len(scenes)).false_finds
    for scene in load_scenes(close_ups):
        scenes.append(scene)
        false_finds.append(np.empty((0, 4, 2)))

    def batches(rng: Generator) -> Iterator[Crops]:
        return hard_crops(
            rng, model.pips, crop_batches(rng, scenes, false_finds, CROPS_TO_TRY, model.pips.size)
        )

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
    samples = crop_batches(np.random.default_rng(stage.seed), scenes, false_finds, 40, model.pips.size)
    crops = [one.pixels for one in islice(samples, _BATCHES_FOR_RANGES)]
    export_classifiers(model, stage.run / "models", crops, (resized(one, model.colour.size) for one in crops))


def _use_threads(threads: int) -> None:
    torch.set_num_threads(threads)
    # Weight decay drives unused weights to denormals, on which a CPU crawls.
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
