"""The live view in Chromium, whose camera plays a rendered film."""

import json
from itertools import chain

import cv2
from playwright.sync_api import expect

from daling.ledger import games, rounds
from daling.ledger.file import Ledger
from daling.server.key import Key
from scorer import settle
from tests import browsing
from tests.examples import dealt
from tests.laptop import Laptop
from tests.serving import Phone, Server, request
from tests.test_live_table import stills
from vision.training.render.films import Film, Setting

NAMES = ["Ann", "<b>Bo</b>", "Cy"]
DEALS = [dealt(seed) for seed in (11, 13, 14)]
# No speaker can be heard in a test, so what would be spoken is noted.
LISTENER = (
    "window.spoken = []; speechSynthesis.speak = (one) => one.text && spoken.push([one.text, one.lang]);"
)


def save_for_chromium(path, frames, setting):
    with path.open("wb") as file:
        file.write("YUV4MPEG2 W{} H{} F{}:1 Ip A1:1 C420\n".format(*setting.size, setting.rate).encode())
        for _, pixels in frames:
            file.write(b"FRAME\n" + cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420).tobytes())


def with_a_camera(browser, film):
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    return browser.browser_type.launch(executable_path=browsing.chromium(), args=[*browsing.OFFLINE, *flags])


def name_the_seats(page, places):
    page.click("#start")
    for name, place in places.items():
        expect(page.locator("#status")).to_contain_text(f"{name}: tap")
        page.wait_for_function("document.querySelector('video').videoWidth > 0")
        x, y = place * page.locator("#picture").bounding_box()["width"]
        page.click("#picture.seating", position={"x": x, "y": y})


def test_three_rounds_reach_the_ledger_over_https_with_no_tap_after_the_seats(browser, tmp_path):
    film = Film(9, Setting(size=(960, 720), rate=2))
    scenes = [chain(film.round(played, pause=0), film.wait(12)) for played in DEALS]
    save_for_chromium(tmp_path / "camera.y4m", chain(film.wait(5), *scenes), film.setting)
    with (
        with_a_camera(browser, tmp_path / "camera.y4m") as filming,
        Server(tmp_path / "data", "--lan", "--https") as server,
        browsing.watched_pages(filming) as open_page,
    ):
        key = Key(server.folder).current()
        television = open_page(ignore_https_errors=True, locale="uk")
        television.add_init_script(LISTENER)
        television.goto(f"{server.url}/display?key={key}")
        Laptop(television).idle()
        phone = open_page(
            ignore_https_errors=True, permissions=["camera"], viewport={"width": 390, "height": 844}
        )
        phone.add_init_script(LISTENER)
        phone.goto(f"{server.url}/?key={key}")
        phone.click("#hands-free")
        for name in NAMES:
            phone.fill("input[name=name]", name)
            phone.press("input[name=name]", "Enter")
            expect(phone.locator("[data-part=seats]")).to_contain_text(name)
        phone.get_by_role("button", name="5 s").click()
        name_the_seats(phone, {name: film.seat_in_frame(seat) / 960 for seat, name in enumerate(NAMES)})

        # The film runs in a loop, so a machine that is too busy for a round meets it again.
        expect(phone.locator("#target")).to_contain_text("Target", timeout=200_000)
        expect(phone.locator("#stop-countdown")).to_be_visible(timeout=200_000)
        expect(phone.locator("#payout")).to_contain_text("Round 3 is recorded", timeout=400_000)
        phone.click("#stop")
        assert browsing.accessibility_faults(phone) == {}
        Laptop(television).shows("Раунд 3")
        heard = {"en": phone.evaluate("spoken"), "uk": television.evaluate("spoken")}

    with Ledger(server.folder).transaction() as db:
        game = games.load_game(db)
        recorded = list(rounds.rounds_between(db, game, 1, game.rounds))
    paid = [tuple(one.net[player] for player in game.playing) for one in recorded]
    assert sorted(paid) == sorted(settle(played).net for played in DEALS)
    assert all(hand.guessed for one in recorded for hand in one.sheet.hands)
    takers = {NAMES[seat] for played in DEALS for seat in settle(played).takers if seat is not None}
    for language, lines in heard.items():
        assert {lang for _, lang in lines} == {language}
        assert all(any(name in text for text, _ in lines) for name in takers)
    assert ["Recording in 5 seconds", "en"] in heard["en"]


def test_a_plain_address_says_why_it_has_no_live_view_and_bad_requests_change_nothing(browser, server):
    with browsing.watched_pages(browser) as open_page:
        page = open_page()
        # As on any plain address but this machine's own.
        page.add_init_script("delete Navigator.prototype.mediaDevices")
        page.goto(f"{server.url}/table/live")
        expect(page.locator("#insecure")).to_contain_text("--lan --https")
        expect(page.locator("#start")).to_be_hidden()

    def notice(route, body):
        response = request(server.port, "POST", f"/api/live/{route}?camera=1&small=9", body)
        return json.loads(response.body).get("notice") if response.status == 200 else response.status

    assert notice("tap", '{"do": "start"}') is None
    assert "not a picture" in notice("frame", b"no picture at all")
    assert notice("tap", "[]") == 400
    for tap in ({}, {"do": "countdown", "seconds": -1}, {"do": "seat", "player": 7, "x": 2, "y": 0}):
        assert notice("tap", json.dumps(tap))


def test_a_stop_that_is_lost_is_sent_again_and_record_is_one_tap(browser, server, tmp_path):
    (tmp_path / "camera.mjpeg").write_bytes(stills().shown[1])
    other_phone = Phone(server).add_players("Ann", "Bo")
    with (
        with_a_camera(browser, tmp_path / "camera.mjpeg") as filming,
        browsing.watched_pages(filming) as open_page,
    ):
        page = open_page(permissions=["camera"])
        page.goto(f"{server.url}/table/live")
        page.get_by_role("button", name="20 s").click()
        name_the_seats(page, dict(zip(["Ann", "Bo"], stills().seats, strict=True)))
        expect(page.locator("#payout")).to_contain_text("Bo takes all 50", timeout=120_000)
        expect(page.locator("#picture polygon")).to_have_count(14)
        assert "about to be recorded" in other_phone.go("score").text
        page.route("**/api/live/tap?*", lambda route: route.abort(), times=1)
        page.click("#stop-countdown")
        expect(page.locator("#stop-countdown")).to_have_count(0)
        assert "about to be recorded" not in other_phone.go("score").text
        page.get_by_role("button", name="Ann").click()
        page.get_by_role("button", name="Bo", exact=True).click()
        expect(page.locator("#payout")).to_contain_text("Ann takes all 50", timeout=120_000)
        page.wait_for_timeout(
            1000
        )  # The page takes a quicker tap for one that was meant for the last result.
        page.click("#record")
        expect(page.locator("#payout")).to_contain_text("Round 1 is recorded")
    assert other_phone.balances() == {"Ann": 25, "Bo": -25}
