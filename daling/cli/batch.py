"""Runs `settle` and `read` over their inputs, printing each result as it comes."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain

from daling.cli.arguments import rules_given
from daling.cli.inputs import Input, Picture, Typed, Unusable, read_input
from daling.cli.outcomes import Outcome, refused
from daling.cli.typed import settle_typed
from scorer import HouseRules
from scorer.errors import excerpt
from vision import PhotoError
from vision.internal import limits

_UNUSABLE, _NEEDS_A_CHECK = 1, 3


def run(options: Namespace) -> int:
    if options.models:
        from vision.internal import load_networks

        load_networks(options.models)  # so that a bad folder is reported once, and before any result
    is_batch = len(options.inputs) > 1 if options.command == "read" else options.each
    outcomes = _outcomes(options)
    above_the_bar: Callable[[], AbstractContextManager[None]] = nullcontext
    if is_batch and sys.stderr.isatty():
        from tqdm import tqdm

        total = len(options.inputs) if len(options.inputs) > 1 else None
        outcomes = iter(tqdm(outcomes, total=total, unit="", leave=False))
        above_the_bar = tqdm.external_write_mode
    statuses = set()
    for outcome in outcomes:
        statuses.add(outcome.status)
        with above_the_bar():
            _print(outcome, options.json, is_batch)
    return _UNUSABLE if "error" in statuses else _NEEDS_A_CHECK if "check" in statuses else 0


def _print(outcome: Outcome, as_json: bool, titled: bool) -> None:
    for title in outcome.document.get("skipped", ()):
        notice = f"Line {title['line']} was skipped as a title: {excerpt(title['text'])}"
        print(f"{outcome.source}: {notice}", file=sys.stderr)
    if as_json:
        print(json.dumps({"source": outcome.source, **outcome.document}), flush=True)
    elif outcome.status == "error":
        print(f"{outcome.source}: {outcome.document['message']}", file=sys.stderr)
    elif titled:
        print(f"== {outcome.source}\n{outcome.for_people()}\n", flush=True)
    else:
        print(outcome.for_people(), flush=True)


def _outcomes(options: Namespace) -> Iterator[Outcome]:
    if options.command == "read":
        for name in options.inputs:
            yield from (_read(item, options) for item in read_input(name, photo_only=True))
    elif options.each:
        for name in options.inputs:
            yield from (_settle_one(item, options) for item in read_input(name, each=True))
    elif len(options.inputs) == 1:
        yield from (_settle_one(item, options) for item in read_input(options.inputs[0]))
    else:
        yield _settle_several(options.inputs, options)


def _read(item: Input, options: Namespace) -> Outcome:
    if isinstance(item, Unusable):
        return refused(item.source, item.message)
    from daling.cli.photos import read_photo

    assert isinstance(item, Picture)
    return read_photo(item, options.annotate, options.models)


def _settle_one(item: Input, options: Namespace) -> Outcome:
    if isinstance(item, Unusable):
        return refused(item.source, item.message)
    if isinstance(item, Typed):
        return settle_typed(item, options.players, rules_given(options))
    from daling.cli.photos import settle_photos

    return settle_photos(
        [item], 1, options.players, HouseRules(**rules_given(options)), options.annotate, options.models
    )


def _settle_several(names: Sequence[str], options: Namespace) -> Outcome:
    try:
        limits.check_photo_count(len(names))
    except PhotoError as error:
        return refused(names[0], f"{error} For a round in each file, use --each.")
    from daling.cli.photos import settle_photos

    # Lazily, so that only one file is in memory at a time.
    items = chain.from_iterable(map(read_input, names))
    rules = HouseRules(**rules_given(options))
    return settle_photos(items, len(names), options.players, rules, options.annotate, options.models)
