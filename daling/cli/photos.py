"""Settles or lists photos. Importing this loads the vision libraries."""

from collections.abc import Sequence
from pathlib import Path

from daling.cli.annotate import annotate
from daling.cli.inputs import Picture
from daling.cli.outcomes import Outcome, refused, settled
from scorer import DoubtfulRoundError, HouseRules, settle
from scorer.json_notation import Json
from vision import PhotoError, Reading, SeenTile
from vision.internal import Photo, examine_round, examine_tiles, load_networks


def settle_photos(
    pictures: Sequence[Picture], names: Sequence[str], rules: HouseRules, folder: Path | None
) -> Outcome:
    photos = []
    for picture in pictures:
        try:
            photos.append(Photo(picture.data))
        except PhotoError as error:
            return refused(picture.source, str(error))
    source = ", ".join(picture.source for picture in pictures)
    reading = examine_round(photos, load_networks()).reading
    extras = {"hands": len(reading.hands), "places": list(reading.places)}
    try:
        outcome = settled(source, settle(reading.to_round(names, rules)), extras)
    except DoubtfulRoundError as doubtful:
        outcome = Outcome(source, doubtful.document | extras)
    for number, (picture, photo) in enumerate(zip(pictures, photos, strict=True)):
        if folder:
            annotate(photo, number, reading, outcome.settlement, folder / Path(picture.source).name)
    return outcome


def read_photo(picture: Picture, folder: Path | None) -> Outcome:
    try:
        photo = Photo(picture.data)
    except PhotoError as error:
        return refused(picture.source, str(error))
    tiles = examine_tiles(photo, load_networks()).tiles
    if folder:
        annotate(
            photo,
            0,
            Reading(tuple(tiles), (), (), (), (), False, ()),
            None,
            folder / Path(picture.source).name,
        )
    width, height = photo.size
    return Outcome(
        picture.source,
        {"status": "read", "width": width, "height": height, "tiles": list(map(_tile_to_json, tiles))},
    )


def _tile_to_json(seen: SeenTile) -> Json:
    return {
        "tile": str(seen.tile),
        "corners": [[round(x), round(y)] for x, y in seen.corners],
        "red_pips": seen.red_pips,
        "confidence": round(seen.confidence, 4),
        "doubtful": seen.doubtful,
    }
