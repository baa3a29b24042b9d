"""The phone's page in headless Chromium."""

import math
import os
import shutil
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# A little beyond what the page takes for a double tap.
DOUBLE_TAP_SECONDS, DOUBLE_TAP_PIXELS = 0.42, 60
# An imitated GPU would take more processor time than the pages do.
OFFLINE = ["--disable-background-networking", "--disable-gpu", "--disable-software-rasterizer"]
expect.set_options(timeout=30_000)


def chromium():
    """The headless shell draws the same pages with a third less work."""
    names = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def with_a_camera(browser, film=None):
    """Another browser, whose camera shows that film, or a test pattern."""
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-video-capture={film}"] if film else []
    return browser.browser_type.launch(executable_path=chromium(), args=[*OFFLINE, *flags])


class Screen:
    def __init__(self, page):
        self.page, self._last_tap = page, (0, (0, 0), False)

    def settled(self):
        self.page.wait_for_selector("#daling[aria-busy=false] main")
        self._last_tap = (time.monotonic(), *self._last_tap[1:])  # the page counts from the answer
        assert self.page.evaluate(
            "[document.documentElement, ...document.querySelectorAll('[role=dialog]')]"
            ".every(one => one.scrollWidth <= one.clientWidth)"
        )
        return self

    def touch(self, selector):
        """One deliberate tap, with no wait for its answer."""
        target = self.page.locator(selector).first
        x, y, repeats = target.evaluate("""one => {
            one.scrollIntoView({block: 'nearest'});
            const box = one.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2, 'repeat' in one.dataset];
        }""")
        when, where, repeated = self._last_tap
        if math.dist(where, (x, y)) < DOUBLE_TAP_PIXELS and not (repeats and repeated):
            time.sleep(max(0, when + DOUBLE_TAP_SECONDS - time.monotonic()))
        target.tap()
        self._last_tap = (time.monotonic(), (x, y), repeats)
        return self

    def tap(self, selector):
        return self.touch(selector).settled()

    def press(self, label):
        return self.tap(f":is(button, a):text-is('{label}'):visible")

    def photograph(self, jpeg, wait=True, button="[data-pick=camera]"):
        with self.page.expect_file_chooser() as chooser:
            self.touch(button)
        assert chooser.value.element.get_attribute("capture") == "environment"
        with self.page.expect_request("**/api/photos?*"):
            chooser.value.set_files({"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": jpeg})
        return self.settled() if wait else self


def cut_off(page, selector):
    """Those of the elements that stick out of the screen's sides, or whose words stick out of them."""
    return page.evaluate(
        """selector => [...document.querySelectorAll(selector)].filter(one => {
        const box = one.getBoundingClientRect();
        const scrollsByItself = one.matches('input, select');
        const endsInDots = getComputedStyle(one).textOverflow == 'ellipsis';
        const spills = one.clientWidth && one.scrollWidth > one.clientWidth + 1;
        const sticksOut = box.left < -1 || box.right > innerWidth + 1;
        return one.checkVisibility() && (spills && !scrollsByItself && !endsInDots || sticksOut);
    }).map(one => one.cloneNode().outerHTML.slice(0, 80) + one.textContent.trim().slice(0, 30))""",
        selector,
    )


def accessibility_faults(page, only=None):
    """What axe-core finds on the page as it stands: each broken rule, with the elements that break it."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    options = {"resultTypes": ["violations"]} | ({"runOnly": [only]} if only else {})
    violations = page.evaluate("options => axe.run(options).then(found => found.violations)", options)
    return {one["id"]: [node["html"][:160] for node in one["nodes"]] for one in violations}


@contextmanager
def watched_pages(browser):
    """Gives a function that opens a page. None may throw, or ask anything of another host."""
    contexts, hosts, errors = [], set(), []

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(60_000)
        page = contexts[-1].new_page()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.on("pageerror", lambda error: errors.append(error))
        return page

    try:
        yield open_page
    finally:
        for context in contexts:
            context.close()
    assert hosts - {None} <= {"127.0.0.1", "daling.localhost"}
    assert not errors


@contextmanager
def visits(browser, server, kind=Screen):
    """Gives a function that opens the page on one more phone."""
    with watched_pages(browser) as open_page:

        def visit(path="/table", width=390, **options):
            page = open_page(viewport={"width": width, "height": 844}, has_touch=True, **options)
            page.goto(server.url + path)
            return kind(page).settled()

        yield visit
