"""The live view in Chromium, whose camera plays a rendered film."""

import json
import random
import re
import time
from contextlib import contextmanager
from itertools import chain

import cv2
import pytest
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


def name_the_seats(page, places):
    page.click("#start")
    for name, place in places.items():
        expect(page.locator("#status")).to_contain_text(f"{name}: tap")
        page.wait_for_function("document.querySelector('video').videoWidth > 0")
        x, y = place * page.locator("#picture").bounding_box()["width"]
        page.click("#picture.seating", position={"x": x, "y": y})


@pytest.mark.long
def test_three_rounds_reach_the_ledger_over_https_with_no_tap_after_the_seats(browser, tmp_path):
    film = Film(9, Setting(size=(960, 720), rate=2))
    scenes = [chain(film.round(played, pause=0), film.wait(12)) for played in DEALS]
    save_for_chromium(tmp_path / "camera.y4m", chain(film.wait(5), *scenes), film.setting)
    with (
        browsing.with_a_camera(browser, tmp_path / "camera.y4m") as filming,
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
        expect(page.locator("#insecure")).to_contain_text("turn on HTTPS")
        expect(page.locator("#start")).to_be_hidden()

    def notice(route, body):
        response = request(server.port, "POST", f"/api/live/{route}?camera=1&small=9", body)
        return json.loads(response.body).get("notice") if response.status == 200 else response.status

    assert notice("tap", '{"do": "start"}') is None
    assert "not a picture" in notice("frame", b"no picture at all")
    assert notice("tap", "[]") == 400
    for tap in ({}, {"do": "countdown", "seconds": -1}, {"do": "seat", "player": 7, "x": 2, "y": 0}):
        assert notice("tap", json.dumps(tap))


@contextmanager
def counting_down(browser, server, tmp_path, script="", beside=None):
    """Gives a phone whose camera has just announced the worked example, and a low window at `beside`."""
    (tmp_path / "camera.mjpeg").write_bytes(stills().shown[1])
    Phone(server).add_players("Ann", "Bo")
    with (
        browsing.with_a_camera(browser, tmp_path / "camera.mjpeg") as filming,
        browsing.watched_pages(filming) as open_page,
    ):
        other = open_page(viewport={"width": 1000, "height": 500})
        if beside:  # First, so that none of the countdown goes on loading it.
            other.goto(server.url + beside)
            other.wait_for_selector("h1")
        page = open_page(permissions=["camera"], viewport={"width": 390, "height": 664})
        page.add_init_script(script)
        page.goto(f"{server.url}/table/live")
        page.get_by_role("button", name="20 s").click()
        name_the_seats(page, dict(zip(["Ann", "Bo"], stills().seats, strict=True)))
        expect(page.locator("#payout")).to_contain_text("Bo takes all 50", timeout=120_000)
        yield page, other


def live_state(server):
    return json.loads(request(server.port, "GET", "/api/live/state").body)


def stop_in_an_outage(page):
    stop = page.locator("#stop-countdown")
    for top in (0, 9999):
        page.evaluate("top => scrollTo(0, top)", top)
        expect(stop).to_be_in_viewport(ratio=1)
    page.route("**/api/live/tap?*", lambda route: route.abort(), times=3)
    stop.click()
    expect(page.locator("#countdown")).to_contain_text("Stopped.")


def test_stop_is_in_view_and_sent_again_and_the_reasons_leave_the_camera_on(browser, server, tmp_path):
    with counting_down(browser, server, tmp_path) as (page, _):
        expect(page.locator("#picture polygon")).to_have_count(14)
        assert browsing.accessibility_faults(page) == {}
        stop_in_an_outage(page)
        assert live_state(server)["countdown"] is None

        page.get_by_role("link", name="Why, or correct it").click()
        expect(page.frame_locator("#sheet iframe").locator("main")).to_contain_text("red pips")
        for _ in range(20):  # for longer than a frozen picture takes to be noticed
            with page.expect_request("**/api/live/frame?*"):
                pass
        page.get_by_role("button", name="← Live view").click()

        page.get_by_role("button", name="Ann").click()
        page.get_by_role("button", name="Bo", exact=True).click()
        expect(page.locator("#payout")).to_contain_text("Ann takes all 50", timeout=120_000)
        # The page takes a quicker tap for one that was meant for the last result.
        page.wait_for_timeout(1000)
        page.click("#record")
        expect(page.locator("#payout")).to_contain_text("Round 1 is recorded")
    assert Phone(server).balances() == {"Ann": 25, "Bo": -25}


def test_stop_on_another_phone_is_in_view_while_typing_and_is_sent_again(browser, server, tmp_path):
    with counting_down(browser, server, tmp_path, beside="/table#view=players") as (_, other):
        other.locator("input[name=name]").last.fill("C")
        stop_in_an_outage(other)
        assert live_state(server)["countdown"] is None


def test_another_phone_drops_the_countdown_when_the_camera_goes_without_a_word(browser, server, tmp_path):
    with counting_down(browser, server, tmp_path, beside="/table") as (filming, other):
        expect(other.locator("#countdown")).to_contain_text("Recording in")
        filming.context.set_offline(True)
        expect(other.locator("#countdown")).to_be_hidden()
    assert "+25" not in Phone(server).go("score").text


def test_stop_is_in_view_on_the_laptop(browser, server, tmp_path):
    with counting_down(browser, server, tmp_path, beside="/display") as (_, page):
        stop = page.get_by_role("button", name="Stop", exact=True)
        expect(stop).to_be_in_viewport(ratio=1)
        stop.click()
        expect(stop).to_have_count(0)
        assert (live_state(server)["countdown"], Phone(server).go("score").text.count("+25")) == (None, 0)


# The camera's picture is passed through a canvas, which can be left as it is. A call does that to an iPhone.
CAMERA_THAT_STALLS = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wishes) => {
  const srcObject = await open(wishes);
  const source = Object.assign(document.createElement("video"), { muted: true, srcObject });
  await source.play();
  const canvas = Object.assign(document.createElement("canvas"), { width: 800, height: 600 });
  setInterval(() => window.frozen || canvas.getContext("2d").drawImage(source, 0, 0, 800, 600), 200);
  const stream = canvas.captureStream();
  Object.defineProperty(stream.getVideoTracks()[0], "muted", { get: () => Boolean(window.muted) });
  return stream;
};
"""


def test_a_frozen_or_muted_camera_stops_the_countdown_and_is_taken_up_again(browser, server, tmp_path):
    with counting_down(browser, server, tmp_path, LISTENER + CAMERA_THAT_STALLS) as (page, _):
        for trouble in ("frozen", "muted"):
            page.evaluate(f"window.{trouble} = true")
            expect(page.locator("#banner")).to_contain_text("picture has stopped")
            expect(page.locator("#start")).to_be_visible()
            page.evaluate(f"window.{trouble} = false")
            expect(page.locator("#stop")).to_be_visible()
            expect(page.locator("#banner")).to_be_empty()
            assert live_state(server)["countdown"] is None
        assert sum("picture has stopped" in text for text, _ in page.evaluate("spoken")) == 2
        expect(page.locator("#record")).to_be_visible()


# As on iOS, speech is dropped until there has been some during a tap.
IPHONES_VOICE = """
window.spoken = [];
speechSynthesis.speak = (one) => {
  window.unlocked ||= window.event?.type === "click";
  if (unlocked && one.text) spoken.push(one.text);
};
"""


def test_an_iphone_that_only_follows_asks_for_a_tap_and_then_speaks(browser, server):
    Phone(server).add_players("Ann", "Bo")
    with browsing.watched_pages(browser) as open_page:
        page = open_page()
        page.add_init_script(IPHONES_VOICE)
        page.goto(f"{server.url}/table/live")
        page.get_by_role("button", name="Sound on").click()
        expect(page.get_by_role("button", name="Mute")).to_have_attribute("aria-pressed", "false")
        camera = Camera(server)
        camera.take_seats()
        for _ in range(200):
            camera.film("shown")
            if page.evaluate("spoken"):
                break
            page.wait_for_timeout(200)
        assert page.evaluate("spoken") == ["Bo takes all 50"]


class Camera:
    """Speaks to the server as the live view does."""

    def __init__(self, server):
        self.server, self.state = server, {}

    def send(self, route, body=None, query=""):
        path = f"/api/live/{route}?camera=1{query}"
        response = request(self.server.port, "GET" if body is None else "POST", path, body)
        assert response.status == 200
        self.state = json.loads(response.body)

    def tap(self, do, **details):
        self.send("tap", json.dumps({"do": do, **details}))

    def film(self, still):
        small, detailed = getattr(stills(), still)
        self.send("frame", small + detailed, f"&small={len(small)}")

    def take_seats(self):
        self.tap("start")
        self.film("shown")
        for x, y in stills().seats:
            self.tap("seat", player=self.state["seating"], x=x, y=y)


@pytest.mark.parametrize(("view", "change"), [("more", "new-game"), ("players", "remove-player")])
def test_the_view_outlives_the_players_whose_seats_were_named(server, view, change):
    phone, camera = Phone(server).add_players("Ann", "Bo"), Camera(server)
    camera.take_seats()
    camera.tap("stop")
    assert not phone.go(view).tap(change).refused
    camera.send("state")
    assert "Ann" not in camera.state["parts"]["marks"]


@pytest.mark.long
def test_a_random_walk_of_the_live_view_beside_a_phone_meets_no_fault(server):
    """`Camera` and `Phone` fail on any answer but 200."""
    rng, phone, camera = random.Random(1), Phone(server), Camera(server)

    def begin():
        if '"new-game"' in phone.go("more").screen["html"]:
            phone.tap("new-game")
        phone.add_players("Ann", "Bo")
        camera.tap("start")
        camera.film("shown")
        for x, y in stills().seats:
            camera.tap("seat", player=camera.state["seating"] or 1, x=x, y=y)
        for _ in range(6):
            camera.film("shown")
            time.sleep(0.1)  # A table is read only once it has been still for a while.

    def tap_any(html, send):
        if taps := re.findall(r"data-tap='([^']*)'", html):
            send(json.dumps({"name": rng.choice(["Cy", "Di"])} | json.loads(rng.choice(taps))))

    def on_the_phone():
        phone.go(rng.choice(["play", "players", "more", "score"]))
        tap_any(phone.screen["html"], lambda tap: phone.send("tap", tap))

    def on_the_view():
        camera.send("state")
        tap_any("".join(camera.state["parts"].values()), lambda tap: camera.send("tap", tap))

    steps = [
        *[on_the_phone, on_the_view] * 3,
        lambda: camera.film(rng.choice(["shown", "covered", "regrouped"])),
        lambda: camera.tap(rng.choice(["start", "stop", "stop-countdown", "answer"])),
        lambda: camera.tap("swap", one=rng.randrange(20), other=rng.randrange(20)),
    ]
    results = 0
    for _ in range(4):
        begin()
        results += "takes all" in camera.state["parts"]["result"]
        for _ in range(50):
            rng.choice(steps)()
            camera.send("state")
    assert results
