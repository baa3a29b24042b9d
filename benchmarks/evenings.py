"""Scores `daling watch` on rendered evenings: `python -m benchmarks.evenings [--hour] [--seed N]`."""

import json
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

from benchmarks.measuring import resident_megabytes
from scorer import Round, format_round, parse_round
from vision.photos.video import VideoFile
from vision.training.render.encoding import save_video
from vision.training.render.films import Due, Film, Frames, Setting

_FILMS = Path("runs/films")  # They are kept, since making one takes longer than watching it.
_SIZE = (1280, 960)
_EVENINGS = {
    "fixed": Setting(4, "black", _SIZE),
    "fixed, low and noisy": Setting(3, "ivory", _SIZE, tilt=45, noise=5),
    "hand-held": Setting(5, "black", _SIZE, shake=0.03),
    "hand-held, upright": Setting(2, "ivory", _SIZE[::-1], shake=0.05, noise=3),
}
# Small and slow, so that it takes minutes to make and not hours.
_HOUR = Setting(3, "black", (800, 600), rate=2)
_EARLY, _IN_TIME = 0.5, 2  # seconds before and after the last arm has gone


def _evening(film: Film, rng: np.random.Generator, seconds: float, longest_pause: float) -> Frames:
    """Whole rounds, with whatever else happens at a table in between."""
    while film.time < seconds:
        yield from film.round(pause=rng.uniform(0.2, 2), by_group=rng.random() < 0.25)
        yield from film.wait(2.5)
        seat = int(rng.integers(film.setting.players))
        yield from film.rest_an_arm(seat, rng.uniform(0, 5), rng.uniform(0.4, 1), rng.choice([0, 0.1]))
        if rng.random() < 0.3:
            film.light = rng.uniform(0.55, 1.1)
        if rng.random() < 0.2:
            yield from film.block_the_lens(1)
        if rng.random() < 0.2:
            film.nudge(rng.uniform(-0.025, 0.025, 2))
        yield from film.wait(rng.uniform(1, longest_pause))


def _hands(played: Round) -> list[list[list[str]]]:
    return [[sorted(map(str, group)) for group in player.groups] for player in played.players]


def _seating(played: Round, due: Due) -> tuple[str, ...] | None:
    """The name at each of the film's seats, if these are the very tiles that were due."""
    hands, true_hands = _hands(played), _hands(due.round)
    if sorted(played.table) != sorted(due.round.table) or sorted(hands) != sorted(true_hands):
        return None
    return tuple(played.players[hands.index(hand)].name for hand in true_hands)


def _score(name: str, path: Path) -> bool:
    rounds = [
        Due(ready, parse_round(text)) for ready, text in json.loads(path.with_suffix(".json").read_text())
    ]
    names = ",".join("ABCDE"[: len(rounds[0].round.players)])
    command = [sys.executable, "-m", "daling", "watch", str(path), "--players", names, "--json"]
    tally, seen, megabytes, first_seating = Counter[str](), set[Due](), list[float](), None
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as watching:
        for line in watching.stdout or ():
            with suppress(IndexError):  # It has already ended.
                megabytes.append(resident_megabytes(watching.pid))
            result = json.loads(line)
            if result["status"] != "settled":
                tally["check"] += 1
                print(f"{name}: {result.get('time')}: {result.get('doubts') or result}", file=sys.stderr)
                continue
            due = [rounds[0], *(one for one in rounds if one.ready - _EARLY <= result["time"])][-1]
            seating = _seating(parse_round(line), due)
            first_seating = first_seating or seating
            if not seating or seating != first_seating:
                tally["wrong"] += 1
            elif due in seen:
                tally["doubled"] += 1
            else:
                tally["right" if result["time"] - due.ready <= _IN_TIME else "late"] += 1
            seen.add(due)
    tally["missed"] = len(rounds) - len(seen)
    counts = " | ".join(
        str(tally[verdict]) for verdict in ("right", "late", "check", "missed", "doubled", "wrong")
    )
    half = max(1, len(megabytes) // 2)
    memory = f"{max(megabytes[:half], default=0):.0f}, {max(megabytes[half:], default=0):.0f}"
    print(
        f"| {name} | {(VideoFile(path).seconds or 0) / 60:.1f} | {len(rounds)} | {counts} | {memory} |",
        flush=True,
    )
    return tally["right"] == len(rounds) == tally.total()


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument(
        "--hour", action="store_true", help="one evening of an hour, in place of the short ones"
    )
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    evenings, seconds, longest_pause = ({"an hour": _HOUR}, 3600, 200) if options.hour else (_EVENINGS, 70, 3)
    print("| evening | minutes | rounds | right | late | check | missed | doubled | wrong | MB, each half |")
    print("| --- " * 10 + "|")
    passes = []
    for number, (name, setting) in enumerate(evenings.items()):
        seed = options.seed * len(_EVENINGS) + number
        path = _FILMS / f"{'hour' if options.hour else 'evening'}-{seed}.mp4"
        if not path.with_suffix(".json").exists():
            film = Film(seed, setting)
            _FILMS.mkdir(parents=True, exist_ok=True)
            save_video(
                path, _evening(film, np.random.default_rng(seed), seconds, longest_pause), int(setting.rate)
            )
            path.with_suffix(".json").write_text(
                json.dumps([(one.ready, format_round(one.round)) for one in film.due])
            )
        passes.append(_score(name, path))
    return int(not all(passes))


if __name__ == "__main__":
    sys.exit(main())
