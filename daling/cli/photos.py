"""Settles or lists photos. Importing this loads the vision libraries."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from daling.cli.annotate import save_marked_round, save_marked_tiles
from daling.cli.inputs import Input, Picture, Typed, Unusable
from daling.cli.outcomes import Outcome, refused, settled
from scorer import DoubtfulRoundError, HouseRules, settle
from scorer.json_notation import Json
from vision import PhotoError, SeenTile
from vision.internal import Photo, examine_round, examine_tiles, load_networks, memory_errors_named


def settle_photos(
    items: Iterable[Input],
    count: int,
    names: Sequence[str],
    rules: HouseRules,
    folder: Path | None,
    models: Path | None,
) -> Outcome:
    """Settle the round in `count` files, or refuse the first of them that is no usable photo."""
    photos, sources = [], []
    for item in items:
        if isinstance(item, Unusable):
            return refused(item.source, item.message)
        if isinstance(item, Typed):
            return refused(item.source, "A typed round comes alone. For a round in each file, use --each.")
        try:
            photos.append(Photo(item.data, one_of=count))
        except PhotoError as error:
            return refused(item.source, str(error))
        sources.append(item.source)
    source = ", ".join(sources)
    try:
        with memory_errors_named():
            reading = examine_round(photos, load_networks(models)).reading
    except PhotoError as error:
        return refused(source if error.photo is None else sources[error.photo], str(error))
    extras = {"hands": len(reading.hands), "places": list(reading.places)}
    try:
        outcome = settled(source, settle(reading.to_round(names, rules)), extras)
    except DoubtfulRoundError as doubtful:
        outcome = Outcome(source, doubtful.document | extras)
    if folder:
        for number, photo in enumerate(photos):
            save_marked_round(photo, number, reading, outcome.settlement, folder / Path(sources[number]).name)
    return outcome


def read_photo(picture: Picture, folder: Path | None, models: Path | None) -> Outcome:
    try:
        with memory_errors_named():
            photo = Photo(picture.data)
            found = examine_tiles(photo, load_networks(models))
    except PhotoError as error:
        return refused(picture.source, str(error))
    if folder:
        save_marked_tiles(photo, found.tiles, found.foreign, folder / Path(picture.source).name)
    width, height = photo.size
    document = {
        "status": "read",
        "width": width,
        "height": height,
        "tiles": [_tile_to_json(seen) for seen in found.tiles],
        "foreign": [{"corners": _rounded(outline.tolist())} for outline in found.foreign],
    }
    return Outcome(picture.source, document)


def _tile_to_json(seen: SeenTile) -> Json:
    return {
        "tile": str(seen.tile),
        "corners": _rounded(seen.corners),
        "red_pips": seen.red_pips,
        "confidence": round(seen.confidence, 4),
        "doubtful": seen.doubtful,
    }


def _rounded(corners: Iterable[Sequence[float]]) -> list[list[int]]:
    return [[round(x), round(y)] for x, y in corners]
