"""Lets phones in while the app runs. Each way in is a port of its own, on which everyone needs the key."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import uvicorn
from starlette.types import ASGIApp, Receive, Scope, Send

from daling.server.addresses import EVERYWHERE, LOOPBACK
from daling.server.certificate import lasting_certificate
from daling.server.joining import Invitation
from daling.server.key import Key
from daling.server.ports import first_free

_PORTS_TRIED = 100
_GRACE_SECONDS = 1  # for a request that is under way at closing


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # Ctrl-C is for the app's own server, which then closes this one.


@dataclass(frozen=True)
class _Entrance:
    invitation: Invitation
    server: _Server
    serving: Future[None]


class Door:
    def __init__(self, folder: Path, standing: Invitation | None = None) -> None:
        self.standing = standing  # for the app's own port, from --lan or --public-url
        self._folder, self._key = folder, standing.key if standing else Key(folder)
        self._entrances: dict[str, _Entrance] = {}  # by scheme
        self._changing = Lock()

    @property
    def invitations(self) -> list[Invitation]:
        """The first is for every phone. A later one, over HTTPS, is for a phone that is to watch."""
        opened = [entrance.invitation for entrance in list(self._entrances.values())]
        return [self.standing, *opened] if self.standing else opened

    @asynccontextmanager
    async def leading_to(self, app: ASGIApp, own_port: int) -> AsyncIterator[None]:
        # Streamlit's sessions live on one event loop, so every port is served from it.
        self._app, self._loop = app, asyncio.get_running_loop()
        self._ports = range(own_port + 1, min(own_port + _PORTS_TRIED, 2**16))
        try:
            yield
        finally:
            await asyncio.to_thread(self.close)

    def open(self, scheme: str) -> None:
        """Raises `OSError` if there is no port to be had, or the key or the certificate cannot be kept."""
        with self._changing:
            if scheme in self._entrances:
                return
            if not (port := first_free(EVERYWHERE, self._ports)):
                raise OSError(f"Ports {self._ports.start} to {self._ports.stop - 1} are in use.")
            chosen = next((one.chosen_address for one in self.invitations), None)
            invitation = Invitation(self._key, port, scheme, chosen)
            self._key.current()
            server = _Server(self._config(invitation))
            serving = server.serve([socket.create_server((EVERYWHERE, port))])
            future = asyncio.run_coroutine_threadsafe(serving, self._loop)
            self._entrances[scheme] = _Entrance(invitation, server, future)

    def close(self) -> None:
        """Also cuts off whoever came in. The key is kept, so they are back as soon as it opens again."""
        with self._changing:
            for entrance in self._entrances.values():
                entrance.server.should_exit = True
            for entrance in self._entrances.values():
                entrance.serving.result()
            self._entrances = {}

    def _config(self, invitation: Invitation) -> uvicorn.Config:
        async def invited(scope: Scope, receive: Receive, send: Send) -> None:
            await self._app({**scope, "invitation": invitation}, receive, send)  # for the guard

        pem = None
        if invitation.scheme == "https":
            pem = lasting_certificate(self._folder, [LOOPBACK, invitation.addresses()[0]])
        return uvicorn.Config(
            invited,
            lifespan="off",
            log_config=None,
            access_log=False,  # Addresses carry the key.
            proxy_headers=False,
            ssl_certfile=pem,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
