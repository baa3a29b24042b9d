"""The shipped models, on rendered photos."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from scorer import DoubtfulRoundError, Tile
from tests.examples import ROUND, dealt, laid, photo_of, photos_by_seat, snap, tiles_of
from vision import PhotoError, Recogniser, read_round, read_tiles
from vision.geometry import UNIT_CORNERS
from vision.internal import Photo, examine_round, examine_tiles, inspect_photo, load_networks, propose_labels
from vision.networks.detections import Detections
from vision.training.evaluate.trials import Trial, trial
from vision.training.render import spoils
from vision.training.render.blurring import with_tiles_blurred
from vision.training.render.finishes import MATERIALS, Finish
from vision.training.render.layouts import TABLE, Placed, shifted
from vision.training.render.lookalikes import dice, printed_box
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import shoot
from vision.training.render.stage import Camera


def examined(*photos):
    return examine_round([Photo(photo) for photo in photos], load_networks())


@pytest.mark.parametrize("material", MATERIALS)
def test_a_tidy_round_is_read_in_any_set(material):
    played = dealt(45, 4)
    assert tiles_of(read_round(snap(laid(played, "lines", 45, material))).to_round()) == tiles_of(played)


@pytest.mark.parametrize("layout", ["seated", "oblong"])
@pytest.mark.parametrize("material", ["black", "ivory"])
def test_a_round_with_stakes_and_spares_is_read_from_a_chair(material, layout):
    table = Table(np.random.default_rng(3), Conditions(4, material, layout, "even", 40, chair=True))
    table.cloth = laid().cloth
    photo = table.photograph().jpeg
    assert (
        Trial("", table.conditions, None, table.round, [photo]).mark(read_round(photo, players=4)) == "right"
    )


def networks_runs(photo, players=None):
    """The doubts' codes, and how often the detector and the pip classifier ran."""
    networks, views, crops = load_networks(), [], []
    counting = replace(
        networks,
        detector=lambda view: views.append(view) or networks.detector(view),
        pips=replace(networks.pips, run=lambda some: crops.append(some) or networks.pips.run(some)),
    )
    doubts = examine_round([Photo(photo)], counting, players).doubts
    return {doubt.code for doubt in doubts}, len(views), len(crops)


def from_afar(table):
    """A plain photo, with so much cloth round it that its tiles are small."""
    picture = Image.open(io.BytesIO(snap(table)))
    return ImageOps.expand(picture, picture.width // 2, picture.getpixel((0, 0)))


def test_a_plain_table_gets_two_looks_and_one_reading_of_each_tile():
    assert networks_runs(from_afar(laid(dealt(1, 4), "seated"))) == (set(), 2, 1)


def test_a_hand_that_is_not_turned_yet_is_not_searched_for():
    table = laid(dealt(1, 4), "seated")
    table.placed = [replace(one, tile=None) if one.seat == 0 else one for one in table.placed]
    assert networks_runs(from_afar(table), players=4) == ({"face-down-hand", "hand-count"}, 2, 1)


def test_a_close_up_is_read_though_the_cloth_passes_for_a_table_of_small_tiles():
    networks = load_networks()

    def fooled(view):
        detections, marks = networks.detector(view)
        if max(view.shape) != 720:
            return detections, marks
        squares = [UNIT_CORNERS * (8, 19) + (40 + 30 * number, 40) for number in range(2)]
        return Detections.of(np.array(squares), np.full(2, 0.95)), marks

    photo = Photo(*photos_by_seat(0))
    assert len(examine_round([photo], replace(networks, detector=fooled)).reading.tiles) == 6


def test_a_hand_with_no_outline_is_found_however_far_it_lies_from_the_others():
    table, networks = laid(dealt(1, 3), tilt=0), load_networks()
    far = shifted([one for one in table.placed if one.seat == 0], np.array([30, 0]))
    table.placed = far + [one for one in table.placed if one.seat != 0]

    def half_blind(view):
        """In the whole photo, it marks the right half but outlines nothing there."""
        detections, marks = networks.detector(view)
        is_seen = (detections.outlines[:, 0, 0] < view.shape[1] / 2) | (max(view.shape) != 720)
        return detections[is_seen], marks

    reading = examine_round([Photo(snap(table))], replace(networks, detector=half_blind)).reading
    assert (len(reading.hands), reading.doubts) == (3, ())


def test_settle_read_and_label_find_the_same_tiles():
    table = laid(dealt(1, 3), "seated", 35)
    [photo] = spoils.covered_tile(table)
    settled = sorted(seen.corners for seen in read_round(photo).tiles)
    assert sorted(seen.corners for seen in read_tiles(photo)) == settled
    assert len(propose_labels(Photo(photo), load_networks()).labels) == len(settled) >= 19


def test_an_unpainted_set_takes_its_colours_from_the_faces():
    table = laid(material="western")
    table.set.finish = replace(table.set.finish, red=None)
    inspection = inspect_photo(Photo(snap(table)), load_networks())
    reading = inspection.examination.reading
    assert (inspection.painted, reading.to_round().colour) == (False, "red")
    assert [seen.red_pips for seen in reading.tiles] == [seen.tile.red_pips for seen in reading.tiles]


def test_a_domino_with_a_blank_or_too_many_pips_is_foreign_and_never_a_face():
    table = laid(material="western")
    slabs = [table.set.foreign_slab(one.centre, one.angle) for one in table.placed[:8]]
    found = examine_tiles(Photo(shoot(table.rng, table.aim(), slabs, set()).jpeg), load_networks())
    assert (found.tiles, len(found.foreign)) == ([], 8)


@pytest.mark.parametrize(
    ("red_halves", "played"),
    [
        pytest.param({1}, dealt(4, players=2), id="the ones, in a round with many"),
        pytest.param({4}, dealt(7, players=2), id="the fours, in a round with many"),
        pytest.param({1, 4}, ROUND, id="all but the double six"),
    ],
)
def test_a_partly_painted_western_set_raises_no_doubt(red_halves, played):
    table, white = laid(played, material="western"), np.full(3, 235.0)
    paints = [np.array([200.0 if half in red_halves else 25, 25, 25]) for half in range(7)]
    table.set.finish, table.set.bar_colour = Finish(white, white * 0.8, paints, red=None), paints[2]
    assert tiles_of(read_round(snap(table)).to_round()) == tiles_of(played)


@pytest.mark.parametrize("thing", [dice, printed_box])
@pytest.mark.parametrize("seed", range(3))
def test_dice_and_printed_dominoes_close_up_are_not_tiles(thing, seed):
    rng = np.random.default_rng(seed)
    camera = Camera((800, 600), zoom=300 if thing is dice else 90, distance=20, tilt=0.3 * seed)
    assert read_tiles(shoot(rng, camera, thing(rng)[:1], set()).jpeg) == []


def test_hands_follow_the_order_of_their_photos():
    table, (ann, bo) = tiles_of(ROUND)
    assert tiles_of(read_round(*photos_by_seat(1, TABLE, 0)).to_round()) == (table, [bo, ann])


def test_hands_seen_from_afar_are_still_told_apart_by_place():
    near = Image.open(io.BytesIO(photo_of(ROUND, "seated")))
    far, file = Image.new("RGB", (4000, 4000), near.getpixel((0, 0))), io.BytesIO()
    far.paste(near, (2000 - near.width // 2, 2000 - near.height // 2))
    far.save(file, "JPEG", quality=90)
    assert set(read_round(file.getvalue()).places) == {"at the top left", "at the bottom right"}


def test_one_tile_may_fill_the_frame():
    table = laid(tilt=0)
    table.placed = shifted(table.placed[:1], -table.placed[0].centre)
    [seen] = read_tiles(snap(table))
    assert (seen.tile, seen.red_pips, seen.doubtful) == (Tile(6, 6), 6, False)


@pytest.mark.parametrize("pixels", [50, 40, 32])
def test_tiles_may_be_a_hundredth_of_the_frame_wide(pixels):
    near = Image.open(io.BytesIO(photo_of()))
    width = np.median([np.linalg.norm(np.subtract(*seen.corners[:2])) for seen in read_tiles(photo_of())])
    near = near.resize((round(near.width * pixels / width), round(near.height * pixels / width)))
    far, file = Image.new("RGB", (4000, 3000), near.getpixel((0, 0))), io.BytesIO()
    far.paste(near, (1500, 1000))
    far.save(file, "JPEG", quality=90)
    assert tiles_of(read_round(file.getvalue()).to_round()) == tiles_of(ROUND)


def hand_blurred_past_any_outline(table):
    scene = table.photograph()
    hand = scene.outlines[[one.seat == 0 for one in table.placed]]
    return [with_tiles_blurred(table.rng, with_tiles_blurred(table.rng, scene, hand), hand).jpeg]


@pytest.mark.parametrize(
    ("spoil", "codes"),
    [
        (spoils.covered_tile, {"covered-tile", "missing-tile"}),
        (spoils.hidden_tile, {"missing-tile"}),
        (spoils.chips_on_the_tiles, {"covered-tile"}),
        (spoils.cut_tile, {"cut-tile"}),
        (spoils.spare_tile, {"spare-tile"}),
        (spoils.missing_tile, {"missing-tile"}),
        (spoils.face_down_tile, {"missing-tile"}),
        (spoils.hand_partly_out, {"cut-tile", "missing-tile"}),
        (spoils.half_a_tile, {"cut-tile", "faint-tiles"}),
        (hand_blurred_past_any_outline, {"faint-tiles"}),
        (spoils.face_down_hand, {"face-down-hand"}),
        (spoils.two_sets, {"extra-copy"}),
        (spoils.hand_twice, {"repeated-hand"}),
        (spoils.groups_run_together, {"unclear-groups", "not-a-round"}),
        (spoils.table_pair_by_a_hand, {"unclear-table"}),
        (spoils.foreign_tile, {"foreign-tile"}),
        (spoils.other_game, {"not-a-round"}),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_a_spoiled_round_is_a_check_led_by_its_cause(spoil, codes):
    table = laid(dealt(1, 3), "seated")
    table.clutter = lambda *_: []  # so that the spoil is the only cause
    examination = examined(*spoil(table))
    reading = examination.reading
    assert reading.doubts[0].code in codes
    assert len(reading.doubts) <= 3
    doubtful = {number for number, seen in enumerate(reading.tiles) if seen.doubtful}
    assert doubtful <= {tile for doubt in reading.doubts for tile in doubt.tiles}
    assert doubtful <= {doubt.tiles[0] for doubt in examination.doubts if len(doubt.tiles) == 1}
    with pytest.raises(DoubtfulRoundError):
        reading.to_round()


@pytest.mark.parametrize("names", [(), ("Ann", "Bo")])
def test_the_table_pair_alone_says_its_target_and_colour(names):
    with pytest.raises(DoubtfulRoundError, match="target 7, red"):
        read_round(*photos_by_seat(TABLE)).to_round(names)


def test_a_photo_of_hundreds_of_tiles_is_refused():
    table = laid()
    slabs = [
        table.set.slab(Tile(6, 5), np.array([x * 1.4, y * 3.2]), 0)
        for x in range(-12, 12)
        for y in range(-4, 5)
    ]
    with pytest.raises(PhotoError) as refusal:
        read_tiles(shoot(table.rng, Camera((1200, 1000), 30, 90, 0), slabs, set()).jpeg)
    assert refusal.value.cause == "too-many-tiles"


def test_hundreds_of_false_detections_do_not_count_against_the_limit_on_tiles():
    def find(bgr):
        middles = np.argwhere(np.ones((14, 14))) * np.divide(bgr.shape[1::-1], 15) + 20
        return middles[:, None] + UNIT_CORNERS * (8, 19), np.full(len(middles), 0.9)

    assert Recogniser(detector=find).read_tiles(np.full((600, 800, 3), 90, np.uint8)) == []


def test_face_down_spares_and_clutter_raise_no_doubt():
    assert tiles_of(read_round(laid().photograph().jpeg).to_round()) == tiles_of(ROUND)


@pytest.mark.parametrize(
    ("spoil", "code"), [(spoils.face_down_hand, "face-down-hand"), (spoils.blurred_hand, "faint-tiles")]
)
def test_an_unread_hand_is_a_doubt_unless_every_players_hand_was_read(spoil, code):
    table = laid(dealt(1, 3), "seated")
    table.clutter = lambda *_: []
    [photo] = spoil(table)
    codes = {
        players: [one.code for one in read_round(photo, players=players).doubts] for players in (None, 2, 3)
    }
    assert (code in codes[None], codes[2], codes[3][-1]) == (True, [], "hand-count")


def test_a_plain_hand_more_than_the_players_is_a_doubt():
    [doubt] = read_round(photo_of(dealt(1, 3), "seated"), players=2).doubts
    assert (doubt.code, "3, but 2" in doubt.message) == ("hand-count", True)


@pytest.mark.parametrize("players", [0, 1, 6, "4", 2.5])
def test_an_impossible_number_of_players_is_an_error(players):
    with pytest.raises(ValueError, match="from 2 to 5"):
        read_round(photo_of(), players=players)


def test_a_plain_tile_beyond_the_round_is_asked_about_even_if_the_players_are_known():
    table = laid(dealt(45, 4))
    rightmost = max(table.placed, key=lambda one: one.centre[0])
    table.placed.append(Placed(Tile(6, 5), rightmost.centre + np.array([8, 0]), 0))
    assert "spare-tile" in [doubt.code for doubt in read_round(snap(table), players=4).doubts]


@pytest.mark.long
def test_random_fair_rounds_are_mostly_right_and_none_is_wrong():
    """A coarse net for a broken stage. `vision.training.evaluate` measures the rate."""
    attempts = [trial(1, number, spoiled=False) for number in range(12)]
    marks = [one.mark(read_round(*one.photos, players=len(one.round.players))) for one in attempts]
    assert (marks.count("right") >= 9, set(marks) <= {"right", "check"}) == (True, True)


def test_a_number_of_hands_other_than_the_players_is_a_doubt():
    with pytest.raises(DoubtfulRoundError, match="2, but 3"):
        read_round(photo_of()).to_round(["Ann", "Bo", "Cy"])


def test_the_renderer_is_seeded():
    assert trial(1, 0, spoiled=False) == trial(1, 0, spoiled=False) != trial(2, 0, spoiled=False)
