"""Puts the two screens and the guard together, as the arguments of one `st.App`."""

from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.types import ASGIApp

from daling.laptop.navigation import draw_app
from daling.laptop.pictures import TILE_ROUTE
from daling.ledger.file import Ledger, data_folder
from daling.phone.live import LiveRoutes
from daling.phone.page import page_routes
from daling.phone.routes import SAMPLE, Routes
from daling.phone.sharing import poster_route
from daling.play import intake
from daling.play.live.table import LiveTable
from daling.server.api import api_routes
from daling.server.awake import kept_awake
from daling.server.door import Door
from daling.server.guard import guarded
from daling.server.host import Host
from daling.server.joining import Invitation
from daling.server.landing import Landing
from vision.internal import Networks, load_networks

# So many can wait for their turns together. Any more wait for one of them to end.
_MOST_UPLOADS = 16


class StartError(Exception):
    """The app cannot start. The message says why, and what to do."""


def app_arguments(
    data: Path | None = None,
    invitation: Invitation | None = None,
    flags: Mapping[str, str] | None = None,
    models: Path | None = None,
    dataset: Path | None = None,
    on_start: Callable[[], None] = lambda: None,
) -> dict[str, Any]:
    ledger = Ledger(data or data_folder())
    # One photo at a time: each already uses every core, and a queue keeps memory flat.
    turns = ThreadPoolExecutor(1)
    networks = turns.submit(_tried_networks, models).result()
    dataset, live = dataset or ledger.path.with_name("dataset"), LiveTable(ledger, turns, networks)
    door, reader = Door(ledger.path.parent, invitation), ThreadPoolExecutor(_MOST_UPLOADS)
    host = Host(ledger, reader, turns, door, flags or {}, models, networks, dataset, live)

    @asynccontextmanager
    async def lifespan(app: ASGIApp) -> AsyncIterator[None]:
        on_start()
        with kept_awake(host):
            async with door.leading_to(app, st.get_option("server.port")):
                yield

    return {
        "lifespan": lifespan,
        "script_path": partial(draw_app, host),
        "routes": [
            api_routes(host),
            TILE_ROUTE,
            *LiveRoutes(host).table(),
            *page_routes(),
            poster_route(ledger),
            *Routes(host).table(),
        ],
        "middleware": [Middleware(guarded, door), Middleware(Landing)],
    }


def _tried_networks(models: Path | None) -> Networks:
    """Reading the sample finds a broken model now, and makes the first real photo quick."""
    try:
        networks = load_networks(models)
        intake.recognise([SAMPLE], networks)
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        advice = "" if models else " Install the app again."
        raise StartError(f"the models cannot be loaded. {error}{advice}") from error
    return networks
