"""The HTTP API at /api/v1: the command line's own code and JSON, behind FastAPI. It stores nothing."""

import asyncio
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from importlib.metadata import version
from io import BufferedReader, BytesIO
from itertools import chain
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Depends, FastAPI, File, Form, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.types import Receive, Scope, Send

from daling.cli import arguments
from daling.cli.inputs import Input, Picture, Typed, Unusable, read_file
from daling.cli.outcomes import Outcome, refused
from daling.cli.photos import read_photo, settle_photos
from daling.cli.typed import settle_typed
from daling.server import api_schema
from daling.server.api_schema import api_error, api_json
from daling.server.host import Host
from scorer import HouseRules
from vision import PhotoError
from vision.internal import limits

Value = TypeVar("Value")

_LONGEST_REQUEST = (limits.MOST_PHOTOS + 1) * limits.MOST_BYTES  # with room for the form's other parts
_TOO_LONG = f"The request is over the limit: {limits.MOST_PHOTOS} photos of 100 MB each."
_ROUND = "table: 6:6 3:2\nAnn: 4:3 / 6:5 5:1 / 1:1 6:3 3:3\nBo: 5:2 / 6:6 4:1 / 2:2 2:2 5:4"
_UNUSABLE = 422


def api_routes(host: Host) -> Mount:
    api = FastAPI(
        title="Da Ling",
        version=version("daling"),
        docs_url=None,  # Those pages load their scripts from another host.
        redoc_url=None,
        telemetry={"auto_configure": False},
        max_body_size=_LONGEST_REQUEST,
        dependencies=[Depends(HTTPBearer(auto_error=False))],  # for the document: the guard checks the key
        responses={"4XX": {"model": api_schema.Error, "description": "The request cannot be used."}},
        exception_handlers={HTTPException: _refusal, RequestValidationError: _bad_field},
    )

    async def in_turn(job: Callable[[], Outcome]) -> Response:
        return _answer(await asyncio.wrap_future(host.turns.submit(job)))

    @api.post("/settle", response_model=api_schema.Settled | api_schema.Check, operation_id="settle")
    async def settle(
        photos: Annotated[list[UploadFile], File(description="1 to 12 photos of one round")] = [],  # noqa: B006
        round: Annotated[UploadFile | str, File(description="or a typed round", examples=[_ROUND])] = "",
        players: Annotated[str, Form(description="2 to 5 names", examples=["Ann,Bo"])] = "",
        stakes: Annotated[str, Form(description="on 1, 2 and 3 tiles", examples=["3,7,15"])] = "",
        fee: Annotated[str, Form(description="that an absolute winner pays", examples=["1"])] = "",
        absolute_tie: Annotated[Literal["groups", "keep"] | None, Form()] = None,
    ) -> Response:
        """Say who wins a round, and why, as `daling settle --json` does."""
        names = _parsed("players", players, arguments.player_names) or ()
        rules: dict[str, Any] = {
            "stakes": _parsed("stakes", stakes, arguments.stakes_in),
            "fee": _parsed("fee", fee, arguments.fee_in),
            "absolute_tie": absolute_tie,
        }
        rules = {rule: value for rule, value in rules.items() if value is not None}
        if bool(photos) == bool(round):
            raise HTTPException(_UNUSABLE, "Send either `photos` or a typed `round`.")
        if round:
            return _answer(await asyncio.to_thread(_settle_typed, round, names, rules))
        try:
            limits.check_photo_count(len(photos))
        except PhotoError as error:
            raise HTTPException(_UNUSABLE, str(error)) from None
        # Lazily, so that only one file is in memory at a time.
        items = chain.from_iterable(_contents(photo, photo_only=True) for photo in photos)
        return await in_turn(
            lambda: settle_photos(items, len(photos), names, HouseRules(**rules), None, host.models)
        )

    @api.post("/read", response_model=api_schema.Read, operation_id="read")
    async def read(photos: Annotated[list[UploadFile], File(description="one photo")]) -> Response:
        """List the tiles in any photo, as `daling read --json` does."""

        def job() -> Outcome:
            [item] = _contents(photos[0], photo_only=True)
            if isinstance(item, Unusable):
                return refused(item.source, item.message)
            assert isinstance(item, Picture)
            return read_photo(item, None, host.models)

        if len(photos) > 1:
            raise HTTPException(_UNUSABLE, f"Send one photo, not {len(photos)}.")
        return await in_turn(job)

    async def refusing_long_requests(scope: Scope, receive: Receive, send: Send) -> None:
        """FastAPI would refuse them too, but not in JSON."""
        is_too_long = int(Headers(scope=scope).get("content-length", 0)) > _LONGEST_REQUEST
        await (api_error(413, _TOO_LONG) if is_too_long else api)(scope, receive, send)

    return Mount("/api/v1", refusing_long_requests)


def _settle_typed(typed: UploadFile | str, names: tuple[str, ...], rules: dict[str, Any]) -> Outcome:
    if isinstance(typed, str):
        typed = UploadFile(BytesIO(typed.encode(errors="replace")), filename="round")
    [item] = _contents(typed, photo_only=False)
    if isinstance(item, Typed):
        return settle_typed(item, names, rules)
    return refused(item.source, item.message if isinstance(item, Unusable) else "Send a photo as `photos`.")


def _contents(upload: UploadFile, photo_only: bool) -> Iterator[Input]:
    file: Any = upload.file
    return read_file(upload.filename or "-", BufferedReader(file), upload.size or 0, photo_only=photo_only)


def _parsed(field: str, text: str, parse: Callable[[str], Value]) -> Value | None:
    try:
        return parse(text) if text else None
    except (ArgumentTypeError, ValueError) as error:
        raise HTTPException(_UNUSABLE, f"`{field}`: {error}") from None


def _answer(outcome: Outcome) -> Response:
    status = _UNUSABLE if outcome.status == "error" else 200
    return api_json(status, {"source": outcome.source, **outcome.document})


async def _refusal(_: Request, error: HTTPException) -> Response:
    return api_error(
        error.status_code, _TOO_LONG if error.status_code == 413 else error.detail, error.headers
    )


async def _bad_field(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    field = first["loc"][1]
    return api_error(
        _UNUSABLE, f"`{field}`: {'send a photo as a file' if field == 'photos' else first['msg']}."
    )
