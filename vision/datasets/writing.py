"""Adds photos and labels to a dataset's folder. A label file that a person has edited is never replaced."""

import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from itertools import count
from pathlib import Path, PurePosixPath

import cv2
import numpy as np
from PIL import Image

from scorer.tiles import FACES
from vision.datasets.errors import DatasetError
from vision.datasets.labels import OWN_CLASSES, Label, face_named, parse_labels, spell_labels
from vision.datasets.reading import files_in, is_photo, label_name, read_classes, text_of
from vision.geometry import Array
from vision.networks.encodings import OUT_OF_FRAME
from vision.photos.errors import PhotoError
from vision.photos.photo import Photo

# At this size the far tiles of a table seen from a chair are still about 24 pixels wide, as in a crop.
_LONG_SIDE = 2560
_QUALITY = 90
_WITH_A_MARGIN = 1.33  # what a crop shows round a tile
# The checksum of each label file as a program wrote it. One that differs, or is not listed, is a person's.
_UNEDITED = ".unedited.json"
# The second photo is held back, and every fifth from there, so that even two photos make both splits.
HELD_BACK_EVERY = 5
_LONGEST_NAME = 60
_THUMBNAIL = (96, 96)
_SAME_PHOTO = 16  # grey levels, at the thumbnails' most unlike pixel
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]|^[. ]+')


def copy_to_learn_from(photo: Photo) -> bytes:
    """A JPEG of the upright pixels alone, so that no tool turns it and no location goes with it."""
    picture = Image.fromarray(photo.pixels(_LONG_SIDE))
    picture.thumbnail((_LONG_SIDE, _LONG_SIDE))
    return _to_jpeg(np.asarray(picture))


def with_only_these_tiles(jpeg: bytes, labels: Sequence[Label]) -> bytes:
    """The rest of the photo greyed out, for when it shows a tile that has no outline."""
    pixels = Photo(jpeg).pixels(_LONG_SIDE)
    shown = np.zeros(pixels.shape[:2], np.uint8)
    for label in labels:
        middle = label.corners.mean(axis=0)
        corners = (middle + (label.corners - middle) * _WITH_A_MARGIN) * pixels.shape[1::-1]
        cv2.fillConvexPoly(shown, np.rint(corners).astype(np.int32), (1,))
    return _to_jpeg(np.where(shown[..., None], pixels, np.array(OUT_OF_FRAME, np.uint8)))


def _to_jpeg(pixels: Array) -> bytes:
    jpeg = BytesIO()
    # Colour at full detail, since a small red pip is the first thing to go.
    Image.fromarray(pixels).save(jpeg, "JPEG", quality=_QUALITY, subsampling=0)
    return jpeg.getvalue()


@dataclass(frozen=True)
class Added:
    labels: Path
    kept: bool  # whether edited labels were there, and stay


class DatasetWriter:
    """Begins a dataset, or goes on with one in its own order of classes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        if folder.exists() and not folder.is_dir():
            raise DatasetError(f"{folder} is a file. Give a folder for the dataset.")
        files = dict(files_in(folder)) if folder.exists() else {}
        self.photos = [name for name in files if is_photo(name)]
        # Labels with no list of classes could be numbered in any way.
        is_begun = any(name.name in ("data.yaml", "classes.txt") or "labels" in name.parts for name in files)
        self._classes = read_classes(files, folder) if is_begun else OWN_CLASSES
        self._is_begun = is_begun
        if lacking := sorted(set(FACES) - set(map(face_named, self._classes.values()))):
            raise DatasetError(f"{folder} has no class {lacking[0]}. Add it, or give a new folder.")

    def place_for(self, name: str, jpeg: bytes | None = None) -> PurePosixPath:
        """Where this photo is, or would go. Given the `jpeg`, it never takes the place of another."""
        stem = _NOT_IN_A_NAME.sub("_", name)[:_LONGEST_NAME] or "photo"
        for copy in count(1):
            numbered = stem if copy == 1 else f"{stem}-{copy}"
            namesakes = [photo for photo in self.photos if photo.stem.casefold() == numbered.casefold()]
            if not namesakes:
                break
            for photo in namesakes:
                if jpeg is None or _look_alike(self._folder / photo, jpeg):
                    return photo
        return self._next_folder() / f"{numbered}.jpg"

    def withdraw(self, photo: PurePosixPath) -> None:
        """Deletes a photo that a program added, and its labels, unless they have been edited since."""
        if photo in self.photos and self.is_unedited(photo):
            (self._folder / photo).unlink()
            (self._folder / label_name(photo)).unlink()
            self.photos.remove(photo)

    def labels_of(self, photo: PurePosixPath) -> list[Label]:
        path = self._folder / label_name(photo)
        return parse_labels(text_of(path), self._classes, path) if path.exists() else []

    def put(self, photo: PurePosixPath, jpeg: bytes, labels: Sequence[Label], by_hand: bool = False) -> Added:
        """Labels given `by_hand` replace any that are there, and count as edited."""
        self._begin()
        path = self._folder / label_name(photo)
        if not by_hand and path.exists() and not self.is_unedited(photo):
            self._put_photo(photo, jpeg)
            return Added(path, kept=True)
        text = spell_labels(labels, self._classes).encode()
        # The labels go first. A photo without them would pass for one with no tiles.
        _write(path, text)
        self._put_photo(photo, jpeg)
        unedited = self._unedited() | {str(label_name(photo)): None if by_hand else zlib.crc32(text)}
        _write(self._folder / _UNEDITED, json.dumps(unedited).encode())
        return Added(path, kept=False)

    def _put_photo(self, photo: PurePosixPath, jpeg: bytes) -> None:
        if photo not in self.photos:
            _write(self._folder / photo, jpeg)
            self.photos.append(photo)

    def _begin(self) -> None:
        if self._is_begun:
            return
        for split in ("train", "val"):
            (self._folder / "images" / split).mkdir(parents=True, exist_ok=True)
        names = "".join(f"  {number}: '{name}'\n" for number, name in OWN_CLASSES.items())
        _write(self._folder / "data.yaml", f"train: images/train\nval: images/val\nnames:\n{names}".encode())
        self._is_begun = True

    def _next_folder(self) -> PurePosixPath:
        if not self._is_begun:
            return PurePosixPath("images/train")
        if (self._folder / "images/val").is_dir() and len(self.photos) % HELD_BACK_EVERY == 1:
            return PurePosixPath("images/val")
        # Ours and CVAT's, Roboflow's, and Label Studio's.
        usual = (name for name in ("images/train", "train/images") if (self._folder / name).is_dir())
        return PurePosixPath(next(usual, "images"))

    def is_unedited(self, photo: PurePosixPath) -> bool:
        path = self._folder / label_name(photo)
        return path.exists() and self._unedited().get(str(label_name(photo))) == zlib.crc32(path.read_bytes())

    def _unedited(self) -> dict[str, int | None]:
        with suppress(FileNotFoundError, ValueError, TypeError):
            return dict(json.loads((self._folder / _UNEDITED).read_bytes()))
        return {}


def _look_alike(file: Path, jpeg: bytes) -> bool:
    """Bytes would not do: a labelling tool, or another version of the JPEG library, changes them."""
    try:
        pictures = [Photo(source).pixels() for source in (file, jpeg)]
    except PhotoError:
        return False
    one, other = (cv2.resize(pixels, _THUMBNAIL, interpolation=cv2.INTER_AREA) for pixels in pictures)
    return bool(cv2.absdiff(one, other).max() < _SAME_PHOTO)


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".draft")
    draft.write_bytes(content)
    draft.replace(path)
