"""The Streamlit pages in headless Chromium."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browsing import accessibility_faults, watched_pages

DOUBLE_CLICK_SECONDS = 0.55  # a little beyond what the pages take for one


class Laptop:
    def __init__(self, page):
        self.page, self._clicked_at = page, 0

    def idle(self):
        self.page.wait_for_selector(".st-key-language-choice")
        self.page.wait_for_selector("[data-test-script-state=notRunning]")
        expect(self.page.locator("[data-stale=true]")).to_have_count(0)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)
        return self

    def shows(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)
        return self.idle()

    def click(self, label, within="body"):
        return self.click_on(self.page.locator(within).get_by_role("button", name=label, exact=True).first)

    def click_tile(self, face):
        return self.click_on(self.page.locator("#grid").get_by_role("link", name=face).first)

    def click_on(self, target):
        target.wait_for()
        time.sleep(max(0, self._clicked_at + DOUBLE_CLICK_SECONDS - time.monotonic()))
        target.click()
        self.idle()
        self._clicked_at = time.monotonic()
        return self

    def go(self, page):
        link = self.page.get_by_test_id("stTopNavLink").filter(has_text=page)
        self.click_on(link)
        expect(link).to_have_attribute("aria-current", "page")
        return self.idle()

    def fill(self, label, text, within="body"):
        self.page.locator(within).get_by_label(label, exact=True).locator("visible=true").first.fill(text)
        return self

    def choose(self, label, option, within="body"):
        box = self.page.locator(within).get_by_role("combobox", name=label).first
        box.scroll_into_view_if_needed()
        self.click_on(box)
        return self.click_on(self.page.get_by_role("option", name=option, exact=True))

    def has_balances(self, *due):
        """In order, as names and chips."""
        texts = [
            text for name, chips in due for text in (name, f"{chips:+}".replace("-", "−") if chips else "0")
        ]
        expect(self.page.locator(".balances :is(bdi, b)")).to_have_text(texts)
        return self.idle()

    def upload(self, *files, within="body"):
        payloads = [
            {"name": f"{n}.jpg", "mimeType": "image/jpeg", "buffer": one} for n, one in enumerate(files)
        ]
        self.page.locator(f"{within} input[type=file]").first.set_input_files(payloads)
        return self

    def is_accessible(self):
        self.page.wait_for_function("document.getAnimations().every(one => one.playState != 'running')")
        faults = accessibility_faults(self.page)
        faults.pop("presentation-role-conflict", None)  # inside Streamlit's uploader, where we cannot mend it
        assert not faults, faults

    def chips(self):
        """Each player's gain on the card."""
        self.page.wait_for_selector("#payout")
        names, gains = (
            self.page.locator(f"#payout .gains {part}").all_inner_texts() for part in ("bdi", "b")
        )
        return {name: int(chips.replace("−", "-")) for name, chips in zip(names, gains, strict=True)}


@contextmanager
def laptops(browser, url):
    """Gives a function that opens a page in one more browser."""
    with watched_pages(browser) as open_page:

        def visit(path="/", width=1280, height=800, **options):
            page = open_page(viewport={"width": width, "height": height}, **options)
            page.goto(url + path)
            return Laptop(page).idle()

        yield visit
