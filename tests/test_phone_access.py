"""The phone's page on a small screen, with large text, by keyboard, and as axe-core sees it."""

import re

import pytest
from playwright.sync_api import expect

from daling.language import LANGUAGES
from daling.phone.routes import SAMPLE
from tests import browsing
from tests.examples import ROUND, dealt, photo_of, photos_by_seat
from tests.serving import Phone, Server

USUAL_PIXELS, LARGE_PIXELS = 16, 32


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """A server in mid-game, and the address of every kind of screen in it."""
    with Server(tmp_path_factory.mktemp("data")) as server:
        phone = Phone(server).add_players("Ann", "Олександра-Вікторія Шевченко")
        places = {}

        def note(name, **details):
            places[name] = "&".join([phone.screen["location"], *(f"{k}={v}" for k, v in details.items())])

        phone.upload(photo_of()).tap("give").tap("record")
        note("round")
        phone.tap("void").tap("restore").tap("correct")
        note("correction")
        phone.upload(photo_of(dealt(0, 2))).tap("discard")
        note("play")
        phone.upload(photo_of(), camera="another phone")
        note("already recorded")
        phone.tap("new-round")
        note("whose hand")
        phone.upload(photo_of()).tap("new-round")
        note("ready")
        note("tile's panel", piece=0)
        note("hand's panel", hand=0)
        note("players' panel", lineup=1)
        phone.upload(SAMPLE.read_bytes())
        note("who has joined")
        phone.upload(*photos_by_seat(0), b"%PDF")
        note("bad photo")
        phone.go("play").tap("begin").tap("enter-tile", face=str(ROUND.table[0]))
        note("entry")
        phone.go("score").tap("set-paying", paying="score").tap("mark-paid", {"chips": "1"})
        tabs = ("score", "players", "rules", "more", "standings", "regulars", "evening", "adviser")
        places |= {tab: f"view={tab}" for tab in tabs}
        places |= {"person": "view=person&id=Ann", "ranking": "view=practice&deal=7&picked=012"}
        places |= {"advice": "view=adviser&tiles=6:6+3:2+1:1+4:3+6:5+5:1+6:3+3:3"}
        yield server, places


@pytest.fixture
def visit(browser, evening):
    with browsing.visits(browser, evening[0]) as open_page:
        yield open_page


def every_screen(screen, places):
    for name, place in places.items():
        screen.page.evaluate("place => { location.hash = place; }", place)
        screen.page.wait_for_selector(f"main[data-at='{place}']")
        screen.page.evaluate("document.querySelectorAll('details').forEach(one => { one.open = true; })")
        yield name


def report(findings):
    return "\n".join(f"{where}: {found}" for where, found in findings.items() if found)


@pytest.mark.long
def test_axe_finds_no_fault_on_any_screen(visit, evening):
    screen, faults = visit(), {}
    for name in every_screen(screen, evening[1]):
        screen.page.emulate_media(color_scheme="light")
        faults[name] = browsing.accessibility_faults(screen.page)
        screen.page.emulate_media(color_scheme="dark")
        faults[name, "dark"] = browsing.accessibility_faults(screen.page, only="color-contrast")
    assert not any(faults.values()), report(faults)


@pytest.mark.parametrize("language", LANGUAGES)
def test_nothing_is_cut_off_at_320_pixels_and_the_browsers_text_size_is_obeyed(visit, evening, language):
    screen = visit(width=320, locale=language)
    page, cut = screen.page, {}
    settings = page.context.new_cdp_session(page)
    for name in every_screen(screen, evening[1]):
        for pixels in (USUAL_PIXELS, LARGE_PIXELS):
            settings.send("Page.setFontSizes", {"fontSizes": {"standard": pixels}})
            page.wait_for_function(f"parseFloat(getComputedStyle(daling).fontSize) / {pixels} == 17 / 16")
            cut[name, pixels] = browsing.cut_off(page, "#screen *:not(svg *, option)")
    assert not any(cut.values()), report(cut)


def test_it_works_by_keyboard(visit, evening):
    server, places = evening
    page = visit(f"/table#{places['ready']}").page
    page.locator("#every-hand summary").press("Enter")
    page.keyboard.press("End")
    page.wait_for_function("scrollY > 0")

    tile = page.locator(".piece").nth(3)
    tile.press("Enter")
    expect(page.get_by_role("dialog")).to_be_focused()
    for key in ["Tab"] * 3 + ["Shift+Tab"] * 6:
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.matches('body, [role=dialog] *')")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(tile).to_be_focused()

    Phone(server).go("play").tap("begin")  # so this phone redraws
    before = page.inner_text("#other-drafts")
    expect(page.locator("#other-drafts")).not_to_have_text(before)
    expect(tile).to_be_focused()


def test_a_phone_left_on_an_old_round_learns_of_the_new_one(browser, server):
    with browsing.visits(browser, server) as visit:
        screen = visit().photograph(photo_of()).tap("#record")
        expect(screen.page.locator("#newer")).to_have_count(0)
        other = Phone(server).upload(photo_of(dealt(0, 2)))
        expect(screen.tap("#newer").page).to_have_url(re.compile(other.id))
