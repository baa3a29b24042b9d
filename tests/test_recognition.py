"""The shipped models, on rendered photos."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from scorer import DoubtfulRoundError, Tile
from scorer.tiles import FACES
from tests.examples import ROUND, dealt, laid, photo_of, photos_by_seat, snap, tiles_of
from vision import read_round, read_tiles
from vision.geometry import UNIT_CORNERS, centres, widths
from vision.networks.encodings import RED_CLASS, RED_COUNTS
from vision.networks.runtime import load_networks
from vision.photos.photo import Photo
from vision.table.copies import SURE, judge, reconcile
from vision.tiles.classify import Sighting, identify
from vision.tiles.detect import locate
from vision.tiles.search import FIRST_LOOK
from vision.tiles.selection import weigh
from vision.tiles.views import scaled_view
from vision.training.render import spoils
from vision.training.render.layouts import TABLE, shifted
from vision.training.render.practice import practice_scene
from vision.training.store import Stream
from vision.training.trials import trial


def sighting(odds, red=None):
    faces = np.array([odds.get(str(face), 1e-9) for face in FACES])
    reds = np.bincount(RED_CLASS, faces) if red is None else np.equal(RED_COUNTS, red) * 1.0
    return Sighting(np.zeros((4, 2)), score=1, presence=1, hidden=0, cut=False, faces=faces, reds=reds)


@pytest.mark.parametrize("material", ["black", "ivory", "bamboo"])
@pytest.mark.parametrize("tilt", [0, 45])
def test_a_round_is_read_in_any_set_from_any_height(material, tilt):
    played = dealt(tilt, 4)
    assert tiles_of(read_round(snap(laid(played, "lines", tilt, material))).to_round()) == tiles_of(played)


def test_hands_follow_the_order_of_their_photos():
    table, (ann, bo) = tiles_of(ROUND)
    assert tiles_of(read_round(*photos_by_seat(1, TABLE, 0)).to_round()) == (table, [bo, ann])


def test_hands_seen_from_afar_are_still_told_apart_by_place():
    near = Image.open(io.BytesIO(photo_of(ROUND, "seated")))
    far, file = Image.new("RGB", (4000, 4000), near.getpixel((0, 0))), io.BytesIO()
    far.paste(near, (2000 - near.width // 2, 2000 - near.height // 2))
    far.save(file, "JPEG", quality=90)
    assert read_round(file.getvalue()).places == ("at the bottom", "at the top")


def test_one_tile_may_fill_the_frame():
    table = laid(tilt=0)
    table.placed = shifted(table.placed[:1], -table.placed[0].centre)
    [seen] = read_tiles(snap(table))
    assert (seen.tile, seen.red_pips, seen.doubtful) == (Tile(6, 6), 6, False)


def test_tiles_may_be_a_hundredth_of_the_frame_wide():
    near = Image.open(io.BytesIO(photo_of()))
    width = np.median([np.linalg.norm(np.subtract(*seen.corners[:2])) for seen in read_tiles(photo_of())])
    near = near.resize((round(near.width * 40 / width), round(near.height * 40 / width)))
    far, file = Image.new("RGB", (4000, 3000), near.getpixel((0, 0))), io.BytesIO()
    far.paste(near, (1500, 1000))
    far.save(file, "JPEG", quality=90)
    assert tiles_of(read_round(file.getvalue()).to_round()) == tiles_of(ROUND)


@pytest.mark.parametrize(
    ("spoil", "codes"),
    [
        (spoils.covered_tile, {"covered-tile", "missing-tile", "no-table"}),
        (spoils.cut_tile, {"cut-tile"}),
        (spoils.spare_tile, {"spare-tile"}),
        (spoils.missing_tile, {"missing-tile"}),
        (spoils.face_down_tile, {"missing-tile"}),
        (spoils.hand_partly_out, {"cut-tile", "missing-tile", "spare-tile"}),
        (spoils.two_sets, {"extra-copy"}),
        (spoils.hand_twice, {"repeated-hand"}),
        (spoils.groups_run_together, {"unclear-groups"}),
        (spoils.table_pair_by_a_hand, {"unclear-table"}),
        (spoils.western_dominoes, {"no-tiles"}),
        (spoils.other_game, {"missing-tile", "spare-tile", "unclear-groups"}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoiled_round_is_a_check_that_says_why(spoil, codes):
    reading = read_round(*spoil(laid(dealt(1, 3), "seated")))
    assert codes & {doubt.code for doubt in reading.doubts}
    with pytest.raises(DoubtfulRoundError):
        reading.to_round()


def test_face_down_spares_and_clutter_raise_no_doubt():
    assert tiles_of(read_round(laid().photograph().jpeg).to_round()) == tiles_of(ROUND)


def test_a_number_of_hands_other_than_the_players_is_a_doubt():
    with pytest.raises(DoubtfulRoundError, match="2, but 3"):
        read_round(photo_of()).to_round(["Ann", "Bo", "Cy"])


@pytest.mark.parametrize(("length", "presence", "tiles"), [(2.4, 0.9, 1), (1.4, 0.9, 0), (1.4, 0.999, 1)])
def test_a_lone_find_shaped_like_a_playing_card_must_be_very_clear(length, presence, tiles):
    outline = 100 + 40 * UNIT_CORNERS * (1, length)
    find = replace(sighting({"2:2": 1}), outline=outline, score=0.8, presence=presence)
    assert len(weigh((200, 200), [[find]]).tiles) == tiles


@pytest.mark.parametrize(("overlap", "doubt"), [(0.03, None), (0.2, "unsure-face")])
def test_outlines_that_claim_the_same_row_of_pips_are_doubted(overlap, doubt):
    finds = [
        replace(sighting({face: 1}), outline=200 + 40 * (UNIT_CORNERS + np.array([0, along])) * (1, 2.4))
        for face, along in (("4:3", 0), ("6:6", 1 - overlap))
    ]
    assert [verdict.doubt for verdict in reconcile(weigh((600, 600), [finds]).tiles)] == [doubt] * 2


def test_the_set_settles_a_close_call():
    _, second = reconcile([sighting({"5:4": 1}), sighting({"5:4": 0.6, "6:4": 0.4})])
    assert (second.ranking[0], second.doubt) == (Tile(6, 4), None)


def test_the_set_never_overrules_a_clear_reading():
    _, second = reconcile([sighting({"5:4": 1}), sighting({"5:4": 0.99, "6:4": 0.01})])
    assert (second.ranking[0], second.doubt) == (Tile(5, 4), "extra-copy")


def test_red_pips_that_do_not_fit_the_face_are_a_doubt():
    assert reconcile([sighting({"6:5": 1}, red=4)])[0].doubt == "colour-clash"


def test_the_colour_classifier_catches_a_tile_that_the_pip_classifier_is_sure_of():
    """The example in docs/accuracy.md. New weights make other mistakes, and need another."""
    scene = practice_scene(np.random.default_rng([1, Stream.CALIBRATION, 1004]))
    photo, networks = Photo(scene.jpeg), load_networks()
    view = scaled_view(photo, max(photo.size) * FIRST_LOOK / np.median(widths(scene.outlines)))
    [misread] = [
        one
        for one in identify(photo, locate(view, networks.detector), networks)
        if judge(one).ranking[0] == Tile(4, 1) and one.score > 0.5
    ]
    nearest = np.linalg.norm(centres(scene.outlines) - centres(misread.outline), axis=1).argmin()
    assert scene.tiles[nearest] == Tile(2, 1)
    assert misread.faces.max() > SURE
    assert judge(misread).doubt == "colour-clash"


def test_the_renderer_is_seeded():
    assert trial(1, 0, spoiled=False) == trial(1, 0, spoiled=False) != trial(2, 0, spoiled=False)
