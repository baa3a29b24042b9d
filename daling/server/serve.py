"""Puts the page, its routes and its guard together, and serves them."""

import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from threading import Timer
from typing import Any

import platformdirs
import streamlit as st
from starlette.middleware import Middleware

from daling.ledger.file import Ledger
from daling.phone.routes import Routes
from daling.server.guard import Guard
from daling.server.joining import Invitation, lasting_key
from daling.server.page import draw_page

_PORTS = range(8501, 8601)
_LOOPBACK, _EVERYWHERE = "127.0.0.1", "0.0.0.0"
STREAMLIT_SETTINGS = {
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 1,  # MB; photos go to a route of their own
    "server.showEmailPrompt": False,
}


def data_folder() -> Path:
    return platformdirs.user_data_path("daling", appauthor=False)


def app_arguments(
    data: Path | None = None, invitation: Invitation | None = None, opens: str | None = None
) -> dict[str, Any]:
    """What `st.App` is called with. `opens` is an address to show in the browser once serving."""
    routes = Routes(Ledger(data or data_folder()), invitation)

    @asynccontextmanager
    async def lifespan(_: object) -> AsyncIterator[None]:
        routes.warm_up()
        if opens:
            Timer(0.3, webbrowser.open, [opens]).start()
        yield

    guard = Middleware(Guard, key=invitation.key if invitation else None)
    return {"script_path": draw_page, "routes": routes.table(), "middleware": [guard], "lifespan": lifespan}


def serve(port: int | None, lan: bool, data: Path | None, open_browser: bool) -> int:
    address, data = _EVERYWHERE if lan else _LOOPBACK, data or data_folder()
    free = next((one for one in ([port] if port else _PORTS) if _is_free(address, one)), None)
    if not free:
        print(
            f"daling: port {port or _PORTS[0]} is in use or not allowed. Choose another with --port.",
            file=sys.stderr,
        )
        return 1
    invitation = Invitation(lasting_key(data), free) if lan else None
    here = invitation.link(_LOOPBACK) if invitation else f"http://{_LOOPBACK}:{free}/"
    print(f"Da Ling is at {here}\nGames are kept in {data}. Ctrl-C stops the app.")
    print(
        invitation.for_terminal() if invitation else "To play from a phone, start it with --lan.", flush=True
    )
    settings = {
        **STREAMLIT_SETTINGS,
        "server.address": address,
        "server.port": free,
        "server.headless": True,
        "logger.level": "warning",
        # Streamlit's own welcome would look up this machine's public address.
        "logger.hideWelcomeMessage": True,
    }
    st.App(**app_arguments(data, invitation, here if open_browser else None)).run(config=settings)
    return 0


def _is_free(address: str, port: int) -> bool:
    try:
        socket.create_server((address, port)).close()
    except OSError:
        return False
    return True
