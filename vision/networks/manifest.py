"""The two JSON files of a models folder: its manifest and its calibration."""

import json
import zlib
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from vision.networks.errors import ModelsError

# Raise it when a folder changes in a way that an older version would misread.
FORMAT = 1
MANIFEST, CALIBRATION = "manifest.json", "calibration.json"
NETWORK_FILES = ("detector.onnx", "pips.onnx", "colour.onnx")
_TILE_PIXELS = (8, 128)
_LARGEST_CALIBRATION = 100


@dataclass(frozen=True)
class Calibration:
    pip_temperature: float = 1
    colour_temperature: float = 1
    colour_weight: float = 0.5


@dataclass(frozen=True)
class Manifest:
    format: int = FORMAT
    about: str = ""
    crc32: dict[str, str] = field(default_factory=dict)  # by file name
    tile_pixels: float | None = None  # how wide a stock detector saw tiles in training, if that is known


def write_manifest(folder: Path, about: str = "", tile_pixels: float | None = None) -> None:
    manifest = Manifest(FORMAT, about, {name: _crc32(folder / name) for name in NETWORK_FILES}, tile_pixels)
    given = {key: value for key, value in asdict(manifest).items() if value}
    (folder / MANIFEST).write_text(json.dumps(given, indent=2) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    given = _read_fields(path, Manifest)
    manifest = Manifest(**given)
    if type(given.get("format")) is not int or manifest.format < 1:
        raise ModelsError(f'{path} is not a manifest of Da Ling models: it needs "format": {FORMAT}.')
    if manifest.format > FORMAT:
        raise ModelsError(
            f"{path} has format {manifest.format}, and this version reads up to {FORMAT}. Upgrade daling."
        )
    if not isinstance(manifest.crc32, dict):
        raise ModelsError(f'{path}: "crc32" must give a checksum for each file name.')
    if manifest.tile_pixels is not None and not _is_between(manifest.tile_pixels, *_TILE_PIXELS):
        raise ModelsError(f'{path}: "tile_pixels" must be from {_TILE_PIXELS[0]} to {_TILE_PIXELS[1]}.')
    return manifest


def check_unchanged(path: Path, manifest: Manifest) -> None:
    """A network with a damaged weight still loads, and would misread in silence."""
    if path.name in manifest.crc32 and manifest.crc32[path.name] != _crc32(path):
        raise ModelsError(
            f"{path} is damaged, or is not the file that {MANIFEST} lists. Copy the folder again. "
            f"If you replaced the file on purpose, delete its line in {MANIFEST}."
        )


def read_calibration(folder: Path) -> Calibration:
    path = folder / CALIBRATION
    values = _read_fields(path, Calibration)
    for name, value in values.items():
        least = 0.01 if name.endswith("temperature") else 0
        if not _is_between(value, least, _LARGEST_CALIBRATION):
            raise ModelsError(f'{path}: "{name}" must be a number from {least} to {_LARGEST_CALIBRATION}.')
    return Calibration(**values)


def _read_fields(path: Path, record: Any) -> dict[str, Any]:
    """Other keys are ignored, so that a later version may add some without a new format."""
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ModelsError(f"{path} is damaged: it is not JSON ({error}).") from None
    if not isinstance(document, dict):
        raise ModelsError(f"{path} is damaged: it is not a JSON object.")
    return {one.name: document[one.name] for one in fields(record) if one.name in document}


def _is_between(value: Any, least: float, most: float) -> bool:
    return type(value) in (int, float) and bool(least <= value <= most)


def _crc32(path: Path) -> str:
    return f"{zlib.crc32(path.read_bytes()):08x}"
