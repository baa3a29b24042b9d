"""Serving with the app's own certificate, and behind nginx. Everything here runs on loopback."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from daling.server import certificate
from daling.server.certificate import lasting_certificate
from daling.server.key import Key
from tests import browsing
from tests.examples import photo_of
from tests.serving import Server, free_port, request, wait_for
from tests.test_joining import handshake

MANUAL = (Path(__file__).parent.parent / "docs/joining.md").read_text("utf-8")
NGINX_FRAME = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; client_body_temp_path tmp; proxy_temp_path tmp;
    fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    include site.conf;
}
"""


def play_on_both_screens(browser, site, key):
    with browsing.watched_pages(browser) as open_page:
        page = open_page(ignore_https_errors=True, has_touch=True)
        assert page.goto(f"{site}/table").status == 403
        page.goto(f"{site}/?key={key}")
        browsing.Screen(page).settled().photograph(photo_of()).tap("#record")
        assert page.evaluate("isSecureContext")
        assert [cookie["secure"] for cookie in page.context.cookies() if cookie["value"] == key] == [True]
        page.goto(f"{site}/laptop")
        expect(page.get_by_role("button", name="Round 1")).to_be_visible()


def test_the_certificate_is_kept_until_the_address_is_new_or_it_runs_out(tmp_path, monkeypatch):
    def pem(*addresses):
        return lasting_certificate(tmp_path, list(addresses)).read_bytes()

    at_home = pem("192.168.1.5")
    assert pem("192.168.1.5") == at_home
    at_the_club = pem("10.0.0.5")
    assert at_home != at_the_club == pem("192.168.1.5")
    monkeypatch.setattr(certificate, "_RENEWED_WITHIN", timedelta(days=900))
    assert pem("10.0.0.5") != at_the_club
    (tmp_path / "https.pem").write_text("damaged")
    assert b"BEGIN CERTIFICATE" in pem("10.0.0.5")


def test_with_https_both_screens_work_under_the_kept_certificate(browser, tmp_path):
    with Server(tmp_path, "--lan", "--https") as server:
        trusting = ssl.create_default_context(cafile=tmp_path / "https.pem")
        trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with socket.create_connection(("127.0.0.1", server.port)) as plain:
            trusting.wrap_socket(plain, server_hostname="127.0.0.1").close()
        play_on_both_screens(browser, server.url, Key(tmp_path).current())


@contextmanager
def nginx(folder, port, upstream):
    """Runs the manual's recipe, with only its ports, host and certificate changed."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("No nginx.")
    [site] = re.findall(r"```nginx\n(.*?)```", MANUAL, re.S)
    site = site.replace("443", f"127.0.0.1:{port}", 1).replace(":8501;", f":{upstream};")
    site = re.sub(r"/etc/ssl/[^;]+", str(lasting_certificate(folder, ["127.0.0.1"])), site)
    (folder / "site.conf").write_text(site.replace("daling.example.org", "daling.localhost"))
    (folder / "nginx.conf").write_text(NGINX_FRAME)
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for(port, lambda: process.poll() is None)
            yield
        finally:
            process.kill()


def test_behind_nginx_both_screens_work_and_always_need_the_key(browser, tmp_path):
    port = free_port()
    site = f"https://daling.localhost:{port}"  # Chromium sends every name under localhost to loopback
    with Server(tmp_path, "--public-url", f"{site}/") as server, nginx(tmp_path / "nginx", port, server.port):
        key = Key(tmp_path).current()
        play_on_both_screens(browser, site, key)
        assert request(server.port, "GET", "/").status == 403
        assert (
            request(server.port, "GET", f"/table?key={key}", headers={"Host": "example.invalid"}).status
            == 403
        )
        # A tunnel may name this machine as the host.
        origins = (site, "https://example.invalid")
        assert [handshake(server, Origin=one, Cookie=f"daling-key={key}") for one in origins] == [101, 403]


@pytest.mark.parametrize("url", ["http://example.invalid", "https://example.invalid/club", "example.invalid"])
def test_a_public_address_that_cannot_work_is_refused(daling, url):
    done = daling("--public-url", url)
    assert (done.status, "with no path" in done.err) == (2, True)
