"""Who may reach the app. Every request here goes to loopback."""

import os
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import cv2
import numpy as np
import pytest

from daling.server.joining import lasting_key
from daling.server.serve import STREAMLIT_SETTINGS
from tests.serving import Server, free_port, request, wait_for

ROOT = Path(__file__).parent.parent
ROUTES = [
    ("GET", "/"),
    ("GET", "/api/screen"),
    ("POST", "/api/tap"),
    ("POST", "/api/photos"),
    ("GET", "/api/export/1.csv"),
]
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")


def handshake(server, **headers):
    return request(server.port, "GET", "/_stcore/stream", headers=HANDSHAKE | headers).status


@linux_only
def test_without_lan_only_one_loopback_address_is_served(server):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", server.port))


@pytest.mark.parametrize(
    "headers", [{"Host": "example.invalid"}, {"Origin": "http://example.invalid"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused(server, headers):
    assert {request(server.port, *route, headers=headers).status for route in ROUTES} == {403}
    assert (handshake(server, **headers), handshake(server, Origin=server.url)) == (403, 101)


def test_with_lan_nothing_is_served_without_the_key_which_outlasts_a_restart(tmp_path):
    with Server(tmp_path, "--lan") as server:
        for headers in ({}, {"Cookie": "daling-key=wrong"}):
            assert {request(server.port, *route, headers=headers).status for route in ROUTES} == {403}
            assert handshake(server, **headers) == 403
        assert request(server.port, "GET", "/?key=%D0%B6").status == 403
        cookie = (
            request(server.port, "GET", f"/?key={lasting_key(tmp_path)}")
            .getheader("set-cookie")
            .split(";")[0]
        )
    with server:
        assert request(server.port, "GET", "/api/screen", headers={"Cookie": cookie}).status == 200
    assert lasting_key(tmp_path / "elsewhere") != lasting_key(tmp_path)


def test_the_laptops_page_shows_a_code_that_carries_the_key(browser, tmp_path):
    with Server(tmp_path, "--lan") as server:
        page = browser.new_page()
        page.goto(f"{server.url}/?key={lasting_key(tmp_path)}")
        picture = cv2.imdecode(
            np.frombuffer(page.locator(".qr").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE
        )
        page.close()
    assert (
        cv2.QRCodeDetectorAruco()
        .detectAndDecode(cv2.resize(picture, None, fx=2, fy=2))[0]
        .endswith(f":{server.port}/?key={lasting_key(tmp_path)}")
    )


def test_a_port_in_use_is_named(server, daling):
    done = daling("--port", server.port)
    assert (done.status, "is in use" in done.err) == (1, True)


def test_both_ways_of_serving_have_the_same_settings():
    sections = tomllib.loads((ROOT / ".streamlit/config.toml").read_text())
    flat = {
        f"{section}.{key}": value for section, values in sections.items() for key, value in values.items()
    }
    assert flat == STREAMLIT_SETTINGS | {"server.address": "127.0.0.1"}
    assert flat["browser.gatherUsageStats"] is False


@linux_only
def test_streamlit_run_serves_the_same_page_on_loopback(browser, tmp_path):
    port = free_port()
    command = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        "app.py",
        "--server.port",
        str(port),
        "--server.headless",
        "true",
    ]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}) as process:
        try:
            wait_for(port, lambda: process.poll() is None)
            page = browser.new_page()
            page.goto(f"http://127.0.0.1:{port}")
            page.get_by_text("Try a sample").click()
            assert "takes all 75" in page.locator("#payout").inner_text()
            page.close()
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.2", port))
        finally:
            process.kill()
