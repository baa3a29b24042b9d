"""The result card: who gained most, the target, who takes each stake and why, and everyone's chips."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from daling.explain import Explanation
from daling.language import Words, signed
from daling.ledger.codec import Chips, State
from daling.ledger.games import Game, Paying
from daling.ledger.rounds import change
from daling.score.names import names_in
from daling.score.owed import owed_against
from daling.score.transfers import with_house
from daling.sheet import faces
from daling.views.grid import Grid, Row, briefly
from scorer.rounds import GROUP_SIZES, Group, colour_of, target_of
from scorer.settlement import Contest


@dataclass(frozen=True)
class Target:
    tiles: Group
    title: str
    colour: str
    colour_name: str
    values: tuple[int, ...]  # that add up to it
    notes: list[str]


@dataclass(frozen=True)
class Stake:
    title: str
    pot: str
    why: str
    taker: Row | None = None
    tiles: Group = ()
    values: tuple[int, ...] = ()  # what the taker's tiles count
    tied: list[Row] = field(default_factory=list)  # everyone who matched, where nobody takes it


@dataclass(frozen=True)
class Gain:
    row: Row
    chips: int
    total: int | None  # with this round, unless it is of no game yet


@dataclass(frozen=True)
class Payments:
    """What is owed after a correction, if the chips moved as `condition` says."""

    condition: str
    moved: str
    lines: list[str]


@dataclass(frozen=True)
class Card:
    grid: Grid
    caption: str
    headline: str
    figure: str  # the best gain, which ends the headline
    summary: str
    is_absolute: bool
    is_void: bool
    target: Target | None
    stakes: list[Stake]
    gains: list[Gain]  # the largest first
    total_label: str
    payments: list[Payments]


def card_of(
    grid: Grid,
    words: Words,
    status: str,
    totals: Chips | None = None,
    payments: Sequence[Payments] = (),
    is_void: bool = False,
    is_latest: bool = True,
    reminder: str = "",
) -> Card:
    """For a grid that has chips. `status` says which round it is, and whether it counts."""
    gains = [
        Gain(row, row.net or 0, totals.get(row.player, 0) if totals is not None and row.player else None)
        for row in sorted(grid.rows, key=lambda row: -(row.net or 0))
    ]
    explanation = grid.explanation
    is_absolute = bool(explanation and explanation.settlement.kind == "absolute")
    headline, figure = (explanation.pickups()[0], "") if explanation and is_absolute else _lead(gains, words)
    return Card(
        grid,
        caption=f"{status} · {reminder or words('draft.found', count=len(grid.rows))}",
        headline=headline,
        figure=figure,
        summary=_summary(explanation) if explanation else words("result.as_stored"),
        is_absolute=is_absolute,
        is_void=is_void,
        target=target_from(faces(grid.sheet.table), words),
        stakes=[_stake(grid.rows, explanation, size) for size in GROUP_SIZES] if explanation else [],
        gains=gains,
        total_label=words("card.total" if is_latest else "card.total_then"),
        payments=list(payments),
    )


def target_from(pair: Group, words: Words) -> Target | None:
    if not pair:
        return None
    colour, red_pips = colour_of(pair), sum(tile.red_pips for tile in pair)
    notes = [words(f"card.why_{colour}", pips=words("pips.red", count=red_pips))]
    if wild := [str(tile) for tile in pair if len(tile.values) > 1]:
        notes.append(words("card.as_printed", tiles=words.listing(wild), count=len(wild)))
    title, values = words("card.target", target=target_of(pair)), tuple(tile.pips for tile in pair)
    return Target(pair, title, colour, words(f"card.{colour}"), values, notes)


def payments_from(game: Game, earlier: list[State], due: Chips, words: Words) -> list[Payments]:
    """What follows for a round that has stood in the `earlier` states, and now pays `due`."""
    names = names_in(game, words)
    brief = dict(zip(names, briefly(list(names.values())), strict=True))

    def listed(chips: Chips) -> str:
        return ", ".join(f"{brief[party]} {signed(one)}" for party, one in with_house(chips).items())

    if earlier and game.paying is Paying.SCORE:  # No chips have moved, so nobody pays.
        changed = {player: chips for player, chips in change(earlier[-1].chips, due).items() if chips}
        return [Payments(words("owed.score"), "", [listed(changed) or words("result.no_difference")])]
    return [
        Payments(
            case.condition,
            listed(case.moved),
            [one.in_words("score.pays", brief, words) for one in case.transfers]
            or [words("result.no_difference")],
        )
        for case in owed_against(earlier, due, words)
    ]


def _lead(gains: list[Gain], words: Words) -> tuple[str, str]:
    best = gains[0].chips
    if best <= 0:
        return words("card.nobody_gains"), ""
    names = briefly([gain.row.name.text for gain in gains])
    leaders = [name for name, gain in zip(names, gains, strict=True) if gain.chips == best]
    key = "card.wins_most" if len(leaders) == 1 else "card.win_most"
    return words(key, names=words.listing(leaders)), signed(best)


def _summary(explanation: Explanation) -> str:
    if explanation.settlement.kind == "absolute":
        return " ".join([*explanation.reasons(), *explanation.pickups()[1:]])  # and any fee
    return " ".join(explanation.reasons()[:2])


def _stake(rows: list[Row], explanation: Explanation, size: int) -> Stake:
    settlement, words = explanation.settlement, explanation.words
    contest, taker = settlement.groups[size - 1], settlement.takers[size - 1]
    title, pot = words(f"group.{size}"), words("card.chips", count=contest.chips * len(rows))
    if taker is not None:
        tiles, showing = faces(rows[taker].cells[size - 1].pieces), contest.showings[taker]
        why = words("card.with_the_rest") if settlement.kind == "absolute" else _why(contest, explanation)
        why = " · ".join([why, *explanation.wild_counts(tiles, showing)])
        return Stake(title, pot, why, rows[taker], tiles, showing.values)
    back = words("card.each_back", count=contest.chips)
    if settlement.kind == "absolute-tie" and settlement.round.house_rules.absolute_tie == "keep":
        return Stake(title, back, words("absolute.keep"))
    if not contest.matched:
        return Stake(title, back, words("card.no_match"))
    most = contest.showings[contest.leaders[0]].colour_pips
    why = words(
        "card.tie" if contest.leaders == contest.matched else "card.best_tie", pips=explanation.pips(most)
    )
    by_pips = sorted(contest.matched, key=lambda seat: seat not in contest.leaders)
    return Stake(title, back, why, tied=[rows[seat] for seat in by_pips])


def _why(contest: Contest, explanation: Explanation) -> str:
    words = explanation.words
    counts = [showing.colour_pips for showing in contest.showings]
    taker, *rivals = sorted(contest.matched, key=lambda seat: -counts[seat])
    if not rivals:
        return words("card.only_match")
    pips, others = explanation.pips(counts[taker]), [str(counts[seat]) for seat in rivals]
    if len(rivals) == 1:
        return words("card.beats_one", pips=pips, name=explanation.names[rivals[0]], other=others[0])
    return words("card.more_pips", pips=pips, others=words.listing(others))
