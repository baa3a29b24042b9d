"""Starting the server, in both ways. Every request here goes to loopback."""

import os
import socket
import subprocess
import sys
import tomllib
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import wakepy
from playwright.sync_api import expect

from daling.ledger import requests
from daling.ledger.file import Ledger
from daling.server.awake import keep_awake
from daling.server.settings import STREAMLIT_SETTINGS
from tests import browsing
from tests.examples import photo_of
from tests.laptop import Laptop
from tests.serving import free_port, request, wait_for

ROOT = Path(__file__).parent.parent
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's loopback and folders")
USERS_SETTINGS = """
[server]
baseUrlPath = "my-app"
address = "127.0.0.2"
port = 1
sslCertFile = "missing.pem"
sslKeyFile = "missing.key"
allowedHosts = ["example.invalid"]
"""


@contextmanager
def running(home, port, *arguments, folder=ROOT):
    """A server in the home folder of someone who has other Streamlit apps."""
    (home / ".streamlit").mkdir()
    (home / ".streamlit/config.toml").write_text(USERS_SETTINGS)
    environment = os.environ | {"HOME": str(home), "XDG_DATA_HOME": str(home)}
    with subprocess.Popen([sys.executable, "-m", *arguments], cwd=folder, env=environment) as process:
        try:
            wait_for(port, lambda: process.poll() is None)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def test_a_port_in_use_is_named(server, daling):
    done = daling("--port", server.port)
    assert (done.status, "is in use" in done.err) == (1, True)


def test_a_port_in_use_is_noticed_where_binding_it_again_succeeds(server, daling, monkeypatch):
    """Windows and macOS allow that when one server has --lan and the other has not."""
    monkeypatch.setattr(socket, "create_server", lambda address: socket.socket())
    done = daling("--lan", "--port", server.port, "--data", server.folder)
    assert (done.status, "is in use" in done.err) == (1, True)


def test_a_model_that_cannot_be_loaded_stops_the_start(daling, tmp_path):
    (tmp_path / "detector.onnx").write_bytes(b"cut short")
    done = daling("--port", free_port(), "--data", tmp_path, "--no-browser", "--models", tmp_path)
    assert (done.status, "the models cannot be loaded" in done.err, done.out) == (1, True, "")


@pytest.mark.parametrize("flags", [[], ["--lan"], ["--https"]])
@pytest.mark.parametrize("folder", ["file", "file/games"])
def test_a_data_folder_that_cannot_be_used_is_named(daling, saved, tmp_path, folder, flags):
    saved("text", "file")
    done = daling("--port", free_port(), "--data", tmp_path / folder, "--no-browser", *flags)
    assert (done.status, f"the data folder {tmp_path / folder} cannot" in done.err, done.out) == (1, True, "")


def test_the_laptop_stays_awake_until_a_game_has_been_left_for_an_hour(tmp_path, monkeypatch):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")  # so that the real system is not asked
    host = SimpleNamespace(ledger=Ledger(tmp_path), live=SimpleNamespace(camera=None))
    now, awake = 0, {}

    def wait(seconds):
        nonlocal now
        awake[now / 60] = wakepy.modecount() > 0
        now += seconds
        if now == 90 * 60:
            with host.ledger.transaction(write=True) as db:
                requests.note_change(db)
        host.live.camera = "phone" if 180 <= now / 60 < 300 else None
        return now > 301 * 60

    keep_awake(host, wait)
    due = {1: True, 59: True, 62: False, 91: True, 149: True, 152: False, 181: True, 299: True}
    assert ({minute: awake[minute] for minute in due}, wakepy.modecount()) == (due, 0)


def flattened(table, prefix=""):
    for key, value in table.items():
        yield from flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def test_both_ways_of_serving_have_the_same_settings():
    flat = dict(flattened(tomllib.loads((ROOT / ".streamlit/config.toml").read_text())))
    assert flat == STREAMLIT_SETTINGS | {"server.address": "127.0.0.1"}
    assert flat["browser.gatherUsageStats"] is False


@linux_only
def test_the_users_own_streamlit_settings_do_not_move_the_app(tmp_path):
    port = free_port()
    with running(tmp_path, port, "daling", "--port", str(port), "--no-browser", folder=tmp_path):
        assert [request(port, "GET", path).status for path in ("/", "/table")] == [200, 200]


@linux_only
def test_streamlit_run_serves_both_screens_on_loopback(browser, tmp_path):
    port = free_port()
    command = ["streamlit", "run", "app.py", "--server.port", str(port), "--server.headless", "true"]
    with running(tmp_path, port, *command) as url, browsing.watched_pages(browser) as open_page:
        page = open_page()
        page.goto(f"{url}/table")
        page.wait_for_selector("main")
        page.set_input_files(
            "#gallery", {"name": "round.jpg", "mimeType": "image/jpeg", "buffer": photo_of()}
        )
        expect(page.locator("#payout")).to_contain_text("takes all 50")
        page.goto(url)
        page.get_by_role("button", name="Continue this round").click()
        laptop = Laptop(page).shows("takes all 50")
        laptop.click_on(page.get_by_role("link", name="Table", exact=True)).shows("Not recorded yet")
        laptop.click("Let phones join")
        expect(page.locator(".st-key-code img")).to_be_visible()
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.2", port))
