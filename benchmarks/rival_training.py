"""Trains each rival detector from random weights, on one thread, for a given time."""

import os
import shutil
import time
from pathlib import Path

from vision.networks.encodings import BACK
from vision.training.data.store import load_scenes
from vision.training.data.views import VIEW
from vision.training.render.practice import SIDE

# Ultralytics' defaults suit days on a GPU from pretrained weights. These suit minutes on one core.
_STOCK_SETTINGS = {
    "imgsz": VIEW,  # so that it sees tiles as large as our detector does, and as recognition shows them
    "batch": 8,
    "nbs": 8,  # A step for each batch. The default would take one for every eight.
    "optimizer": "AdamW",  # what "auto" chooses for a short run
    "lr0": 0.002,
    "momentum": 0.9,
    "warmup_epochs": 0.25,
    "warmup_bias_lr": 0,
    # So short a run cannot overfit, and the scenes are crowded already. Only the cheap variations stay.
    "mosaic": 0,
    "scale": 0.25,
    "flipud": 0.5,
    "hsv_s": 0.2,
    "hsv_v": 0.2,
    "cache": "ram",
    "val": False,
}
_SCENES_TO_VALIDATE = 8
_FIRST_STEPS = 10
# Our loop's schedule needs the number of steps, so that is estimated again about this many times.
_ESTIMATES = 6


def write_dataset(shards: list[Path], folder: Path) -> Path:
    """The classifiers name the faces, so stock is spared them, and learns only what our detector does."""
    for part in ("images/train", "labels/train", "images/val", "labels/val"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    for number, scene in enumerate(load_scenes(shards)):
        shares = scene.outlines / SIDE
        # Ultralytics refuses a picture if a box is centred outside it, or is larger than it.
        middles, extents = (
            (shares.min(axis=1) + shares.max(axis=1)) / 2,
            shares.max(axis=1) - shares.min(axis=1),
        )
        in_frame = ((middles > 0) & (middles < 1) & (extents < 1)).all(axis=1)
        plain = in_frame & (scene.covered < 0.5) & (scene.blurred < 0.4)
        lines = [
            f"{int(label == BACK)} {' '.join(f'{share:.5f}' for share in corners.ravel())}\n"
            for label, corners in zip(scene.labels[plain], shares[plain], strict=True)
        ]
        for split in ("train", "val") if number < _SCENES_TO_VALIDATE else ("train",):
            (folder / f"images/{split}/{number}.jpg").write_bytes(scene.jpeg)
            (folder / f"labels/{split}/{number}.txt").write_text("".join(lines))
    (folder / "data.yaml").write_text("train: images/train\nval: images/val\nnames: [tile, back]\n")
    return folder / "data.yaml"


def train_stock(data: Path, out: Path, seconds: float) -> int:
    """Leaves stock.pt and an export of each head in `out`, and returns how many pictures it saw."""
    from vision.training.fit.detector import keep_ultralytics_offline

    keep_ultralytics_offline()
    os.environ.update(YOLO_CONFIG_DIR=str(out), YOLO_VERBOSE="true")
    # It would download a font for plots that are turned off.
    (out / "Ultralytics").mkdir(exist_ok=True)
    (out / "Ultralytics/Arial.ttf").touch()
    import torch
    from ultralytics import YOLO

    batches = list[None]()
    torch.set_flush_denormal(True)
    model = YOLO("yolo26n-obb.yaml")
    model.add_callback("on_train_start", lambda _: torch.set_num_threads(1))
    model.add_callback("on_train_batch_end", lambda _: batches.append(None))
    offline = {"pretrained": False, "amp": False, "plots": False}
    place = {"project": str(out), "name": "ultralytics", "exist_ok": True}
    model.train(data=str(data), time=seconds / 3600, device="cpu", **offline, **place, **_STOCK_SETTINGS)
    shutil.copyfile(out / "ultralytics/weights/last.pt", out / "stock.pt")
    for head, nms in (("classic", None), ("end-to-end", False)):
        export = YOLO(out / "stock.pt").export(
            format="onnx", imgsz=640, dynamic=True, simplify=False, nms=nms
        )
        Path(export).replace(out / f"stock-{head}.onnx")
    return len(batches) * model.trainer.batch_size  # type: ignore[no-any-return]


def train_ours(shards: list[Path], out: Path, seconds: float) -> int:
    """Leaves models/detector.onnx in `out`, and returns how many pictures it saw."""
    from vision.training.fit.detector import Detector
    from vision.training.fit.jobs import SCENES_A_STEP, Stage, train_detector

    Detector()  # Its imports are no more a part of training than stock's are.
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    started, done, pause, steps = time.monotonic(), 0, _FIRST_STEPS, 10_000
    while done < pause:
        resumed = time.monotonic()
        train_detector(Stage(out, None, shards, seed=0, share=pause / steps, threads=1), steps)
        if pause == steps:
            return pause * SCENES_A_STEP
        pace = (pause - done) / (time.monotonic() - resumed)
        done, steps = pause, pause + max(0, round((seconds - (time.monotonic() - started)) * pace))
        pause = min(steps, done + steps // _ESTIMATES + 1)
    return done * SCENES_A_STEP
