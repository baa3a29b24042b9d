"""Settles or lists photos. Importing this loads the vision libraries."""

from collections.abc import Sequence
from pathlib import Path

from daling.cli.annotate import annotate
from daling.cli.inputs import Picture
from daling.cli.outcomes import Outcome, refused, settled
from scorer import DoubtfulRoundError, HouseRules, settle
from scorer.json_notation import Json
from vision.errors import PhotoError
from vision.networks import load_networks
from vision.photo import Photo
from vision.pipeline import round_in, tiles_in
from vision.readings import Reading, SeenTile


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
    reading = round_in(photos, load_networks())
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
    tiles = tiles_in(photo, load_networks())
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
