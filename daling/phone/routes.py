"""The routes behind the page. They are private to it.

Taps and photos come by POST: a phone drops its connections while its camera is open, and a POST can
simply be sent again.
"""

import asyncio
import json
import re
from collections.abc import Callable
from contextlib import nullcontext
from sqlite3 import Connection
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from daling.language import Words, preferred, words_in
from daling.ledger import drafts, games, requests
from daling.phone import taps
from daling.phone.screens import Screens
from daling.phone.uploads import spooled_photos
from daling.refusal import RefusalError
from daling.score.exports import Subject, export
from daling.server.host import Host
from daling.views.samples import SAMPLES
from vision import PhotoError

SAMPLE = SAMPLES["absolute"]
_LONGEST_TAP = 20_000
_MEDIA_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl"}
_UNCACHED = {"cache-control": "no-store"}


class Routes:
    def __init__(self, host: Host) -> None:
        self._ledger, self._reader, self._recognise = host.ledger, host.reader, host.recognise
        self._screens = Screens(host.ledger, host.door)

    def table(self) -> list[Route]:
        return [
            Route("/api/screen", self._screen),
            Route("/api/tap", self._tap, methods=["POST"]),
            Route("/api/photos", self._photos, methods=["POST"]),
            Route("/api/photo/{id}", self._photo),
            Route("/api/export/{game:int}.{kind}", self._export),
        ]

    def _screen(self, request: Request) -> Response:
        if request.query_params.get("unless") == str(self._screens.stamp()):
            return Response(status_code=204, headers=_UNCACHED)
        return self._show(request)

    async def _tap(self, request: Request) -> Response:
        try:
            fields = json_object(await body_of(request, _LONGEST_TAP))
        except RefusalError as refusal:
            return await run_in_threadpool(self._show, request, "", refusal)
        return await run_in_threadpool(self._act, request, lambda db: taps.answer_tap(db, fields))

    async def _photos(self, request: Request) -> Response:
        query = request.query_params
        sample = SAMPLES.get(query["sample"], SAMPLE) if "sample" in query else None
        try:
            async with nullcontext([sample]) if sample else spooled_photos(request) as files:
                found = await asyncio.wrap_future(self._reader.submit(self._recognise, files))
        except ClientDisconnect:
            return Response(status_code=400)  # The phone will send it again.
        except (PhotoError, RefusalError) as refusal:
            return await run_in_threadpool(self._show, request, "", refusal)
        return await run_in_threadpool(self._act, request, lambda db: taps.take_photos(db, found, query))

    def _act(self, request: Request, act: Callable[[Connection], str]) -> Response:
        try:
            request_id = request.query_params.get("request", "")
            if not re.fullmatch(r"[\w-]{8,80}", request_id):
                raise RefusalError("bad-tap")
            with self._ledger.transaction(write=True) as db:
                destination = requests.once(db, request_id, lambda: act(db))
        except (PhotoError, RefusalError) as refusal:
            return self._show(request, "", refusal)
        return self._show(request, destination)

    def _show(
        self, request: Request, destination: str = "", refusal: PhotoError | RefusalError | None = None
    ) -> Response:
        if isinstance(refusal, PhotoError):
            refusal = RefusalError(refusal.cause)
        screen = self._screens.draw(
            destination or request.query_params.get("at", ""), words_for(request), refusal
        )
        return JSONResponse(screen, headers=_UNCACHED)

    def _photo(self, request: Request) -> Response:
        try:
            with self._ledger.transaction() as db:
                jpeg = drafts.load_photo(db, request.path_params["id"])
        except RefusalError as refusal:
            return plainly(request, refusal)
        if not jpeg:
            return plainly(request, RefusalError("gone"))
        return Response(jpeg, media_type="image/jpeg", headers={"cache-control": "private, max-age=86400"})

    def _export(self, request: Request) -> Response:
        game_id, kind = request.path_params["game"], request.path_params["kind"]
        subject = Subject.PAYMENTS if "payments" in request.query_params else Subject.ROUNDS
        try:
            if kind not in _MEDIA_TYPES or game_id >> 53:
                raise RefusalError("gone")
            with self._ledger.transaction() as db:
                game = games.load_game(db, game_id)
                text = "".join(export(db, [game], subject, kind))
        except RefusalError as refusal:
            return plainly(request, refusal)
        name = f"daling-{game.started[:10]}{'-payments' * (subject is Subject.PAYMENTS)}.{kind}"
        attachment = {"content-disposition": f'attachment; filename="{name}"'}
        return Response(text, media_type=_MEDIA_TYPES[kind], headers=attachment | _UNCACHED)


def words_for(request: Request) -> Words:
    return words_in(
        preferred(request.query_params.get("language") or request.headers.get("accept-language", ""))
    )


def plainly(request: Request, refusal: RefusalError) -> Response:
    return PlainTextResponse(
        words_for(request)(f"error.{refusal.reason}", **refusal.values),
        404 if refusal.reason == "gone" else 503,
    )


async def body_of(request: Request, most: int) -> bytes:
    chunks, length = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            if (length := length + len(chunk)) > most:
                raise RefusalError("bad-tap")
    except ClientDisconnect:
        raise RefusalError("damaged") from None
    return b"".join(chunks)


def json_object(body: bytes) -> dict[str, Any]:
    try:
        fields = json.loads(body)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise RefusalError("bad-tap")
    return fields
