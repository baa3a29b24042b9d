"""Tries an installed copy from another folder: python -m tests.installed VENV."""

import json
import shutil
import subprocess
import sys
import tempfile
from itertools import chain
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from daling.phone.routes import SAMPLE
from tests.browsing import OFFLINE, chromium
from tests.serving import free_port, wait_for
from vision.training.render.encoding import save_video
from vision.training.render.films import Film, Setting


def main(venv, folder):
    def output(program, *arguments):
        return subprocess.run(
            [venv / "bin" / program, *arguments], cwd=folder, capture_output=True, text=True, check=True
        ).stdout

    installed = {package["name"].lower() for package in json.loads(output("pip", "list", "--format=json"))}
    assert not installed & {"torch", "ultralytics", "ultralytics-opencv-headless", "opencv-python"}
    assert output("daling", "--version").startswith("daling 1.")
    (folder / "models.py").write_text("raise SystemExit('A user has a models.py too.')")
    photo = shutil.copy(SAMPLE, folder)
    assert "takes all 75" in output("python", "-m", "daling", "settle", photo)
    assert "takes all 75" in output("daling", "settle", photo)
    output("daling", "label", photo, "--out", "set")
    measured = json.loads(output("daling", "measure", "set", "--json"))
    assert measured["right"] == measured["tiles"] > 0
    film = Film(7, Setting(players=2, size=(800, 600)))
    save_video(folder / "round.mp4", chain(film.round(), film.wait(2)), 5)
    watched = json.loads(output("daling", "watch", "round.mp4", "--players", "Ann,Bo", "--json"))
    assert sorted(watched["table"]) == sorted(map(str, film.due[0].round.table))

    port = free_port()
    command = [venv / "bin/daling", "--port", str(port), "--data", folder, "--no-browser"]
    with subprocess.Popen(command, cwd=folder) as process, sync_playwright() as playwright:
        try:
            wait_for(port, lambda: process.poll() is None)
            browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
            page = browser.new_page(locale="uk")
            page.goto(f"http://127.0.0.1:{port}/table")
            page.get_by_text("Спробувати приклад").click()
            expect(page.locator("#payout")).to_contain_text("забирає все: 75", timeout=30_000)
            page.goto(f"http://127.0.0.1:{port}/")
            page.get_by_role("button", name="Спробувати приклад").click()
            expect(page.locator("#payout")).to_contain_text("забирає все: 75", timeout=30_000)
        finally:
            process.kill()
    print("The installed copy settles a photo, watches a video and serves both screens.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]).resolve(), Path(scratch))
