"""The server and the page under load: python -m benchmarks.page."""

import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.measuring import heading, medians, resident_megabytes, row, twelve_megapixels
from daling.ledger import drafts, games, rounds
from daling.ledger.file import Ledger
from scorer import settle
from tests.examples import dealt, sheet_of
from tests.serving import Phone, Server

# Timed inside the page, from the event to the frame after the next redraw.
_STOPWATCH = """event => { window.lap = new Promise(done => addEventListener(event, () => {
    const start = performance.now();
    new MutationObserver(() => requestAnimationFrame(() => done((performance.now() - start) / 1000)))
        .observe(document.querySelector('#screen'), {childList: true});
}, {capture: true, once: true})); }"""


def main() -> None:
    heading()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        _long_game(Path(scratch), browser)
        with Server(Path(scratch, "uploads")) as server:
            (photo := Path(scratch, "round.jpg")).write_bytes(twelve_megapixels()[0])
            _in_the_browser(server, browser.new_page(viewport={"width": 390, "height": 844}), photo)
            _five_phones(server)
            _many_uploads(server, photo.read_bytes())


def _game_of(count: int, folder: Path) -> Server:
    with Ledger(folder).transaction(write=True) as db:
        players = [games.add_member(db, games.load_game(db)) for _ in range(4)]
        for number in range(count):
            rounds.record_round(
                db, games.load_game(db), f"round-{number}", sheet_of(dealt(number, 4), players)
            )
    return Server(folder)


def _long_game(scratch: Path, browser: Browser) -> None:
    page = browser.new_page()

    def load(server: Server) -> None:
        page.goto("about:blank")
        page.goto(f"{server.url}/table#view=score")
        page.wait_for_selector("#balances")

    with ExitStack() as stack:
        servers = [stack.enter_context(_game_of(count, scratch / str(count))) for count in (10, 1000)]
        loads = medians(*(partial(load, server) for server in servers), repeats=5)
        page.close()
        draws = medians(*(partial(Phone(server).go, "score") for server in servers), repeats=50)
    for where, (short, long) in (("in the browser", loads), ("the server's part", draws)):
        row(
            f"opening 1,000 rounds against 10, {where}",
            f"{long / short:.2f}×: {long * 1000:.0f} ms to {short * 1000:.0f} ms",
            "2×",
            long <= 2 * short,
        )


def _in_the_browser(server: Server, page: Page, photo: Path) -> None:
    page.goto(f"{server.url}/table")
    page.wait_for_selector("[data-sample]")
    uploads, edits = [], []
    for _ in range(7):
        page.evaluate(_STOPWATCH, "change")
        page.set_input_files("#gallery", photo)
        uploads.append(page.evaluate("lap"))
        page.wait_for_selector("#payout")
        page.locator(".piece").first.click()
        page.wait_for_selector(".editor")
        page.evaluate(_STOPWATCH, "click")
        page.locator(".faces button").first.click()
        edits.append(page.evaluate("lap"))
        time.sleep(0.2)
    page.close()
    for measure, times, limit in (("file chosen to payout shown", uploads, 1), ("an edit", edits, 0.3)):
        row(
            measure,
            f"{statistics.median(times):.2f} s; slowest {max(times):.2f} s",
            f"{limit} s",
            max(times) < limit,
        )


def _five_phones(server: Server) -> None:
    photos, played = zip(*(twelve_megapixels(seed) for seed in range(5)), strict=True)
    start = time.perf_counter()
    with ThreadPoolExecutor(5) as pool:
        phones = list(pool.map(lambda jpeg: Phone(server).upload(jpeg), photos))
    spent = time.perf_counter() - start
    right = 0
    for phone, one in zip(phones, played, strict=True):
        with Ledger(server.folder).transaction() as db:
            own_tiles = (
                drafts.load_draft(db, phone.id).sheet.fingerprint() == sheet_of(one, [None] * 5).fingerprint()
            )
        right += own_tiles and not phone.doubts and sorted(phone.chips().values()) == sorted(settle(one).net)
    row(
        "five phones upload at once",
        f"{right} get their own right answer, in {spent:.2f} s",
        "all 5",
        right == 5,
    )


def _many_uploads(server: Server, jpeg: bytes) -> None:
    phone, memory = Phone(server), []
    for _ in range(200):
        assert not phone.upload(jpeg).refused
        memory.append(resident_megabytes(server.process.pid or 0))
    early, late = statistics.median(memory[10:40]), statistics.median(memory[-30:])
    row(
        "server memory over 200 uploads",
        f"{early:.0f} MB early, {late:.0f} MB late",
        "flat",
        late < 1.1 * early,
    )


if __name__ == "__main__":
    main()
