"""Finds a dataset's photos and labels, in a folder or a zip file, however a labelling tool arranged them.

The paths in data.yaml are not used: Roboflow's lead out of the dataset, and Label Studio writes none.
A photo is any picture under a folder named `images`, and its labels lie at the same place under `labels`.
"""

import json
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Literal

import numpy as np

from vision.datasets.errors import DatasetError
from vision.datasets.labels import Classes, Label, classes_in_yaml, face_named, parse_labels
from vision.geometry import Array
from vision.photos.errors import PhotoError, memory_errors_named
from vision.photos.photo import Photo

PICTURE_SUFFIXES = {
    ".avif",
    ".bmp",
    ".gif",
    ".heic",
    ".heif",
    ".jpeg",
    ".jpg",
    ".png",
    ".tif",
    ".tiff",
    ".webp",
}
_HELD_BACK_FOLDERS = {"val", "valid", "validation", "test"}
# Enough for an outer folder, a split, `images` and folders of the user's own.
_DEEPEST = 6
_TOP = PurePosixPath()
_MOST_TEXT_BYTES = 1_000_000
_LOCKED, _USUAL_PACKING = 0x1, (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


@dataclass(frozen=True)
class Zipped:
    """A file in a zip. `zipfile.Path` would do, but goes through the whole zip for each folder."""

    archive: zipfile.ZipFile
    entry: zipfile.ZipInfo

    def __str__(self) -> str:
        return f"{self.archive.filename}/{self.entry.filename}"

    def open(self, mode: Literal["rb"]) -> IO[bytes]:
        return self.archive.open(self.entry)

    def read_bytes(self) -> bytes:
        return self.archive.read(self.entry)


File = Path | Zipped


@dataclass(frozen=True)
class Example:
    """A photo and its labels. As for Ultralytics, one with no label file shows no tiles."""

    name: PurePosixPath  # within the dataset
    file: File
    labels: list[Label]

    @property
    def is_held_back(self) -> bool:
        return any(folder.lower() in _HELD_BACK_FOLDERS for folder in self.name.parent.parts)

    def outlines(self, size: tuple[int, int]) -> Array:
        return np.multiply([label.corners for label in self.labels] or np.empty((0, 4, 2)), size)

    @contextmanager
    def opened(self) -> Iterator[Photo]:
        """Whatever goes wrong with the photo, in opening or in reading it, is told with its name."""
        with _named(self.file), memory_errors_named():
            with self.file.open("rb") as stream:
                photo = Photo(stream)
            yield photo


@dataclass(frozen=True)
class Dataset:
    classes: Classes
    examples: list[Example]


def read_dataset(path: Path) -> Dataset:
    """`path` is a folder, its data.yaml, or a zip file. Raises `DatasetError` at the first fault."""
    with _named(path):
        files = dict(_files_of(path))
    classes = read_classes(files, path)
    photos = {name: label_name(name) for name in files if is_photo(name)}
    label_files = {name for name in files if "labels" in name.parent.parts and name.suffix == ".txt"}
    if not photos:
        raise DatasetError(
            f"{path} has no photos in a folder named images. Export it with its images, or copy them in."
        )
    if not label_files:
        raise DatasetError(f"{path} has no label files in a folder named labels.")
    if strays := sorted(name for name in label_files - set(photos.values()) if name.name != "classes.txt"):
        raise DatasetError(f"{files[strays[0]]} has no photo of the same name under images.")

    def labels_in(name: PurePosixPath) -> list[Label]:
        return parse_labels(text_of(files[name]), classes, files[name]) if name in files else []

    examples = [Example(name, files[name], labels_in(label)) for name, label in photos.items()]
    if not any(example.labels for example in examples):  # No error: such photos can measure false finds.
        logging.getLogger(__name__).warning(
            "Every label file in %s is empty, so its photos count as showing no tiles. "
            "If they do show some, export the dataset again with oriented boxes (OBB).",
            path,
        )
    return Dataset(classes, examples)


def is_photo(name: PurePosixPath) -> bool:
    return "images" in name.parent.parts and name.suffix.lower() in PICTURE_SUFFIXES


def label_name(photo: PurePosixPath) -> PurePosixPath:
    folders = list(photo.parent.parts)
    folders[len(folders) - 1 - folders[::-1].index("images")] = "labels"
    return PurePosixPath(*folders, f"{photo.stem}.txt")


def files_in(folder: Path, within: PurePosixPath = _TOP) -> Iterator[tuple[PurePosixPath, File]]:
    for entry in sorted(folder.iterdir(), key=lambda entry: entry.name):
        if _is_hidden(entry.name):
            continue
        if not entry.is_dir():
            yield within / entry.name, entry
        elif len(within.parts) < _DEEPEST:
            yield from files_in(entry, within / entry.name)


def _files_in_zip(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, File]]:
    # PowerShell and older .NET tools write backslashes.
    entries = {one.filename.replace("\\", "/").lstrip("/"): one for one in archive.infolist()}
    for spelt in sorted(entries, key=lambda spelt: spelt.split("/")):
        name = PurePosixPath(spelt)
        if name.name and not spelt.endswith("/") and not any(map(_is_hidden, name.parts)):
            yield name, Zipped(archive, entries[spelt])


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def read_classes(files: dict[PurePosixPath, File], path: Path) -> Classes:
    """From each data.yaml, or Label Studio's classes.txt. Two that disagree would mislabel every tile."""
    names = [name for name in files if name.name in ("data.yaml", "classes.txt")]
    # Others name their file after the dataset, and a zip may have one outer folder.
    own_names = [name for name in files if name.suffix in (".yaml", ".yml") and len(name.parts) <= 2]
    names = names or sorted(own_names, key=lambda name: len(name.parts))[:1]
    if not names:
        raise DatasetError(
            f"{path} is not a dataset: it has no data.yaml or classes.txt to name its classes."
        )
    first, *others = (_classes_in(files[name], name.suffix) for name in names)
    for name, other in zip(names[1:], others, strict=True):
        if any(face_named(first.get(key, "")) != face_named(other[key]) for key in other):
            raise DatasetError(
                f"{files[names[0]]} and {files[name]} number the classes differently. "
                "Unpack each export into an empty folder."
            )
    return first


def _classes_in(file: File, suffix: str) -> Classes:
    text = text_of(file)
    return dict(enumerate(text.strip().splitlines())) if suffix == ".txt" else classes_in_yaml(text, file)


def text_of(file: File) -> str:
    with _named(file), file.open("rb") as stream:
        data = stream.read(_MOST_TEXT_BYTES + 1)
    if len(data) > _MOST_TEXT_BYTES:
        raise DatasetError(f"{file} is over 1 MB, which no list of labels or classes needs.")
    return data.decode(json.detect_encoding(data), errors="replace")


def _files_of(path: Path) -> Iterator[tuple[PurePosixPath, File]]:
    if path.is_dir():
        return files_in(path)
    if not path.exists():
        raise DatasetError(f"{path} does not exist.")
    if path.suffix in (".yaml", ".yml"):
        return files_in(path.parent)
    if not zipfile.is_zipfile(path):
        raise DatasetError(f"{path} is not a dataset. Give a folder, its data.yaml, or a whole zip file.")
    archive = zipfile.ZipFile(path)
    if any(one.flag_bits & _LOCKED or one.compress_type not in _USUAL_PACKING for one in archive.infolist()):
        raise DatasetError(
            f"{path} has a password, or an unusual compression. Unpack it, and give the folder."
        )
    return _files_in_zip(archive)


@contextmanager
def _named(file: File) -> Iterator[None]:
    try:
        yield
    except PhotoError as error:
        raise DatasetError(f"{file}: {error}") from None
    except OSError as error:
        raise DatasetError(f"{error.filename or file} cannot be read: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise DatasetError(f"{file} is damaged: {error}.") from None
