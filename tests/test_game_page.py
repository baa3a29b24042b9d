"""The laptop's Game, Rules, Standings and Hands free pages, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from daling.ledger import games
from daling.ledger.file import Ledger
from tests import browsing
from tests.examples import ONE_WINNER, ROUND
from tests.laptop import laptops
from tests.ledgers import damage, record
from tests.serving import Phone

# Each of these means something to Markdown or HTML.
ANN, BO = "**Ann** <b>$x$", ":red[Bo] {a}"


def current_game(server):
    with Ledger(server.folder).transaction() as db:
        return games.load_game(db)


@pytest.mark.long
def test_people_games_and_damage_are_dealt_with_on_the_laptop(browser, server):
    record(server.folder, ROUND, ANN, BO)
    Phone(server).go("more").tap("new-game")
    record(server.folder, ONE_WINNER, ANN, "Bob", "Cy")
    with laptops(browser, server.url) as visit:
        laptop = visit("/game").has_balances(("Bob", 50), (ANN, -25), ("Cy", -25))
        page = laptop.page
        laptop.is_accessible()

        # The click that leaves a name's field saves the name, and still counts.
        laptop.fill("A new player", "Di").fill("Name", "Cyril", ".st-key-member-5").click("Add")
        laptop.has_balances(("Bob", 50), ("Di", 0), (ANN, -25), ("Cyril", -25)).click("Remove")
        expect(page.get_by_label("A new player", exact=True)).to_have_value("")
        laptop.choose("Cyril", "Left").has_balances(("Bob", 50), (ANN, -25), ("Cyril", -25))
        assert [one.status.value for one in current_game(server).members] == ["playing", "playing", "left"]

        laptop.click_on(page.get_by_text("Rename or merge people")).choose("Regulars", "Bob")
        laptop.choose("Is this the same person as…", BO).click("Yes, merge them")
        laptop.has_balances((BO, 50), (ANN, -25), ("Cyril", -25)).click("Undo")
        laptop.has_balances(("Bob", 50), (ANN, -25), ("Cyril", -25))

        laptop.click_on(page.get_by_text("Games", exact=True)).click("See its score").shows("A past game")
        laptop.has_balances((BO, 25), (ANN, -25)).click("Delete", ".st-key-game-1").click("Yes, delete it")
        laptop.has_balances(("Bob", 50), (ANN, -25), ("Cyril", -25))
        expect(page.locator(".st-key-game-1")).to_have_count(0)
        expect(page.get_by_test_id("stAlert")).to_have_count(0)

        damage(server.folder, "UPDATE rounds SET net = 'x'")
        laptop.shows("Round 1 is damaged").click("Discard").click_on(
            page.get_by_text("Set aside", exact=True)
        )
        laptop.click("Bring back").click("Enter it again")
        expect(page).to_have_url(re.compile(r"/\?draft="))


def test_rules_practice_and_the_adviser_on_the_laptop(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit("/rules").shows("by 15 red pips to 7").shows("by 13 black pips to 6")
        page = laptop.page
        laptop.is_accessible()
        laptop.click_on(page.get_by_role("tab", name="Practice")).shows("will lie alone")
        for place in range(3):
            laptop.click_on(page.locator(f".st-key-practice-{place} button:visible"))
        laptop.shows("The group that decides").shows("Your split").click("Another deal")
        expect(page.get_by_text("will lie alone")).to_be_in_viewport()

        laptop.click_on(page.get_by_role("tab", name="Adviser"))
        for tile in [*ROUND.table, *ROUND.players[0].tiles]:
            laptop.click(str(tile), ".st-key-keypad")
        laptop.shows("Target 7, red")
        expect(page.locator("tbody tr").first).to_contain_text(re.compile("(✓.*){3}", re.S))


def test_standings_open_on_the_evening_where_nobody_is_named_and_pages_fit_a_small_phone(browser, server):
    record(server.folder, ROUND, "", "")
    with laptops(browser, server.url) as visit:
        for path, shown in {"standings": "Гравець 2", "game": "Завершити вечір"}.items():
            laptop = visit(f"/{path}", width=320, locale="uk-UA", color_scheme="dark").shows(shown)
            assert not browsing.cut_off(laptop.page, "main :is(button, h1, h2, li)")
        laptop.is_accessible()


def test_the_webcam_goes_hands_free_within_the_pages_and_in_their_language(browser, server):
    filming = browsing.with_a_camera(browser)
    with filming, laptops(filming, server.url) as visit:
        page = visit("/hands-free?lang=uk", permissions=["camera"]).page
        with page.expect_response(re.compile("/api/live/frame.*language=uk")):
            page.frame_locator("iframe").locator("[data-part=camera] button").first.click()
        expect(page.frame_locator("iframe").locator("header a")).to_be_hidden()
