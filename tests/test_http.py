"""The HTTP API, on a running app. Every request here goes to loopback."""

import json
import re
import subprocess
import sys

import httpx
import pytest

from daling.server.key import Key
from tests.examples import TYPED, photo_of
from tests.serving import Server, request


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data"), "--lan") as server:
        server.key = {"Authorization": f"Bearer {Key(server.folder).current()}"}
        with httpx.Client(
            base_url=f"{server.url}/api/v1", headers=server.key, timeout=90, trust_env=False
        ) as api:
            server.api = api
            yield server


def photos(*contents):
    return [("photos", ("table.jpg", content)) for content in contents]


def test_the_answers_are_the_command_lines_and_nothing_is_stored(app, daling, saved, tmp_path, monkeypatch):
    def stored():
        return {path: path.read_bytes() for path in app.folder.iterdir() if "ledger" not in path.name}

    saved(photo_of(), "table.jpg")
    saved(TYPED.encode("utf-16"), "round.txt")
    monkeypatch.chdir(tmp_path)
    before, changes = stored(), app.api.get(f"{app.url}/api/screen").json()["stamp"]
    rules = {"players": "Ann,Bo", "stakes": "1,2,3", "fee": "1", "absolute_tie": "keep"}
    flags = [word for name, value in rules.items() for word in (f"--{name.replace('_', '-')}", value)]
    for route, files, fields, command in [
        ("settle", photos(photo_of()), rules, ["table.jpg", *flags]),
        ("settle", photos(photo_of()), {"players": "A,B,C"}, ["table.jpg", "--players", "A,B,C"]),
        ("settle", {"round": ("round.txt", TYPED.encode("utf-16"))}, rules, ["round.txt", *flags]),
        ("read", photos(photo_of()), {}, ["table.jpg"]),
    ]:
        answer = app.api.post(route, files=files, data=fields)
        assert (answer.status_code, [answer.json()]) == (200, daling(route, *command, "--json").results)
    assert app.api.post("settle", data={"round": TYPED, **rules}).json()["net"] == [-6, 5]
    assert (stored(), app.api.get(f"{app.url}/api/screen").json()["stamp"]) == (before, changes)


@pytest.mark.parametrize(
    ("route", "files", "fields", "message"),
    [
        ("settle", [], {}, "either `photos` or a typed `round`"),
        ("settle", photos(b"x"), {"round": TYPED}, "either `photos` or a typed `round`"),
        ("settle", photos(b"%PDF"), {}, "not a picture"),
        ("settle", photos(b""), {}, "empty|not a picture"),
        ("settle", photos(*[b"x"] * 13), {}, "1 to 12 photos, not 13"),
        ("settle", [], {"photos": "table.jpg"}, "send a photo as a file"),
        ("settle", [], {"round": TYPED.replace("4:3", "5:4")}, "a set holds one"),
        ("settle", [], {"round": TYPED, "players": "Ann"}, "`players`: give 2 to 5"),
        ("settle", [], {"round": TYPED, "stakes": "1,2"}, "`stakes`"),
        ("settle", [], {"round": TYPED, "fee": "9" * 5000}, "`fee`"),
        ("settle", [], {"round": TYPED, "absolute_tie": "split"}, "`absolute_tie`.*'keep'"),
        ("read", [], {}, "send a photo as a file"),
        ("read", photos(b"x", b"x"), {}, "one photo, not 2"),
    ],
)
def test_bad_input_is_refused_with_its_cause(app, route, files, fields, message):
    answer = app.api.post(route, files=files, data=fields)
    assert (answer.status_code, answer.json()["status"]) == (422, "error")
    assert re.search(message, answer.json()["message"])


def test_a_photo_that_was_cut_short_or_a_request_that_is_too_long_is_refused(app):
    assert app.api.post("read", files=photos(photo_of()[:5000])).status_code == 422
    too_long = request(app.port, "POST", "/api/v1/settle", headers=app.key | {"Content-Length": str(10**10)})
    assert (too_long.status, "12 photos" in json.loads(too_long.body)["message"]) == (413, True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Authorization": "Bearer wrong"}, 401), ({"Origin": "http://example.invalid"}, 403)],
)
def test_it_is_guarded_as_the_pages_are(app, headers, status):
    answer = app.api.post("settle", data={"round": TYPED}, headers=headers)
    assert (answer.status_code, answer.json()["status"]) == (status, "error")


@pytest.mark.long
def test_schemathesis_finds_nothing(app, tmp_path):
    command = [
        *(
            sys.executable,
            "-c",
            "from schemathesis.cli import schemathesis; schemathesis()",
            "run",
            f"{app.url}/api/v1/openapi.json",
        ),
        *("--header", f"Authorization: {app.key['Authorization']}", "--seed", "1", "--max-examples", "25"),
        # No schema can say which bytes are a photo, or which text a round, so most that fit it are refused.
        *("--exclude-checks", "positive_data_acceptance", "--generation-database", "none", "--no-color"),
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Tested: 2" in done.stdout) == (0, True), done.stdout + done.stderr
