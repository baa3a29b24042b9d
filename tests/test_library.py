"""`scorer` and `vision` as another program uses them."""

import io
import multiprocessing
import pickle
import re
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from scorer import (
    DoubtfulRoundError,
    HouseRules,
    IllegalRoundError,
    NotationError,
    Round,
    parse_round,
    settle,
)
from tests.examples import ROUND, TYPED, photo_of, tiles_of
from vision import PhotoError, Recogniser, read_round, read_tiles
from vision.internal import Photo, limits, memory_errors_named, open_photos

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads memory use from /proc")


def opened():
    return Image.open(io.BytesIO(photo_of()))


def as_array(flags=cv2.IMREAD_COLOR):
    return cv2.imdecode(np.frombuffer(photo_of(), np.uint8), flags)


@pytest.mark.parametrize("source", [opened, as_array, lambda: io.BytesIO(photo_of())])
def test_an_image_an_array_or_an_open_file_reads_as_the_file_does(source):
    assert tiles_of(Recogniser().read_round(source()).to_round()) == tiles_of(ROUND)


@pytest.mark.parametrize(
    ("array", "colour"),
    [
        (np.full((4, 6, 3), (10, 20, 200), np.uint8), [200, 20, 10]),
        (np.full((4, 6, 4), (10, 20, 200, 255), np.uint8), [200, 20, 10]),
        (np.full((4, 6, 3), (10, 20, 200), np.uint16) * 257, [200, 20, 10]),
        (np.full((6, 4, 3), (200, 20, 10), np.uint8).transpose(1, 0, 2)[..., ::-1], [200, 20, 10]),
        (np.full((4, 6), 90, np.uint8), [90, 90, 90]),
    ],
    ids=["BGR", "BGRA", "16-bit", "a view", "grey"],
)
def test_an_array_is_in_opencvs_order(array, colour):
    photo = Photo(array)
    assert (photo.size, photo.pixels()[3, 5].tolist()) == ((6, 4), colour)


def test_an_image_is_turned_once_and_left_as_it_was():
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (60, 40)).save(file := io.BytesIO(), "JPEG", exif=exif)
    image = Image.open(file)
    assert Photo(image).size == Photo(ImageOps.exif_transpose(image)).size == (40, 60)
    assert (image.size, image.getexif()[0x0112]) == ((60, 40), 6)


def closed_image():
    with opened() as image:
        return image


@pytest.mark.parametrize(
    ("source", "cause", "words"),
    [
        (lambda: None, "unreadable", "cv2.imread"),
        (closed_image, "unreadable", "closed"),
        (lambda: Image.open(io.BytesIO(photo_of()[:9000])), "damaged", "cut short"),
        (lambda: Image.new("RGB", (0, 5)), "not-a-picture", "no pixels"),
        (lambda: np.zeros((8, 8, 3)), "not-a-picture", "float64"),
        (lambda: np.zeros((3, 8, 8), np.uint8), "not-a-picture", r"\(3, 8, 8\)"),
        (lambda: np.zeros((0, 8, 3), np.uint8), "not-a-picture", "shape"),
        (lambda: np.zeros((9000, 9000, 3), np.uint8), "too-large", "64 MP"),
        (lambda: ["a.jpg", "b.jpg"], "not-a-picture", "not list"),
        (lambda: io.StringIO("text"), "not-a-picture", "binary file"),
    ],
)
def test_an_unusable_photo_gets_its_cause(source, cause, words):
    with pytest.raises(PhotoError, match=words) as refusal:
        read_tiles(source())
    assert refusal.value.cause == cause


def test_two_sets_are_well_within_the_limit_on_tiles():
    limits.check_tile_count(150)
    with pytest.raises(PhotoError, match="150 tiles") as refusal:
        limits.check_tile_count(151)
    assert refusal.value.cause == "too-many-tiles"


FAILURES = [
    (NotationError, parse_round, "table: x"),
    (IllegalRoundError, parse_round, TYPED.replace("5:2", "4:3")),
    (IllegalRoundError, Round, ROUND.players[0].groups[0] * 2, ROUND.players),
    (DoubtfulRoundError, parse_round, '{"doubts": [{"code": "cut-tile"}]}'),
    (PhotoError, read_round, b"no picture", b"nor this"),
]


def test_errors_and_results_come_back_whole_from_a_process_pool():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        for kind, function, *arguments in FAILURES:
            with pytest.raises(kind) as here:
                function(*arguments)
            there = pool.submit(function, *arguments).exception()
            assert (type(there), str(there), vars(there)) == (here.type, str(here.value), vars(here.value))
        assert tiles_of(pool.submit(read_round, photo_of()).result().to_round()) == tiles_of(ROUND)


def test_an_error_keeps_its_notes_through_pickling():
    for error in (PhotoError("damaged", "Cut."), DoubtfulRoundError("Check.", {"doubts": [1]})):
        error.add_note("in table.jpg")
        assert pickle.loads(pickle.dumps(error)).__notes__ == ["in table.jpg"]


def test_a_round_keeps_neither_long_files_nor_all_their_pixels(saved):
    Image.new("RGB", (4032, 3024), "tan").save(path := saved(b"", "long.jpg"), progressive=True)
    with path.open("r+b") as file:
        file.truncate(30_000_000)
    tracemalloc.start()
    photos = open_photos([path] * 6)
    sides = {photo.pixels(3000).shape[1] for photo in photos}
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sides == {2016}
    assert kept < 6 * 10_000_000
    assert peak < kept + 2 * 30_000_000


def test_a_short_jpeg_gives_more_detail_when_asked():
    Image.new("RGB", (4032, 3024), "tan").save(file := io.BytesIO(), "JPEG")
    photo = Photo(file.getvalue())
    assert [photo.pixels(side).shape[1] for side in (0, 1500, 9000)] == [2016, 2016, 4032]


@pytest.mark.parametrize(
    "ask_too_much", [lambda: np.empty(2**60, np.uint8), lambda: cv2.resize(np.zeros((2, 2)), (2**26, 2**26))]
)
def test_a_librarys_lack_of_memory_is_named(ask_too_much):
    with pytest.raises(PhotoError, match="not enough memory"), memory_errors_named():
        ask_too_much()


@linux_only
def test_a_decoders_lack_of_memory_is_not_called_damage(saved):
    picture = Image.new("RGB", (6000, 6000), "tan")
    picture.save(jpeg := saved(b"", "a.jpg"), progressive=True)
    Image.new("P", picture.size).save(gif := saved(b"", "a.gif"))
    script = """
import resource, sys
from vision.internal import Photo
from vision import PhotoError
from PIL import GifImagePlugin, JpegImagePlugin
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 30_000_000,) * 2)
for path in sys.argv[1:]:
    try:
        Photo(path)
    except PhotoError as error:
        print(error.cause)
"""
    done = subprocess.run(
        [sys.executable, "-c", script, jpeg, gif], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["out-of-memory"] * 2


@pytest.mark.parametrize("names", [[], ["Ann", "Bo"], ["Ann", "Bo", "Cy"]])
def test_a_reading_as_json_is_what_the_command_prints(daling, saved, names):
    players = ["--players", ",".join(names)] * bool(names)
    [printed] = daling("settle", saved(photo_of()), "--json", "--fee", "1", *players).results
    del printed["source"]
    assert read_round(photo_of()).to_json(names, HouseRules(fee=1)) == printed


def test_a_reading_prints_briefly_and_shows_as_its_marked_photo():
    reading, size = read_round(photo_of()), opened().size
    assert re.fullmatch(r"<Reading: 14 tiles, table \[...\]\[...\], 2 hands, doubts: none>", repr(reading))
    assert reading.xyxyxyxy.shape == (14, 4, 2)
    plot = reading.plot()
    gold = (np.abs(plot.astype(int) - (0x3F, 0xD2, 0xFF)).max(axis=2) < 8).mean()
    assert (plot.shape[1::-1], plot.dtype, gold > 0.001) == (size, np.uint8, True)
    assert Image.open(io.BytesIO(reading._repr_jpeg_())).size == size


def test_a_settlement_shows_as_a_table_in_which_names_stay_text():
    html = settle(parse_round(TYPED.replace("Ann", "<i>Ann")))._repr_html_()
    assert ("&lt;i&gt;Ann" in html, html.count("<b>"), "<td>+25</td>" in html) == (True, 3, True)
