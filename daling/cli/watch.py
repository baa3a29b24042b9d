"""Runs `watch`: settles each round of a video or a camera, and prints it as it happens."""

import json
import os
import sys
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
from tqdm import tqdm

from daling.cli.arguments import player_names, rules_given
from daling.cli.outcomes import Outcome, refused, settled
from scorer import DoubtfulRoundError, HouseRules, settle
from vision.internal import (
    Call,
    Camera,
    Photo,
    Sight,
    VideoError,
    VideoFile,
    Watcher,
    load_networks,
    with_unknown_seats,
)

_UNUSABLE, _NEEDS_A_CHECK = 1, 3
_BAR = "{percentage:3.0f}%|{bar}| {n:.0f}/{total:.0f} s [{remaining} left]"


def run(options: Namespace) -> int:
    cv2.setNumThreads(1)  # Thumbnails are too small to share out, and the decoder needs the other cores.
    statuses = set()
    for outcome in _outcomes(options):
        statuses.add(outcome.status)
        with tqdm.external_write_mode():
            _print(outcome, options.json)
    if not statuses:
        print(f"{options.source}: No round of {len(options.players)} hands was seen.", file=sys.stderr)
    return _UNUSABLE if "error" in statuses else _NEEDS_A_CHECK if "check" in statuses else 0


def _outcomes(options: Namespace) -> Iterator[Outcome]:
    source, names, rules = options.source, options.players, HouseRules(**rules_given(options))
    networks = load_networks(options.models, threads=max(1, (os.cpu_count() or 1) // 2))  # The rest decode.
    watcher = Watcher(networks, range(len(names)), seats_from_first_round=True)
    try:
        for sight in _sights(source, watcher):
            if sight.call is Call.CHANGED:
                notice = "The last round's tiles have been moved or added to. Check its result."
                tqdm.write(f"{_clock(sight.time)}: {notice}", file=sys.stderr)
            elif sight.call:
                yield _outcome(source, sight, names, rules)
            if sight.call is Call.UNSEATED and sys.stdin.isatty() and sys.stderr.isatty():
                with tqdm.external_write_mode():
                    _ask_for_seats(watcher, sight, names)
    except VideoError as error:
        yield refused(source, str(error))


def _sights(source: str, watcher: Watcher) -> Iterator[Sight]:
    is_a_camera = source.isdecimal() and len(source) <= 3
    video = Camera(int(source)) if is_a_camera else VideoFile(Path(source))
    if is_a_camera:
        print(f"Watching camera {source}. Ctrl-C stops.", file=sys.stderr)
    hidden = not (video.seconds and sys.stderr.isatty())
    with tqdm(total=video.seconds, disable=hidden, leave=False, bar_format=_BAR) as bar:
        for time, pixels in video.frames():
            bar.update(min(time, video.seconds or 0) - bar.n)
            if watcher.glance(time, pixels):
                yield watcher.look(Photo(pixels))


def _outcome(source: str, sight: Sight, names: Sequence[str], rules: HouseRules) -> Outcome:
    reading = sight.reading
    extras = {"hands": len(reading.hands), "places": list(reading.places), "time": round(sight.time, 2)}
    owners = [names[owner] for owner in sight.owners if owner is not None]
    if len(reading.hands) != len(names):
        owners = list(names)  # which makes the count a doubt
    elif len(owners) != len(names):
        reading, owners = with_unknown_seats(reading), []
    try:
        return settled(source, settle(reading.to_round(owners, rules)), extras)
    except DoubtfulRoundError as doubtful:
        return Outcome(source, doubtful.document | extras)


def _ask_for_seats(watcher: Watcher, sight: Sight, names: Sequence[str]) -> None:
    places = "; ".join(sight.reading.places)
    while True:
        print(f"Whose are the hands {places}? Give their names in that order, or none: ", file=sys.stderr)
        if not (typed := sys.stdin.readline().strip()):
            return
        try:
            given = player_names(typed)
        except ArgumentTypeError:
            given = ()
        if sorted(given) == sorted(names):
            watcher.seat_by_hand([names.index(name) for name in given], sight)
            return
        print(f"Give each of {', '.join(names)} once, with commas between them.", file=sys.stderr)


def _print(outcome: Outcome, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"source": outcome.source, **outcome.document}), flush=True)
    elif outcome.status == "error":
        print(f"{outcome.source}: {outcome.document['message']}", file=sys.stderr)
    else:
        print(f"== {_clock(outcome.document['time'])}\n{outcome.for_people()}\n", flush=True)


def _clock(time: float) -> str:
    minutes, seconds = divmod(int(time), 60)
    return f"{minutes}:{seconds:02}"
