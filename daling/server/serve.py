"""`daling serve`: picks the port, says where the app is, and runs it."""

import sys
import webbrowser
from argparse import Namespace
from pathlib import Path
from threading import Timer

import streamlit as st

from daling.ledger.file import data_folder
from daling.server.addresses import EVERYWHERE, LOOPBACK, own_addresses
from daling.server.app import StartError, app_arguments
from daling.server.certificate import lasting_certificate
from daling.server.joining import Invitation
from daling.server.key import Key
from daling.server.ports import first_free
from daling.server.settings import STREAMLIT_SETTINGS

_PORTS = range(8501, 8601)
_BROWSER_DELAY_SECONDS = 0.3


def serve(options: Namespace) -> int:
    try:
        _run(options)
    except StartError as error:
        print(f"daling: {error}", file=sys.stderr)
        return 1
    return 0


def _run(options: Namespace) -> None:
    data = options.data or data_folder()
    listens_on = EVERYWHERE if options.lan else LOOPBACK
    port = first_free(listens_on, [options.port] if options.port else _PORTS)
    if not port:
        wanted = options.port or _PORTS[0]
        raise StartError(f"port {wanted} is in use or not allowed. Choose another with --port.")
    invitation = _invitation(options, data, port)
    try:
        data.mkdir(parents=True, exist_ok=True)
        settings = _settings(options, data, invitation) | {"server.address": listens_on, "server.port": port}
        if invitation:
            invitation.key.current()
    except OSError as error:
        reason = "it is a file" if data.is_file() else error.strerror
        raise StartError(
            f"the data folder {data} cannot be used: {reason}. Choose another with --data."
        ) from None

    def link() -> str:
        return invitation.laptop_link() if invitation else f"{_scheme(options)}://{LOOPBACK}:{port}/"

    def announce() -> None:
        print(f"Da Ling is at {link()}\nGames are kept in {data}. Ctrl-C stops the app.")
        print(
            invitation.for_terminal()
            if invitation
            else "To play from a phone, press “Let phones join” there."
        )
        sys.stdout.flush()

    def open_browser() -> None:
        if not options.no_browser:
            Timer(_BROWSER_DELAY_SECONDS, webbrowser.open, [link()]).start()

    def invite_anew() -> None:
        assert invitation
        invitation.phone_has_joined = False
        announce()

    arguments = app_arguments(
        data, invitation, _flags(options), options.models, options.dataset, open_browser
    )
    announce()
    if invitation:
        invitation.key.on_renewal = invite_anew
    st.App(**arguments).run(config=settings)


def _flags(options: Namespace) -> dict[str, str]:
    switches = {"--lan": options.lan, "--https": options.https}
    values = {"--port": options.port, "--address": options.address, "--public-url": options.public_url}
    folders = {"--data": options.data, "--models": options.models, "--dataset": options.dataset}
    flags = {flag: "" for flag, is_on in switches.items() if is_on}
    flags |= {flag: str(value) for flag, value in values.items() if value}
    return flags | {flag: str(folder.resolve()) for flag, folder in folders.items() if folder}


def _scheme(options: Namespace) -> str:
    return "https" if options.https else "http"


def _invitation(options: Namespace, data: Path, port: int) -> Invitation | None:
    if not (options.lan or options.public_url):
        return None
    if options.address and options.address not in own_addresses():
        raise StartError(f"{options.address} is not this machine's. It has {', '.join(own_addresses())}.")
    return Invitation(Key(data), port, _scheme(options), options.address, options.public_url)


def _settings(options: Namespace, data: Path, invitation: Invitation | None) -> dict[str, object]:
    settings = {
        **STREAMLIT_SETTINGS,
        "server.headless": True,
        "logger.level": "warning",
        # Streamlit would look up this machine's public address for its welcome, and for an unlisted origin.
        "logger.hideWelcomeMessage": True,
        "server.corsAllowedOrigins": [options.public_url] if options.public_url else [],
    }
    if options.https:
        # Only the address in the QR code: virtual adapters change theirs at every boot.
        invited = invitation.addresses()[:1] if invitation else []
        pem = str(lasting_certificate(data, [LOOPBACK, *invited]))
        settings |= {"server.sslCertFile": pem, "server.sslKeyFile": pem}
    return settings
