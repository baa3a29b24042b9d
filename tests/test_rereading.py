"""The second, more careful reading of a photo that is in slight doubt."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from tests.examples import dealt, laid, photo_of, snap
from tests.test_vacancies import findings_of, placed
from vision import read_round
from vision.geometry import centres
from vision.internal import Photo, examine_round, load_networks
from vision.networks.encodings import CLASS_COUNT, nudge, straighten
from vision.networks.mirroring import with_mirrors
from vision.table.rereading import loses_tiles
from vision.tiles.classify import outlines_of
from vision.tiles.detect import detect
from vision.tiles.pooling import same_outlines
from vision.tiles.search import find_tiles
from vision.tiles.views import scaled_view
from vision.training.evaluate.trials import trial
from vision.training.render import spoils


def is_reread(*photos):
    """Whether the detector is shown any view's mirror image."""
    networks, views = load_networks(), []

    def detector(pixels):
        views.append(pixels)
        return networks.detector(pixels)

    examine_round([Photo(photo) for photo in photos], replace(networks, detector=detector))
    return any(np.array_equal(one[:, :, ::-1], other) for one, other in pairwise(views))


def test_mirrored_views_give_the_same_outlines():
    photo, networks = Photo(photo_of(layout="seated")), load_networks()
    view = scaled_view(photo, 600)
    plain, mirrored = (detect(view, one.detector).face_up for one in (networks, with_mirrors(networks)))
    plain, mirrored = plain.outlines[plain.scores > 0.8], mirrored.outlines[mirrored.scores > 0.8]
    assert len(plain) == len(mirrored) == 14
    ones, others = np.nonzero(same_outlines(plain, mirrored))
    assert len(ones) == 14
    assert np.abs(centres(plain[ones]) - centres(mirrored[others])).max() < 4


@pytest.mark.parametrize("way", range(6))
def test_mirrored_crops_correct_an_outline_the_same_way(way):
    photo, networks = Photo(photo_of()), load_networks()
    outlines = outlines_of(find_tiles(photo, networks).tiles)
    slips = np.zeros((len(outlines), 6))
    slips[:, way] = 0.08
    crops = straighten(photo.pixels(), nudge(outlines, slips))
    plain, mirrored = (one.pips(crops)[0][:, CLASS_COUNT + way] for one in (networks, with_mirrors(networks)))
    assert plain.mean() < -0.3
    assert mirrored.mean() == pytest.approx(plain.mean(), abs=0.15)


def test_a_round_that_lacks_a_tile_is_read_again():
    assert is_reread(*spoils.missing_tile(laid()))


def test_a_clear_round_is_read_once():
    assert not is_reread(photo_of())


def test_a_photo_of_one_hand_is_read_once():
    table = laid()
    table.placed = [one for one in table.placed if one.seat == 0]
    assert not is_reread(snap(table))


def test_a_plainly_spoiled_round_is_read_once():
    assert not is_reread(*spoils.chips_on_the_tiles(laid()))


def test_a_second_reading_that_loses_a_hand_is_set_aside(monkeypatch):
    table = laid()
    del table.placed[-1]
    photo, networks = Photo(snap(table)), load_networks()

    def blind_detector(pixels):
        logits, codes = networks.detector(pixels)
        return [np.full_like(logits, -30), codes]

    monkeypatch.setattr("vision.pipeline.with_mirrors", lambda _: replace(networks, detector=blind_detector))
    assert len(examine_round([photo], networks).reading.tiles) == 13


@pytest.mark.parametrize(("score", "set_aside"), [(0.99, True), (0.2, False)], ids=["plain", "slight"])
def test_a_second_reading_may_clear_away_one_tile_only_if_it_was_slight(score, set_aside):
    second = findings_of((0, 90, 180))
    lone = replace(second.tiles[0], outline=placed([0], 270)[0], score=score)
    assert loses_tiles(replace(second, tiles=[lone, *second.tiles]), second) == set_aside


@pytest.mark.parametrize("spoil", [spoils.face_down_hand, spoils.blurred_hand, spoils.half_a_tile])
def test_a_sign_of_an_unread_hand_is_never_put_to_a_second_reading(spoil):
    assert not is_reread(*spoil(laid(dealt(45, 3), "seated")))


def test_a_second_reading_spares_a_needless_question(monkeypatch):
    attempt = trial(2050, 503, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"
    monkeypatch.setattr("vision.pipeline.worth_rereading", lambda *_: [])
    assert attempt.mark(read_round(*attempt.photos)) == "check"
