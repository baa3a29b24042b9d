"""The phone's page when the laptop is slow, away or broken."""

import re
import time
from io import BytesIO

import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from scorer import settle
from tests import browsing
from tests.examples import ROUND, dealt, photo_of
from tests.serving import Phone

# In the page, so that a slow test machine does not count: from the next click to the banner's next text.
STOPWATCH = """() => { window.lap = new Promise(done => addEventListener('click', () => {
    const start = performance.now();
    new MutationObserver(() => done(performance.now() - start)).observe(banner, {childList: true});
}, {capture: true, once: true})); }"""


@pytest.fixture
def visit(browser, server):
    with browsing.visits(browser, server) as open_page:
        yield open_page


def banner(screen):
    return expect(screen.page.locator("#banner"))


def hold_taps(screen):
    """The laptop goes silent, as when Wi-Fi drops: taps are neither answered nor refused."""
    held = []
    screen.page.route("**/api/tap?*", lambda route: held.append(route))

    def release():
        screen.page.unroute("**/api/tap?*")
        return screen.settled()

    return release


def test_the_page_is_light_has_an_icon_and_opens_no_socket(browser, server):
    with browsing.watched_pages(browser) as open_page:
        page, responses, sockets = open_page(), [], []
        page.on("response", lambda response: responses.append(response))
        page.on("websocket", lambda socket: sockets.append(socket))
        page.goto(f"{server.url}/table")
        browsing.Screen(page).settled()
        assert sum(len(one.body()) for one in responses if one.status == 200) < 150_000
        assert not sockets
        [icon] = page.request.get(f"{server.url}/table/manifest.json").json()["icons"]
        for address in (icon["src"], page.get_attribute("[rel=apple-touch-icon]", "href")):
            assert page.request.get(server.url + address).body().startswith(b"\x89PNG")


def test_a_tap_five_seconds_into_an_outage_waits_and_counts_once(visit, server):
    screen = visit().photograph(photo_of())
    server.kill()
    time.sleep(5)
    banner(screen).to_contain_text("This screen may be out of date")
    screen.page.evaluate(STOPWATCH)
    screen.touch("#record")
    assert screen.page.evaluate("lap") < 1000
    banner(screen).to_contain_text("this is waiting")
    screen.touch("#record")
    server.start()
    expect(screen.settled().page.locator("#status")).to_contain_text("Round 1 is recorded")
    banner(screen).to_be_empty()
    assert Phone(server).balances() == {"Player 1": -25, "Player 2": 25}


def test_in_an_outage_the_page_can_still_be_used_and_its_photo_survives_a_reload(visit, server):
    screen = visit().press("Score")
    server.kill()
    banner(screen).to_contain_text("No connection")
    screen.press("Play").photograph(photo_of(), wait=False)
    banner(screen).to_contain_text("Nothing is lost")
    screen.page.goto("about:blank")
    server.start()
    screen.page.goto(f"{server.url}/table")
    expect(screen.page.locator("#payout")).to_contain_text("takes all 50")


def test_a_record_that_gets_no_answer_says_so_and_survives_a_reload(visit, server):
    screen = visit().photograph(photo_of())

    def lose_the_answer(route):
        route.fetch()

    screen.page.route("**/api/tap?*", lose_the_answer, times=1)
    screen.touch("#record")
    banner(screen).to_contain_text("Waiting for the laptop")
    with screen.page.expect_request("**/api/tap?*"):
        screen.page.reload()
    expect(screen.settled().page.locator("#status")).to_contain_text("Round 1 is recorded")
    assert Phone(server).balances() == {"Player 1": -25, "Player 2": 25}


def test_taps_made_while_one_is_in_flight_are_all_made_in_order(visit, server):
    screen = visit().press("Players")
    release = hold_taps(screen)
    for name in ("Ann", "Bo", "Cy"):
        screen.page.fill("#add-player input", name)
        screen.touch("#add-player button")
    names = release().page.locator("#members input").evaluate_all("all => all.map(one => one.value)")
    assert names == ["Ann", "Bo", "Cy"]
    expect(screen.page.get_by_role("alert")).to_have_count(0)


def test_a_waiting_tap_does_not_overwrite_another_phones_change(visit, server):
    screen = visit().press("Players")
    release = hold_taps(screen)
    for name in ("Ann", "Bo"):
        screen.page.fill("#add-player input", name)
        screen.touch("#add-player button")
    Phone(server).add_players("Cy")
    expect(release().page.get_by_role("alert")).to_contain_text("Another screen changed this first")
    expect(screen.page.locator("#members input")).to_have_count(1)
    banner(screen).to_contain_text("were not made")


def test_tiles_tapped_in_faster_than_the_laptop_answers_are_all_entered(visit):
    screen = visit().press("Enter by tapping")
    release = hold_taps(screen)
    faces = [str(tile) for tile in (*ROUND.table, *ROUND.players[0].tiles, *ROUND.players[1].tiles)]
    for face in faces:
        screen.touch(f"[data-repeat]:has([aria-label='{face}'])")
    expect(release().page.locator("#payout")).to_contain_text("Player 2 takes all 50")


def test_a_double_tap_answers_one_question_where_taps_are_not_counted_as_on_ios(visit, server):
    Phone(server).add_players("Ann", "Bo", "Cy")
    played = next(one for one in map(dealt, range(999)) if len(set(settle(one).takers) - {None}) == 2)
    screen = visit().photograph(photo_of(played))
    screen.page.evaluate("""() => new Promise(done => {
        const tap = () => document.querySelector('#whose button').dispatchEvent(
            new MouseEvent('click', {bubbles: true, detail: 1, clientX: 99, clientY: 99}));
        new MutationObserver((_, observer) => { observer.disconnect(); tap(); done(); })
            .observe(document.querySelector('#screen'), {childList: true});
        tap();
    })""")
    expect(screen.settled().page.locator("#whose")).to_be_visible()
    expect(screen.page.locator("#undo")).to_be_enabled()


def test_a_record_that_is_refused_while_the_camera_is_open_is_not_passed_over(visit, server):
    screen = visit().photograph(photo_of())
    release = hold_taps(screen)
    with screen.page.expect_file_chooser() as chooser:
        screen.touch("#record-and-next")
    Phone(server).add_players("Ann")
    release()
    chooser.value.set_files({"name": "next.jpg", "mimeType": "image/jpeg", "buffer": photo_of(dealt(0, 2))})
    expect(screen.page.locator("#other-drafts")).to_be_visible()
    banner(screen).to_contain_text("The last round was not recorded")


def test_each_fault_has_its_own_message(visit):
    screen = visit()
    screen.page.route("**/api/photos?*", lambda route: route.fulfill(status=500), times=1)
    screen.press("Try a sample")
    banner(screen).to_contain_text("hit a fault")

    screen.page.evaluate("() => { File.prototype.arrayBuffer = () => Promise.reject(new DOMException()); }")
    screen.page.set_input_files("#gallery", {"name": "cloud.jpg", "mimeType": "image/jpeg", "buffer": b"x"})
    banner(screen).to_have_text(re.compile("^This phone could not open that file"))

    many = [{"name": f"{number}.jpg", "mimeType": "image/jpeg", "buffer": b"x"} for number in range(13)]
    screen.page.set_input_files("#gallery", many)
    banner(screen).to_contain_text("12 photos at most")

    screen.press("Try a sample")
    banner(screen).to_be_empty()


@pytest.mark.parametrize("button", ["#record", "button:text-is('Discard')"])
def test_back_steps_over_a_draft_that_is_closed(visit, button):
    screen = visit().press("Rules").press("Play").photograph(photo_of())
    screen.tap(".stakes a").press("Close").tap("#change summary").tap(button)
    for _ in range(3):
        if "rules" not in screen.page.url:
            before = screen.page.inner_text("main")
            screen.page.go_back()
            expect(screen.page.locator("main")).not_to_have_text(before, use_inner_text=True)
            expect(screen.settled().page.get_by_role("alert")).to_have_count(0)
    expect(screen.page.locator("h1")).to_have_text("Rules")


def test_a_large_photo_from_the_camera_is_sent_smaller_upright_and_settles(visit):
    large = Image.open(BytesIO(photo_of()))
    large = large.resize((large.width * 4032 // large.height, 4032)).transpose(Image.Transpose.ROTATE_90)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    large.save(file := BytesIO(), "JPEG", quality=100, exif=exif)
    screen = visit()
    screen.page.evaluate("""() => { const send = fetch; window.fetch = (address, options) => {
        window.sent = options?.body?.get?.('photo') ?? window.sent; return send(address, options); }; }""")
    screen.photograph(file.getvalue())
    size, width, height = screen.page.evaluate(
        "createImageBitmap(sent).then(picture => [sent.size, picture.width, picture.height])"
    )
    assert size < file.tell() / 2
    assert width / height == pytest.approx(large.height / large.width, abs=0.01)
    expect(screen.page.locator("#payout")).to_be_visible()
