"""Settle, Table and Inspect, in a real browser."""

import re

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from daling.laptop.keypad import Keypad, PressKey
from daling.ledger import drafts, games
from daling.ledger.file import Ledger
from daling.play.actions import Begin, EditDraft, perform
from daling.play.edits import EnterTile
from daling.refusal import RefusalError
from daling.server.key import Key
from scorer import Tile, settle
from tests import browsing
from tests.examples import ONE_WINNER, ROUND, dealt, photo_of, photos_by_seat
from tests.laptop import laptops
from tests.ledgers import record
from tests.serving import Phone, Server
from vision.training.render.layouts import TABLE

# Each of these means something to Streamlit's Markdown.
ANN, BO = "**Ann** <b>$x$ :red[y]", ":smile: -> www.x.invalid"
QUESTION, DIALOG = ".st-key-question", "[role=dialog]"


def counts(server):
    with Ledger(server.folder).transaction() as db:
        return {"drafts": len(drafts.open_drafts(db)), "rounds": games.load_game(db).rounds}


def name_the_owner(laptop):
    """As a person would, by looking at the tiles: Bo's hand is the one with the 5:2."""
    is_bos = laptop.shows("Whose hand is this?").page.locator(f"{QUESTION} img[alt='5:2']").count()
    return laptop.click(re.compile("smile" if is_bos else "Ann"), QUESTION)


def test_a_round_is_settled_corrected_and_recorded_once(browser, server):
    Phone(server).add_players(ANN, BO)
    table_pair, anns, bos = photos_by_seat(TABLE, 0, 1)
    with laptops(browser, server.url) as visit:
        laptop = visit().upload(b"%PDF").shows("This is not a picture")
        laptop.upload(table_pair, anns).shows("More hands are still to come")
        expect(laptop.page.get_by_role("button", name="Record", exact=True)).to_be_disabled()
        name_the_owner(laptop.upload(bos, within=QUESTION))
        assert laptop.shows("takes all").chips() == {ANN: -25, BO: 25}
        laptop.is_accessible()

        laptop.page.reload()
        assert laptop.shows("takes all").chips() == {ANN: -25, BO: 25}
        assert counts(server) == {"drafts": 1, "rounds": 0}
        laptop.page.get_by_role("button", name="Record these winners").dblclick()
        laptop.shows("Round 1 is recorded").page.reload()
        assert laptop.shows("Round 1 is recorded").chips() == {ANN: -25, BO: 25}
        assert counts(server) == {"drafts": 0, "rounds": 1}

        # Bo's single tile was really a 6:2, which misses the target, so Ann alone matches everywhere.
        laptop.click("Correct this round").shows("Correcting round 1").click_tile("5:2")
        laptop.click("6:2", DIALOG).shows("If the chips moved as first recorded")
        laptop.click("Save the correction").shows("Corrected").shows("50 chips")
        assert laptop.chips() == Phone(server).balances() == {ANN: 25, BO: -25}
        expect(laptop.page.locator("main a[href*=invalid]")).to_have_count(0)

        record(server.folder, ONE_WINNER, ANN, BO, "Cy")  # as a phone would
        laptop.shows("Round 2 is recorded")


def test_at_phone_width_in_ukrainian_tiles_are_moved_and_a_discard_is_undone(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit(width=360, locale="uk-UA", color_scheme="dark")
        laptop.is_accessible()
        laptop.upload(photo_of()).shows("забирає все: 50")
        assert not browsing.cut_off(laptop.page, "main :is(button, img, p)")
        assert laptop.chips() == {"Гравець 1": -25, "Гравець 2": 25}

        # The list closes if the page scrolls, so the scrolling comes first.
        laptop.page.get_by_role("combobox").scroll_into_view_if_needed()
        laptop.idle().page.wait_for_timeout(500)
        laptop.page.get_by_role("combobox").click()
        laptop.click_on(laptop.page.get_by_role("option", name="English"))
        laptop.shows("takes all").page.reload()
        laptop.shows("takes all 50").click_on(laptop.page.get_by_text("Every hand, with its sums"))
        laptop.click_tile("4:1")
        laptop.click_on(laptop.page.get_by_text("Swap its whole group with"))
        laptop.is_accessible()
        laptop.click_on(laptop.page.locator("[class*=st-key-panel-swap]").get_by_text("Player 1"))
        assert laptop.shows("Player 1 takes all 50").chips() == {"Player 1": 25, "Player 2": -25}
        laptop.click("Undo").shows("Player 2 takes all 50")
        laptop.click("Discard").shows("was discarded").click("Undo").shows("Player 2 takes all 50")
        assert counts(server) == {"drafts": 1, "rounds": 0}


def test_the_webcam_takes_a_round(browser, server, tmp_path):
    film = tmp_path / "camera.mjpeg"
    film.write_bytes(photo_of())
    filming = browsing.with_a_camera(browser, film)
    with filming, laptops(filming, server.url) as visit:
        laptop = visit(permissions=["camera"])
        laptop.click_on(laptop.page.get_by_text("Use the webcam"))
        laptop.page.wait_for_function("document.querySelector('video')?.currentTime > 0")
        laptop.click_on(laptop.page.get_by_test_id("stCameraInputButton")).shows("takes all 50")


def test_table_shows_the_code_until_a_phone_joins_and_then_follows_it(browser, tmp_path):
    with Server(tmp_path, "--lan") as server, laptops(browser, server.url) as visit:
        key = Key(tmp_path).current()
        display = visit(f"/laptop?key={key}")
        display.click_on(display.page.get_by_role("link", name="Table", exact=True)).shows("Scan this")
        shot = np.frombuffer(display.page.locator(".st-key-code img").screenshot(), np.uint8)
        link = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(shot, cv2.IMREAD_GRAYSCALE))[0]
        assert link.endswith(f":{server.port}/?key={key}")

        with browsing.visits(browser, server) as phones:
            phone = phones(f"/?key={key}")
            expect(display.page.locator(".st-key-code img")).to_be_hidden()
            phone.photograph(photo_of())
            display.shows("Not recorded yet").shows("Target 7 · red").shows("by 15 red pips to 7")
            phone.tap("#record")
            assert display.shows("Round 1 is recorded").chips() == {"Player 1": -25, "Player 2": 25}
            expect(display.page.locator(".st-key-standings")).to_contain_text("Player 2 +25 · Player 1 −25")
            expect(display.page.locator("#payout .shot")).to_be_visible()
            display.is_accessible()

            phone.photograph(photo_of(next(one for one in map(dealt, range(99)) if any(settle(one).net))))
            display.shows("Nobody pays yet")
            expect(display.page.locator("#payout")).to_have_count(0)


def test_inspect_shows_each_tile_and_group_and_records_nothing(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit("/inspect").upload(b"%PDF").shows("This is not a picture")
        page = laptop.upload(photo_of()).shows("Tiles: 14.").shows("Groups and gaps").shows("0.jpg").page
        cards = page.locator(".st-key-finds [data-testid=stMarkdown]").all_inner_texts()
        read = [
            re.search(r"(\d:\d) .*?(\d+) red pip", card, re.S).groups()
            for card in cards
            if "tile, score" in card
        ]
        laid = [*ROUND.table, *(tile for player in ROUND.players for tile in player.tiles)]
        assert sorted(read) == sorted((str(tile), str(tile.red_pips)) for tile in laid)

        expect(page.locator("tbody tr")).to_have_count(7)
        rows = [row.locator("td").all_inner_texts() for row in page.locator("tbody tr").all()]
        gaps = [(float(inside), float(outside)) for *_, inside, outside in rows if inside.strip() != "–"]
        assert len(gaps) == 5
        assert all(inside < outside for inside, outside in gaps)
        rejected = int(re.search(r"Rejected finds: (\d+)", page.inner_text("main"))[1])
        laptop.click_on(page.get_by_text("Show rejected finds"))
        expect(page.locator(".st-key-finds img")).to_have_count(len(laid) + rejected)
        expect(page.get_by_test_id("stEChartsChart")).to_contain_text("Opening")
        laptop.is_accessible()
    assert counts(server) == {"drafts": 0, "rounds": 0}


def test_tiles_that_are_clicked_in_quickly_all_count_and_a_double_click_counts_once(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit()
        laptop.page.wait_for_function("'dropSecondHalf' in window")
        laptop.page.get_by_role("button", name="Enter by tapping").dblclick(delay=30)
        laptop.shows("two tiles")
        laid = [*ROUND.table, *ROUND.players[0].tiles]
        # The keys have their places only once their pictures have come.
        laptop.page.wait_for_function("[...document.images].every(image => image.complete)")
        keys = [laptop.page.locator(f".st-key-keypad img[alt='{tile}']").bounding_box() for tile in laid]
        for count, key in enumerate(keys, 1):
            laptop.page.mouse.click(key["x"] + key["width"] / 2, key["y"] + key["height"] / 2)
            expect(laptop.page.locator("#grid .piece")).to_have_count(count, timeout=10_000)
    with Ledger(server.folder).transaction() as db:
        [draft] = drafts.open_drafts(db)
    assert [piece.tile for piece in [*draft.sheet.table, *draft.sheet.hands[0].pieces]] == laid


def test_the_keypad_does_not_overrule_another_screen(tmp_path):
    with Ledger(tmp_path).transaction(write=True) as db:
        draft = drafts.load_draft(db, perform(db, Begin()).draft)
        press = PressKey(Keypad(draft.id, draft.revision, draft.revision), EnterTile(Tile(6, 6)))
        for _ in range(2):
            perform(db, press)
        perform(db, EditDraft(draft.id, draft.revision + 2, EnterTile(Tile(2, 1))))
        with pytest.raises(RefusalError):
            perform(db, press)


def test_an_uploads_error_is_in_view_from_the_foot_of_the_page(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit(height=600).upload(photo_of()).shows("takes all 50")
        laptop.click_on(laptop.page.locator("summary", has_text="Change…"))
        laptop.page.locator(".st-key-language-choice").scroll_into_view_if_needed()
        laptop.upload(b"%PDF", within="[class*=st-key-upload-lesser-main-another]").shows(
            "This is not a picture"
        )
        expect(laptop.page.get_by_text("This is not a picture")).to_be_in_viewport(ratio=1)
        expect(laptop.page.locator(".st-key-payout")).not_to_be_in_viewport(ratio=1)


def test_unsaved_labels_outlast_a_look_at_another_photo(browser, server):
    with laptops(browser, server.url) as visit:
        laptop = visit("/inspect").upload(photo_of()).shows("Tiles: 14.")
        page = laptop.click_on(laptop.page.get_by_text("Correct the labels", exact=True)).page
        outlines = page.locator(".editor polygon")
        outlines.first.click()
        page.keyboard.press("Delete")
        laptop.idle().click("Try a sample").shows("changes that are not saved")
        expect(outlines).not_to_have_count(13)
        laptop.click("Go back to them")
        expect(outlines).to_have_count(13)
        laptop.click("Save to the dataset").shows("dataset: 1.").click("Try a sample")
        expect(outlines).not_to_have_count(13)
        expect(page.get_by_text("changes that are not saved")).to_have_count(0)
