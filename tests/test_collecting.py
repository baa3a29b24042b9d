"""Building a dataset from recorded rounds, and on the Inspect page."""

from io import BytesIO

import numpy as np
import pytest
from PIL import ExifTags, Image
from playwright.sync_api import expect

from daling.ledger import drafts, games, large_photos, rounds
from daling.ledger.file import Ledger
from daling.play import edits, intake
from daling.teaching import collecting
from daling.teaching.labelling import BadLabelError, Worksheet
from scorer import Tile
from tests.datasets import labelled_photo
from tests.examples import photo_of
from tests.laptop import laptops
from tests.serving import Phone, Server
from vision.datasets.proposals import Proposal
from vision.datasets.reading import read_dataset
from vision.networks.encodings import OUT_OF_FRAME


@pytest.fixture(scope="module")
def recognised():
    exif, located = Image.Exif(), BytesIO()
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    Image.open(BytesIO(photo_of())).save(located, "JPEG", exif=exif, quality=95)
    return intake.recognise([located.getvalue()], with_large=True)


def record(ledger, recognised, mend=lambda sheet: None):
    with ledger.transaction(write=True) as db:
        draft = drafts.load_draft(db, intake.take_in(db, recognised).draft)
        mend(draft.sheet)
        for hand in draft.sheet.hands:
            hand.owner = games.add_member(db, games.load_game(db))
        rounds.record_round(db, games.load_game(db), draft.id, draft.sheet)
        drafts.close_draft(db, draft.id, draft.sheet)
    return draft.id


def test_a_round_is_exported_as_it_stands_and_its_photo_goes_with_its_game(daling, recognised, tmp_path):
    ledger, out = Ledger(tmp_path), tmp_path / "set"
    round_id = record(ledger, recognised)
    assert daling("collect", "--data", tmp_path, "--out", out).status == 0
    [result] = daling("measure", out, "--json").results
    assert (result["tiles"], result["right"], result["extra"]) == (14, 14, 0)
    with Image.open(read_dataset(out).examples[0].file) as kept:
        assert (max(kept.size), dict(kept.getexif())) == (1600, {})

    with ledger.transaction(write=True) as db:
        old = rounds.load_round(db, round_id)
        edits.SetFace(old.sheet.table[0].id, Tile(5, 5)).apply(old.sheet)
        rounds.correct_round(db, old, old.sheet)
    daling("collect", "--data", tmp_path, "--out", out)
    [example] = read_dataset(out).examples
    assert Tile(5, 5) in [label.face for label in example.labels]

    with ledger.transaction(write=True) as db:
        rounds.set_voided(db, rounds.load_round(db, round_id), True)
    done = daling("collect", "--data", tmp_path, "--out", out)
    assert (done.status, "No round" in done.err, list(out.glob("*/train/*"))) == (1, True, [])

    with ledger.transaction(write=True) as db:
        assert large_photos.any_kept(db)
        games.delete_game(db, games.load_game(db))
        assert not large_photos.any_kept(db)


def test_a_tile_that_was_tapped_in_is_masked(recognised, tmp_path):
    ledger, gone = Ledger(tmp_path), []

    def tap_in_again(sheet):
        gone.append(piece := sheet.table[0])
        edits.RemoveTile(piece.id).apply(sheet)
        edits.EnterTile(piece.tile).apply(sheet)

    record(ledger, recognised, tap_in_again)
    collecting.add_rounds(ledger, tmp_path / "set")
    [example] = read_dataset(tmp_path / "set").examples
    pixels = np.asarray(Image.open(example.file))

    def is_masked(middle):
        x, y = (middle * pixels.shape[1::-1]).astype(int)
        return np.abs(pixels[y - 3 : y + 3, x - 3 : x + 3] - np.array(OUT_OF_FRAME)).max() < 8

    snapshot = recognised[0].snapshot
    assert is_masked(np.mean(gone[0].corners, axis=0) / (snapshot.width, snapshot.height))
    assert [is_masked(label.corners.mean(axis=0)) for label in example.labels] == [False] * 13


@pytest.mark.parametrize(
    "tiles",
    [
        7,
        [{"face": None, "corners": [[0, 0], [1, 0], [1, 1], [0, 1]]}],
        [{"face": "1:1", "corners": [[0, 0]] * 4}],
    ],
)
def test_bad_labels_from_the_browser_save_nothing(tmp_path, tiles):
    with pytest.raises(BadLabelError):
        Worksheet("a", photo_of(), Proposal([], [], [])).save(tmp_path / "set", tiles)
    assert not (tmp_path / "set").exists()


def drag(page, start, end):
    """Between two points of the photo, given as shares of it."""
    box = page.locator(".editor svg").bounding_box()
    start, end = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end))
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_inspect_corrects_a_photo_and_collects_rounds_once_asked_to(browser, tmp_path):
    out, (jpeg, due) = tmp_path / "set", labelled_photo(0)
    with Server(tmp_path / "data", "--dataset", str(out)) as server, laptops(browser, server.url) as visit:
        laptop = visit("/inspect", height=1200).upload(jpeg).shows("Tiles: 14.")
        page = laptop.click_on(laptop.page.get_by_text("Correct the labels", exact=True)).page
        expect(page.locator(".editor polygon")).to_have_count(14)

        renamed, redrawn, stretched = (label.corners for label in due[:3])
        drag(page, renamed.mean(axis=0), renamed.mean(axis=0))
        page.locator(".faces").get_by_role("button", name="2:1").click()
        drag(page, redrawn.mean(axis=0), redrawn.mean(axis=0))
        page.keyboard.press("Delete")
        drag(page, redrawn[:2].mean(axis=0), redrawn[2:].mean(axis=0))
        expect(page.get_by_role("button", name="Save to the dataset")).to_be_disabled()
        page.keyboard.type("35")
        drag(page, stretched.mean(axis=0), stretched.mean(axis=0))
        corner = [float(page.locator(".handles circle").first.get_attribute(axis)) for axis in ("cx", "cy")]
        corner = np.divide(corner, Image.open(BytesIO(jpeg)).size)
        drag(page, corner, corner + 0.02)
        laptop.is_accessible()
        laptop.click("Save to the dataset").shows("set: 1.")
        laptop.shows(f"--data {server.folder} --dataset {out} --models {tmp_path / 'my-weights'}")

        [example] = read_dataset(out).examples
        saved = [
            min(
                example.labels,
                key=lambda one: np.abs(one.corners.mean(axis=0) - old.corners.mean(axis=0)).sum(),
            )
            for old in due
        ]
        assert [label.face for label in saved] == [Tile(2, 1), Tile(5, 3), *(label.face for label in due[2:])]
        assert np.abs(saved[1].corners[:, None] - redrawn).max(axis=2).min(axis=0).max() < 0.008
        assert np.abs(saved[2].corners - (corner + 0.02)).max(axis=1).min() < 0.003

        phone = Phone(server).upload(photo_of())
        with Ledger(server.folder).transaction() as db:
            assert not large_photos.any_kept(db)
        laptop.click_on(page.get_by_text("Keep photos to learn from"))
        laptop.page.wait_for_selector(".st-key-keep-True")
        phone.upload(photo_of()).tap("record")

        laptop.click_on(page.get_by_text("Correct the labels", exact=True)).shows("Groups and gaps")
        laptop.click("Add recorded rounds to the dataset")
        laptop.shows("recorded rounds in the dataset: 1.").shows("set: 2.")
        laptop.page.locator(".st-key-dataset-photo input").click()
        laptop.click_on(laptop.page.get_by_role("option", name="0.jpg ✓"))
        expect(laptop.page.locator(".editor text")).to_have_text(
            [str(label.face) for label in example.labels]
        )
