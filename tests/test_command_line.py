import io
import json
import os
import signal
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from PIL import Image

from daling.cli.inputs import read_input
from scorer import settle, to_json
from tests.examples import ROUND, TYPED, photo_of
from vision.table.readings import TileList

LINE = json.dumps(to_json(settle(ROUND))) + "\n"
COMMAND = [sys.executable, "-m", "daling"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX signals, pipes or terminals")


def blank_photo():
    Image.new("RGB", (640, 480), "tan").save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


def test_people_get_the_target_the_reason_and_the_chips(daling, saved):
    done = daling("settle", saved(TYPED))
    assert done.status == 0
    for words in (
        "Target 7, red",
        "Bo is the absolute winner, by 15 red pips to 7",
        "Bo takes all 50",
        "Ann: −25",
        "Bo: +25",
    ):
        assert words in done.out


def test_a_photo_names_each_hand_with_its_place(daling, saved):
    out = daling("settle", saved(photo_of()), "--players", "Ann,Bo").out
    assert "Found 2 hands" in out
    assert "Bo (hand 2, " in out


def test_a_result_settles_again_under_its_own_rules_unless_flags_override(daling, saved):
    [first] = daling("settle", saved(TYPED), "--json", "--stakes", "1,2,3", "--fee", "1").results
    assert (first["net"], first["fee"]) == ([-6, 5], 1)
    assert daling("settle", saved(json.dumps(first)), "--json").results == [first]
    assert daling("settle", saved(json.dumps(first)), "--json", "--fee", "0").results[0]["net"] == [-6, 6]


def test_a_check_stays_one_until_its_doubts_are_removed(daling, saved):
    done = daling("settle", saved(photo_of()), "--json", "--players", "A,B,C")
    [check] = done.results
    assert (done.status, check["doubts"][0]["code"], "net" in check) == (3, "hand-count", False)
    assert daling("settle", saved(json.dumps(check))).status == 3
    assert daling("settle", saved(json.dumps(check | {"doubts": []})), "--json").results[0]["net"] == [
        -25,
        25,
    ]


def test_the_best_guess_of_a_check_is_a_typed_round(daling, saved):
    guess = daling("settle", saved(photo_of()), "--players", "A,B,C").out.split("typed round:")[1]
    assert daling("settle", saved(guess), "--json").results[0]["net"] == [-25, 25]


def test_players_never_moves_a_typed_name_to_another_hand(daling, saved):
    [result] = daling("settle", saved(TYPED), "--json", "--players", "Bo,Ann").results
    assert ([player["name"] for player in result["players"]], result["net"]) == (["Ann", "Bo"], [-25, 25])


@pytest.mark.parametrize("command", ["settle", "read"])
@pytest.mark.parametrize("content", [b"%PDF-1.7 6:6", b"hello", bytes(range(256))])
def test_a_file_that_is_no_picture_gets_a_plain_message(daling, saved, command, content):
    done = daling(command, saved(content, "notes.jpg"))
    assert (done.status, done.out) == (1, "")
    assert "notes.jpg: This is not a picture" in done.err


def test_a_skipped_line_is_named_on_standard_error_and_in_the_json(daling, saved):
    done = daling("settle", saved("Friday:\n" + TYPED), "--json")
    assert (done.status, done.results[0]["skipped"]) == (0, [{"line": 1, "text": "Friday:"}])
    assert "Line 1 was skipped as a title: “Friday:”" in done.err
    assert daling("settle", saved("# Friday\n" + TYPED)).err == ""


def test_text_in_an_old_code_page_gets_the_advice_to_save_as_utf_8(daling, saved):
    assert (
        "Line 2 is not Unicode" in daling("settle", saved(TYPED.replace("Ann", "Оля").encode("cp1251"))).err
    )


def test_the_bad_file_among_several_is_named(daling, saved):
    done = daling("settle", saved(photo_of(), "a.jpg"), cut := saved(photo_of()[:9000], "b.jpg"))
    assert done.err.startswith(f"{cut}: The photo is damaged or was cut short")


def test_read_lists_and_marks_foreign_dominoes(daling, saved, tmp_path, monkeypatch):
    corners = [[200, 100], [300, 100], [300, 300], [200, 300]]
    found = TileList([], [np.array(corners) + 0.2], (800, 600))
    photo = saved(blank_photo(), "a.jpg")
    assert daling("read", photo, "--json").results[0]["foreign"] == []
    monkeypatch.setattr("daling.cli.photos.examine_tiles", lambda *_: found)
    assert daling("read", photo, "--json").results[0]["foreign"] == [{"corners": corners}]
    assert "[foreign] at 250, 200" in daling("read", photo, "--annotate", tmp_path).out
    marked = Image.open(tmp_path / "a-marked.jpg").convert("L")
    assert marked.crop((600, 480, 650, 520)).getextrema()[0] < 40  # the label's black ground


def test_a_photo_with_no_tiles_is_a_check(daling, saved):
    done = daling("settle", saved(blank_photo()))
    assert done.status == 3
    assert "No face-up" in done.out


def test_read_lists_tiles_in_full_size_pixels(daling, saved):
    image = Image.open(io.BytesIO(photo_of()))
    image.resize((image.width * 3, image.height * 3)).save(large := saved(b"", "large.jpg"))
    small, big = daling("read", saved(photo_of()), large, "--json").results
    assert (big["width"], big["height"], len(big["tiles"])) == (image.width * 3, image.height * 3, 14)
    lefts = [min(x for tile in result["tiles"] for x, _ in tile["corners"]) for result in (small, big)]
    assert lefts[1] == pytest.approx(3 * lefts[0], abs=30)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_in_a_batch_each_bad_line_or_file_gets_its_own_error(daling, saved, tmp_path, encoding):
    lines = "{broken\n" + LINE + "\n" + "[" * 1_100_000 + "\n" + LINE.replace("6:5", "6:7") + LINE.strip()
    game = saved(lines.replace("\n", "\r\n").encode(encoding), "game")
    done = daling("settle", "--each", game, tmp_path / "absent", "--json", saved(blank_photo()), tmp_path)
    assert [result["status"] for result in done.results] == [
        "error",
        "settled",
        "error",
        "error",
        "settled",
        "error",
        "check",
        "error",
    ]
    assert done.results[3]["source"].endswith("game:5")
    assert done.status == 1


def test_json_over_several_lines_is_one_round_even_in_a_batch(daling, saved):
    assert daling("settle", "--each", saved(json.dumps(json.loads(LINE), indent=1)), "--json").results[0][
        "net"
    ] == [-25, 25]


@pytest.mark.parametrize("name", ["game", "game.jsonl"])
@pytest.mark.parametrize(
    ("game", "statuses"),
    [
        (f"# Friday\n```json\n{LINE}// later\n{LINE}```", ["settled", "settled"]),
        (f"[{LINE.strip()}, 7, {LINE.strip()}]", ["settled", "error", "settled"]),
        (f"[\n{LINE.strip()},\n{LINE}]", ["settled", "settled"]),
        (f"[[1, 2]]\n{LINE}", ["error", "settled"]),
        ("[]", ["error"]),
    ],
    ids=["comments", "list", "list over lines", "a list among lines", "empty list"],
)
def test_a_batch_may_have_comments_or_be_a_json_list(daling, saved, name, game, statuses):
    results = daling("settle", "--each", saved(game, name), "--json").results
    assert [result["status"] for result in results] == statuses


def test_json_lines_stream_in_constant_memory(saved):
    game = saved(LINE * 10_000)
    tracemalloc.start()
    count = sum(1 for _ in read_input(str(game), each=True))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 10_000
    assert peak < game.stat().st_size / 20


def test_limits_on_a_round_are_refused(daling, saved):
    assert "12 photos" in daling("settle", *["absent.jpg"] * 13).err
    assert "1 MB" in daling("settle", saved(TYPED + "#" * 1_000_000)).err
    assert "--each" in daling("settle", saved(TYPED), saved(TYPED)).err


@pytest.mark.parametrize(
    "flags", [["--stakes", "1,2"], ["--fee", "-1"], ["--players", "Ann,Ann"], ["--absolute-tie", "x"]]
)
def test_wrong_usage_exits_with_2(daling, saved, flags):
    assert daling("settle", saved(TYPED), *flags).status == 2


@pytest.mark.parametrize("command", [[], ["serve"], ["settle"], ["read"], ["split"]])
def test_every_help_has_an_example(daling, command):
    assert "example" in daling(*command, "--help").out


def test_annotating_overwrites_nothing_and_keeps_no_location(daling, saved, tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8825)[1] = "N"
    Image.open(io.BytesIO(photo_of())).save(
        photo := tmp_path / "a.jpg", exif=exif, xmp=b"<GPSLatitude/>", comment=b"GPS"
    )
    twin = saved(photo.read_bytes(), "a-marked.jpg")
    assert (
        daling("settle", "--each", photo, photo, twin, "--annotate", tmp_path, "--players", "Оля,陳").status
        == 0
    )
    assert twin.read_bytes() == photo.read_bytes()
    results = set(tmp_path.iterdir()) - {photo, twin}
    assert len(results) == 3
    for result in results:
        assert not {"exif", "xmp", "comment"} & Image.open(result).info.keys()


@pytest.mark.parametrize("content", [lambda: TYPED.encode("utf-16"), photo_of], ids=["typed", "photo"])
def test_standard_input_is_read(content):
    done = subprocess.run(
        [*COMMAND, "settle", "-", "--json"], input=content(), capture_output=True, check=True
    )
    assert json.loads(done.stdout)["net"] == [-25, 25]


def test_a_typed_round_loads_no_vision_or_web_library(saved):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "settle", saved(TYPED)],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "scorer" in loaded
    assert not loaded & {"numpy", "cv2", "PIL", "onnxruntime", "streamlit", "starlette", "jinja2", "torch"}


@posix_only
@pytest.mark.parametrize(
    ("stop", "status"),
    [(lambda run: run.stdout.close(), 141), (lambda run: run.send_signal(signal.SIGINT), 130)],
)
def test_a_closed_pipe_or_ctrl_c_ends_quietly(saved, stop, status):
    run = subprocess.Popen(
        [*COMMAND, "settle", "--each", saved(LINE * 5000), "--json"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    run.stdout.readline()
    stop(run)
    assert (run.communicate()[1], run.returncode) == (b"", status)


@posix_only
def test_a_batch_shows_progress_on_a_terminal_only(saved):
    import termios

    arguments = [*COMMAND, "settle", "--each", saved(TYPED), saved(TYPED), "--json"]
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    done = subprocess.run(arguments, stdout=subprocess.PIPE, stderr=terminal, check=True)
    assert b"0/2" in os.read(screen, 4096)
    assert len(done.stdout.splitlines()) == 2
    assert subprocess.run(arguments, capture_output=True, check=True).stderr == b""


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory from /proc")
def test_a_200_megapixel_jpeg_settles_in_under_a_gigabyte(saved):
    image = Image.open(io.BytesIO(photo_of()))
    size = (16320, 12240) if image.width > image.height else (12240, 16320)
    image.resize(size, Image.Resampling.NEAREST).save(huge := saved(b"", "huge.jpg"))
    script = (
        "import sys; from daling.cli import main; main(sys.argv[1:]); print(open('/proc/self/status').read())"
    )
    out = subprocess.run(
        [sys.executable, "-c", script, "settle", huge], capture_output=True, text=True, check=True
    ).stdout
    assert "takes all 50" in out
    assert int(out.split("VmHWM:")[1].split()[0]) < 1_000_000
