"""The live view at /table/live, and the routes behind it. Every answer is the whole state of the page."""

from collections.abc import Callable
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from daling.language import LANGUAGES, Words, words_in
from daling.ledger import games, requests
from daling.ledger.games import Game
from daling.phone.addresses import place
from daling.phone.live_marks import marks_of
from daling.phone.routes import body_of, json_object, words_for
from daling.phone.screens import Screens
from daling.play.actions import AddPlayer, Record, perform
from daling.play.edits import require
from daling.play.live.announcer import COUNTDOWNS, TooLateError
from daling.play.live.table import View
from daling.refusal import RefusalError
from daling.score.names import names_in
from daling.server.host import Host
from daling.views import live as telling
from daling.views.look import player_colours
from vision import PhotoError

_LONGEST_FRAME, _LONGEST_TAP = 4_000_000, 2_000
# Milliseconds from one frame to the next.
_PAUSE, _RESTING_PAUSE = 250, 500
# And from one look for a countdown to the next, with a camera and with none.
_ALERT_PAUSE, _IDLE_PAUSE = 700, 3000
_UNCACHED = {"cache-control": "no-store"}
# What the page must be able to say by itself.
_OWN_MESSAGES = (
    "title",
    "insecure",
    "no_camera",
    "camera_refused",
    "camera_lost",
    "camera_stalled",
    "taken_over",
    "tap_lost",
    "mute",
    "sound_on",
)


class LiveRoutes:
    def __init__(self, host: Host) -> None:
        self._ledger, self._table = host.ledger, host.live
        self._templates = Screens(host.ledger, host.door).templates

    def table(self) -> list[Route]:
        return [
            Route("/table/live", self._page),
            Route("/api/live/state", self._state),
            Route("/api/live/countdown", self._countdown),
            Route("/api/live/frame", self._frame, methods=["POST"]),
            Route("/api/live/tap", self._tap, methods=["POST"]),
        ]

    def _page(self, request: Request) -> Response:
        settings = {"messages": {language: _messages(words_in(language)) for language in LANGUAGES}}
        page = self._templates.get_template("live_page.html").render(t=words_for(request), settings=settings)
        return HTMLResponse(page, headers=_UNCACHED)

    def _state(self, request: Request) -> Response:
        return self._answer(request, lambda: None)

    def _countdown(self, request: Request) -> Response:
        countdown = telling.countdown_of(self._table, words_for(request))
        pause = _ALERT_PAUSE if self._table.camera else _IDLE_PAUSE
        return JSONResponse({"countdown": countdown, "pause": pause}, headers=_UNCACHED)

    async def _frame(self, request: Request) -> Response:
        """The body is a small JPEG of `small` bytes, and then, if it was asked for, the same in detail."""
        query = request.query_params
        try:
            body, length = await body_of(request, _LONGEST_FRAME), int(query.get("small", ""))
        except (RefusalError, ValueError):
            return Response(status_code=400)
        camera, small, detailed = query.get("camera", ""), body[:length], body[length:]
        return await run_in_threadpool(
            self._answer, request, lambda: self._table.see(camera, small, detailed)
        )

    async def _tap(self, request: Request) -> Response:
        try:
            tap = json_object(await body_of(request, _LONGEST_TAP))
        except RefusalError:
            return Response(status_code=400)
        camera = request.query_params.get("camera", "")
        return await run_in_threadpool(self._answer, request, lambda: self._do(tap, camera))

    def _do(self, tap: dict[str, Any], camera: str) -> str | None:
        """Gives the address to go to, if the tap leads away from this page."""
        table = self._table
        match tap:
            case {"do": "start"} if camera:
                table.start(camera)
            case {"do": "stop"}:
                table.stop(camera)
            case {"do": "stop-countdown"}:
                table.announcer.stop_in_time(str(tap.get("round")))
            case {"do": "countdown", "seconds": int(seconds)}:
                require(seconds in COUNTDOWNS)
                table.announcer.set_countdown(seconds)
            case {"do": "seat", "player": int(player), "x": float(x) | int(x), "y": float(y) | int(y)}:
                table.place_seat(player, x, y)
            case {"do": "swap", "one": int(one), "other": int(other)}:
                table.swap_seats(one, other)
            case {"do": "clear-seats"}:
                table.clear_seats()
            case {"do": "answer"}:
                return f"/table#{place('draft', id=table.take_over())}"
            case {"do": "add-player", "name": str(name)}:
                with self._ledger.transaction(write=True) as db:
                    game = games.load_game(db)
                    perform(db, AddPlayer(game.id, game.revision, name))
            case {
                "do": "record",
                "draft": str(draft),
                "revision": int(revision),
                "game_revision": int(game_revision),
            }:
                require(draft.isalnum())
                with self._ledger.transaction(write=True) as db:
                    perform(db, Record(draft, revision, game_revision))
                table.announcer.tick()
            case _:
                raise RefusalError("bad-tap")
        return None

    def _answer(self, request: Request, act: Callable[[], str | None]) -> Response:
        words, answer = words_for(request), dict[str, object]()
        try:
            answer["go"] = act()
        except TooLateError as late:
            answer["notice"] = words("live.too_late", number=late.number)
        except (PhotoError, RefusalError) as refusal:
            answer["notice"] = _notice(refusal, words)
        try:
            answer |= self._drawn(request, words)
        except RefusalError as refusal:
            answer["notice"] = _notice(refusal, words)
        return JSONResponse(answer | {"language": words.language}, headers=_UNCACHED)

    def _drawn(self, request: Request, words: Words) -> dict[str, object]:
        """The result is the dear part, so it is left out while the page's `stamp` of it holds."""
        table, camera = self._table, self._table.camera
        is_mine = camera == request.query_params.get("camera")
        with self._ledger.transaction() as db:
            game = games.load_game(db)
            stamp = f"{requests.change_count(db)} {words.language}"
            is_news = stamp != request.query_params.get("unless")
            result = telling.result_of(db, table, game, words) if is_news else None
        view = table.view.of_players(game.playing)
        status = telling.status_of(view, game, words)
        parts = self._parts(view, game, words, status, watching=bool(camera), is_mine=is_mine)
        drawn: dict[str, object] = {
            "stamp": stamp,
            "parts": parts,
            "mine": is_mine,
            "elsewhere": bool(camera) and not is_mine,
            "detail": view.wants_detail,
            "pause": _RESTING_PAUSE if view.resting else _PAUSE,
            "seating": status.seating if is_mine else None,
            "countdown": telling.countdown_of(table, words),
            "asks": status.text if status.asks and camera else "",
        }
        if is_news:
            template = self._templates.get_template("live_result.html")
            parts["result"] = template.render(t=words, result=result)
            drawn["speech"] = result and telling.speech_of(result, table, words)
        return drawn

    def _parts(
        self, view: View, game: Game, words: Words, status: telling.Status, watching: bool, is_mine: bool
    ) -> dict[str, str]:
        values = {
            "t": words,
            "game": game,
            "names": names_in(game, words),
            "colours": player_colours(game),
            "status": status,
            "target": telling.game_of(view, words),
            "marks": marks_of(view),
            "watching": watching,
            "is_mine": is_mine,
            "countdown": self._table.announcer.countdown,
            "COUNTDOWNS": COUNTDOWNS,
        }
        template = self._templates.get_template("live_parts.html")
        return {name: "".join(draw(template.new_context(values))) for name, draw in template.blocks.items()}


def _notice(refusal: PhotoError | RefusalError, words: Words) -> str:
    if isinstance(refusal, PhotoError):
        return words(f"error.{refusal.cause}")
    return words(f"error.{refusal.reason}", **refusal.values)


def _messages(words: Words) -> dict[str, str]:
    return {**words.catalogue["connection"], **{key: words(f"live.{key}") for key in _OWN_MESSAGES}}
