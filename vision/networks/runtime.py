"""A models folder, loaded and checked: networks that answer as `encodings` says, and a calibration."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from vision.geometry import Array
from vision.networks.encodings import (
    AREA,
    CELL,
    CLASS_COUNT,
    CROP_HEIGHT,
    CROP_WIDTH,
    FACE_DOWN_HAND,
    FINE_HEIGHT,
    FINE_WIDTH,
    ON_A_BACK,
    RED_COUNTS,
    SCOUT_CELL,
    SQUARE_SIDE,
    STAKES,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    WIDE_HEIGHT,
    WIDE_WIDTH,
)
from vision.networks.errors import ModelsError
from vision.networks.manifest import (
    CALIBRATION,
    CLUTTER_FILE,
    NETWORK_FILES,
    PROOFREADER_FILE,
    SCOUT_FILE,
    SEAMS_FILE,
    SENTRY_FILE,
    Calibration,
    Manifest,
    check_unchanged,
    read_calibration,
    read_manifest,
)
from vision.networks.released import PIP_OUTPUTS, released_detector, released_pips
from vision.networks.session import MOST_THREADS, Network, Session
from vision.networks.stock import StockDetector

# Found by place: `import models` could get a user's own models.py.
SHIPPED = Path(__file__).resolve().parents[2] / "models"

# Each network is known by its answers to a blank picture.
_BLANK_VIEW = np.zeros((1, 4 * CELL, 4 * CELL, 3), np.uint8)
_BLANK_CROP = np.zeros((1, CROP_HEIGHT, CROP_WIDTH, 3), np.uint8)
_BLANK_WIDE_CROPS = np.zeros((1, 2 * WIDE_HEIGHT, WIDE_WIDTH, 3), np.uint8)
_BLANK_FINE_CROP = np.zeros((1, FINE_HEIGHT, FINE_WIDTH, 3), np.uint8)
_BLANK_SCOUT_VIEW = np.zeros((1, 1 + 4 * SCOUT_CELL, 4 * SCOUT_CELL, 3), np.uint8)
_BLANK_STRIPS = np.zeros((2, 1 + STRIP_HEIGHT, STRIP_WIDTH, 3), np.uint8)
_BLANK_SQUARE = np.zeros((1, 2 * SQUARE_SIDE, SQUARE_SIDE, 3), np.uint8)
_CELLS, _STRIP_CELLS = 16, STRIP_HEIGHT * STRIP_WIDTH // SCOUT_CELL**2


@dataclass(frozen=True)
class Networks:
    detector: Network
    pips: Network
    colour: Network
    calibration: Calibration
    clutter: Network | None = None
    proofreader: Network | None = None
    scout: Network | None = None
    sentry: Network | None = None
    seams: Network | None = None


def sigmoid(logits: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True), dtype=np.float64)
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def load_networks(folder: Path | None = None, threads: int = MOST_THREADS) -> Networks:
    """The shipped networks, or a folder's. They are loaded again only if a file has changed."""
    folder = folder or SHIPPED
    try:
        if not folder.is_dir():
            raise ModelsError(f"{folder} is not a folder. Give one that holds {', '.join(NETWORK_FILES)}.")
        if missing := [name for name in (*NETWORK_FILES, CALIBRATION) if not (folder / name).is_file()]:
            raise ModelsError(f"{folder} is not a whole models folder: it lacks {', '.join(missing)}.")
        files = [path.stat() for path in folder.iterdir() if path.suffix in (".onnx", ".json")]
        return _load(folder, threads, frozenset((one.st_ino, one.st_size, one.st_mtime_ns) for one in files))
    except OSError as error:
        raise ModelsError(f"{error.filename} cannot be read: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _load(folder: Path, threads: int, _versions: object) -> Networks:
    manifest, calibration = read_manifest(folder), read_calibration(folder)
    detector, pips, colour = (folder / name for name in NETWORK_FILES)

    def optional(file: str, role: str, blank: Array, answer: tuple[int, ...]) -> Network | None:
        path = folder / file
        return _checked(path, _open(path, threads), manifest, role, blank, answer) if path.exists() else None

    return Networks(
        _detector(detector, _open(detector, threads), manifest),
        _pips(pips, _open(pips, threads), manifest),
        _checked(
            colour, _open(colour, threads), manifest, "colour classifier", _BLANK_CROP, (len(RED_COUNTS),)
        ),
        calibration,
        optional(CLUTTER_FILE, "clutter classifier", _BLANK_WIDE_CROPS, (ON_A_BACK + 1,)),
        optional(PROOFREADER_FILE, "proofreader", _BLANK_FINE_CROP, (CLASS_COUNT,)),
        optional(SCOUT_FILE, "scout", _BLANK_SCOUT_VIEW, (_CELLS, STAKES + 1)),
        optional(SENTRY_FILE, "sentry", _BLANK_STRIPS, (_STRIP_CELLS, FACE_DOWN_HAND + 1)),
        optional(SEAMS_FILE, "seam finder", _BLANK_SQUARE, (1,)),
    )


def _open(path: Path, threads: int) -> Session:
    with _blamed(f"{path} is damaged, or is no ONNX file"):
        return Session(path, threads)


def _detector(path: Path, session: Session, manifest: Manifest) -> Network:
    # An export of Ultralytics' is dropped in by hand, so the manifest cannot know it.
    if task := session.metadata.get("task"):
        if task != "obb":
            raise ModelsError(f"{path} is an Ultralytics '{task}' model. A detector's task must be 'obb'.")
        with _blamed(f"{path} is an Ultralytics export that cannot be used"):
            stock = StockDetector(session, manifest.tile_pixels)
            stock(_BLANK_VIEW)
        return stock
    with _blamed(f"{path} is neither a Da Ling detector nor an oriented-box model exported by Ultralytics"):
        is_released = _answer_shape(session, _BLANK_VIEW, (_CELLS, AREA + 1), (_CELLS,)) == (_CELLS,)
    check_unchanged(path, manifest)
    return partial(released_detector, session) if is_released else session


def _pips(path: Path, session: Session, manifest: Manifest) -> Network:
    with _blamed(f"{path} is not a pip classifier"):
        is_released = _answer_shape(session, _BLANK_CROP, (CLASS_COUNT + 6,), (PIP_OUTPUTS,)) == (
            PIP_OUTPUTS,
        )
    check_unchanged(path, manifest)
    return partial(released_pips, session) if is_released else session


def _checked(
    path: Path, session: Session, manifest: Manifest, role: str, blank: Array, answer: tuple[int, ...]
) -> Network:
    with _blamed(f"{path} is not a {role}"):
        _answer_shape(session, blank, answer)
    check_unchanged(path, manifest)
    return session


def _answer_shape(network: Network, blank: Array, *allowed: tuple[int, ...]) -> tuple[int, ...]:
    answer = network(blank)[0][0]
    if answer.shape not in allowed:
        raise ValueError(f"its output has the shape {answer.shape}, not {allowed[0]}")
    if not np.isfinite(answer).all():
        raise ValueError("its output is not a number")
    return tuple(answer.shape)


@contextmanager
def _blamed(fault: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, MemoryError, OSError):
        raise  # These are the machine's faults, not the file's.
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        detail = str(error).split(" : ")[-1].partition("\n")[0].rstrip(". ")
        raise ModelsError(f"{fault} ({detail}).") from None
