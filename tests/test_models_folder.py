"""Other weights: a models folder, an Ultralytics export in it, or a detector of the caller's."""

import json
import shutil
from types import SimpleNamespace

import cv2
import numpy as np
import onnx
import pytest
from onnx import helper

from tests.examples import ROUND, photo_of, tiles_of
from tests.serving import Phone, Server
from vision import ModelsError, Recogniser
from vision.geometry import centres, from_axes, same_outlines
from vision.networks.adapter import adapted
from vision.networks.manifest import NETWORK_FILES, read_manifest
from vision.networks.runtime import SHIPPED, load_networks
from vision.networks.session import Session
from vision.networks.stock import StockDetector
from vision.training.render.paint import polygon, turn


@pytest.fixture
def models(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "mine")


def test_three_networks_are_shipped_and_each_says_what_it_takes_and_gives():
    assert (
        set(read_manifest(SHIPPED).crc32)
        == set(NETWORK_FILES)
        == {one.name for one in SHIPPED.glob("*.onnx")}
    )
    for name in NETWORK_FILES:
        metadata = Session(SHIPPED / name).metadata
        assert ("uint8 RGB" in metadata["takes"], "logits" in metadata["gives"]) == (True, True)


def test_the_folders_own_weights_are_used_even_after_they_change(daling, models, saved):
    photo = saved(photo_of())
    assert daling("settle", photo, "--models", models).status == 0
    (models / "calibration.json").write_text('{"pip_temperature": 3, "colour_weight": 0}')
    assert daling("settle", photo, "--models", models).status == 3
    tiles = daling("read", photo, "--json", "--models", models).results[0]["tiles"]
    assert [tile["doubtful"] for tile in tiles] == [True] * 14


def test_the_server_reads_with_the_folders_weights(models, tmp_path):
    (models / "calibration.json").write_text('{"pip_temperature": 2.5, "colour_weight": 0}')
    with Server(tmp_path, "--models", str(models)) as server:
        assert Phone(server).upload(photo_of()).doubts


@pytest.mark.parametrize(
    "command", ["settle a.jpg", "watch a.mp4 --players A,B", "label a.jpg --out set", "measure set"]
)
def test_every_command_checks_the_folder_first(daling, command, tmp_path):
    done = daling(*command.split(), "--models", tmp_path)
    assert (done.status, "is not a whole models folder" in done.err) == (1, True)


def flip_a_weight(folder):
    data = bytearray((folder / "pips.onnx").read_bytes())
    data[len(data) // 2] ^= 1
    (folder / "pips.onnx").write_bytes(data)


def written(name, content):
    return lambda folder: (folder / name).write_text(content)


def copied(source, target):
    return lambda folder: shutil.copy(folder / source, folder / target)


def another_task(folder):
    model = onnx.load(folder / "detector.onnx")
    helper.set_model_props(model, {"task": "segment"})
    onnx.save(model, folder / "detector.onnx")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "is not a folder"),
        (lambda folder: (folder / "colour.onnx").unlink(), "lacks colour.onnx"),
        (lambda folder: (folder / "manifest.json").unlink(), "lacks manifest.json"),
        (written("detector.onnx", "version https://git-lfs"), "detector.onnx is damaged"),
        (written("pips.onnx", ""), "pips.onnx is damaged"),
        (flip_a_weight, "pips.onnx is damaged"),
        (copied("colour.onnx", "pips.onnx"), "pips.onnx is not a pip classifier"),
        (copied("pips.onnx", "detector.onnx"), "detector.onnx is neither"),
        (another_task, "task must be 'obb'"),
        (written("manifest.json", "{"), "manifest.json is damaged"),
        (written("manifest.json", '{"name": "a web app"}'), "not a manifest"),
        (written("manifest.json", json.dumps({"format": 99})), "Upgrade daling"),
        (written("manifest.json", '{"format": 1, "tile_pixels": "wide"}'), '"tile_pixels" must be'),
        (written("calibration.json", '{"pip_temperature": 0}'), '"pip_temperature" must be'),
        (written("calibration.json", "[]"), "calibration.json is damaged"),
    ],
)
def test_a_wrong_or_damaged_folder_is_refused_with_the_reason(daling, models, saved, spoil, message):
    spoil(models)
    with pytest.raises(ModelsError, match=message):
        Recogniser(models)
    done = daling("read", saved(photo_of()), "--models", models)
    assert (done.status, done.out, message in done.err, done.err.count("\n")) == (1, "", True, 1)


class WhiteBoxFinder:
    """Stands in for an export, so that the windows and zooms can be checked against known boxes."""

    def __init__(self, size, end_to_end, names):
        self.input = SimpleNamespace(shape=[1, 3, *(size or "hw")], type="tensor(float)")
        self.metadata = {
            "names": str(dict(enumerate(names))),
            "stride": "32",
            "imgsz": str(size or [640, 640]),
        }
        self.size, self.end_to_end, self.classes = size, end_to_end, len(names)

    def __call__(self, planes):
        assert (
            list(planes.shape[2:]) == self.size if self.size else not (np.array(planes.shape[2:]) % 32).any()
        )
        shapes, _ = cv2.findContours((planes[0, 0] > 0.7).astype(np.uint8), cv2.RETR_EXTERNAL, 1)
        boxes = np.zeros((20, 5))
        for box, ((x, y), (width, height), degrees) in zip(boxes, map(cv2.minAreaRect, shapes), strict=False):
            box[:] = x + 0.5, y + 0.5, width + 1, height + 1, np.radians(degrees)
        shares = np.full((len(boxes), self.classes), 0.9 / self.classes)
        if not self.end_to_end:
            return [np.column_stack([boxes[:, :4], shares, boxes[:, 4]]).T[None]]
        return [
            np.array(
                [[[*box[:4], shares[0, 0], one, box[4]] for box in boxes for one in range(self.classes)]]
            )
        ]


@pytest.mark.parametrize(
    ("size", "end_to_end", "names", "tile_pixels"),
    [
        ([640, 640], True, ["domino"], None),
        ([160, 256], False, ["1:1", "2:1"], 17),
        ([320, 320], True, list("abcdefghijklmnopqrstu"), 34),
        (None, False, ["tile"], 24),
        ([448, 448], False, ["back"], None),
    ],
)
def test_a_stock_detectors_boxes_land_on_the_tiles(size, end_to_end, names, tile_pixels):
    middles = np.array([(x, y) for x in (40, 150, 233, 400) for y in (35, 128, 260)])
    due = from_axes(middles, np.array([turn(0.5 * number) * [[17], [42]] for number in range(len(middles))]))
    pixels = np.zeros((304, 448, 3), np.uint8)
    for outline in due:
        polygon(pixels, outline, np.full(3, 255))
    found, _ = adapted(StockDetector(WhiteBoxFinder(size, end_to_end, names), tile_pixels))(pixels)
    assert len(found) == len(due)
    assert same_outlines(due, found.outlines).any(axis=1).all()
    assert np.linalg.norm(centres(found.outlines)[:, None] - middles, axis=2).min(axis=0).max() < 1.5
    assert found.scores == pytest.approx(0.9)


def test_any_function_that_outlines_tiles_settles_a_round():
    def find(bgr):
        """Corners from a long edge and anticlockwise, each twice, as another detector might give them."""
        detections, _ = load_networks().detector(np.ascontiguousarray(bgr[..., ::-1]))
        return [*detections.outlines[:, ::-1][:, [1, 2, 3, 0]]] * 2, [*detections.scores] * 2

    assert tiles_of(Recogniser(detector=find).read_round(photo_of()).to_round()) == tiles_of(ROUND)


def test_a_detector_that_finds_nothing_gives_no_tiles():
    [doubt] = Recogniser(detector=lambda bgr: ([], [])).read_round(photo_of()).doubts
    assert doubt.code == "no-tiles"


@pytest.mark.parametrize(
    ("detector", "words"),
    [
        ("best.pt", "a function, not str"),
        (SimpleNamespace(task="detect"), "task must be 'obb'"),
        (lambda bgr: None, r"\(n, 4, 2\) and \(n,\). This one gave NoneType"),
        (lambda bgr: (np.ones((3, 4)), np.ones(3)), r"gave \(3, 4\) and \(3,\)"),
        (lambda bgr: (np.ones((3, 4, 2)), np.ones(2)), r"gave \(3, 4, 2\) and \(2,\)"),
        (lambda bgr: (np.full((1, 4, 2), np.nan), [1]), "finite"),
        (lambda bgr: (np.ones((1, 4, 2)), [93]), "from 0 to 1"),
    ],
)
def test_a_detector_of_the_wrong_shape_is_told_what_was_expected(detector, words):
    with pytest.raises(ModelsError, match=words):
        Recogniser(detector=detector).read_round(photo_of())
