"""`daling label` and `daling measure`, and datasets as other tools give them back."""

import shutil
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from PIL import ExifTags, Image

from scorer.tiles import FACES
from tests.datasets import labelled_photo, write_dataset
from vision.datasets.labels import checked_corners
from vision.datasets.outlines import tile_outlines
from vision.datasets.reading import read_dataset
from vision.datasets.scoring import Mark, Score
from vision.geometry import widths
from vision.networks.runtime import SHIPPED
from vision.photos.photo import Photo
from vision.table.readings import SeenTile

NAMES = [str(face) for face in FACES]


@pytest.fixture
def dataset(tmp_path):
    return write_dataset(tmp_path / "set")


def contents(path):
    photos = [
        sorted((str(label.face), label.corners.round(5).tolist()) for label in example.labels)
        for example in read_dataset(path).examples
    ]
    return sorted(photos)


def test_label_writes_upright_bare_photos_and_what_they_show(daling, saved, tmp_path):
    jpeg, due = labelled_photo(0)
    exif, sideways = Image.Exif(), BytesIO()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "somebody"
    Image.open(BytesIO(jpeg)).rotate(90, expand=True).save(sideways, "JPEG", exif=exif, quality=95)
    done = daling(
        "label", saved(sideways.getvalue(), "a.jpg"), saved("no photo", "b.jpg"), "--out", tmp_path / "set"
    )
    assert (done.status, "b.jpg: This is not a picture" in done.err) == (1, True)

    assert yaml.safe_load((tmp_path / "set/data.yaml").read_text())["names"] == dict(enumerate(NAMES))
    with Image.open(tmp_path / "set/images/train/a.jpg") as copy:
        assert (copy.size, dict(copy.getexif())) == (Photo(jpeg).size, {})
    rows = np.loadtxt(tmp_path / "set/labels/train/a.txt")
    for label in due:
        distances = np.linalg.norm(
            rows[:, 1:].reshape(-1, 4, 2).mean(axis=1) - label.corners.mean(axis=0), axis=1
        )
        assert (FACES[int(rows[distances.argmin(), 0])], distances.min() < 0.01) == (label.face, True)
    assert len(rows) == len(due)


def test_label_lists_doubts_redoes_its_own_labels_and_keeps_edited_ones(daling, saved, tmp_path):
    photo, out = saved(labelled_photo(0)[0], "a.jpg"), tmp_path / "set"
    unsure = shutil.copytree(SHIPPED, tmp_path / "unsure", ignore=shutil.ignore_patterns("proofreader.*"))
    (unsure / "calibration.json").write_text('{"pip_temperature": 2.5, "colour_weight": 0}')
    done = daling("label", photo, "--out", out, "--models", unsure)
    assert (done.status, "a.txt:1: [" in done.out) == (0, True)
    assert (out / "review.txt").read_text().startswith("labels/train/a.txt:1: [")

    daling("label", photo, "--out", out)
    assert (out / "review.txt").read_text() == ""
    labels = out / "labels/train/a.txt"
    labels.write_text(edited := labels.read_text().split("\n", 1)[1])
    assert "has been edited" in daling("label", photo, out / "images/train/a.jpg", "--out", out).out
    assert labels.read_text() == edited

    daling("label", saved(labelled_photo(1)[0], "a.jpg"), "--out", out)
    assert (labels.read_text(), len(read_dataset(out).examples)) == (edited, 2)


def exported(dataset, out, place, names, extra=""):
    """The same labels, numbered in the order of `names`, each from another corner and some anticlockwise."""
    for photo in sorted(dataset.glob("images/*/*.jpg")):
        lines = []
        for number, line in enumerate(
            (dataset / f"labels/{photo.parent.name}/{photo.stem}.txt").read_text().splitlines()
        ):
            face, *shares = line.split()
            corners = np.roll(np.reshape(shares, (4, 2)), number, axis=0)[:: (-1) ** (number // 2)]
            lines.append(f"{names.index(NAMES[int(face)])} {' '.join(corners.ravel())}{extra}")
        stem = place.replace("{split}", photo.parent.name.replace("val", "valid")).replace(
            "{name}", photo.stem
        )
        for kind, suffix, content in (
            ("images", ".JPG", photo.read_bytes()),
            ("labels", ".txt", "\r\n".join(lines).encode()),
        ):
            path = out / (stem.replace("{kind}", kind) + suffix)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def from_cvat(dataset, out):
    names = NAMES[::-1]
    exported(dataset, out, "{kind}/{split}/{name}", names, extra=" 7")
    unquoted = "".join(f"  {number}: {name}\n" for number, name in enumerate(names))
    (out / "data.yaml").write_text(f"names:\n{unquoted}path: .\ntrain: train.txt\n")
    (out / "train.txt").write_text("data/images/train/photo0.JPG\n")
    return out / "data.yaml"


def from_label_studio(dataset, out):
    names = NAMES[7:] + NAMES[:7]
    exported(dataset, out, "{kind}/3f9a0c1e-{name}", names)
    (out / "classes.txt").write_text("\n".join(names) + "\n", "utf-8-sig")
    (out / "notes.json").write_text("{}")
    return out


def from_roboflow(dataset, out):
    names = sorted(NAMES, key=lambda name: name[::-1])
    exported(dataset, out / "set.v1i.yolov8-obb", "{split}/{kind}/{name}_jpg.rf.0a1b", names)
    renamed = [name[::-1].replace(":", "-") for name in names] + ["unused"]
    (out / "set.v1i.yolov8-obb/data.yaml").write_text(f"train: ../train/images\nnc: 22\nnames: {renamed}\n")
    return Path(shutil.make_archive(out, "zip", out))


@pytest.mark.parametrize("export", [from_cvat, from_label_studio, from_roboflow])
def test_a_dataset_reads_the_same_when_it_comes_back(daling, dataset, tmp_path, export):
    back = export(dataset, tmp_path / "back")
    assert contents(back) == contents(dataset)
    [result] = daling("measure", back, "--json").results
    assert (result["tiles"], result["right"], result["extra"]) == (28, 28, 0)


@pytest.mark.parametrize("slash", ["/", "\\"])
def test_a_zip_may_name_its_yaml_after_its_outer_folder_and_have_backslashes(dataset, tmp_path, slash):
    (dataset / "data.yaml").rename(dataset / "set.yaml")
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr(f"__MACOSX{slash}set{slash}labels{slash}other.txt", "")
        for path in dataset.rglob("*"):
            name = slash.join(path.relative_to(tmp_path).parts)
            archive.writestr(*((name + slash, "") if path.is_dir() else (name, path.read_bytes())))
    assert contents(tmp_path / "set.zip") == contents(dataset) != []


def test_a_zip_is_not_listed_anew_for_each_of_its_folders(dataset, tmp_path, monkeypatch):
    for number in range(50):
        (dataset / f"notes/{number}").mkdir(parents=True)
    packed, listings = Path(shutil.make_archive(dataset, "zip", dataset)), []
    for way in ("namelist", "infolist"):
        real = getattr(zipfile.ZipFile, way)
        monkeypatch.setattr(zipfile.ZipFile, way, lambda self, real=real: listings.append(1) or real(self))
    assert (contents(packed), len(listings) < 5) == (contents(dataset), True)


def test_a_repeated_line_is_one_tile_from_whichever_corner_it_starts(dataset):
    before, path = contents(dataset), dataset / "labels/train/photo0.txt"
    face, *shares = path.read_text().splitlines()[0].split()
    path.write_text(path.read_text() * 2 + " ".join([face, *shares[2:], *shares[:2]]))
    assert contents(dataset) == before


def test_a_dataset_whose_label_files_are_all_empty_gets_a_warning(dataset):
    for path in dataset.glob("labels/*/*.txt"):
        path.write_text("\n")
    done = subprocess.run(
        [sys.executable, "-m", "daling", "measure", dataset], capture_output=True, text=True
    )
    assert (done.returncode, f"Every label file in {dataset} is empty" in done.stderr) == (0, True)


def test_label_goes_on_in_a_returned_datasets_own_order_of_classes(daling, dataset, saved, tmp_path):
    back = from_label_studio(dataset, tmp_path / "back")
    jpeg, due = labelled_photo(2)
    daling("label", saved(jpeg, "new.jpg"), "--out", back)
    [added] = [one for one in read_dataset(back).examples if one.name.stem == "new"]
    assert sorted(label.face for label in added.labels) == sorted(label.face for label in due)


@pytest.mark.parametrize("squared", [False, True])
def test_a_tiles_own_outline_is_found_again_from_a_steep_photos_labels(squared):
    jpeg, labels = labelled_photo(3, tilt=55, layout="seated", players=5)
    size = Photo(jpeg).size
    due = np.array([label.corners for label in labels]) * size
    boxes = [cv2.boxPoints(cv2.minAreaRect(one.astype(np.float32))) for one in due] if squared else due
    found = tile_outlines(np.array([checked_corners(box / size) for box in boxes]) * size)
    errors = np.minimum(*(np.abs(np.roll(found, turn, axis=1) - due).max(axis=(1, 2)) for turn in (0, 2)))
    assert (errors / widths(due)).max() < 0.15


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("3 0.5 0.5 0.1 0.2", "upright box"),
        ("3 0.1 0.1 0.2 0.1 0.2 0.3 0.1", "9 numbers, not 8"),
        ("21 0.1 0.1 0.2 0.1 0.2 0.3 0.1 0.3", "no class “21”"),
        ("1.5 0.1 0.1 0.2 0.1 0.2 0.3 0.1 0.3", "no class “1.5”"),
        ("3 0,1 0.1 0.2 0.1 0.2 0.3 0.1 0.3", "“0,1” is not a number"),
        ("3 nan 0.1 0.2 0.1 0.2 0.3 0.1 0.3", "from 0 to 1"),
        ("3 100 100 200 100 200 300 100 300", "from 0 to 1"),
        ("3 0.1 0.1 0.2 0.2 0.3 0.3 0.4 0.4", "enclose nothing"),
    ],
)
def test_a_bad_label_is_an_error_with_its_file_and_line(daling, dataset, line, message):
    labels = dataset / "labels/val/photo1.txt"
    labels.write_text(f"{labels.read_text()}\n{line}\n")
    done = daling("measure", dataset)
    assert (done.status, done.out) == (1, "")
    assert f"{labels}, line 16: " in done.err
    assert message in done.err


def written(name, content):
    return lambda folder: (folder / name).write_text(content)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (shutil.rmtree, "does not exist"),
        (lambda folder: (folder / "data.yaml").unlink(), "no data.yaml or classes.txt"),
        (written("data.yaml", "a: b\nnames: [1:1"), "data.yaml, line 2"),
        (written("data.yaml", "nc: 21"), "it needs `names`"),
        (written("data.yaml", f"names: {['chip'] * 21}"), "“chip”, which is no face"),
        (written("classes.txt", "\n".join(NAMES[::-1])), "number the classes differently"),
        (lambda folder: shutil.rmtree(folder / "images"), "Export it with its images"),
        (lambda folder: shutil.rmtree(folder / "labels"), "no label files"),
        (written("labels/train/other.txt", ""), "other.txt has no photo"),
        (written("images/train/photo0.jpg", "text"), "photo0.jpg: This is not a picture"),
    ],
)
def test_a_bad_dataset_is_an_error_that_names_the_cause(daling, dataset, spoil, message):
    spoil(dataset)
    done = daling("measure", dataset, "--json")
    assert (done.status, done.results[0]["status"]) == (1, "error")
    assert message in done.results[0]["message"]


def test_measure_counts_each_kind_of_failure_with_no_torch(daling, dataset):
    path = dataset / "labels/train/photo0.txt"
    dropped, changed, *rest = path.read_text().splitlines()
    true_face, corners = changed.split(" ", 1)
    false_face = (int(true_face) + 1) % len(FACES)
    path.write_text("\n".join([f"{false_face} {corners}", "0 0 0 0.02 0 0.02 0.05 0 0.05", *rest]))

    [result] = daling("measure", dataset, "--json").results
    counts = {
        "photos": 2,
        "tiles": 28,
        "found": 27,
        "right": 26,
        "wrong": 1,
        "missed": 1,
        "extra": 1,
        "silent": 2,
    }
    assert result.items() >= counts.items()
    assert result["confusion"][NAMES[false_face]][NAMES[int(true_face)]] == 1
    assert (result["confusion"]["1:1"]["missed"], result["confusion"]["extra"]) == (
        1,
        {NAMES[int(dropped.split()[0])]: 1},
    )
    assert [(one["verdict"], one["line"]) for one in result["failures"]] == [
        ("wrong", 1),
        ("extra", None),
        ("missed", 2),
    ]
    sheet = np.asarray(Image.open(result["contact_sheet"]))
    assert [cell.any() for cell in np.split(sheet, 6, axis=1)] == [True] * 3 + [False] * 3

    script = "import sys; sys.modules['torch'] = None; from daling.cli import main; sys.exit(main())"
    done = subprocess.run(
        [sys.executable, "-c", script, "measure", dataset], capture_output=True, text=True, check=True
    )
    assert "26  92.9%" in done.stdout
    done = subprocess.run(
        [sys.executable, "-c", script, "learn", dataset, "--out", "x"], capture_output=True, text=True
    )
    assert (done.returncode, "pip install" in done.stderr, "[train]" in done.stderr) == (1, True, True)


def scored(*outcomes):
    def mark(outcome):
        face = FACES[outcome in ("wrong", "silent")]
        read = SeenTile(face, (), 0, 0, 1, outcome in ("doubted", "wrong"), ())
        return Mark("", np.zeros((4, 2)), FACES[0], 1, None if outcome == "missed" else read)

    return Score(1, [mark(outcome) for outcome in outcomes])


@pytest.mark.parametrize(
    ("before", "after", "better"),
    [
        (["missed", "wrong"], ["right", "doubted"], True),
        (["doubted", "right"], ["right", "right"], True),
        (["right", "right"], ["right", "right"], False),
        (["missed", "missed"], ["right", "silent"], False),
        (["silent", "right"], ["missed", "missed"], False),
    ],
)
def test_weights_are_better_only_with_no_new_silent_fault_and_no_tile_lost(before, after, better):
    assert scored(*after).is_better_than(scored(*before)) == better
