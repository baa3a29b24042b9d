"""The shipped models, on rendered photos."""

import io
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from scorer import DoubtfulRoundError, Tile
from scorer.tiles import FACES
from tests.examples import ROUND, dealt, laid, photo_of, photos_by_seat, snap, tiles_of
from vision import PhotoError, read_round, read_tiles
from vision.geometry import centres
from vision.internal import Photo, examine_round, examine_tiles, inspect_photo, load_networks
from vision.networks.encodings import CLASS_COUNT, nudge
from vision.networks.manifest import Calibration
from vision.table.lookout import Lookout
from vision.tiles.area import AreaMap
from vision.tiles.backs import without_cut_backs
from vision.tiles.classify import classify, outlines_of
from vision.tiles.detect import Detections
from vision.tiles.refine import with_unclear_ones_squared
from vision.tiles.search import find_tiles
from vision.tiles.selection import select
from vision.training.evaluate.trials import Trial, trial
from vision.training.render import spoils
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


@pytest.mark.parametrize(
    ("material", "light", "seed"), [("black", "lamp", 3), ("ivory", "even", 3), ("western", "even", 4)]
)
def test_a_loose_round_with_stakes_is_read_from_a_chair(material, light, seed):
    table = Table(
        np.random.default_rng(seed), Conditions(4, material, "seated", light, 45, loose=True, chair=True)
    )
    photo = table.photograph().jpeg
    assert Trial("", table.conditions, None, table.round, [photo]).mark(read_round(photo)) == "right"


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


def test_where_nothing_is_surely_a_domino_there_are_no_tiles():
    unsure = replace(load_networks(), calibration=Calibration(pip_temperature=50))
    found = find_tiles(Photo(photo_of()), unsure)
    assert found.tiles == []
    assert sum(one.score > 0.9 and one.presence > 0.8 for one in found.rejected) >= 14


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
        (spoils.covered_tile, {"covered-tile", "missing-tile"}),
        (spoils.hidden_tile, {"missing-tile"}),
        (spoils.chips_on_the_tiles, {"covered-tile"}),
        (spoils.cut_tile, {"cut-tile"}),
        (spoils.spare_tile, {"spare-tile"}),
        (spoils.missing_tile, {"missing-tile"}),
        (spoils.face_down_tile, {"missing-tile"}),
        (spoils.hand_partly_out, {"cut-tile", "missing-tile"}),
        (spoils.half_a_tile, {"cut-tile", "faint-tiles"}),
        (spoils.blurred_hand, {"faint-tiles"}),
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
    table.clutter = lambda camera: []  # so that the spoil is the only cause
    examination = examined(*spoil(table))
    reading = examination.reading
    assert reading.doubts[0].code in codes
    assert len(reading.doubts) <= 3
    doubtful = {number for number, seen in enumerate(reading.tiles) if seen.doubtful}
    assert doubtful <= {tile for doubt in reading.doubts for tile in doubt.tiles}
    assert doubtful <= {matter.tiles[0] for matter in examination.matters if len(matter.tiles) == 1}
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


def test_face_down_spares_and_clutter_raise_no_doubt():
    assert tiles_of(read_round(laid().photograph().jpeg).to_round()) == tiles_of(ROUND)


@pytest.mark.parametrize(
    "number", [538, 58, 24, 197], ids=["as a tile", "dice", "as a blurred hand", "as backs"]
)
def test_clutter_that_fools_the_detector_is_unlike_the_set_and_raises_no_doubt(number):
    attempt = trial(2037, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize("number", [93, 956])
def test_a_row_of_spares_in_which_one_look_leaves_gaps_is_no_hand(number):
    attempt = trial(2037, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize(
    "number", [24, 954, 702], ids=["a tiled floor", "spotted cloth", "two heaps of spares"]
)
def test_a_faint_sign_of_tiles_where_no_hand_would_lie_raises_no_doubt(number):
    attempt = trial(2041, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize(
    ("seed", "number", "point"),
    [
        pytest.param(2041, 36, (704, 985), id="backs"),
        pytest.param(2041, 171, (1775, 531), id="a faint patch"),
        pytest.param(2041, 366, (1321, 527), id="a stray"),
        pytest.param(2045, 248, (1572, 232), id="an end at the frame"),
    ],
)
def test_the_scout_and_the_sentry_rule_out_what_the_other_networks_half_believe(seed, number, point):
    # Whether the others alone would ask hangs on rounding, which differs between CPUs.
    attempt = trial(seed, number, spoiled=False)
    examination = examined(*attempt.photos)
    [findings] = examination.findings
    lookout = Lookout.beyond(centres(outlines_of(findings.tiles)), findings)
    assert lookout.rules_out_a_tile(np.array(point))
    assert attempt.mark(examination.reading) == "right"


@pytest.mark.parametrize("face", [None, Tile(1, 1)])
def test_the_end_of_a_tile_at_the_frame_is_a_back_only_if_it_has_no_pip(face):
    table = laid(material="ivory")
    camera = Camera((600, 400), zoom=60, distance=30, tilt=0)
    centres = [np.zeros(2), np.array([3, 200 / 60])]
    slabs = [
        table.set.slab(tile, centre, 0) for tile, centre in zip([Tile(5, 3), face], centres, strict=True)
    ]
    photo = Photo(shoot(table.rng, camera, slabs, set()).jpeg)
    corners = [Placed(None, centre, 0).corners(table.set.length) for centre in centres]
    outlines = np.array([camera.project(one, table.set.thickness) for one in corners])
    whole, cut = classify(photo, Detections(outlines, np.ones(2)), load_networks())
    assert (whole.plain, cut.cut) == (True, True)
    assert without_cut_backs(photo, [whole, cut]) == ([whole, cut] if face else [whole])


def test_an_outline_that_stops_short_of_a_row_of_pips_is_read_again_at_full_length():
    photo, networks = Photo(photo_of()), load_networks()
    found = find_tiles(photo, networks)
    whole = next(one for one in found.tiles if one.likeliest_face == Tile(6, 5))
    [outline] = nudge(whole.outline[None], np.array([0, 0.1, 0, 0, 0, -0.2]))
    short = replace(whole, outline=outline, classes=np.eye(CLASS_COUNT)[FACES.index(Tile(5, 4))])
    unmarked = AreaMap(np.zeros((4, 4)), np.eye(3))
    sightings = with_unclear_ones_squared(photo, [short], found.plane, unmarked, networks)
    [chosen] = select(sightings, found.plane, photo.size)
    assert chosen.likeliest_face == Tile(6, 5) or chosen.contested or not chosen.plain


@pytest.mark.parametrize("number", [7, 269])
def test_a_far_tile_that_the_first_looks_miss_is_found_beside_its_hand(number):
    attempt = trial(500, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_faint_table_pair_is_found_where_the_hands_show_that_it_must_lie():
    attempt = trial(2041, 453, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_shaded_hand_that_the_detector_takes_for_backs_is_read():
    attempt = trial(2046, 704, spoiled=False)
    reading = read_round(*attempt.photos)
    assert len(reading.hands) == len(attempt.round.players)
    assert attempt.mark(reading) != "wrong"


def test_the_end_of_a_whole_tile_beside_the_frame_is_no_sign_of_another():
    attempt = trial(2048, 40, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_table_is_read_where_the_first_look_can_name_only_a_few_near_tiles():
    attempt = trial(2048, 64, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize(("players", "gap", "asked"), [(5, 7, False), (5, 1.5, True), (4, 7, True)])
def test_a_further_tile_is_asked_about_unless_it_lies_apart_from_the_whole_set(players, gap, asked):
    played = dealt(45, players)
    table = laid(played)
    rightmost = max(table.placed, key=lambda one: one.centre[0])
    table.placed.append(Placed(Tile(6, 5), rightmost.centre + np.array([1 + gap, 0]), 0))
    reading = read_round(snap(table))
    assert bool(reading.doubts) == asked
    assert asked or tiles_of(reading.to_round()) == tiles_of(played)


@pytest.mark.parametrize(("seed", "number"), [(2036, 792), (2049, 941), (2050, 875), (2054, 52)])
def test_far_hands_are_found_where_the_near_one_alone_gives_a_wrong_plane(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(2031, 185, id="far off"),
        pytest.param(2031, 388, id="a row at the frame"),
        pytest.param(2031, 489, id="half a tile"),
        pytest.param(2037, 129, id="half a tile that the pip classifier refuses"),
        pytest.param(2031, 431, id="backs taken for faces"),
        pytest.param(2037, 31, id="faint backs"),
        pytest.param(2037, 931, id="backs that only a closer look finds"),
        pytest.param(2037, 1971, id="a shadow between backs that passes for another"),
        pytest.param(2037, 110, id="a blur that is hardly marked"),
        pytest.param(2040, 288, id="cut and in shadow"),
        pytest.param(2037, 452, id="faint, and smaller than a row"),
        pytest.param(500, 752, id="in deep shadow"),
        pytest.param(2037, 1649, id="an end at a vacant seat that the area map does not mark"),
        pytest.param(2037, 3129, id="an end at a vacant seat that every network half doubts"),
        pytest.param(2037, 1831, id="two groups of backs at a vacant seat"),
        pytest.param(2039, 331, id="backs that only a look at the vacant seat finds"),
        pytest.param(2039, 1029, id="an end that only a look at the vacant seat finds"),
        pytest.param(2039, 1091, id="backs whose single tile seems to touch the pair"),
        pytest.param(2037, 691, id="backs that only the scout finds"),
        pytest.param(2044, 471, id="other backs that only the scout finds"),
        pytest.param(2039, 1471, id="backs further out than the other hands"),
        pytest.param(2039, 4969, id="an end that only the sentry finds"),
        pytest.param(2046, 548, id="an end beside a tile that the sentry half sees"),
        pytest.param(2062, 1509, id="a dim end whose stakes are out of the frame"),
        pytest.param(2050, 971, id="backs with a spare beside them"),
        pytest.param(3000, 4691, id="thick backs whose sides fill the gaps"),
        pytest.param(2055, 711, id="black backs on black chequers, of which two are found"),
    ],
)
def test_a_hand_that_is_hard_to_see_is_not_left_out_of_the_payout(seed, number):
    attempt = trial(seed, number, spoiled=True)
    assert attempt.mark(read_round(*attempt.photos)) != "wrong"


def test_a_hand_beyond_the_reach_of_the_first_tiles_is_read_whole():
    attempt = trial(2056, 765, spoiled=True)
    reading = read_round(*attempt.photos)
    assert (len(reading.tiles), len(reading.loose)) == (27, 1)
    assert attempt.mark(replace(reading, loose=(), doubts=())) == "right"


def test_the_only_tile_in_sight_at_a_far_seat_is_asked_about():
    rng = np.random.default_rng([79, 183])
    table = Table(rng, replace(Conditions.random(rng), players=4))
    camera, far_hand = table.aim(), [one for one in table.placed if one.seat == 0]
    in_sight = far_hand[rng.integers(6)]
    table.placed = [one for one in table.placed if one.seat != 0 or one is in_sight]
    reading = read_round(table.photograph(camera).jpeg)
    assert [doubt.code for doubt in reading.doubts] == ["spare-tile"]


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(2040, 420, id="a finger of the tile's colour"),
        pytest.param(3001, 1100, id="a playing card in its place"),
        pytest.param(2049, 263, id="a black tile that the lamp turns white"),
        pytest.param(2052, 332, id="a tile in all but total darkness"),
        pytest.param(2036, 385, id="a spare beside a hand with a glinting tile"),
    ],
)
def test_a_tile_that_is_hard_to_see_is_asked_about(seed, number):
    attempt = trial(seed, number, spoiled=True)
    assert attempt.mark(read_round(*attempt.photos)) == "check"


@pytest.mark.parametrize(
    ("seed", "number"),
    [(2050, 738), (2037, 557), (2050, 282)],
    ids=["empty sockets", "glints", "sockets in glare"],
)
def test_the_proofreader_settles_a_face_that_the_pip_classifier_cannot(seed, number):
    attempt, networks = trial(seed, number, spoiled=False), load_networks()
    photos = [Photo(photo) for photo in attempt.photos]
    readings = [examine_round(photos, one).reading for one in (replace(networks, proofreader=None), networks)]
    assert [attempt.mark(reading) for reading in readings] == ["check", "right"]


@pytest.mark.parametrize("number", [65, 461, 270], ids=["in dim light", "hardly detected", "in a gap"])
def test_a_refused_tile_counts_if_the_other_networks_vouch_for_it(number):
    attempt = trial(2041, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_legible_tile_that_the_pip_classifier_refuses_counts_if_it_looks_just_like_the_set():
    attempt = trial(2050, 932, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_the_side_of_a_thick_tile_is_no_blank_half_of_a_rival():
    attempt = trial(2051, 594, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_half_believed_tile_that_looks_just_like_the_set_is_not_asked_about():
    attempt = trial(2050, 960, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_face_down_hand_that_the_scout_only_half_sees_is_asked_about():
    attempt = trial(2052, 611, spoiled=True)
    assert attempt.mark(read_round(*attempt.photos)) == "check"


def test_vouching_does_not_favour_outlines_across_a_seam():
    attempt = trial(2041, 413, spoiled=False)
    dealt_tiles = Counter(
        [*attempt.round.table, *sum((sum(one.groups, ()) for one in attempt.round.players), ())]
    )
    assert Counter(seen.tile for seen in read_round(*attempt.photos).tiles) == dealt_tiles


def test_a_number_of_hands_other_than_the_players_is_a_doubt():
    with pytest.raises(DoubtfulRoundError, match="2, but 3"):
        read_round(photo_of()).to_round(["Ann", "Bo", "Cy"])


def test_the_renderer_is_seeded():
    assert trial(1, 0, spoiled=False) == trial(1, 0, spoiled=False) != trial(2, 0, spoiled=False)
