"""The server and the page under load: python -m benchmarks.page."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measuring import heading, megabytes, resident_megabytes, row, twelve_megapixels
from daling.ledger import drafts
from daling.ledger.file import Ledger
from daling.server.settings import MOST_UPLOAD_MEGABYTES
from scorer import settle
from tests.browsing import DOUBLE_TAP_SECONDS, OFFLINE, chromium
from tests.examples import sheet_of
from tests.laptop import Laptop
from tests.serving import Phone, Server
from vision.internal import limits

_LINK = 10e6 / 8  # bytes a second
# Timed inside the page, from the event to the frame after the next redraw.
_STOPWATCH = """event => { window.lap = new Promise(done => addEventListener(event, () => {
    const start = performance.now();
    new MutationObserver(() => requestAnimationFrame(() => done((performance.now() - start) / 1000)))
        .observe(document.querySelector('#screen'), {childList: true});
}, {capture: true, once: true})); }"""


def main() -> None:
    heading()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        with Server(Path(scratch, "uploads")) as server:
            (photo := Path(scratch, "round.jpg")).write_bytes(twelve_megapixels()[0])
            _in_the_browser(server, browser.new_page(viewport={"width": 390, "height": 844}), photo)
            _over_a_slow_link(server, browser.new_page(viewport={"width": 390, "height": 844}), photo)
            _five_phones(server)
            _many_uploads(server, photo.read_bytes())
            _table_follows(server, browser.new_page(), photo.read_bytes())
        with Server(Path(scratch, "largest")) as server:
            _largest_uploads(server, browser.new_page(), photo)


def _in_the_browser(server: Server, page: Page, photo: Path) -> None:
    page.goto(f"{server.url}/table")
    page.wait_for_selector("[data-sample]")
    uploads, edits = [], []
    for _ in range(7):
        page.evaluate(_STOPWATCH, "change")
        page.set_input_files("#gallery", photo)
        uploads.append(page.evaluate("lap"))
        page.wait_for_selector("#payout")
        page.locator("#every-hand").evaluate("fold => { fold.open = true; }")
        page.locator(".piece").first.click()
        page.wait_for_selector(".editor")
        time.sleep(DOUBLE_TAP_SECONDS)
        page.evaluate(_STOPWATCH, "click")
        page.locator(".editor .faces button").first.click()
        edits.append(page.evaluate("lap"))
        time.sleep(DOUBLE_TAP_SECONDS)
    page.close()
    for measure, times in (("file chosen to payout shown", uploads), ("an edit", edits)):
        row(measure, f"{statistics.median(times):.2f} s; slowest {max(times):.2f} s")


def _over_a_slow_link(server: Server, page: Page, photo: Path) -> None:
    """The camera's photos are shrunk before they are sent, and the gallery's are not."""
    page.goto(f"{server.url}/table")
    page.wait_for_selector("[data-sample]")
    link = {"offline": False, "latency": 10, "downloadThroughput": _LINK, "uploadThroughput": _LINK}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", link)
    times: dict[str, list[float]] = {"#camera": [], "#gallery": []}
    for chooser in list(times) * 5:
        page.evaluate(_STOPWATCH, "change")
        page.set_input_files(chooser, photo)
        times[chooser].append(page.evaluate("lap"))
        page.wait_for_selector("#payout")
    page.close()
    shrunk, whole = map(statistics.median, times.values())
    measure = f"shutter to payout at 10 Mbit/s, with a {photo.stat().st_size / 1e6:.1f} MB photo"
    row(measure, f"{shrunk:.2f} s; {whole:.2f} s if it is not shrunk")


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
        right += own_tiles and (
            bool(phone.doubts) or sorted(phone.chips().values()) == sorted(settle(one).net)
        )
    asked = sum(bool(phone.doubts) for phone in phones)
    row(
        "five phones upload at once",
        f"{right} get their own round, {asked} with a question, in {spent:.2f} s",
    )


def _many_uploads(server: Server, jpeg: bytes) -> None:
    phone, memory = Phone(server), []
    for _ in range(200):
        assert not phone.upload(jpeg).refused
        memory.append(resident_megabytes(server.process.pid or 0))
    early, late = statistics.median(memory[10:40]), statistics.median(memory[-30:])
    row("server memory over 200 uploads", f"{early:.0f} MB early, {late:.0f} MB late")


def _table_follows(server: Server, page: Page, jpeg: bytes) -> None:
    phone, delays = Phone(server).upload(jpeg), []
    phone.tap("record")
    page.goto(f"{server.url}/display")
    Laptop(page).shows("is recorded")
    for tap, shown in [("void", "Voided"), ("restore", "is recorded")] * 5:
        phone.tap(tap)
        start = time.perf_counter()
        page.wait_for_function("text => document.body.innerText.includes(text)", arg=shown)
        delays.append(time.perf_counter() - start)
    page.close()
    result = f"{statistics.median(delays):.2f} s; slowest {max(delays):.2f} s"
    row("a phone's change to the Table page", result)


def _largest_uploads(server: Server, page: Page, photo: Path) -> None:
    """The files are padded to the limit, as a Motion Photo is with its video."""

    def report(screen: str, size: int) -> None:
        peak = megabytes(Path(f"/proc/{server.process.pid}/status").read_text(), "VmHWM")
        measure = f"server's peak memory, {limits.MOST_PHOTOS} photos of {size // 10**6} MB from {screen}"
        row(measure, f"{peak:.0f} MB")

    padded = photo.read_bytes().ljust(limits.MOST_BYTES, b"\0")
    assert not Phone(server).upload(*[padded] * limits.MOST_PHOTOS).refused
    report("a phone", len(padded))

    photo.write_bytes(padded[: MOST_UPLOAD_MEGABYTES * 10**6])
    for _ in range(2):  # twice, to show that the first round's files are let go
        page.goto(server.url)
        page.locator("input[type=file]").set_input_files([photo] * limits.MOST_PHOTOS)
        page.get_by_text(f"photo {limits.MOST_PHOTOS}").wait_for(timeout=300_000)
    report("Settle", photo.stat().st_size)


if __name__ == "__main__":
    main()
