"""Who may reach the app. Every request here goes to loopback."""

import socket
import sys
from contextlib import nullcontext
from types import SimpleNamespace
from urllib.parse import urlsplit

import cv2
import ifaddr
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from daling.server.addresses import own_addresses
from daling.server.guard import HOST_HEADER
from daling.server.joining import Invitation
from daling.server.key import Key
from tests import browsing
from tests.laptop import Laptop, laptops
from tests.serving import Server, request

ROUTES = [
    ("GET", "/"),
    ("GET", "/laptop"),
    ("GET", "/media/photo.jpg"),
    ("PUT", "/_stcore/upload_file/session/file"),
    ("GET", "/table"),
    ("GET", "/table/page.js"),
    ("GET", "/api/screen"),
    ("POST", "/api/tap"),
    ("POST", "/api/photos"),
    ("GET", "/api/photo/1"),
    ("GET", "/api/export/1.csv"),
    ("GET", "/table/live"),
    ("GET", "/api/live/state"),
    ("POST", "/api/live/frame"),
    ("POST", "/api/live/tap"),
    ("GET", "/tiles/66.svg"),
    ("GET", "/api/evening/1.png"),
    ("POST", "/api/v1/settle"),
    ("POST", "/api/v1/read"),
    ("GET", "/api/v1/openapi.json"),
]
HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


def handshake(server, **headers):
    return request(server.port, "GET", "/_stcore/stream", headers=HANDSHAKE | headers).status


@pytest.fixture
def lan(tmp_path):
    with Server(tmp_path, "--lan") as server:
        server.key = Key(tmp_path).current()
        yield server


def port_and_key_in_the_code(laptop, scheme):
    code = laptop.page.locator(f"[role=dialog] .st-key-code img[alt^='{scheme}:']")
    link = urlsplit(code.get_attribute("alt"))
    return link.port, link.query.removeprefix("key=")


def test_the_hosts_button_lets_phones_in_with_the_key_and_another_shuts_them_out(server, browser):
    with laptops(browser, server.url) as visit, browsing.watched_pages(browser) as open_page:
        host = visit("/standings").click("Let phones join")
        port, key = port_and_key_in_the_code(host, "http")
        door = SimpleNamespace(port=port)
        for headers in ({}, {"Cookie": "daling-key=wrong"}):
            assert {request(port, *route, headers=headers).status for route in ROUTES} == {401, 403}
            assert handshake(door, **headers) == 403
        assert request(server.port, "GET", "/table").status == 200  # The host still needs no key.

        # A guest has the laptop's pages too, but is not the host, whatever its browser says.
        guest = open_page(extra_http_headers={HOST_HEADER: "yes"})
        guest.goto(f"http://127.0.0.1:{port}/laptop?key={key}")
        Laptop(guest).idle().go("Inspect").shows("Any photo of tiles")
        expect(guest.locator(".st-key-door")).to_have_count(0)
        expect(guest.get_by_text("Teach it your set")).to_have_count(0)
        guest.close()

        host.click_on(host.page.get_by_text("Use HTTPS"))
        secure_port, _ = port_and_key_in_the_code(host, "https")
        phone = open_page(ignore_https_errors=True)
        assert phone.goto(f"https://127.0.0.1:{secure_port}/table/live").status == 403
        assert phone.goto(f"https://127.0.0.1:{secure_port}/table/live?key={key}").status == 200
        phone.close()

        cookie = {"Cookie": f"daling-key={key}"}
        with connect(
            f"ws://127.0.0.1:{port}/_stcore/stream", additional_headers=cookie, proxy=None
        ) as stream:
            host.click("Close to phones")
            with pytest.raises(ConnectionClosed):
                stream.recv(timeout=30)
        expect(host.page.get_by_role("dialog")).to_have_count(0)
        for closed in (port, secure_port):
            with pytest.raises(ConnectionRefusedError):
                socket.create_connection(("127.0.0.1", closed))
        assert port_and_key_in_the_code(host.click("Let phones join"), "http")[1] == key


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_without_lan_only_one_loopback_address_is_served(server):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.2", server.port))


def test_a_foreign_host_or_origin_is_refused(server):
    for headers in [{"Host": "example.invalid"}, {"Origin": "http://example.invalid"}, {"Origin": "null"}]:
        assert {request(server.port, *route, headers=headers).status for route in ROUTES} == {403}
        assert (handshake(server, **headers), handshake(server, Origin=server.url)) == (403, 101)


def test_with_lan_nothing_is_served_without_the_key_which_outlasts_a_restart(lan, tmp_path):
    for headers in ({}, {"Cookie": "daling-key=wrong"}):
        assert {request(lan.port, *route, headers=headers).status for route in ROUTES} == {401, 403}
        assert handshake(lan, **headers) == 403
    assert b"scan the code" in request(lan.port, "GET", "/").body
    assert b"wrong, or has been revoked" in request(lan.port, "GET", "/?key=%D0%B6").body
    cookie = request(lan.port, "GET", f"/?key={lan.key}").getheader("set-cookie").split(";")[0]
    lan.kill()
    lan.start()
    assert request(lan.port, "GET", "/api/screen", headers={"Cookie": cookie}).status == 200
    assert Key(tmp_path / "elsewhere").current() != lan.key


def test_deleting_the_key_shuts_everyone_out_at_once(lan, browser):
    address, cookie = f"ws://127.0.0.1:{lan.port}/_stcore/stream", {"Cookie": f"daling-key={lan.key}"}
    with (
        browsing.visits(browser, lan) as visit,
        connect(address, additional_headers=cookie, proxy=None) as stream,
    ):
        screen = visit(f"/?key={lan.key}")
        (lan.folder / "lan-key").unlink()
        assert request(lan.port, "GET", "/api/screen", headers=cookie).status == 403
        stream.send(b"")
        with pytest.raises(ConnectionClosed):
            stream.recv(timeout=30)
        screen.touch("[data-sample]")
        expect(screen.page.locator("#banner")).to_contain_text("has been revoked")
        screen.page.goto(f"{lan.url}/?key={Key(lan.folder).current()}")
        expect(screen.page.locator("#payout")).to_be_visible()


def test_the_code_carries_the_key_and_so_does_the_address_that_a_scanner_hands_on(lan, browser):
    with browsing.visits(browser, lan) as visit:
        scanner = visit(f"/?key={lan.key}").press("More").page
        code = cv2.imdecode(
            np.frombuffer(scanner.locator(".qr").screenshot(), np.uint8), cv2.IMREAD_GRAYSCALE
        )
        link = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(code, None, fx=2, fy=2))[0]
        assert link.endswith(f":{lan.port}/?key={lan.key}")
        expect(visit(scanner.url.removeprefix(lan.url)).page.locator("#join")).to_be_visible()


MACHINES = {
    "Windows on an iPhone's hotspot": {
        "Intel(R) Wi-Fi 6 AX201 160MHz": "172.20.10.2",
        "Hyper-V Virtual Ethernet Adapter": "192.168.80.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "TAP-Windows Adapter V9": "10.8.0.6",
        "Bluetooth Device (Personal Area Network)": "169.254.7.7",
    },
    "Windows as the hotspot": {
        "Microsoft Wi-Fi Direct Virtual Adapter #2": "192.168.137.1",
        "VMware Virtual Ethernet Adapter for VMnet8": "192.168.10.1",
    },
    "Windows on a cable": {
        "Realtek PCIe GbE Family Controller": "10.0.0.5",
        "Tailscale Tunnel": "100.64.0.2",
    },
    "macOS": {"en0": "10.0.0.5", "bridge100": "192.168.64.1", "utun4": "192.168.0.9", "en5": "10.0.0.4"},
    "Linux": {"wlp3s0": "192.168.43.7", "docker0": "172.17.0.1", "wg0": "10.0.0.2", "lo": "127.0.0.1"},
}


def imitate(monkeypatch, machine, disconnected=()):
    adapters = [
        SimpleNamespace(nice_name=name, ips=[ifaddr.IP(ip, 24, name)]) for name, ip in machine.items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters[::-1])

    def bind(address):
        if address[0] in disconnected:
            raise OSError("The requested address is not valid in its context")

    probe = nullcontext(SimpleNamespace(bind=bind))
    monkeypatch.setattr("daling.server.addresses.socket", SimpleNamespace(socket=lambda: probe))


def test_a_disconnected_adapters_last_address_is_not_offered_even_if_it_was_picked(monkeypatch, tmp_path):
    machine = {"Intel(R) Wi-Fi 6 AX201": "192.168.1.20", "Realtek PCIe GbE Family Controller": "10.0.0.7"}
    imitate(monkeypatch, machine, disconnected=["192.168.1.20"])
    assert Invitation(Key(tmp_path), 8501, chosen_address="192.168.1.20").addresses() == ["10.0.0.7"]


@pytest.mark.parametrize("machine", MACHINES.values(), ids=MACHINES)
def test_the_address_that_a_phone_can_reach_comes_first(monkeypatch, machine):
    imitate(monkeypatch, machine)
    assert own_addresses()[0] == next(iter(machine.values()))


def test_another_of_this_machines_addresses_can_be_picked(monkeypatch, tmp_path, daling):
    imitate(monkeypatch, MACHINES["macOS"])
    assert (
        Invitation(Key(tmp_path), 8501, chosen_address="10.0.0.4")
        .links()[0]
        .startswith("http://10.0.0.4:8501/?key=")
    )
    done = daling("--lan", "--address", "10.0.0.99", "--data", tmp_path)
    assert (done.status, "It has 10.0.0.5, 10.0.0.4" in done.err) == (1, True)
