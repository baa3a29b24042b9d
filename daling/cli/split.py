"""`daling split`: the ways to split six tiles, best first."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence

from daling.cli.arguments import rules_given
from scorer import HouseRules, RoundError, advise
from scorer.advice import Advice
from scorer.rounds import Group, colour_of, target_of
from scorer.spelling import parse_tiles, spell

_SPLITS_SHOWN = 8


def run(options: Namespace) -> int:
    rules = HouseRules(**rules_given(options))
    try:
        table = parse_tiles(options.table)
        ranking = advise(table, parse_tiles(" ".join(options.tiles)), options.against, rules)
    except RoundError as error:
        if options.json:
            print(json.dumps({"status": "error", "message": str(error)}))
        else:
            print(f"daling split: {error}", file=sys.stderr)
        return 1
    if options.json:
        splits = [_to_json(advice) for advice in ranking]
        print(json.dumps({"target": target_of(table), "colour": colour_of(table), "splits": splits}))
    else:
        print("\n".join(_for_people(table, options.against, ranking)))
    return 0


def _to_json(advice: Advice) -> dict[str, object]:
    groups = [list(map(str, group)) for group in advice.groups]
    return {"groups": groups, "expected": round(advice.expected, 2)}


def _for_people(table: Group, opponents: int, ranking: Sequence[Advice]) -> list[str]:
    against = "1 opponent" if opponents == 1 else f"{opponents} opponents"
    lines = [f"Table {spell(table)}. Target {target_of(table)}, {colour_of(table)}. Against {against}."]
    if not any(any(advice.matches) for advice in ranking):
        return [*lines, f"No group can match, so every split averages {_chips(ranking[0])} chips."]
    lines += ["", f"{'chips':>7}  {'split':34}chance of taking each stake"]
    for advice in ranking[:_SPLITS_SHOWN]:
        chances = [
            f"{chance:.0%}" if matches else "no match"
            for chance, matches in zip(advice.chances, advice.matches, strict=True)
        ]
        lines.append(f"{_chips(advice):>7}  {' '.join(map(spell, advice.groups))}  {' / '.join(chances)}")
    if rest := ranking[_SPLITS_SHOWN:]:
        lines.append(f"{len(rest)} more, down to {_chips(rest[-1])}. --json lists them all.")
    return [*lines, "", "Chips are averages a round, if opponents match the largest stakes that they can."]


def _chips(advice: Advice) -> str:
    return f"{advice.expected:+z.1f}".replace("-", "−")
