"""The answers of the HTTP API. The classes are for its OpenAPI document."""

import json
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel
from starlette.responses import Response

from scorer import HouseRules


class Player(BaseModel):
    name: str
    groups: list[list[str]]


class Contest(BaseModel):
    chips: int
    values: list[list[int]]
    matched: list[int]
    colour_pips: list[int]
    taker: int | None


class Settled(BaseModel):
    source: str
    status: Literal["settled"]
    table: list[str]
    players: list[Player]
    target: int
    colour: Literal["red", "black"]
    kind: Literal["absolute", "groups", "absolute-tie"]
    net: list[int]
    fee: int
    house_rules: HouseRules
    absolute: Contest
    stakes: list[Contest]


class Check(BaseModel):
    """Nobody should pay on this. A typed round's own `doubts` and guess come back as they were sent."""

    source: str
    status: Literal["check"]
    doubts: Any
    table: Any
    players: Any
    house_rules: HouseRules


class Outline(BaseModel):
    corners: list[tuple[int, int]]


class SeenTile(Outline):
    tile: str
    red_pips: int
    confidence: float
    doubtful: bool


class Read(BaseModel):
    source: str
    status: Literal["read"]
    width: int
    height: int
    tiles: list[SeenTile]
    foreign: list[Outline]


class Error(BaseModel):
    source: str
    status: Literal["error"]
    message: str


def api_error(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return api_json(status, {"source": "request", "status": "error", "message": message}, headers)


def api_json(
    status: int, document: Mapping[str, object], headers: Mapping[str, str] | None = None
) -> Response:
    """In ASCII, as the command line prints it, so that no name can fail to be encoded."""
    return Response(json.dumps(document), status, headers, "application/json")
