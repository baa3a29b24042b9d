"""What was typed on the phone's page is saved, or else is still there."""

import pytest
from playwright.sync_api import expect

from daling.ledger import games
from daling.ledger.file import Ledger
from scorer import HouseRules
from tests import browsing
from tests.examples import ONE_WINNER
from tests.ledgers import record
from tests.serving import Phone, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("typing")) as running:
        yield running


@pytest.fixture
def screen(browser, server):
    """At Players, in a new game in which Ann and Cy each owe Bo 25."""
    Phone(server).go("more").tap("new-game")
    with Ledger(server.folder).transaction(write=True) as db:
        games.set_rules(db, games.load_game(db), HouseRules())
    record(server.folder, ONE_WINNER, "Ann", "Bo", "Cy")
    with browsing.visits(browser, server) as visit:
        yield visit().press("Players")


def stored(server):
    with Ledger(server.folder).transaction() as db:
        game = games.load_game(db)
    return [member.name for member in game.members], game.rules


def test_a_preset_saves_the_fee_that_was_typed(screen, server):
    screen.page.fill("[name=fee]", "2")
    screen.page.fill("[name=stake-1]", "")
    expect(screen.press("1, 2, 3").page.locator(".saved")).to_contain_text("house rules are saved")
    assert stored(server)[1] == HouseRules((1, 2, 3), fee=2)
    screen.page.fill("[name=fee]", "3")
    expect(screen.page.locator(".saved")).to_have_count(0)


@pytest.mark.parametrize("way_on", ["save", "tab", "back"])
def test_saving_or_leaving_saves_all_that_was_typed_once(screen, server, way_on):
    screen.page.fill("[name=stake-3]", "20")
    screen.page.fill("#add-player input", "Di")
    screen.page.locator("#members input").first.fill("Anna")
    if way_on == "save":
        screen.tap("#members > button")
    else:
        screen.page.go_back() if way_on == "back" else screen.press("Score")
        expect(screen.page.locator("#members")).to_have_count(0)
        screen.settled().press("Players")
    assert stored(server) == (["Anna", "Bo", "Cy", "Di"], HouseRules((3, 7, 20)))
    expect(screen.page.locator("#add-player input")).to_have_value("")


def test_a_name_that_is_refused_is_told_of_once_and_stays_typed(screen):
    screen.page.fill("#add-player input", "ann")
    expect(screen.press("Score").page.get_by_role("alert")).to_contain_text("the same name")
    expect(screen.press("Rules").page.locator("h1")).to_have_text("Rules")
    expect(screen.press("Players").page.locator("#add-player input")).to_have_value("ann")


def test_typing_outlasts_a_save_that_another_phone_overtook(screen, server):
    screen.page.fill("[name=fee]", "2")
    Phone(server).add_players("Di")
    screen.page.keyboard.press("Enter")
    expect(screen.page.get_by_role("alert")).to_contain_text("Another screen changed this first")
    screen.settled().tap("#house-rules > button")
    assert stored(server) == (["Ann", "Bo", "Cy", "Di"], HouseRules(fee=2))


def test_a_half_noted_payment_outlasts_another_phones_payment(screen, server):
    other = Phone(server).go("score").tap("set-paying", paying="score")
    screen.press("Score").tap("#another-payment summary")
    screen.page.select_option("[name=payer]", label="Cy")
    screen.page.fill("#note-payment [name=chips]", "7")
    screen.page.evaluate("document.activeElement.blur()")
    other.tap("mark-paid")
    expect(screen.page.locator("#paid")).to_be_visible()
    expect(screen.page.locator("#note-payment [name=chips]")).to_be_visible()
    expect(screen.page.locator("#note-payment [name=chips]")).to_have_value("7")
    expect(screen.page.locator("[name=payer] :checked")).to_have_text("Cy")
