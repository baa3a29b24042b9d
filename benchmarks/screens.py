"""Times every page of both screens, on a short game and on long ledgers: python -m benchmarks.screens."""

import statistics
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import fill_ledger
from daling.laptop.navigation import PAGES
from daling.phone.addresses import place
from tests.browsing import OFFLINE, chromium
from tests.laptop import DOUBLE_CLICK_SECONDS, Laptop
from tests.serving import Phone, Server

_ROUNDS_AN_EVENING = 20
_MOST_SECONDS = 0.5
_PHONE_VIEWS = ("play", "score", "evening", "standings", "players", "regulars", "more", "set-aside")
_CHART = "[data-testid=stEChartsChart] svg text"
# For each of the laptop's pages, something that comes late on it.
_LAST_TO_COME = {
    "settle": "[class*=st-key-][class*=payout]",
    "game": _CHART,
    "display": "[class*=st-key-][class*=payout]",
    "hands-free": "iframe",
    "standings": _CHART,
    "rules": ".st-key-card-example-1 table",
    "inspect": "[data-testid=stFileUploader]",
}
# Timed inside the page: from a move, to the frame in which `awaited` is there and nothing is still to come.
_STOPWATCH = """([move, awaited]) => new Promise((done, fail) => {
    const start = performance.now();
    setTimeout(() => fail(new Error(`${awaited} never came after ${move}`)), 30_000);
    const unfinished = "[data-test-script-state=running], [data-stale=true], [data-testid=stSkeleton]";
    const look = () => document.querySelector(awaited) && !document.querySelector(unfinished)
        ? done((performance.now() - start) / 1000) : requestAnimationFrame(look);
    if (move.startsWith("#")) location.hash = move; else document.querySelector(move).click();
    requestAnimationFrame(look);
})"""


def _phone(server: Server, page: Page, repeats: int) -> Iterator[tuple[str, list[float]]]:
    phone = Phone(server)
    places = {view: place(view) for view in _PHONE_VIEWS} | {
        "round": place("round", id="0-0"),
        "draft": phone.go("round", id="0-0").tap("correct").screen["location"],
        "person": place("person", id=phone.go("score").chips().popitem()[0]),
        "rules": place("rules"),
        "practice": place("practice", deal=7, picked="012"),
        "adviser": place("adviser", tiles="6:6 3:2 4:3 6:5 5:1 1:1 6:3 3:3"),
    }
    page.goto(f"{server.url}/table#view=more")
    page.wait_for_selector("main")
    laps = [
        [page.evaluate(_STOPWATCH, [f"#{one}", f"main[data-at='{one}']"]) for one in places.values()]
        for _ in range(repeats + 1)
    ]
    phone.send("screen", at=places["draft"]).tap("discard")
    for name, *seconds in zip(places, *laps, strict=True):
        yield f"phone: {name}", seconds


def _laptop(server: Server, page: Page, repeats: int) -> Iterator[tuple[str, list[float]]]:
    def lap(control: str, awaited: str) -> float:
        time.sleep(DOUBLE_CLICK_SECONDS)
        return float(page.evaluate(_STOPWATCH, [control, awaited]))

    def open_page(name: str) -> float:
        path = "" if name == "settle" else name
        return lap(f"a[data-testid=stTopNavLink][href$='/{path}']", _LAST_TO_COME[name])

    page.goto(f"{server.url}/inspect")
    Laptop(page).idle()
    for name in PAGES:
        seconds = []
        for _ in range(repeats + 1):
            open_page("rules" if name == "inspect" else "inspect")  # one that looks nothing like it
            seconds.append(open_page(name))
        yield f"laptop: {name}", seconds
    open_page("game")
    seconds = []
    for _ in range(repeats + 1):
        seconds.append(lap("[class*=st-key-finish-] button", "[data-testid=stDownloadButton]"))
        lap("[class*=st-key-Reopen] button", _CHART)
    yield "laptop: finishing the evening", seconds


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000)
    parser.add_argument("--repeats", type=int, default=5)
    options = parser.parse_args()
    evenings = max(options.rounds // _ROUNDS_AN_EVENING, 1)
    ledgers = {
        "10 rounds": (1, 10),
        f"{options.rounds:,} in one game": (1, options.rounds),
        f"{evenings} games of {_ROUNDS_AN_EVENING}": (evenings, _ROUNDS_AN_EVENING),
    }
    laps: dict[str, list[list[float]]] = {}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        for sizes in ledgers.values():
            with tempfile.TemporaryDirectory() as folder:
                fill_ledger(Path(folder), *sizes)
                with Server(Path(folder)) as server, browser.new_page() as page:
                    for screen in (_phone, _laptop):
                        for name, seconds in screen(server, page, options.repeats):
                            laps.setdefault(name, []).append(seconds)
    print(f"| seconds once loaded (and the first time) | {' | '.join(ledgers)} |")
    print("| --- " * (len(ledgers) + 1) + "|")
    slowest = 0.0
    for name, by_ledger in laps.items():
        figures = [(statistics.median(rest), first) for first, *rest in by_ledger]
        print(f"| {name} | {' | '.join(f'{loaded:.2f} ({first:.2f})' for loaded, first in figures)} |")
        slowest = max(slowest, *(loaded for loaded, _ in figures))
    return int(slowest > _MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
