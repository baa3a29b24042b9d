"""`daling learn` for a few steps, and real exports of Ultralytics'. Both need the `train` extra."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

import numpy as np
import pytest

from scorer.tiles import FACES
from tests.datasets import labelled_photo, write_dataset
from tests.test_release import RELEASED
from vision.datasets.labels import Label
from vision.datasets.reading import Example
from vision.networks.runtime import SHIPPED, load_networks
from vision.networks.session import Session
from vision.networks.stock import boxes_from
from vision.training.learn.run import split

pytestmark = pytest.mark.skipif(
    not (find_spec("torch") or os.environ.get("CI")), reason="needs the train extra"
)

# An untrained model gives one box everywhere, so its norms are set from a picture and its head is stirred.
EXPORT = """
import numpy as np, torch
from pathlib import Path
from vision.networks.session import Session
from vision.training.fit.detector import keep_ultralytics_offline
keep_ultralytics_offline()
from ultralytics import YOLO
from ultralytics.utils.ops import xywhr2xyxyxyxy
torch.manual_seed(0)
model, planes = YOLO("yolo26n-obb.yaml"), torch.rand(1, 3, 128, 160)
for layer in model.model.modules():
    layer.momentum = 1
model.model.train()(planes)
head = model.model.model[-1]
for branch in (*head.cv3, *head.one2one_cv3):
    branch[-1].bias.data[:] = -6
np.save("planes", planes)
for name, nms in (("classic", None), ("end-to-end", False)):
    path = model.export(format="onnx", imgsz=(128, 160), simplify=False, nms=nms, dynamic=nms is False)
    answer = Session(Path(path).replace(f"{name}.onnx"))(planes.numpy())[0][0]
    boxes = answer[:, [0, 1, 2, 3, 6]] if nms is False else answer[[0, 1, 2, 3, -1]].T
    np.save(name, xywhr2xyxyxyxy(boxes))
"""


@pytest.mark.long
def test_stock_exports_load_and_their_boxes_mean_what_ultralytics_means(tmp_path):
    subprocess.run([sys.executable, "-c", EXPORT], cwd=tmp_path, check=True)
    models = shutil.copytree(SHIPPED, tmp_path / "models")
    planes = np.load(tmp_path / "planes.npy")
    for head, row_length in (("classic", 420), ("end-to-end", 7)):
        answer = Session(tmp_path / f"{head}.onnx")(planes)[0][0]
        outlines = boxes_from(answer)[0]
        assert (answer.shape[1], len(outlines) > 20) == (row_length, True)
        theirs = np.load(tmp_path / f"{head}.npy")
        misses = np.abs(outlines[:, None, :, None] - theirs[:, None]).max(axis=4).min(axis=3).max(axis=2)
        assert misses.min(axis=1).max() < 0.01
        shutil.copyfile(tmp_path / f"{head}.onnx", models / "detector.onnx")
        detections, _ = load_networks(models).detector(
            np.rint(planes[0] * 255).astype(np.uint8).transpose(1, 2, 0)
        )
        assert len(detections) > 0


@pytest.mark.long
def test_learning_resumes_and_writes_weights_that_read_a_round(daling, saved, tmp_path):
    dataset, out = tmp_path / "set", tmp_path / "mine"
    daling("label", *(saved(labelled_photo(seed)[0], f"{seed}.jpg") for seed in (0, 1)), "--out", dataset)
    command = ["learn", str(dataset), "--out", str(out), "--steps", "4"]
    with subprocess.Popen(
        [sys.executable, "-m", "daling", *command],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background ignores Ctrl-C, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        while first.poll() is None and not (out / "unfinished/scenes/1.npz").exists():
            time.sleep(0.1)
        first.send_signal(signal.SIGINT)
        assert "Run the same command to resume" in first.stderr.read()

    done = daling(*command)
    assert (done.status, "Resuming" in done.out, "Held back: 1" in done.out) == (0, True, True)
    # The labels are the shipped weights' own reading, which nothing can better.
    assert "are no better" in done.out
    assert re.search(r"^rounds +1 +1 .*\nsettled +1 +1 ", done.out, re.M)
    due = {one.name for one in SHIPPED.glob("*.*")} - {"README.md"}
    assert {one.name for one in out.iterdir()} == due
    assert all(
        (out / name).read_bytes() != (SHIPPED / name).read_bytes() for name in ("detector.onnx", "pips.onnx")
    )
    assert daling("measure", dataset, "--models", out, "--json").results[0]["right"] >= 26

    assert daling(*command).status == 0
    done = daling(*command[:-1], "5")
    assert (done.status, "already holds" in done.err) == (1, True)


def test_learning_says_what_it_lacks(daling, tmp_path):
    done = daling("learn", write_dataset(tmp_path / "one", photos=1), "--out", tmp_path / "out")
    assert (done.status, "at least 2 photos" in done.err) == (1, True)
    start = shutil.copytree(SHIPPED, tmp_path / "start", ignore=shutil.ignore_patterns("*.safetensors"))
    done = daling("learn", write_dataset(tmp_path / "two"), "--out", tmp_path / "out", "--models", start)
    assert (done.status, "lacks pips.safetensors" in done.err, (tmp_path / "out").exists()) == (
        1,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("faces", "held_back"),
    [
        ({"train/a": [0], "val/b": [0], "train/c": [0], "train/empty": []}, ["b"]),
        ({"a": [0], "b": [0], "c": [0]}, ["c"]),
        ({"train/a": [0, 1], "train/b": [0], "val/c": [2]}, ["b"]),
        ({"train/a": [0], "train/b": [0], "val/a": [0], "val/b": [0]}, ["b", "b"]),
    ],
)
def test_the_photos_held_back_are_none_that_is_learnt_from_and_cost_no_face(faces, held_back):
    examples = [
        Example(PurePosixPath(f"images/{name}.jpg"), None, [Label(FACES[one], None) for one in shown])
        for name, shown in faces.items()
    ]
    to_learn, held = ([one.name.stem for one in side] for side in split(examples))
    assert held == held_back
    assert set(to_learn) == {"a", "b", "c"} & {name[-1] for name in faces} - set(held_back)


@pytest.mark.long
def test_learning_goes_on_from_a_released_taught_folder(daling, tmp_path):
    out = tmp_path / "out"
    done = daling(
        "learn", RELEASED / "dataset", "--out", out, "--steps", "2", "--models", RELEASED / "taught"
    )
    assert (done.status, load_networks(out).pips.size) == (0, (32, 64))
    assert (
        daling("measure", RELEASED / "dataset", "--models", out, "--json", "--sheet", out / "s.png").results[
            0
        ]["right"]
        >= 26
    )


# A small model of Ultralytics' own, with its own loss, learns black tiles on plain felt in a few seconds.
SMALL_MODEL = """
nc: 1
backbone:
  - [-1, 1, Conv, [8, 3, 2]]
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Conv, [48, 3, 1]]
head:
  - [[-1], 1, OBB, [nc, 1]]
"""
TRAIN_AND_SETTLE = """
import json, cv2, numpy as np, torch
from vision.training.fit.detector import keep_ultralytics_offline
keep_ultralytics_offline()
from ultralytics import YOLO
from ultralytics.cfg import get_cfg
from ultralytics.nn.autobackend import AutoBackend
from ultralytics.utils.ops import xyxyxyxy2xywhr
from tests.datasets import labelled_photo
from tests.examples import photo_of
from vision import Recogniser
from vision.geometry import centres, widths
from vision.training.render.light import from_jpeg

AutoBackend.warmup = lambda *_, **__: None  # It only imports torchvision.
torch.manual_seed(0), torch.set_num_threads(1)
rng, side, steps = np.random.default_rng(0), 128, 400
photos = []
for jpeg, labels in map(labelled_photo, range(3)):
    pixels = cv2.resize(from_jpeg(jpeg), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    photos.append((pixels, np.array([label.corners for label in labels]) * pixels.shape[1::-1]))

def window():
    pixels, outlines = photos[rng.integers(len(photos))]
    middle = centres(rng.choice(outlines)) + rng.normal(0, 25, 2)
    zoom, degrees = rng.uniform(15, 32) / widths(outlines).mean(), rng.integers(4) * 90 + rng.normal(0, 15)
    warp = cv2.getRotationMatrix2D(middle.tolist(), degrees, zoom)
    warp[:, 2] += side / 2 - middle
    outlines = outlines @ warp[:, :2].T + warp[:, 2]
    inside = (abs(centres(outlines) - side / 2) < side / 2).all(axis=1)
    boxes = xyxyxyxy2xywhr(outlines[inside].reshape(-1, 8).astype(np.float32)).reshape(-1, 5)
    return cv2.warpAffine(pixels, warp, (side, side), borderValue=(114,) * 3), boxes / (*[side] * 4, 1)

model = YOLO("small-obb.yaml")
network, model.model.args = model.model.train(), get_cfg()
optimiser = torch.optim.AdamW(network.parameters())
schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=steps)
for _ in range(steps):
    pictures, boxes = zip(*(window() for _ in range(8)))
    owners = torch.tensor([number for number, some in enumerate(boxes) for _ in some]).float()
    planes = torch.tensor(np.array(pictures)).permute(0, 3, 1, 2) / 255
    batch = dict(img=planes, batch_idx=owners, cls=owners * 0, bboxes=torch.tensor(np.vstack(boxes)).float())
    optimiser.zero_grad(), network.loss(batch)[0].sum().backward(), optimiser.step(), schedule.step()
network.eval()
model.overrides["imgsz"] = 512
print(json.dumps(Recogniser(detector=model).read_round(photo_of(), players=2).to_json()))
"""


@pytest.mark.long
def test_a_briefly_trained_ultralytics_model_settles_a_round(tmp_path):
    (tmp_path / "small-obb.yaml").write_text(SMALL_MODEL)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    command = [sys.executable, "-c", TRAIN_AND_SETTLE]
    done = subprocess.run(command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, check=True)
    result = json.loads(done.stdout)
    assert (result["doubts"], result["net"]) == ([], [-25, 25])
