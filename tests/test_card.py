"""What the result card says, and that it fits both screens."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

import daling
from daling.language import LANGUAGES, words_in
from daling.ledger import drafts
from daling.ledger.file import Ledger
from scorer import parse_round, settle
from tests import browsing
from tests.examples import ROUND, photo_of
from tests.laptop import laptops
from tests.ledgers import LocalPhone, record
from tests.serving import Phone, Server

LONG_NAMES = [
    "Олександра-Вікторія Шевченко-Квітка",
    "Maximiliana Wolfeschlegelsteinhausen",
    "歐陽司馬諸葛上官長孫慕容令狐",
    "Bartholomew Featherstonehaugh III",
    "Костянтин Нечуй-Левицький",
]
# As wordy as a card gets: a wild tile on the table and in a hand, a tie, and a stake that three match for.
WORDY = parse_round("""table: 4:2 2:2
    5:5 / 3:3 5:1 / 5:4 6:1 1:1
    4:3 / 6:4 6:4 / 5:3 6:2 5:2
    3:1 / 6:5 6:5 / 2:1 4:1 1:1
    6:1 / 6:6 4:4 / 3:3 5:5 2:2
    3:1 / 6:6 4:4 / 5:1 6:3 3:2""")


def card_text(tmp_path, played, *names):
    phone = LocalPhone(tmp_path).go("round", id=record(tmp_path, played, *names))
    return phone.text[: phone.text.index("Photograph the next round")]


def test_the_card_works_out_the_target_and_each_stake(tmp_path):
    played = parse_round(
        "table: 6:5 2:1\n2:2 / 4:2 6:5 / 5:5 3:3 1:1\n3:1 / 6:6 1:1 / 5:5 6:1 4:4\n"
        "2:2 / 6:4 6:3 / 5:4 6:2 5:1"
    )
    text = card_text(tmp_path, played, "Ann", "Bo", "Cy").replace(" ", "")
    for sentence in [
        "Ann wins the most: +14",
        "Target 4 · black 11 + 3 = 14",
        "1 red pip: fewer than four make it black. On the table, 2:1 counts as printed.",
        "One tile 3 back to each Matched: Ann Cy Bo The best tie on 4 black pips.",
        "Two tiles 21 chips Ann 3 + 11 = 14 13 black pips beat Bo's 6 · wild 4:2 counts 3",
        "Three tiles 15 back to each Nobody No match",
        "Ann +14 total +14 Bo −7 total −7 Cy −7 total −7",
    ]:
        assert sentence.replace(" ", "") in text


def test_the_total_runs_on_and_an_absolute_win_is_named(tmp_path):
    record(tmp_path, ROUND, "Ann", "Bo")
    text = card_text(tmp_path, ROUND, "Cy", "Bo")
    assert "Absolute win Bo takes all 50" in text
    assert "Bo +25 total +50 Cy −25 total −25" in text


def test_an_earlier_round_does_not_pass_its_totals_off_as_todays(tmp_path):
    first = record(tmp_path, ROUND, "Ann", "Bo")
    record(tmp_path, ROUND, "Cy", "Bo")
    assert "Bo +25 by then +25" in LocalPhone(tmp_path).go("round", id=first).text


def test_reasons_are_given_in_a_known_language_and_load_no_heavy_library():
    assert daling.reasons(settle(ROUND)) == [
        "Ann and Bo match in all three groups. Bo is the absolute winner, by 15 red pips to 7."
    ]
    assert "全勝者" in daling.reasons(settle(ROUND), "zh-Hant")[0]
    with pytest.raises(ValueError, match="en, uk, zh-Hant"):
        daling.reasons(settle(ROUND), "fr")
    listing = "import sys, daling; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True)
    assert not {"numpy", "vision", "starlette", "streamlit", "jinja2"} & set(loaded.stdout.split())


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """Five long names, with a corrected round, a recorded one, and one that waits for Record."""
    with Server(tmp_path_factory.mktemp("data")) as server:
        phone = Phone(server).add_players(*LONG_NAMES).upload(photo_of(WORDY, "seated"))
        corrected = phone.name_the_hands().tap("record").id
        phone.tap("correct").go("draft", id=phone.id, hand=0).tap("give", player=2).tap("record")
        recorded = phone.upload(photo_of(WORDY, "seated")).tap("new-round").tap("record").id
        draft = phone.upload(photo_of(WORDY, "seated")).tap("new-round").id
        yield server, [("draft", draft), ("round", recorded), ("round", corrected)]


def assert_in_view(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1, timeout=2000)
    assert not browsing.cut_off(page, "#payout :is(h1, p, li, b, small)")


def test_the_card_fits_a_phone_in_each_language(browser, evening):
    server, places = evening
    with browsing.visits(browser, server) as visit:
        screen = visit()
        page = screen.page
        page.set_viewport_size({"width": 390, "height": 720})
        for language in LANGUAGES:
            page.evaluate("one => import('/table/session.js').then(it => it.chooseLanguage(one))", language)
            for view, one in places:
                page.evaluate("place => { location.hash = place; }", place := f"view={view}&id={one}")
                page.wait_for_selector(f"html[lang={language}] main[data-at='{place}']")
                card, bar = (page.locator(part).bounding_box() for part in ("#payout", "nav, footer"))
                assert card["y"] + card["height"] <= bar["y"], (language, view)
                assert_in_view(page, "#payout", "nav, footer")
                for theme in ("dark", "light") if language == "en" else ():
                    page.emulate_media(color_scheme=theme)
                    assert browsing.accessibility_faults(page) == {}


def test_a_fold_under_the_card_opens_in_view(browser, evening):
    server, [(_, draft), *_] = evening
    with browsing.visits(browser, server) as visit:
        screen = visit(f"/table#view=draft&id={draft}").tap("#change summary")
        assert_in_view(screen.page, "#change")


@pytest.mark.parametrize(("language", "theme"), [("en", "light"), ("uk", "dark"), ("zh-Hant", "dark")])
def test_the_card_fits_settle_and_table(browser, evening, language, theme):
    server, places = evening
    with laptops(browser, server.url) as visit:
        laptop = visit(f"/?draft={places[0][1]}&lang={language}", 1366, 768, color_scheme=theme)
        page = laptop.page
        assert sorted(laptop.chips().values()) == sorted(settle(WORDY).net)
        assert_in_view(page, "#payout", "[class*=st-key-record] button")
        laptop.is_accessible()
        laptop.click_on(page.get_by_role("link", name=words_in(language)("page.display"), exact=True))
        expect(page.locator(".st-key-standings")).to_be_visible()
        assert_in_view(page, "#payout", ".st-key-standings")
        assert page.get_by_test_id("stMain").evaluate("one => one.scrollHeight - one.clientHeight") == 0


def test_six_tiles_that_are_hard_to_read_fit_a_phone_and_take_one_tap_on_the_laptop(browser, server):
    phone = Phone(server).upload(photo_of(WORDY, "seated"))
    with Ledger(server.folder).transaction(write=True) as db:
        draft = drafts.load_draft(db, phone.id)
        for piece in draft.sheet.pieces[::6]:
            piece.doubt = "unsure-face"
        drafts.save_draft(db, draft)
    with browsing.visits(browser, server) as visit, laptops(browser, server.url) as visit_laptop:
        page = visit(f"/table#view=draft&id={phone.id}", locale="uk").page
        page.set_viewport_size({"width": 390, "height": 720})
        expect(page.locator(".readings li")).to_have_count(6)
        assert_in_view(page, ".readings", "#prompt .answer")
        assert browsing.accessibility_faults(page) == {}
        laptop = visit_laptop(f"/?draft={phone.id}").click("Yes, all of them")
        assert sorted(laptop.chips().values()) == sorted(settle(WORDY).net)
