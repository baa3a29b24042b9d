"""The command line's grammar and help."""

import argparse
import os
import re
from collections.abc import Callable, Sequence
from glob import glob
from pathlib import Path
from typing import Any

from scorer import HouseRules, RoundError
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, is_name

_EXIT_STATUS = "exit status: 0 done, 1 unusable input, 2 wrong usage, 3 needs a check"


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version  # slow, so only when asked

        print(f"daling {version('daling')}")
        parser.exit()


class _Files(argparse.Action):
    """Expands patterns such as *.jpg, which the shells of Windows leave to the program."""

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: str | None = None
    ) -> None:
        setattr(namespace, self.dest, [file for name in values for file in _expanded(name)])


def _expanded(name: str) -> list[str]:
    if not re.search("[*?]", name) or os.path.lexists(name):
        return [name]
    # On Windows, brackets are only ever part of a name.
    return sorted(glob(name.replace("[", "[[]")), key=str.casefold) or [name]  # noqa: PTH207


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="daling",
        description="Settle a round of Da Ling (打零) from a photo of the table. "
        "With no command, serve the page.",
        epilog="examples:\n  daling --lan\n  daling settle table.jpg --players Ann,Bo",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, epilog: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )

    serve = command(
        "serve", "serve the page that keeps a game's score", "example:\n  daling serve --lan --port 8600"
    )
    serve.add_argument("--port", type=_port, metavar="N", help="default: 8501, or the next free one")
    serve.add_argument("--lan", action="store_true", help="let phones on this network join, with a key")
    serve.add_argument("--https", action="store_true", help="encrypt, with a certificate of the app's own")
    serve.add_argument(
        "--public-url", type=_site, metavar="URL", help="serve behind a TLS proxy at this address, with a key"
    )
    serve.add_argument("--address", metavar="IP", help="with --lan: this machine's address for the QR code")
    serve.add_argument(
        "--data", type=Path, metavar="DIR", help="where games are kept; default: your data folder"
    )
    serve.add_argument(
        "--dataset",
        type=Path,
        metavar="DIR",
        help="for the Inspect page's labels; default: in your data folder",
    )
    serve.add_argument("--no-browser", action="store_true", help="do not open the page")

    settle = command(
        "settle",
        "say who wins a round, and why",
        "examples:\n  daling settle table.jpg --players Ann,Bo\n  daling settle --each --json game.jsonl\n\n"
        "a typed round:\n  table: 6:6 3:2\n  Ann: 4:3 / 6:5 5:1 / 1:1 6:3 3:3\n "
        " Bo: 5:2 / 6:6 4:1 / 2:2 2:2 5:4\n\n" + _EXIT_STATUS,
    )
    settle.add_argument(
        "inputs",
        action=_Files,
        nargs="+",
        metavar="INPUT",
        help="one round's photos, a typed round, or - for standard input",
    )
    settle.add_argument(
        "--each", action="store_true", help="each file, and each line of JSON Lines, is a round"
    )
    settle.add_argument(
        "--players",
        type=player_names,
        default=(),
        metavar="Ann,Bo",
        help="names, clockwise from the bottom or in reading order",
    )
    _add_house_rules(settle)

    read = command(
        "read",
        "list the tiles in any photo",
        "example:\n  daling read --annotate marked *.jpg\n\n" + _EXIT_STATUS,
    )
    read.add_argument(
        "inputs", action=_Files, nargs="+", metavar="PHOTO", help="a photo, or - for standard input"
    )
    for subparser in (settle, read):
        subparser.add_argument("--json", action="store_true", help="print a line of JSON for each result")
        subparser.add_argument(
            "--annotate", type=Path, metavar="DIR", help="save marked-up photos in this folder"
        )

    for subparser in (serve, settle, read):
        _add_models(subparser)

    watch = command(
        "watch",
        "settle each round that a video or a camera shows",
        "examples:\n  daling watch evening.mp4 --players Ann,Bo\n  daling watch 0 --players Ann,Bo\n\n"
        + _EXIT_STATUS,
    )
    watch.add_argument(
        "source", metavar="VIDEO|CAMERA_NUMBER", help="a video file, or 0 for the first camera"
    )
    watch.add_argument(
        "--players",
        type=player_names,
        required=True,
        metavar="Ann,Bo",
        help="names for the first round's hands, as for settle; each then keeps its place at the table",
    )
    watch.add_argument("--json", action="store_true", help="print a line of JSON for each round")
    _add_house_rules(watch)
    _add_models(watch)

    split = command(
        "split",
        "rank the ways to split six tiles, by the chips that they win on average",
        'example:\n  daling split "4:3 6:5 5:1 1:1 6:3 3:3" --table "6:6 3:2" --against 2\n\n'
        "exit status: 0 done, 1 unusable tiles, 2 wrong usage",
    )
    split.add_argument("tiles", nargs="+", metavar="TILES", help="the six tiles of a hand, in any order")
    split.add_argument("--table", required=True, metavar='"6:6 3:2"', help="the two tiles on the table")
    split.add_argument(
        "--against",
        type=int,
        choices=range(1, MOST_PLAYERS),
        default=1,
        metavar="N",
        help="the number of opponents, from 1 to 4; default: 1",
    )
    split.add_argument("--json", action="store_true", help="print every split, as a line of JSON")
    _add_house_rules(split)

    export = command(
        "export",
        "print the rounds of every game",
        "example:\n  daling export > games.csv\n\n"
        "exit status: 0 done, 1 the score file is missing or something in it is damaged, 2 wrong usage",
    )
    export.add_argument(
        "--data", type=Path, metavar="DIR", help="where games are kept; default: your data folder"
    )
    export.add_argument("--format", choices=["csv", "jsonl"], default="csv", help="default: csv")
    export.add_argument("--payments", action="store_true", help="print the payments instead of the rounds")

    _add_teaching_commands(command)

    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = ["serve", *arguments]
    if arguments[0] in ("settle", "read", "label"):
        # Options may stand between the inputs, which only a parser without commands allows.
        return commands.choices[arguments[0]].parse_intermixed_args(
            arguments[1:], argparse.Namespace(command=arguments[0])
        )
    return parser.parse_args(arguments)


def _add_teaching_commands(command: Callable[[str, str, str], argparse.ArgumentParser]) -> None:
    statuses = "\n\nexit status: 0 done, 1 unusable input, 2 wrong usage"
    label = command(
        "label",
        "write photos, and the tiles read in them, as a dataset to correct",
        "example:\n  daling label *.jpg --out my-set" + statuses,
    )
    label.add_argument("inputs", action=_Files, nargs="+", metavar="PHOTO", help="a photo of your tiles")

    collect = command(
        "collect",
        "write the recorded rounds whose photos were kept as a dataset",
        "example:\n  daling collect --out my-set" + statuses,
    )
    collect.add_argument(
        "--data", type=Path, metavar="DIR", help="where games are kept; default: your data folder"
    )
    for subparser in (label, collect):
        subparser.add_argument(
            "--out", type=Path, required=True, metavar="DATASET", help="a folder, new or begun"
        )

    measure = command(
        "measure",
        "score weights on a dataset",
        "example:\n  daling measure my-set --models my-weights" + statuses,
    )
    measure.add_argument("--json", action="store_true", help="print the result as a line of JSON")
    measure.add_argument(
        "--sheet",
        type=Path,
        metavar="FILE",
        help="the picture of the failures; default: DATASET/failures.png",
    )

    learn = command(
        "learn",
        "teach the models your own set; stopped and run again, it resumes",
        "example:\n  daling learn my-set --out my-weights" + statuses,
    )
    learn.add_argument(
        "--out", type=Path, required=True, metavar="MODELS", help="a folder for the new weights"
    )
    learn.add_argument(
        "--steps", type=_steps, default=1200, metavar="N", help="how long to train; default: %(default)s"
    )
    for subparser in (measure, learn):
        subparser.add_argument(
            "dataset", type=Path, metavar="DATASET", help="a folder, its data.yaml, or a zip"
        )
    for subparser in (label, measure, learn):
        _add_models(subparser)


def _add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--models",
        type=Path,
        metavar="MODELS",
        help="a folder of weights to use in place of the shipped ones",
    )


def _add_house_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stakes", type=stakes_in, metavar="3,7,15", help="chips on the groups of 1, 2 and 3 tiles"
    )
    parser.add_argument(
        "--fee", type=fee_in, metavar="N", help="chips that an absolute winner pays the house"
    )
    parser.add_argument(
        "--absolute-tie",
        choices=["groups", "keep"],
        help="after a tie of absolute winners: settle by groups, or keep all stakes",
    )


def rules_given(options: argparse.Namespace) -> dict[str, Any]:
    """The fields of `HouseRules` that flags have set."""
    flags = {"stakes": options.stakes, "fee": options.fee, "absolute_tie": options.absolute_tie}
    return {rule: value for rule, value in flags.items() if value is not None}


def _port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= 65535):
        raise argparse.ArgumentTypeError("a port is a number from 1 to 65535")
    return int(text)


def _steps(text: str) -> int:
    if not 1 <= _number(text) <= 100_000:
        raise argparse.ArgumentTypeError("give a number from 1 to 100000")
    return int(text)


def _site(text: str) -> str:
    """As a browser writes it in an Origin header."""
    site = text.lower().removesuffix("/").removesuffix(":443")
    if not re.fullmatch(r"https://[a-z0-9.-]+(:\d+)?", site):
        raise argparse.ArgumentTypeError(
            "give https:// and a host, with no path, as in https://daling.example.org"
        )
    return site


def player_names(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in re.split("[,，、]", text))
    if not (FEWEST_PLAYERS <= len(set(names)) == len(names) <= MOST_PLAYERS and all(map(is_name, names))):
        raise argparse.ArgumentTypeError("give 2 to 5 different names, with commas between them")
    return names


def stakes_in(text: str) -> tuple[int, ...]:
    return _checked(stakes=tuple(map(_number, text.split(",")))).stakes


def fee_in(text: str) -> int:
    return _checked(fee=_number(text)).fee


def _number(text: str) -> int:
    return int(text) if text.strip().isdecimal() else -1


def _checked(**rules: Any) -> HouseRules:
    try:
        return HouseRules(**rules)
    except RoundError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
