"""Settles or lists photos. Importing this loads the vision libraries."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

import cv2

from daling.cli.inputs import Input, Picture, Typed, Unusable
from daling.cli.outcomes import Outcome, refused
from scorer import HouseRules, settle
from vision import PhotoError, internal
from vision.internal import Array, Photo, examine_round, examine_tiles, load_networks, memory_errors_named


def settle_photos(
    items: Iterable[Input],
    photo_count: int,
    names: Sequence[str],
    rules: HouseRules,
    folder: Path | None,
    models: Path | None,
) -> Outcome:
    """Settle the round in these files, or refuse the first of them that is no usable photo."""
    photos, sources = [], []
    for item in items:
        if isinstance(item, Unusable):
            return refused(item.source, item.message)
        if isinstance(item, Typed):
            return refused(item.source, "A typed round comes alone. For a round in each file, use --each.")
        try:
            photos.append(Photo(item.data, one_of=photo_count))
        except PhotoError as error:
            return refused(item.source, str(error))
        sources.append(item.source)
    source = ", ".join(sources)
    try:
        with memory_errors_named():
            reading = examine_round(photos, load_networks(models), len(names) or None).reading
    except PhotoError as error:
        return refused(source if error.photo is None else sources[error.photo], str(error))
    if folder:
        for number, name in enumerate(sources):
            _save_new(reading.plot(names, rules, number), folder / Path(name).name)
    document = reading.to_json(names, rules)
    return Outcome(source, document, None if document["doubts"] else settle(reading.to_round(names, rules)))


def read_photo(picture: Picture, folder: Path | None, models: Path | None) -> Outcome:
    try:
        with memory_errors_named():
            photo = Photo(picture.data)
            found = examine_tiles(photo, load_networks(models))
    except PhotoError as error:
        return refused(picture.source, str(error))
    if folder:
        _save_new(internal.plot_tiles(photo, found), folder / Path(picture.source).name)
    return Outcome(picture.source, found.to_json())


def _save_new(marked: Array, named_after: Path) -> None:
    """Under a name that no file has."""
    stem = "photo" if named_after.name == "-" else named_after.stem[:60]
    try:
        named_after.parent.mkdir(parents=True, exist_ok=True)
        for copy in count(1):
            name = f"{stem}-marked.jpg" if copy == 1 else f"{stem}-marked-{copy}.jpg"
            with suppress(FileExistsError), named_after.with_name(name).open("xb") as file:
                file.write(cv2.imencode(".jpg", marked, [cv2.IMWRITE_JPEG_QUALITY, 88])[1].data)
                return
    except OSError as error:
        raise OSError(
            error.errno, f"A marked-up photo cannot be saved in {named_after.parent}: {error.strerror}."
        ) from None
