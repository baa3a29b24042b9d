"""Sends each kind of link to its screen."""

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class Landing:
    """`/?key=…` is the phones' link, and `/laptop?key=…` the link to the Streamlit pages."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http":
            visitor = HTTPConnection(scope)
            if scope["path"] == "/laptop":
                answer = RedirectResponse("/", 303)
            elif scope["path"] == "/" and "key" in visitor.query_params:
                # The key stays in the address: a QR scanner's "open in browser" takes no cookie along.
                answer = RedirectResponse(f"/table?{visitor.url.query}", 303)
        await answer(scope, receive, send)
