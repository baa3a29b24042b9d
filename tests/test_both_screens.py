"""Either screen is the whole product."""

import ast
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from daling.phone import taps
from scorer import parse_round
from tests.examples import ONE_WINNER, ROUND, photo_of
from tests.laptop import laptops

APP = Path(__file__).parent.parent / "daling"
# The laptop discards unfinished rounds one at a time.
ONLY_ON_THE_PHONE, ONLY_ON_THE_LAPTOP = {"discard-all"}, set()
# The second worked example of the rules: A takes the first two stakes, and nobody the third.
BY_GROUPS = parse_round("table: 6:5 2:1\nA: 2:2 / 4:2 6:5 / 5:5 4:4 6:1\nB: 3:1 / 6:6 1:1 / 6:4 5:3 3:2")


def actions_in(*folders):
    """Those that the code there makes, or that its templates put on a button."""
    files = [path for folder in folders for path in (APP / folder).rglob("*") if path.name != "visit.py"]
    nodes = [
        node for path in files if path.suffix == ".py" for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    names = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes}
    markup = "".join(path.read_text("utf-8") for path in files if path.suffix == ".html")
    made = {tap for tap, kind in taps._KINDS.items() if kind.__name__ in names}
    return made | set(re.findall(r' do="([a-z-]+)"', markup))


def test_each_screen_has_every_action_of_the_other():
    shared = actions_in("views", "play/prompts")
    phone, laptop = shared | actions_in("phone/templates"), shared | actions_in("laptop")
    assert (phone - laptop, laptop - phone) == (ONLY_ON_THE_PHONE, ONLY_ON_THE_LAPTOP)
    assert phone == set(taps._KINDS)


def play(laptop, played, *names):
    """Photographs a round, says whose each hand is by looking at its tiles, and records it."""
    page, record = laptop.page, laptop.page.get_by_role("button", name=re.compile("^Record"))
    owners = {
        tuple(sorted(map(str, player.tiles))): name
        for player, name in zip(played.players, names, strict=True)
    }

    def owner_of(tiles):
        faces = tiles.evaluate_all("all => all.map(one => one.alt ?? one.ariaLabel)")
        return owners[tuple(sorted(faces))]

    laptop.go("Settle").upload(photo_of(played))
    expect(record).to_be_visible()
    while laptop.idle().page.locator(".st-key-question").count():
        asked = page.locator(".st-key-question [data-testid=stMarkdown] img")
        revision = page.locator("[class*=st-key-record-]").get_attribute("class")
        laptop.click(owner_of(asked), ".st-key-question")
        expect(page.locator("[class*=st-key-record-]")).not_to_have_attribute("class", revision)
    laptop.click_on(page.get_by_text("Every hand, with its sums"))
    for row in (page.locator(f"#hand-{number}") for number in range(len(names))):
        expect(row).to_be_visible()
        name = owner_of(row.locator(".tile"))
        if row.locator("bdi").inner_text().removesuffix(" (?)") != name:
            laptop.click_on(row.locator("a.who")).click(name, "[role=dialog]")
            expect(row.locator("bdi")).to_have_text(name)
    laptop.click_on(record).shows("is recorded")


@pytest.mark.long
def test_two_evenings_on_the_laptop_alone(browser, server):
    """Every figure is worked out by hand from the rules."""
    with laptops(browser, server.url) as visit:
        laptop = visit("/game")
        page = laptop.page
        for name in ("Ann", "Bo"):
            laptop.fill("A new player", name).click("Add")
            expect(page.get_by_role("combobox", name=name)).to_be_visible()
        rules = {"One tile": "2", "Two tiles": "5", "Three tiles": "9"}
        for label, chips in (rules | {"Fee that an absolute winner pays the house": "1"}).items():
            laptop.fill(label, chips)
        laptop.click("Save", ".st-key-card-rules")
        expect(page.get_by_text("The house rules are saved.")).to_be_visible()

        play(laptop, ROUND, "Ann", "Bo")  # Bo takes all 16 of Ann's, and pays the house 1.
        play(laptop, BY_GROUPS, "Ann", "Bo")  # Ann takes 2 and 5.
        laptop.go("Game").has_balances(("Bo", 15 - 7), ("Ann", -16 + 7), ("the house", 1))

        # Bo's single tile in the first round was really a 6:2, so that win was Ann's.
        laptop.click_on(page.get_by_role("link", name="Round 1")).shows("Round 1 is recorded")
        expect(page.locator("#payout h1")).to_be_in_viewport()
        laptop.click("Correct this round")
        laptop.shows("Correcting round 1").click_tile("5:2").click("6:2", "[role=dialog]").shows("Ann takes")
        laptop.click("Save the correction").shows("Corrected")
        laptop.go("Game").has_balances(("Ann", 15 + 7), ("Bo", -16 - 7), ("the house", 1))

        laptop.click("We only keep the score").shows("Bo pays Ann 22 chips").click("Paid in part…")
        laptop.fill("Chips", "10", "[data-testid=stPopoverBody]").click("Save", "[data-testid=stPopoverBody]")
        laptop.shows("Bo paid Ann 10 chips").click("Finish the evening").shows("Ann wins the evening: +22")
        for line in ("Best round: Ann, +15 in round 1", "Bo pays Ann 12 chips", "Bo pays the house 1 chip"):
            laptop.shows(line)
        with page.expect_download() as download:
            laptop.click("Save the picture")
        assert Path(download.value.path()).read_bytes().startswith(b"\x89PNG")

        laptop.click("On to the next evening").shows("Bo pays Ann 12 chips").click(
            re.compile("The same players again")
        )
        expect(page.get_by_role("combobox", name="Bo")).to_be_visible()
        laptop.fill("A new player", "Cy").click("Add").click("1, 2, 3")
        expect(page.get_by_label("Three tiles")).to_have_value("3")
        play(laptop, ONE_WINNER, "Ann", "Cy", "Bo")  # Cy takes 6 from each, and the fee still holds.
        laptop.go("Game").click("Finish the evening").shows("Cy wins the evening: +11")
        laptop.has_balances(("Cy", 11), ("Ann", -6), ("Bo", -6), ("the house", 1))

        # Chips, rounds, stakes taken, absolute wins and evenings.
        due = ["Ann +16 3 5 1 2", "Cy +11 1 3 1 1", "Bo −29 3 0 0 2"]
        expect(laptop.go("Standings").page.locator("tbody td")).to_have_text(" ".join(due).split())
