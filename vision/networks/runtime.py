"""A models folder, loaded and checked: networks that answer as `encodings` says, and a calibration."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from vision.geometry import Array
from vision.networks.adapter import adapted
from vision.networks.detector import Detector, detect_by_cells
from vision.networks.encodings import AREA, CELL, CLASS_COUNT, RED_COUNTS
from vision.networks.errors import ModelsError
from vision.networks.manifest import (
    CALIBRATION,
    MANIFEST,
    NETWORK_FILES,
    Calibration,
    Manifest,
    check_unchanged,
    read_calibration,
    read_manifest,
)
from vision.networks.session import MOST_THREADS, Session
from vision.networks.stock import StockDetector

# Found by place: `import models` could get a user's own models.py.
SHIPPED = Path(__file__).resolve().parents[2] / "models"

# Each network is known by its answer to a blank picture.
_BLANK_VIEW, _CELLS = np.zeros((4 * CELL, 4 * CELL, 3), np.uint8), 16


@dataclass(frozen=True)
class Classifier:
    """Gives a row of numbers for each crop."""

    run: Callable[[Array], list[Array]]
    size: tuple[int, int]  # of a crop: width and height

    def __call__(self, crops: Array) -> Array:
        return self.run(crops)[0]


@dataclass(frozen=True)
class Networks:
    detector: Detector
    pips: Classifier
    colour: Classifier
    calibration: Calibration
    detector_is_ours: bool = True


def load_networks(folder: Path | None = None, threads: int = MOST_THREADS) -> Networks:
    """The shipped networks, or a folder's. They are loaded again only if a file has changed."""
    folder = folder or SHIPPED
    try:
        if not folder.is_dir():
            raise ModelsError(f"{folder} is not a folder. Give one that holds {', '.join(NETWORK_FILES)}.")
        if missing := [
            name for name in (*NETWORK_FILES, CALIBRATION, MANIFEST) if not (folder / name).is_file()
        ]:
            raise ModelsError(f"{folder} is not a whole models folder: it lacks {', '.join(missing)}.")
        files = [path.stat() for path in folder.iterdir() if path.suffix in (".onnx", ".json")]
        return _load(folder, threads, frozenset((one.st_ino, one.st_size, one.st_mtime_ns) for one in files))
    except OSError as error:
        raise ModelsError(f"{error.filename} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _load(folder: Path, threads: int, _versions: object) -> Networks:
    manifest, calibration = read_manifest(folder), read_calibration(folder)
    detector, pips, colour = (folder / name for name in NETWORK_FILES)
    session = _open(detector, threads)
    # An export of Ultralytics' is dropped in by hand, so the manifest cannot know it.
    is_ours = "task" not in session.metadata
    return Networks(
        _own_detector(detector, session, manifest)
        if is_ours
        else _stock_detector(detector, session, manifest),
        _classifier(pips, threads, manifest, "pip classifier", CLASS_COUNT + 6),
        _classifier(colour, threads, manifest, "colour classifier", len(RED_COUNTS)),
        calibration,
        is_ours,
    )


def _open(path: Path, threads: int) -> Session:
    with _blamed(f"{path} is damaged, or is no ONNX file"):
        return Session(path, threads)


def _own_detector(path: Path, session: Session, manifest: Manifest) -> Detector:
    with _blamed(f"{path} is neither a Da Ling detector nor an oriented-box model exported by Ultralytics"):
        _check_answer(session, _BLANK_VIEW, (_CELLS, AREA + 1))
    check_unchanged(path, manifest)
    return partial(detect_by_cells, session)


def _stock_detector(path: Path, session: Session, manifest: Manifest) -> Detector:
    if (task := session.metadata["task"]) != "obb":
        raise ModelsError(f"{path} is an Ultralytics '{task}' model. A detector's task must be 'obb'.")
    with _blamed(f"{path} is an Ultralytics export that cannot be used"):
        detector = adapted(StockDetector(session, manifest.tile_pixels))
        detector(_BLANK_VIEW)
    return detector


def _classifier(path: Path, threads: int, manifest: Manifest, role: str, outputs: int) -> Classifier:
    session = _open(path, threads)
    with _blamed(f"{path} is not a {role}"):
        _, height, width, _ = session.input.shape
        _check_answer(session, np.zeros((height, width, 3), np.uint8), (outputs,))
    check_unchanged(path, manifest)
    return Classifier(session, (width, height))


def _check_answer(session: Session, blank: Array, shape: tuple[int, ...]) -> None:
    answer = session(blank[None])[0][0]
    if answer.shape != shape:
        raise ValueError(f"its output has the shape {answer.shape}, not {shape}")
    if not np.isfinite(answer).all():
        raise ValueError("its output is not a number")


@contextmanager
def _blamed(fault: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, MemoryError, OSError):
        raise  # These are the machine's faults, not the file's.
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        detail = str(error).split(" : ")[-1].partition("\n")[0].rstrip(". ")
        raise ModelsError(f"{fault} ({detail}).") from None
