import json
import os
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from daling.cli import main
from tests.serving import Phone, Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def daling(capsys):
    """Runs the command, and gives its exit status and output."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        results = [json.loads(line) for line in out.splitlines()] if "--json" in arguments else []
        return SimpleNamespace(status=status, out=out, err=err, results=results)

    return run


@pytest.fixture
def saved(tmp_path):
    def save(content, name="round"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path / "data") as running:
        yield running


@pytest.fixture
def phone(server):
    return Phone(server)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    from tests.browsing import OFFLINE, chromium

    found = chromium()
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium on PATH, and CHROMIUM is not set."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=OFFLINE)
