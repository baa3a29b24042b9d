"""Whoever answers truthfully is paid rightly, with the shipped models. benchmarks/truthful.py plays more."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest

from daling.ledger.file import Ledger
from daling.phone.taps import tap_for
from tests import browsing
from tests.truthful.evenings import KINDS, Page, plans, play, scene_for

EACH_KIND_ONCE = list(plans(seed=3, count=len(KINDS), evening=KINDS))


class BrowserPage(Page):
    """Finds each answer's button on the phone's page, and taps it."""

    def __init__(self, ledger, screen):
        super().__init__(ledger)
        self.screen, self.page = screen, screen.page

    def send(self, shots, draft="", replaces=""):
        if not draft:
            self.screen.press("Play")
        self.page.evaluate("camera => localStorage.setItem('daling-camera', camera)", self.camera)
        self.page.evaluate("document.querySelector('#change')?.toggleAttribute('open', true)")
        query = f"[data-query$='={replaces or draft}']" if draft else ""
        with self.page.expect_file_chooser() as chooser:
            self.screen.touch(f"[data-pick=gallery]{query}")
        with self.page.expect_request("**/api/photos?*"):
            files = [{"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": shot.jpeg} for shot in shots]
            chooser.value.set_files(files)
        return parse_qs(urlsplit(self.screen.settled().page.url).fragment)["id"][0]

    def tap(self, draft, edit):
        wanted = json.loads(json.dumps(tap_for(edit)))
        name = wanted.pop("name", "")
        if not self.offered(wanted) and "hand" in wanted:
            panel = f"[href$='hand={wanted['hand']}']"
            self.screen.tap(f".stakes {panel}")
        elif not self.offered(wanted):
            self.screen.tap("#change summary").tap("#lineup")
        button = f"[data-tap] >> nth={self.offered(wanted)[0]}"
        while self.page.locator(button).is_hidden():
            self.screen.tap(f"{button} >> xpath=ancestor::details[not(@open)]/summary")
        if name:
            self.page.fill(f"{button} >> input", name)
            button += " >> button"
        self.screen.tap(button)

    def offered(self, wanted):
        taps = self.page.locator("[data-tap]").evaluate_all(
            "all => all.map(one => JSON.parse(one.dataset.tap))"
        )
        meanings = [{key: tap[key] for key in tap if key not in ("draft", "revision")} for tap in taps]
        return [number for number, meaning in enumerate(meanings) if meaning == wanted]

    def record(self, review):
        self.screen.tap("#record")


def wrongly_paid(page, rounds):
    results = [play(page, plan, scene_for(plan)) for plan in rounds]
    return [(result.plan.kind, result.trouble) for result in results if not result.right]


@pytest.mark.long
def test_an_evening_that_begins_with_no_names_records_the_right_chips(tmp_path):
    unnamed = list(plans(seed=4, count=10, evening=["hidden tile"] * 4 + ["cut hand"]))[5:]
    assert wrongly_paid(Page(Ledger(tmp_path)), unnamed) == []


@pytest.mark.long
def test_each_kind_of_round_is_paid_rightly_in_a_browser(browser, server):
    with browsing.visits(browser, server) as visit:
        assert wrongly_paid(BrowserPage(Ledger(server.folder), visit()), EACH_KIND_ONCE) == []
