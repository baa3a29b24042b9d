"""The evenly lit copy of a photo, and the search of it for a player whom a shadow hides."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.test_vacancies import findings_of, placed, point_at
from vision import read_round
from vision.internal import Photo
from vision.photos.shadows import Shadows
from vision.table.dark_seats import DarkSeats
from vision.training.evaluate.trials import trial

SEATS, VACANT_SEAT = (0, 90, 180), point_at(270)


def felt(dark_at=None, reach=200, size=(2000, 2000)):
    """Green cloth, with a square that gets a third of the light."""
    picture = Image.new("RGB", size, (60, 180, 90))
    if dark_at is not None:
        x, y = map(int, dark_at)
        picture.paste((20, 60, 30), (x - reach, y - reach, x + reach, y + reach))
    return Photo(picture)


def test_a_shadow_is_lifted_to_the_light_of_the_rest():
    pixels = Shadows.of(felt((500, 700))).lifted().pixels()
    assert pixels[700, 500].tolist() == pixels[1500, 1500].tolist() == [60, 180, 90]


@pytest.mark.parametrize(("reach", "shadow"), [(200, True), (40, False)], ids=["a shadow", "a black tile"])
def test_only_a_wide_dark_patch_is_a_shadow(reach, shadow):
    shadows = Shadows.of(felt((500, 700), reach))
    assert shadows.cover(np.array([[500, 700], [700, 1500]])).tolist() == [shadow, False]
    assert bool(len(shadows.points())) == shadow


@pytest.mark.parametrize("size", [(3000, 64), (64, 3000), (64, 64)])
def test_an_evenly_lit_photo_of_any_shape_stays_as_it_is(size):
    photo = felt(size=size)
    assert np.array_equal(Shadows.of(photo).lifted().pixels(), photo.pixels())


@pytest.mark.parametrize(
    ("seats", "dark_at", "searched"),
    [
        pytest.param(SEATS, VACANT_SEAT, True, id="a vacant seat"),
        pytest.param(SEATS, None, False, id="no shadow"),
        pytest.param(SEATS, point_at(90, reach=20), False, id="behind a player"),
        pytest.param(range(0, 240, 48), point_at(280), False, id="no tiles for a sixth hand"),
    ],
)
def test_the_copy_is_read_only_for_a_dark_seat(seats, dark_at, searched):
    assert (DarkSeats.of(felt(dark_at), findings_of(seats)) is not None) == searched


@pytest.mark.parametrize("scale", [1, 0.5])
def test_only_what_the_copy_adds_at_a_dark_seat_is_a_sign(scale):
    findings = findings_of(SEATS)
    seats = DarkSeats.of(felt(VACANT_SEAT, reach=300), findings)
    outlines = [*(one.outline for one in findings.tiles), *placed([0], 270), *placed([0], 90, reach=20)]
    tiles = [replace(findings.tiles[0], outline=outline * scale) for outline in outlines]
    [sign] = seats.signs_in(replace(findings, size=(2000 * scale,) * 2, tiles=tiles), [])
    assert sign.point == pytest.approx(VACANT_SEAT)


@pytest.mark.parametrize(
    ("seed", "number"),
    [
        pytest.param(2053, 268, id="far off, and mostly out of the frame"),
        pytest.param(2060, 1829, id="a corner with one dark red pip"),
        pytest.param(2061, 22028, id="on checked cloth"),
        pytest.param(2061, 24408, id="the ends of Western tiles"),
    ],
)
def test_a_hand_in_deep_shadow_is_asked_about(seed, number):
    reading = read_round(*trial(seed, number, spoiled=True).photos)
    assert [doubt.code for doubt in reading.doubts] == ["faint-tiles"]
