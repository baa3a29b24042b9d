"""What versions 1.0.0 and 1.1.0 promised. Later ones may add to any of it, and take nothing away.

fixtures/release-1.1/ holds a dataset as that version wrote it, and the files of a folder that it taught.
"""

import inspect
import re
import shutil
from pathlib import Path

import pytest

import scorer
import vision
from daling.cli.arguments import parse_arguments
from tests.examples import ROUND, TYPED, photo_of, tiles_of
from tests.serving import Server, request

RELEASED = Path(__file__).parent / "fixtures/release-1.1"

# Parameters in order. One with a default ends in "=".
SIGNATURES = {
    (scorer, "DoubtfulRoundError"): "message document",
    (scorer, "HouseRules"): "stakes= fee= absolute_tie=",
    (scorer, "Player"): "name groups",
    (scorer, "Round"): "table players house_rules=",
    (scorer, "Settlement"): "round kind absolute groups takers net fee",
    (scorer, "Tile"): "high low",
    (scorer, "advise"): "table tiles opponents= house_rules=",
    (scorer, "format_round"): "played",
    (scorer, "parse_round"): "typed",
    (scorer, "settle"): "played",
    (scorer, "to_json"): "settlement",
    (vision, "Doubt"): "code message tiles= photo= point=",
    (vision, "PhotoError"): "cause message",
    (vision, "Reading"): "tiles table hands loose places clockwise doubts",
    (vision, "Recogniser"): "models=",
    (vision, "SeenTile"): "tile corners photo red_pips confidence doubtful alternatives",
    (vision, "read_round"): "photos",
    (vision, "read_tiles"): "photo",
}
SETTLED = "source status table players target colour kind net fee doubts house_rules absolute stakes"


def has_keys(document, keys):
    return set(keys.split()) <= document.keys()


@pytest.mark.parametrize(("package", "name"), SIGNATURES, ids=[name for _, name in SIGNATURES])
def test_a_released_call_still_fits(package, name):
    parameters = inspect.signature(getattr(package, name)).parameters.values()
    now = [one.name + "=" * (one.default is not one.empty) for one in parameters]
    released = SIGNATURES[package, name].split()
    assert name in package.__all__
    assert all(new in (old, old + "=") for old, new in zip(released, now[: len(released)], strict=True))
    assert all(added.endswith("=") for added in now[len(released) :])


def test_the_errors_keep_their_bases():
    for name in ("NotationError", "IllegalRoundError", "DoubtfulRoundError"):
        assert name in scorer.__all__
        assert issubclass(getattr(scorer, name), scorer.RoundError)
    assert issubclass(scorer.RoundError, ValueError)
    with pytest.raises(ValueError) as refused:
        vision.read_tiles(b"%PDF")
    assert (type(refused.value), refused.value.cause) == (vision.PhotoError, "not-a-picture")


def test_the_released_attributes_keep_their_meaning():
    wild = scorer.Tile(2, 4)
    assert (wild.pips, wild.red_pips, wild.copies, wild.values, wild.pips_of("black")) == (6, 4, 1, (6, 3), 2)
    result = scorer.settle(ROUND)
    assert (result.round.target, result.round.colour, len(result.round.players[0].tiles)) == (7, "red", 6)
    contest = result.absolute
    assert (contest.chips, contest.matched, contest.leaders, contest.winner) == (25, (0, 1), (1,), 1)
    showing = result.groups[1].showings[1]
    assert (showing.values, showing.matches, showing.colour_pips) == ((12, 5), True, 11)
    rules = scorer.HouseRules(fee=1)
    reading = vision.read_round(photo_of())
    assert scorer.settle(reading.to_round(names=["A", "B"], house_rules=rules)).net == (-25, 24)
    with pytest.raises(scorer.DoubtfulRoundError) as doubted:
        reading.to_round(["A", "B", "C"])
    assert doubted.value.document["status"] == "check"


@pytest.mark.parametrize("command", [[], ["serve"]])
def test_serve_keeps_its_flags(command):
    options = parse_arguments([*command, "--port", "8600", "--lan", "--data", "games", "--no-browser"])
    assert (options.command, options.port, options.lan, options.no_browser) == ("serve", 8600, True, True)
    assert options.data == Path("games")


def test_settle_keeps_its_flags_and_keys(daling, saved, tmp_path):
    rules = ["--stakes", "1,2,3", "--fee", "1", "--absolute-tie", "keep"]
    inputs = [saved(TYPED), saved(photo_of(), "table.jpg")]
    done = daling("settle", *inputs, "--each", "--json", "--players", "A,B", "--annotate", tmp_path, *rules)
    assert done.status == 0
    assert (tmp_path / "table-marked.jpg").exists()
    for result in done.results:
        assert has_keys(result, SETTLED)
        assert (result["status"], result["kind"], result["net"], result["fee"]) == (
            "settled",
            "absolute",
            [-6, 5],
            1,
        )
        assert result["house_rules"] == {"stakes": [1, 2, 3], "fee": 1, "absolute_tie": "keep"}
        assert has_keys(result["players"][0], "name groups")
        for contest in (result["absolute"], *result["stakes"]):
            assert has_keys(contest, "chips values matched colour_pips taker")
    _, of_the_photo = done.results
    assert (of_the_photo["hands"], len(of_the_photo["places"])) == (2, 2)


def test_a_check_keeps_its_keys_and_status(daling, saved):
    done = daling("settle", saved(photo_of()), "--json", "--players", "A,B,C")
    [result] = done.results
    assert (done.status, result["status"], "net" in result) == (3, "check", False)
    assert has_keys(result, "source doubts house_rules table players hands places")
    assert ("hand-count", True) in [(doubt["code"], bool(doubt["message"])) for doubt in result["doubts"]]


def test_read_keeps_its_flags_and_keys(daling, saved, tmp_path):
    done = daling("read", saved(photo_of(), "table.jpg"), "--json", "--annotate", tmp_path)
    [result] = done.results
    assert (done.status, result["status"], (tmp_path / "table-marked.jpg").exists()) == (0, "read", True)
    assert has_keys(result, "source width height tiles foreign")
    assert has_keys(result["tiles"][0], "tile corners red_pips confidence doubtful")


@pytest.mark.parametrize("command", ["settle", "read"])
def test_errors_keep_their_keys_and_statuses(daling, saved, command):
    done = daling(command, saved("table: 6:6"), "--json")
    assert (done.status, done.results[0]["status"]) == (1, "error")
    assert has_keys(done.results[0], "source message")
    assert daling(command).status == 2


def test_an_error_outranks_a_check(daling, saved):
    inputs = [saved(photo_of(), "table.jpg"), saved("table: 6:6")]
    assert daling("settle", "--each", "--players", "A,B,C", *inputs).status == 1


def test_the_version_is_printed(daling):
    done = daling("--version")
    assert (done.status, bool(re.fullmatch(r"daling \d+\.\d+\.\d+\n", done.out))) == (0, True)


def test_a_released_key_and_its_link_still_admit(tmp_path):
    key = "0123456789abcdef" * 2
    (tmp_path / "lan-key").write_text(key)
    with Server(tmp_path, "--lan") as server:
        welcome = request(server.port, "GET", f"/?key={key}")
        assert welcome.status == 303
        for cookie in (welcome.getheader("set-cookie").split(";")[0], f"daling-key={key}"):
            assert request(server.port, "GET", "/api/export/1.csv", headers={"Cookie": cookie}).status == 200
        assert request(server.port, "GET", "/api/export/1.csv").status == 403


@pytest.mark.parametrize(
    "line",
    [
        "serve --lan --address 127.0.0.1 --https --dataset set --models mine",
        "serve --public-url https://table.example",
        "settle a.jpg --models mine",
        "read a.jpg --models mine",
        "watch 0 --players A,B --json --models mine --stakes 1,2,3 --fee 1 --absolute-tie keep",
        "split 4:3 --table 6:6 --against 2 --json --stakes 1,2,3 --fee 1 --absolute-tie keep",
        "export --data games --format jsonl",
        "export --format csv",
        "label a.jpg b.jpg --out set --models mine",
        "collect --data games --out set",
        "measure set --json --sheet sheet.png --models mine",
        "learn set --out mine --steps 5 --models start",
    ],
)
def test_each_command_keeps_its_flags(line):
    options = parse_arguments(line.split())
    assert options.command == line.split()[0]
    assert all(
        getattr(options, flag.replace("-", "_"), "in the rules") for flag in re.findall(r"--(\S+)", line)
    )


def test_advice_keeps_its_attributes_and_keys(daling):
    best = scorer.advise(ROUND.table, ROUND.players[0].tiles, opponents=2)[0]
    assert (best.matches, best.colour_pips, len(best.chances)) == ((True,) * 3, (4, 1, 2), 3)
    assert (best.is_split(best.groups), round(best.expected)) == (True, 45)
    [result] = daling("split", "4:3 6:5 5:1 1:1 6:3 3:3", "--table", "6:6 3:2", "--json").results
    assert has_keys(result, "target colour splits")
    assert has_keys(result["splits"][0], "groups expected")


def test_a_released_dataset_is_measured_whole_and_can_be_added_to(daling, saved, tmp_path):
    dataset = shutil.copytree(RELEASED / "dataset", tmp_path / "set")
    [result] = daling("measure", dataset, "--json").results
    assert has_keys(result, "status found doubted wrong missed extra silent contact_sheet confusion failures")
    assert (result["photos"], result["tiles"], result["right"]) == (2, 28, 28)
    assert daling("label", saved(photo_of(), "new.jpg"), "--out", dataset).status == 0
    assert daling("measure", dataset, "--json").results[0]["tiles"] == 42


def test_a_released_taught_folder_reads_a_round():
    recogniser = vision.Recogniser(RELEASED / "taught")
    assert tiles_of(recogniser.read_round(photo_of()).to_round()) == tiles_of(ROUND)
    assert len(recogniser.read_tiles(photo_of())) == 14
    with pytest.raises(vision.ModelsError):
        vision.Recogniser(RELEASED / "dataset")
