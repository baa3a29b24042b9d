"""Who is ahead, over all games or over one."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import results
from daling.ledger.codec import Chips
from daling.ledger.games import Game, Heading
from daling.ledger.results import Tally
from daling.score.balances import balances_after
from daling.score.names import names_in


@dataclass(frozen=True)
class Standing:
    name: str
    chips: int
    rounds: int
    stakes: int
    absolutes: int
    games: int


@dataclass(frozen=True)
class Standings:
    rows: list[Standing]  # most chips first
    guessed_stakes: int  # taken by hands whose owner nobody confirmed, and so in no row
    has_unnamed: bool  # whether players were left out for having no name


def all_time(tallies: list[Tally]) -> Standings:
    by_name = defaultdict[str, list[Tally]](list)
    for tally in tallies:
        by_name[tally.name].append(tally)
    unnamed = by_name.pop("", [])
    return _standings(by_name, has_unnamed=bool(unnamed))


def of_game(db: Connection, game: Game, words: Words) -> Standings:
    names = names_in(game, words)
    return _standings({names[one.player]: [one] for one in results.tallies(db, game.id)}, has_unnamed=False)


def _standings(by_name: dict[str, list[Tally]], has_unnamed: bool) -> Standings:
    rows = [
        Standing(
            name,
            chips=sum(one.chips for one in tallies),
            rounds=sum(one.rounds for one in tallies),
            stakes=sum(one.stakes for one in tallies),
            absolutes=sum(one.absolutes for one in tallies),
            games=len(tallies),
        )
        for name, tallies in by_name.items()
    ]
    guessed = sum(one.guessed_stakes for tallies in by_name.values() for one in tallies)
    return Standings(sorted(rows, key=lambda row: (-row.chips, row.name)), guessed, has_unnamed)


def chips_by_game(tallies: list[Tally], points: int) -> dict[int, dict[str, int]]:
    """Everyone's chips so far, after evenly spread numbers of games."""
    by_game = defaultdict[int, dict[str, int]](dict)
    for tally in tallies:
        by_game[tally.game][tally.name] = tally.chips
    wanted, totals = _spread(len(by_game), points), Counter[str]()
    history: dict[int, dict[str, int]] = {0: {}}
    for number, chips in enumerate(by_game.values(), 1):
        totals.update(chips)
        if number in wanted:
            history[number] = dict(totals)
    return history


def chips_by_round(db: Connection, game: Game, points: int) -> dict[int, Chips]:
    """The balances after evenly spread numbers of rounds."""
    return balances_after(db, game, _spread(game.rounds, points))


def _spread(last: int, points: int) -> list[int]:
    return sorted({round(last * step / points) for step in range(points + 1)})


def title_of(game: Game | Heading) -> str:
    started = game.started[:16].replace("T", " ")
    return f"{game.name} · {started[:10]}" if game.name else started
