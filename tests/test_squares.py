"""Two short tiles side by side, which can be halved either way."""

from dataclasses import replace

import numpy as np
import pytest

from tests.examples import dealt, laid, photo_of, snap, tiles_of
from vision import read_round
from vision.geometry import axes, centres, from_axes, halved_the_other_way, side_by_side, square_round
from vision.internal import Photo, load_networks
from vision.networks.encodings import SQUARE_SIDE
from vision.tiles.classify import outlines_of
from vision.tiles.pooling import same_outlines
from vision.tiles.search import find_tiles
from vision.tiles.squares import with_squares_checked
from vision.training.data.crops import any_way_up
from vision.training.data.square_crops import square_batches
from vision.training.evaluate.trials import trial
from vision.training.render.drills import scene_of_squares
from vision.training.render.western import WesternPattern


def test_a_square_takes_in_both_tiles_whichever_corners_they_start_from():
    tile_axes = np.array([[10, 3], [-4, 18]])
    pair = from_axes(np.outer([-0.55, 0.55], tile_axes[0]) + 100, np.array([tile_axes] * 2))
    rng = np.random.default_rng(1)
    for _ in range(20):
        outlines = any_way_up(rng, pair)
        assert side_by_side(outlines).tolist() == [[0, 1]]
        [square] = square_round(outlines[None])
        assert centres(square) == pytest.approx([100, 100])
        assert np.abs(axes(square)) == pytest.approx(np.abs(tile_axes) * [[2.1], [1]])


@pytest.mark.parametrize("sixes_lie_across", [False, True])
@pytest.mark.parametrize("bar_width", [0, 0.06])
def test_only_a_square_that_is_halved_wrongly_is_halved_again(bar_width, sixes_lie_across):
    table, networks = laid(dealt(45, 4), material="western"), load_networks()
    table.set.pattern = WesternPattern(
        table.set.length, 0.2, 0.27, 0.27, table.set.length / 4, bar_width, sixes_lie_across, False
    )
    photo = Photo(snap(table))
    found = find_tiles(photo, networks)
    assert not any(one.contested for one in found.tiles)

    outlines = outlines_of(found.tiles)
    pairs = side_by_side(outlines)
    squares = pairs[(np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)]
    assert len(squares) >= 3
    for square in squares:
        tiles = list(found.tiles)
        for number, outline in zip(square, halved_the_other_way(outlines[square]), strict=True):
            tiles[number] = replace(tiles[number], outline=outline)
        checked = with_squares_checked(photo, tiles, found.plane, networks)
        assert set(np.flatnonzero([one.contested for one in checked])) <= set(square)
        assert sorted(one.likeliest_face for one in checked) == sorted(
            one.likeliest_face for one in found.tiles
        )
        assert same_outlines(outlines_of(checked), outlines).any(axis=0).all()


@pytest.mark.parametrize(
    ("support", "crossed", "asked"),
    [
        pytest.param(9, True, False, id="a plain seam ends a contest with the other halves"),
        pytest.param(9, False, True, id="but no other contest"),
        pytest.param(2, True, True, id="a faint seam ends none"),
        pytest.param(-2, False, True, id="a faint seam across"),
        pytest.param(-6, False, True, id="halved again, but not surely"),
        pytest.param(-9, False, False, id="halved again beyond doubt"),
    ],
)
def test_a_square_is_asked_about_unless_its_seam_is_plain(support, crossed, asked):
    table, networks = laid(dealt(45, 2), "seated", material="western"), load_networks()
    photo = Photo(snap(table))
    found = find_tiles(photo, networks)
    outlines = outlines_of(found.tiles)
    pairs = side_by_side(outlines)
    [square, *_] = pairs[(np.bincount(pairs.ravel())[pairs] == 1).all(axis=1)]
    drawn = halved_the_other_way(outlines[square]) if support < 0 else outlines[square]
    two = [replace(found.tiles[0], outline=one, contested=support > 0, crossed=crossed) for one in drawn]
    of_this_opinion = replace(networks, seams=lambda crops: [np.full((len(crops), 1), support)])
    checked = with_squares_checked(photo, two, found.plane, of_this_opinion)
    assert [one.contested for one in checked] == [asked, asked]


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(2042, 166, id="in dim light"),
        pytest.param(2047, 12, id="several, with sixes that lie across"),
        pytest.param(2048, 758, id="far off and shaken"),
    ],
)
def test_a_square_that_the_detector_halves_wrongly_is_not_paid(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) != "wrong"


def test_the_best_guess_at_a_wrongly_halved_square_has_the_true_tiles():
    attempt = trial(2048, 758, spoiled=False)
    assert attempt.mark(replace(read_round(*attempt.photos), doubts=())) == "right"


@pytest.mark.parametrize("number", [136, 151, 768, 769])
def test_a_seam_that_is_plainer_than_the_bars_raises_no_doubt(number):
    attempt = trial(2048, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


@pytest.mark.parametrize(("seed", "number"), [(2054, 529), (2054, 129)])
def test_a_plain_seam_settles_a_square_that_the_detector_cannot(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"


def test_a_short_chinese_set_raises_no_doubt():
    played = dealt(108, 4)
    read = read_round(photo_of(played, "seated", heading=8 * 1.3)).to_round()
    assert sorted(tiles_of(read)[1]) == sorted(tiles_of(played)[1])


def test_the_seams_in_a_batch_run_down():
    rng = np.random.default_rng(1)
    crops = next(square_batches(rng, [scene_of_squares(rng) for _ in range(30)], 64))
    [support] = load_networks().seams(crops)
    assert (support > 0).mean() > 0.9
    turned = np.hstack([crops[:, :SQUARE_SIDE].swapaxes(1, 2), crops[:, SQUARE_SIDE:]])
    assert load_networks().seams(turned)[0] == pytest.approx(-support, abs=0.01)
