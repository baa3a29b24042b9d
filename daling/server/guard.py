"""Checks the Host, the Origin and the key before Streamlit or any route sees a request."""

from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response
from starlette.status import WS_1008_POLICY_VIOLATION
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from daling.language import preferred, words_in
from daling.server.api_schema import api_error
from daling.server.door import Door
from daling.server.joining import Invitation

# Tells the Streamlit pages, which see only headers, whether a visitor sits at this machine.
HOST_HEADER = "x-daling-host"
# A browser lets no plain page replace a secure cookie, so a night without --https needs another name.
_COOKIE, _SECURE_COOKIE = "daling-key", "__Secure-daling-key"
_A_YEAR = 365 * 24 * 3600
_HEADERS = {
    # The browser itself then refuses any outside host, whatever a dependency asks for.
    "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "frame-ancestors 'self'",  # The live view shows the phone's page in a frame.
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}
_HANG_UP = {"type": "websocket.close", "code": WS_1008_POLICY_VIOLATION}
_DENIED_PAGE = """<!doctype html><html lang="{language}"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>{title}</title>
<main style="font: 1.3rem sans-serif; margin: 2rem"><h1>{title}</h1><p>{text}</p></main>"""


def guarded(app: ASGIApp, door: Door) -> ASGIApp:
    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await app(scope, receive, send)
        # A port that the door has opened names its own invitation.
        return await _Guard(app, door, scope.setdefault("invitation", door.standing))(scope, receive, send)

    return guard


class _Guard:
    """With no invitation, admits only this machine. With one, admits only those who show its key."""

    def __init__(self, app: ASGIApp, door: Door, invitation: Invitation | None) -> None:
        self._app, self._door, self._invitation = app, door, invitation
        self._public_url = invitation.public_url if invitation else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        visitor = HTTPConnection(scope)
        MutableHeaders(scope=scope)[HOST_HEADER] = "yes" if self._is_the_host(visitor) else "no"
        is_same_site = self._is_same_site(visitor)
        admitted = is_same_site and self._may_enter(visitor)
        if scope["type"] == "websocket":
            return await (self._serve_socket(visitor, receive, send) if admitted else send(_HANG_UP))
        if admitted and self._invitation and _is_a_phone(visitor):
            for invitation in self._door.invitations:
                invitation.phone_has_joined = True
        if not admitted:
            return await _denied(visitor, is_same_site)(scope, receive, send)
        return await self._serve(visitor, receive, send)

    async def _serve(self, visitor: HTTPConnection, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if cookie := self._cookie_for(visitor):
                    headers.append("set-cookie", cookie)
            await send(message)

        await self._app(visitor.scope, receive, send_with_headers)

    async def _serve_socket(self, visitor: HTTPConnection, receive: Receive, send: Send) -> None:
        """A socket outlasts a revoked key, so the key is checked again at each message."""

        async def receive_while_admitted() -> Message:
            message = await receive()
            if message["type"] != "websocket.receive" or self._may_enter(visitor):
                return message
            await send(_HANG_UP)
            return {"type": "websocket.disconnect", "code": WS_1008_POLICY_VIOLATION}

        async def send_while_admitted(message: Message) -> None:
            if self._may_enter(visitor):
                await send(message)

        await self._app(visitor.scope, receive_while_admitted, send_while_admitted)

    def _is_the_host(self, visitor: HTTPConnection) -> bool:
        """Through a proxy on this machine, everyone would seem to be."""
        by_own_port = self._invitation is self._door.standing
        return by_own_port and _is_this_machine(visitor) and not self._public_url

    def _is_same_site(self, visitor: HTTPConnection) -> bool:
        host = visitor.headers.get("host", "")
        own_origin = f"{'https' if _is_encrypted(visitor) else 'http'}://{host}"
        # A proxy may pass on the public host, or name this machine in its place.
        is_known = self._is_own_host(host) or f"https://{host}" == self._public_url
        return is_known and visitor.headers.get("origin", own_origin) in (own_origin, self._public_url)

    def _is_own_host(self, host: str) -> bool:
        """A name other than localhost could be an outside site's, pointed at this machine."""
        name, colon, port = host.rpartition(":")
        name = name if colon and port.isdecimal() else host
        return name == "localhost" or _is_address(name.strip("[]"), loopback=not self._invitation)

    def _may_enter(self, visitor: HTTPConnection) -> bool:
        if not self._invitation:
            return _is_this_machine(visitor)
        return any(map(self._invitation.key.fits, _keys_shown(visitor)))

    def _cookie_for(self, visitor: HTTPConnection) -> str | None:
        """A key in the address is copied to a cookie, which the page's own requests then carry."""
        shown = visitor.query_params.get("key", "")
        if not (self._invitation and shown and self._invitation.key.fits(shown)):
            return None
        terms = f"Max-Age={_A_YEAR}; Path=/; HttpOnly; SameSite=lax"
        if self._public_url or _is_encrypted(visitor):
            return f"{_SECURE_COOKIE}={shown}; {terms}; Secure"
        return f"{_COOKIE}={shown}; {terms}"


def _keys_shown(visitor: HTTPConnection) -> list[str]:
    places = (
        visitor.cookies.get(_COOKIE),
        visitor.cookies.get(_SECURE_COOKIE),
        visitor.query_params.get("key"),
        _bearer_token(visitor),
    )
    return [key for key in places if key]


def _bearer_token(visitor: HTTPConnection) -> str:
    scheme, _, token = visitor.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _is_a_phone(visitor: HTTPConnection) -> bool:
    """It has scanned the code, or is a phone's page on another device, still open from before a restart."""
    if visitor.scope["path"] == "/table":
        return "key" in visitor.query_params
    return visitor.scope["path"] == "/api/screen" and not _is_this_machine(visitor)


def _is_this_machine(visitor: HTTPConnection) -> bool:
    return visitor.client is not None and _is_address(visitor.client.host, loopback=True)


def _is_encrypted(visitor: HTTPConnection) -> bool:
    return visitor.scope["scheme"] in ("https", "wss")


def _is_address(text: str, loopback: bool) -> bool:
    try:
        return ip_address(text).is_loopback or not loopback
    except ValueError:
        return False


def _denied(visitor: HTTPConnection, is_same_site: bool) -> Response:
    if visitor.scope["path"].startswith("/api/v1/"):
        if is_same_site:
            return api_error(
                401, "Send the key as “Authorization: Bearer KEY”.", {"www-authenticate": "Bearer"}
            )
        return api_error(403, "The request's Host or Origin is not this app's.")
    words = words_in(preferred(visitor.headers.get("accept-language", "")))
    text = words("connection.wrong_key" if _keys_shown(visitor) else "join.denied")
    return HTMLResponse(
        _DENIED_PAGE.format(language=words.language, title=words("app.title"), text=text), 403
    )
