"""Checks the Host, the Origin and the key before Streamlit or any route sees a request."""

from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daling.language import preferred, words_in

_COOKIE = "daling-key"
_A_YEAR = 365 * 24 * 3600
_HEADERS = {
    # The browser itself then refuses any outside host, whatever a dependency asks for.
    "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data: "
    "ws://{host}; frame-ancestors 'none'",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guard:
    """With no key, admits only this machine. With one, admits only those who show it."""

    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        visitor = HTTPConnection(scope)
        answer = self._answer_at_the_door(visitor)
        if answer and scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        if answer:
            return await answer(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                host = visitor.headers["host"]
                MutableHeaders(scope=message).update(
                    {name: value.format(host=host) for name, value in _HEADERS.items()}
                )
            await send(message)

        return await self._app(scope, receive, send_with_headers)

    def _answer_at_the_door(self, visitor: HTTPConnection) -> Response | None:
        host = visitor.headers.get("host", "")
        if not self._is_own_host(host) or visitor.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _denied(visitor)
        if not self._key:
            return (
                None
                if visitor.client and _is_address(visitor.client.host, loopback=True)
                else _denied(visitor)
            )
        if self._is_key(visitor.query_params.get("key", "")):
            # The key moves to a cookie, and out of the address bar.
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(_COOKIE, self._key, max_age=_A_YEAR, httponly=True, samesite="lax")
            return welcome
        return None if self._is_key(visitor.cookies.get(_COOKIE, "")) else _denied(visitor)

    def _is_own_host(self, host: str) -> bool:
        """A name other than localhost could be an outside site's, pointed at this machine."""
        name, colon, port = host.rpartition(":")
        name = name if colon and port.isdecimal() else host
        return name == "localhost" or _is_address(name.strip("[]"), loopback=not self._key)

    def _is_key(self, shown: str) -> bool:
        return compare_digest(shown.encode(errors="replace"), (self._key or "").encode())


def _is_address(text: str, loopback: bool) -> bool:
    try:
        return ip_address(text).is_loopback or not loopback
    except ValueError:
        return False


def _denied(visitor: HTTPConnection) -> Response:
    words = words_in(preferred(visitor.headers.get("accept-language", "")))
    head = '<!doctype html><meta name="viewport" content="width=device-width">'
    return HTMLResponse(
        f'{head}<p style="font: 1.3rem sans-serif; margin: 2rem">{words("join.denied")}</p>', 403
    )
