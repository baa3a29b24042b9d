"""The page in headless Chromium, at phone size."""

import re
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from playwright.sync_api import expect

from scorer import Tile, settle
from scorer.tiles import FACES
from tests import browsing
from tests.examples import ONE_WINNER, dealt, laid, photo_of, snap
from tests.laptop import laptops
from tests.rule_book import halves, winners, worked_out
from tests.serving import Phone
from vision.training.render.clutter import coin
from vision.training.render.props import moved
from vision.training.render.scene import shoot

NAMES = ["=1+1", "<b>x</b>", "**x**", "Оля 陳"]


class Screen(browsing.Screen):
    def faces(self, selector):
        return sorted(
            tile.get_attribute("aria-label") for tile in self.page.locator(f"{selector} .tile").all()
        )

    def pick(self, tile):
        return self.tap(f".faces:not([inert] *) button:has([aria-label='{tile}']):visible")

    def say_whose(self, hands, names=NAMES):
        """Answer as a person would, by looking at the tiles."""
        spelt = [sorted(f"{high}:{low}" for group in hand for high, low in group) for hand in hands]
        while self.page.locator("#whose").count():
            seat = spelt.index(self.faces("#whose"))
            self.tap(f"#whose button:has(bdi:text-is('{names[seat]}'))")
        for number in range(len(hands)):  # These photos are taken from all round the table.
            row = f"#hand-{number}"
            name = names[spelt.index(self.faces(row))]
            if self.page.locator("#turn").count() and self.page.text_content(f"{row} bdi") != name:
                self.page.evaluate("row => document.querySelector(`${row} a.who`).click()", row)
                self.tap(f"[role=dialog] button:has(bdi:text-is('{name}'))")

    def hand_with(self, player):
        rows = [f"#hand-{row}" for row in range(self.page.locator("#grid .hand").count())]
        return next(row for row in rows if self.faces(row) == sorted(map(str, player.tiles)))

    def chips(self, selector):
        items = self.page.locator(f"{selector} :is(.chips, .gains) li").all()
        return {
            item.locator("bdi").inner_text(): int(item.locator("b").inner_text().replace("−", "-"))
            for item in items
        }


@pytest.fixture
def visit(browser, server):
    with browsing.visits(browser, server, Screen) as open_page:
        yield open_page


@pytest.mark.long
def test_an_evening_of_ten_rounds(visit, server):
    screen, due = visit(), Counter(dict.fromkeys(NAMES, 0))
    screen.press("Players")
    for name in NAMES:
        screen.page.fill("#add-player input", name)
        screen.press("Add")

    for number in range(1, 11):
        played = dealt(100 + number, 4)
        table, hands = halves(played)
        screen.press("Play")
        if number == 4:  # entered by tapping
            screen.press("Enter by tapping")
            for tile in [*played.table, *(tile for player in played.players for tile in player.tiles)]:
                screen.pick(tile)
        elif number == 6:  # a hand is out of the photo
            short = laid(played, "seated")
            short.placed = [one for one in short.placed if one.seat != 2]
            screen.photograph(snap(short, number * 1.3))
            expect(screen.page.locator("[data-doubt=hand-count]")).to_be_visible()
            expect(screen.page.locator("#record")).to_be_disabled()
            screen.tap("#prompt button:has-text('Add a hand')")
            for tile in played.players[2].tiles:
                screen.pick(tile)
        else:  # from another seat each time
            screen.photograph(photo_of(played, "seated", heading=number * 1.3))
        rows = [screen.hand_with(player) for player in played.players]

        if number in (2, 3):
            screen.tap("#every-hand summary")
        if number == 2:  # a corrected tile, which outlasts a refresh
            used = {*table, *(tile for hand in hands for group in hand for tile in group)}
            hands[1][0] = [
                next(
                    tile
                    for tile in product(range(6, 0, -1), repeat=2)
                    if tile[0] >= tile[1] and tile not in used
                )
            ]
            screen.tap(f"{rows[1]} .piece").pick("{}:{}".format(*hands[1][0][0]))
            screen.page.reload()
            screen.settled()
        if number == 3:  # a moved group
            hands[0][2], hands[3][2] = hands[3][2], hands[0][2]
            slot = f"{rows[3].removeprefix('#hand-')}.2"
            screen.tap(f"{rows[0]} .piece >> nth=5").tap("#swap summary").tap(
                f"#swap [data-tap*='\"{slot}\"']"
            )
        if number == 8:
            server.kill()
            server.start()

        screen.say_whose(hands)
        expect(screen.page.locator("#record"), f"Round {number} has a question left").to_be_enabled()
        net = worked_out(table, hands, NAMES)
        assert screen.chips("#payout") == {name: net[name] for name in NAMES}
        screen.tap("#record")
        expect(screen.page.locator("#status")).to_contain_text(f"Round {number} is recorded")
        if number == 7:
            assert any(net.values())
            screen.press("Void this round")
        else:
            due.update(net)

    assert screen.press("Score").chips("#balances") == dict(due)
    assert visit().press("Score").chips("#balances") == dict(due)


@pytest.mark.long
def test_two_evenings_give_the_standings_that_the_rule_book_does(visit, browser, server):
    screen, due = visit(permissions=["clipboard-read"]), {}
    ann, bo, cy, di = NAMES

    def add(name):
        screen.page.fill("#add-player input", name)
        screen.press("Add")

    def play(played, names, people, stakes):
        table, hands = halves(played)
        screen.press("Play").photograph(photo_of(played, "seated")).say_whose(hands, names)
        screen.tap("#record")
        absolute, takers = winners(table, hands)
        chips = worked_out(table, hands, people, stakes)
        for seat, person in enumerate(people):
            row = [chips[person], 1, takers.count(seat), absolute == seat]
            due[person] = due.get(person, 0) + np.array(row)

    screen.press("Players")
    for name in (ann, bo, cy):
        add(name)
    for played in (ONE_WINNER, dealt(101)):
        play(played, [ann, bo, cy], [ann, bo, cy], (3, 7, 15))
    first_evening = {person: row.tolist() for person, row in due.items()}

    screen.press("Score").press("We only keep the score").tap("#due summary")
    owed = int(screen.page.locator("#due input").first.get_attribute("max"))
    screen.page.locator("#due input").first.fill("2")
    screen.tap("#due form button")
    expect(screen.page.locator("#paid")).to_contain_text(" 2 chips")
    expect(screen.page.locator("#due li").first).to_contain_text(f" {owed - 2} chips")
    screen.tap("#another-payment summary")
    for field, name in (("payer", bo), ("payee", cy)):
        screen.page.select_option(f"[name={field}]", label=name)
    screen.page.fill("#another-payment input", "9")
    expect(screen.tap("#another-payment button").page.locator("#paid")).to_contain_text(
        f"{bo} paid {cy} 9 chips"
    )
    screen.press("Finish the evening").press("Copy")
    expect(screen.page.get_by_text("Copied.")).to_be_visible()
    copied = screen.page.evaluate("navigator.clipboard.readText()").splitlines()
    assert f"{bo} {due[bo][0]:+}".replace("-", "−") in copied

    # Cy stays at home, Di is new, and Bo is typed in again under another name.
    screen.press("Players")
    screen.tap(f"#pick-regulars button:has(bdi:text-is('{ann}'))")
    add("Bob")
    add(di)
    screen.press("1, 2, 3")
    for played in (dealt(102), dealt(103)):
        play(played, [di, ann, "Bob"], [di, ann, bo], (1, 2, 3))
    screen.press("More").press("Regulars").tap("#people a:has(bdi:text-is('Bob'))")
    screen.tap(f".picks a:has(bdi:text-is('{bo}'))").press("Yes, merge them")

    due = {person: row.tolist() for person, row in due.items()}
    screen.press("Score").press("Standings")
    assert figures(screen.page.locator(".standings li"), "bdi") == due
    with laptops(browser, server.url) as visit_laptop:
        laptop = visit_laptop("/standings").shows("Absolute wins")
        assert figures(laptop.page.locator("tbody tr"), "td") == due
        over_time, bars = (laptop.page.get_by_test_id("stEChartsChart").nth(place) for place in (0, 1))
        expect(over_time).to_contain_text("Evenings")
        expect(bars).to_contain_text(di)
        laptop.is_accessible()
        laptop.page.get_by_role("combobox").first.click()
        laptop.page.get_by_role("option", name="#1").click()
        expect(laptop.page.locator("tbody tr")).to_have_count(3)
        assert figures(laptop.idle().page.locator("tbody tr"), "td") == first_evening
        laptop.page.go_back()
        expect(laptop.page.locator("tbody tr")).to_have_count(4)


def figures(rows, name_is_in):
    """Chips, rounds, stakes taken and absolute wins, by name."""
    found = {}
    for row in rows.all():
        name = row.locator(name_is_in).first.inner_text().strip()
        rest = row.inner_text().replace(name, "", 1).replace("−", "-")
        found[name.replace("\u2060", "")] = [int(number) for number in re.findall(r"-?\d+", rest)[:4]]
    return found


def test_a_doubted_tile_is_fixed_in_two_taps(visit):
    table = laid()
    slabs = table.slabs()
    [victim] = [slab for slab in slabs if slab.label == FACES.index(Tile(5, 2))]
    slabs += moved(coin(table.rng), victim.on_table(np.array([0, 0.9])), 0, victim.height)
    screen = visit().photograph(shoot(table.rng, table.aim(heading=0), slabs, set()).jpeg)
    expect(screen.page.locator("[data-doubt=face] .close-up")).to_be_visible()
    expect(screen.page.locator("#record")).to_be_disabled()
    screen.tap("summary:text-is('Another…')").pick("5:2")
    assert screen.chips("#payout") == {"Player 1": -25, "Player 2": 25}
    expect(screen.page.locator("#record")).to_be_enabled()


def test_a_photo_taken_while_the_laptop_is_away_arrives_later(visit, server):
    screen = visit()
    server.kill()
    screen.photograph(photo_of(), wait=False)
    expect(screen.page.locator("#banner")).to_contain_text("Nothing is lost")
    server.start()
    assert screen.settled().chips("#payout") == {"Player 1": -25, "Player 2": 25}


def test_a_double_tap_records_once_and_a_second_phone_follows(visit, server):
    watcher, screen = visit().press("Score"), visit().photograph(photo_of())
    screen.page.locator("#record").dblclick()
    expect(screen.page.locator("#status")).to_contain_text("Round 1 is recorded")
    expect(watcher.page.locator("#balances")).to_contain_text("1 round", timeout=20_000)
    assert Phone(server).balances() == {"Player 1": -25, "Player 2": 25}


def test_a_file_that_is_no_picture_gets_a_plain_message(visit):
    expect(visit().photograph(b"%PDF").page.get_by_role("alert")).to_contain_text("This is not a picture")


@pytest.mark.parametrize(
    ("locale", "sample", "payout"),
    [("uk-UA", "Спробувати приклад", "забирає все: 75"), ("zh-TW", "試用範例", "全取 75")],
)
def test_the_language_follows_the_browser_until_it_is_switched(visit, locale, sample, payout):
    screen = visit(locale=locale, color_scheme="dark").press(sample)
    expect(screen.page.locator("#payout")).to_contain_text(payout)
    screen.tap("footer button")
    for tab in range(5):
        screen.tap(f"nav a >> nth={tab}")
    screen.press("English").page.reload()
    expect(screen.settled().page.locator("nav")).to_contain_text("Players")


def test_five_names_on_the_photo_hide_no_winning_group_and_no_other_name(visit):
    page = visit(locale="uk").photograph(photo_of(dealt(2, 5), "seated")).page
    names = [label.bounding_box() for label in page.locator("#payout .tag rect").all()]
    assert len(names) == 5
    for one, other in combinations(names, 2):
        assert any(
            one[start] + one[size] <= other[start] or other[start] + other[size] <= one[start]
            for start, size in (("x", "width"), ("y", "height"))
        )
    assert not page.evaluate("""[...document.querySelectorAll('#payout .tag rect')].some(label => {
        const {x, y, width, height} = label.getBBox();
        const rim = [0, 0.25, 0.5, 0.75, 1].flatMap(i => [0, 1].map(j => [x + width * i, y + height * j]));
        const groups = [...document.querySelectorAll('#payout polygon')];
        return groups.some(group => rim.some(point => group.isPointInFill(new DOMPoint(...point))));
    })""")
    takers = settle(dealt(2, 5)).takers
    assert page.locator("#payout .winning").count() == len(takers) - takers.count(None) > 0


def test_one_tap_records_and_opens_the_camera(visit, server):
    screen = visit().photograph(photo_of()).photograph(photo_of(dealt(4, 2)), button="#record-and-next")
    assert screen.faces("#table") == sorted(map(str, dealt(4, 2).table))
    assert Phone(server).balances() == {"Player 1": -25, "Player 2": 25}


def test_an_unsaved_tie_rule_stays_and_a_conflict_shows_the_other_value(visit, server):
    other = Phone(server).add_players("Ann")
    screen = visit().press("Players")
    screen.page.select_option("[name=tie]", "keep")
    expect(screen.press("Sitting out").page.locator("[name=tie]")).to_have_value("keep")
    expect(screen.tap("#house-rules button.wide").page.locator(".saved")).to_contain_text(
        "house rules are saved"
    )

    screen.page.fill("[name=name-1]", "Annie")
    other.go("players").tap("rename", {"name-1": "Anna"})
    screen.page.press("[name=name-1]", "Enter")
    expect(screen.settled().page.get_by_role("alert")).to_contain_text("how it stands")
    expect(screen.page.locator("[name=name-1]")).to_have_value("Anna")
