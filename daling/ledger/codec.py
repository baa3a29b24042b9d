"""The JSON inside the ledger's rows. Every key is spelt out here, so renaming a field changes no file."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from daling.language import words_in
from daling.sheet import Attendance, Hand, Piece, Point, Sheet, Snapshot, Spot, Whereabouts
from scorer import HouseRules
from scorer.json_notation import Json
from scorer.rounds import GROUP_SIZES
from scorer.spelling import parse_tile

T = TypeVar("T")

# Chips by player. The house has the rest, so that all sum to zero.
Chips = dict[int, int]


class Event(Enum):
    RECORDED = "recorded"
    CORRECTED = "corrected"
    VOIDED = "voided"
    RESTORED = "restored"


@dataclass(frozen=True)
class State:
    """What a round counted for, after something happened to it."""

    event: Event
    chips: Chips


class DamagedError(Exception):
    """A row holds a value that the app never writes."""


@contextmanager
def decoding() -> Iterator[None]:
    """Whatever goes wrong in reading a row is damage."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DamagedError from error


def readable(decode: Callable[[Any], T], value: object) -> T | None:
    """None if the value is damaged."""
    with suppress(DamagedError), decoding():
        return decode(value)
    return None


def checked(kind: type[T], value: object) -> T:
    if not isinstance(value, kind):
        raise DamagedError
    return value


def optional(kind: type[T], value: object) -> T | None:
    return None if value is None else checked(kind, value)


def compact(document: object) -> str:
    return json.dumps(document, separators=(",", ":"))


def encode_rules(rules: HouseRules) -> str:
    return json.dumps({"stakes": rules.stakes, "fee": rules.fee, "absolute_tie": rules.absolute_tie})


def decode_rules(text: str) -> HouseRules:
    saved = json.loads(text)
    return HouseRules(saved["stakes"], saved["fee"], saved["absolute_tie"])


def encode_chips(chips: Chips) -> str:
    return compact(list(chips.items()))


def decode_chips(text: str) -> Chips:
    return chips_from(json.loads(text))


def chips_from(pairs: Any) -> Chips:
    return {checked(int, player): checked(int, amount) for player, amount in pairs}


def encode_states(states: list[State]) -> str:
    return compact([{"event": state.event.value, "chips": list(state.chips.items())} for state in states])


def decode_states(text: str) -> list[State]:
    return [State(Event(saved["event"]), chips_from(saved["chips"])) for saved in json.loads(text)]


def encode_sheet(sheet: Sheet) -> str:
    return compact(
        {
            "table": _pieces_to_json(sheet.table),
            "hands": [_hand_to_json(hand) for hand in sheet.hands],
            "loose": _pieces_to_json(sheet.loose),
            "photos": [
                {"id": photo.id, "width": photo.width, "height": photo.height, "fault": photo.fault}
                for photo in sheet.photos
            ],
            "clockwise": sheet.clockwise,
            "camera": sheet.camera,
            "casual": sheet.casual,
            "table_unsure": sheet.table_unsure,
            "table_again": _pieces_to_json(sheet.table_again),
            "spots": [
                {"id": spot.id, "code": spot.code, "photo": spot.photo, "point": spot.point}
                for spot in sheet.spots
            ],
            "attendance": [[player, part.value] for player, part in sheet.attendance.items()],
            "differs_from": sheet.differs_from,
            "kept_from": sheet.kept_from,
        }
    )


def decode_sheet(text: str) -> Sheet:
    saved = json.loads(text)
    sheet = Sheet(
        table=_pieces(saved["table"]),
        hands=[_hand(hand) for hand in saved["hands"]],
        loose=_pieces(saved["loose"]),
        photos=[_photo(photo) for photo in saved["photos"]],
        clockwise=checked(bool, saved["clockwise"]),
        camera=optional(str, saved.get("camera")),  # Format 2 has none of camera, casual and lay.
        casual=checked(bool, saved.get("casual", False)),
        table_unsure=checked(bool, saved["table_unsure"]),
        table_again=_pieces(saved["table_again"]),
        spots=[_spot(spot) for spot in saved["spots"]],
        attendance={checked(int, player): Attendance(part) for player, part in saved["attendance"]},
        differs_from=optional(str, saved["differs_from"]),
        kept_from=optional(int, saved["kept_from"]),
    )
    pictures = {photo.id for photo in sheet.photos if photo.width > 0 and photo.height > 0}
    if any(piece.corners and piece.photo not in pictures for piece in sheet.pieces):
        raise DamagedError
    return sheet


def _hand_to_json(hand: Hand) -> Json:
    return {
        "id": hand.id,
        "groups": [_pieces_to_json(group) for group in hand.groups],
        "unsure": hand.unsure,
        "distinct": hand.distinct,
        "owner": hand.owner,
        "guessed": hand.guessed,
        "lay": hand.lay,
    }


def _hand(saved: Json) -> Hand:
    if len(saved["groups"]) != len(GROUP_SIZES):
        raise DamagedError
    lay = saved.get("lay")
    return Hand(
        id=checked(int, saved["id"]),
        groups=[_pieces(group) for group in saved["groups"]],
        unsure=checked(bool, saved["unsure"]),
        distinct=checked(bool, saved["distinct"]),
        owner=optional(int, saved["owner"]),
        guessed=checked(bool, saved["guessed"]),
        lay=None if lay is None else Whereabouts(checked(str, lay[0]), _point(lay[1])),
    )


def _pieces_to_json(pieces: list[Piece]) -> list[Json]:
    return [
        {
            "id": piece.id,
            "face": str(piece.tile),
            "photo": piece.photo,
            "corners": piece.corners,
            "likeliest": [str(tile) for tile in piece.likeliest],
            "doubt": piece.doubt,
        }
        for piece in pieces
    ]


def _pieces(saved: list[Json]) -> list[Piece]:
    if any(len(piece["corners"]) not in (0, 4) for piece in saved):
        raise DamagedError
    return [
        Piece(
            id=checked(int, piece["id"]),
            tile=parse_tile(piece["face"]),
            photo=optional(str, piece["photo"]),
            corners=tuple(_point(corner) for corner in piece["corners"]),
            likeliest=tuple(parse_tile(face) for face in piece["likeliest"]),
            doubt=None if piece["doubt"] is None else _code(piece["doubt"]),
        )
        for piece in saved
    ]


def _photo(saved: Json) -> Snapshot:
    width, height = checked(int, saved["width"]), checked(int, saved["height"])
    fault = None if saved["fault"] is None else _code(saved["fault"])
    return Snapshot(checked(str, saved["id"]), width, height, fault)


def _spot(saved: Json) -> Spot:
    point = None if saved["point"] is None else _point(saved["point"])
    return Spot(checked(int, saved["id"]), _code(saved["code"]), checked(str, saved["photo"]), point)


def _code(saved: str) -> str:
    """A doubt or a fault, which the page must have words for."""
    catalogue = words_in("en").catalogue
    if saved not in catalogue["doubt"] and saved not in catalogue["error"]:
        raise DamagedError
    return saved


def _point(saved: Any) -> Point:
    x, y = saved
    return checked(int, x), checked(int, y)
