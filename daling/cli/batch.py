"""Runs `settle` and `read` over their inputs, printing each result as it comes."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from daling.cli.inputs import Input, Picture, Typed, Unusable, read_input
from daling.cli.outcomes import Outcome, refused
from daling.cli.typed import settle_typed
from scorer import HouseRules
from vision import PhotoError
from vision.internal import limits

_UNUSABLE, _NEEDS_A_CHECK = 1, 3


def run(options: Namespace) -> int:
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
        _print(outcome, options.json, is_batch, above_the_bar())
    return _UNUSABLE if "error" in statuses else _NEEDS_A_CHECK if "check" in statuses else 0


def _print(
    outcome: Outcome, as_json: bool, titled: bool, above_the_bar: AbstractContextManager[None]
) -> None:
    with above_the_bar:
        if as_json:
            print(json.dumps({"source": outcome.source, **outcome.document}), flush=True)
        elif outcome.status == "error":
            print(f"{outcome.source}: {outcome.document['message']}", file=sys.stderr)
        else:
            print(
                f"== {outcome.source}\n{outcome.for_people()}\n" if titled else outcome.for_people(),
                flush=True,
            )


def _outcomes(options: Namespace) -> Iterator[Outcome]:
    if options.command == "read":
        yield from (
            _read(item, options) for name in options.inputs for item in read_input(name, photo_only=True)
        )
    elif options.each:
        yield from (
            _settle([item], options) for name in options.inputs for item in read_input(name, each=True)
        )
    else:
        try:
            limits.check_photo_count(len(options.inputs))
        except PhotoError as error:
            yield refused(options.inputs[0], f"{error} For a round in each file, use --each.")
        else:
            yield _settle([item for name in options.inputs for item in read_input(name)], options)


def _read(item: Input, options: Namespace) -> Outcome:
    from daling.cli.photos import read_photo

    assert not isinstance(item, Typed)
    return (
        refused(item.source, item.message)
        if isinstance(item, Unusable)
        else read_photo(item, options.annotate)
    )


def _settle(items: Sequence[Input], options: Namespace) -> Outcome:
    overrides: dict[str, Any] = {
        rule: value
        for rule in ("stakes", "fee", "absolute_tie")
        if (value := getattr(options, rule)) is not None
    }
    for item in items:
        if isinstance(item, Unusable):
            return refused(item.source, item.message)
        if isinstance(item, Typed) and len(items) > 1:
            return refused(item.source, "A typed round comes alone. For a round in each file, use --each.")
        if isinstance(item, Typed):
            return settle_typed(item, options.players, overrides)

    from daling.cli.photos import settle_photos

    pictures = [item for item in items if isinstance(item, Picture)]
    return settle_photos(pictures, options.players, HouseRules(**overrides), options.annotate)
