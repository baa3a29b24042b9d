"""A real server in a process of its own, and a client that taps as the page does."""

import html
import json
import multiprocessing
import re
import socket
import time
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode
from uuid import uuid4

from daling.cli import main

# Forking from a process that has the imports loaded makes a restart take a fraction of a second.
if "forkserver" in multiprocessing.get_all_start_methods():
    PROCESSES = multiprocessing.get_context("forkserver")
    PROCESSES.set_forkserver_preload(["tests.preloaded", "tests.serving"])
else:
    PROCESSES = multiprocessing.get_context("spawn")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(port, alive):
    """The app tries its port before it serves there, and a connection that comes just then is reset."""
    deadline = time.monotonic() + 90
    while alive() and time.monotonic() < deadline:
        try:
            with socket.create_connection(("127.0.0.1", port)) as probe:
                probe.shutdown(socket.SHUT_WR)
                return probe.recv(1)
        except OSError:
            time.sleep(0.02)
    raise AssertionError("The server did not start.")


def request(port, method, path, body=None, headers=None):
    connection = HTTPConnection("127.0.0.1", port, timeout=90)
    try:
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.body = response.read()
        return response
    finally:
        connection.close()


def as_form(files):
    """The body and headers of a multipart upload."""
    boundary = uuid4().hex
    head = f'--{boundary}\r\nContent-Disposition: form-data; name="photo"; filename="blob"\r\n\r\n'.encode()
    parts = [part for file in files for part in (head, file, b"\r\n")] + [f"--{boundary}--\r\n".encode()]
    length = str(sum(map(len, parts)))
    return parts, {"Content-Type": f"multipart/form-data; boundary={boundary}", "Content-Length": length}


def run_offline(arguments, folder):
    """Serve, with Streamlit's look-ups of this machine's addresses replaced by ones that tell on it."""
    from streamlit import net_util

    net_util.get_external_ip = net_util.get_internal_ip = lambda: (folder / "looked-up").touch()
    main(arguments)


class Server:
    def __init__(self, folder, *flags):
        self.folder, self.flags, self.port = folder, flags, free_port()
        self.url = f"{'https' if '--https' in flags else 'http'}://127.0.0.1:{self.port}"

    def start(self):
        arguments = ["--port", str(self.port), "--data", str(self.folder), "--no-browser", *self.flags]
        self.process = PROCESSES.Process(target=run_offline, args=(arguments, self.folder))
        self.process.start()
        wait_for(self.port, self.process.is_alive)
        return self

    def kill(self):
        self.process.kill()
        self.process.join()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
        assert not (self.folder / "looked-up").exists()


class Phone:
    """Sends only the taps that its current screen offers."""

    def __init__(self, server, language="en"):
        self.port, self.language, self.screen = server.port, language, {"location": ""}
        self.go("play")

    def send(self, route, body=None, headers=None, **query):
        query = {"at": self.screen["location"], "language": self.language, "request": uuid4().hex, **query}
        response = request(
            self.port, "GET" if body is None else "POST", f"/api/{route}?{urlencode(query)}", body, headers
        )
        assert response.status == 200, response.body
        self.screen = json.loads(response.body)
        return self

    def go(self, view, **details):
        return self.send("screen", at=urlencode({"view": view, **details}))

    def upload(self, *files, **query):
        return self.send("photos", *as_form(files), **query)

    @property
    def offers(self):
        return [json.loads(tap) for tap in re.findall(r"data-tap='([^']*)'", self.screen["html"])]

    def offered(self, do, **wanted):
        return next(tap for tap in self.offers if tap.items() >= {"do": do, **wanted}.items())

    def tap(self, do, typed=None, **wanted):
        return self.send("tap", json.dumps(self.offered(do, **wanted) | (typed or {})))

    def add_players(self, *names):
        self.go("players")
        for name in names:
            self.tap("add-player", {"name": name})
        return self.go("play")

    def name_the_hands(self):
        """Gives each hand that is asked about to the next name on offer."""
        for player in dict.fromkeys(tap["player"] for tap in self.offers if tap["do"] == "give"):
            if "Whose hand is this?" in self.text:
                self.tap("give", player=player)
        return self

    def enter(self, played):
        self.go("play").tap("begin")
        for tile in [*played.table, *(tile for player in played.players for tile in player.tiles)]:
            if self.doubts != ["entry"]:
                self.tap("add-hand")
            self.tap("enter-tile", face=str(tile))
        return self

    @property
    def id(self):
        return parse_qs(self.screen["location"])["id"][0]

    @property
    def refused(self):
        return self.screen["refused"]

    @property
    def text(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.screen["html"])).split())

    @property
    def doubts(self):
        return re.findall(r'data-doubt="([^"]*)"', self.screen["html"])

    def chips(self):
        """The first list of names and chips on the screen."""
        listing = re.search(r'<ul class="(?:chips|gains)">(.*?)</ul>', self.screen["html"], re.S)[1]
        pairs = re.findall(r"<bdi>(.*?)</bdi> <b>(.*?)</b>", listing)
        return {html.unescape(name): int(amount.replace("−", "-")) for name, amount in pairs}

    def balances(self):
        return self.go("score").chips()
