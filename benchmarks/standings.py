"""How soon the standings over 500 games are on the screen: python -m benchmarks.standings."""

import random
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import heading, row
from daling.ledger import games, rounds
from daling.ledger.file import Ledger
from tests.browsing import DOUBLE_TAP_SECONDS, OFFLINE, chromium
from tests.examples import dealt, sheet_of
from tests.laptop import Laptop
from tests.serving import Server

_GAMES, _ROUNDS, _PLAYERS, _PEOPLE = 500, 20, 4, 12
_REPEATS = 5

# Timed inside the page: from a click on a link to the moment that something is there.
_STOPWATCH = """(link, awaited) => new Promise(done => {
    const start = performance.now();
    const look = () => {
        const found = document.querySelector(awaited);
        if (found) Promise.resolve(found.decode?.()).then(() => done((performance.now() - start) / 1000));
    };
    new MutationObserver(look).observe(document.body, {childList: true, subtree: true});
    link.click();
})"""


def fill(folder: Path) -> None:
    chance, deals = random.Random(1), [dealt(seed, _PLAYERS) for seed in range(100)]
    with Ledger(folder).transaction(write=True) as db:
        for number in range(_GAMES):
            if number:
                games.start_game(db)
            people = chance.sample(range(_PEOPLE), _PLAYERS)
            players = [games.add_member(db, games.load_game(db), f"Person {one + 1}") for one in people]
            for place, played in enumerate(chance.sample(deals, _ROUNDS)):
                rounds.record_round(db, games.load_game(db), f"{number}-{place}", sheet_of(played, players))


def measure(server: Server, browser: Browser) -> None:
    page = browser.new_page()

    def lap(awaited: str) -> float:
        link = page.get_by_role("link", name="Standings")
        link.wait_for()
        time.sleep(DOUBLE_TAP_SECONDS)
        return float(link.evaluate(_STOPWATCH, awaited))

    def on_the_phone() -> float:
        time.sleep(DOUBLE_TAP_SECONDS)  # or the page would take the click for half of a double tap
        page.get_by_role("link", name="More").click()
        return lap(".standings li")

    def on_the_laptop(awaited: str) -> float:
        page.get_by_role("link", name="Settle").click()
        Laptop(page).shows("Try a sample")
        return lap(awaited)

    page.goto(f"{server.url}/table")
    _report("the phone's list", [on_the_phone() for _ in range(_REPEATS)])
    page.goto(server.url)
    _report("the laptop's table", [on_the_laptop("tbody tr") for _ in range(_REPEATS)])
    page.close()
    page = browser.new_page()  # with an empty cache, so that the first chart must fetch its scripts
    page.goto(server.url)
    chart = "img[alt='Chips over time']"
    _report("the laptop's first chart", [on_the_laptop(chart) for _ in range(_REPEATS)])


def _report(what: str, seconds: list[float]) -> None:
    row(what, f"{statistics.median(seconds):.2f} s; the first time {seconds[0]:.2f} s")


def main() -> None:
    heading()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        fill(Path(scratch))
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        with Server(Path(scratch)) as server:
            measure(server, browser)


if __name__ == "__main__":
    main()
