"""Who takes which chips, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import combinations, product
from typing import Literal

from scorer.rounds import HAND_SIZE, Group, Round
from scorer.spelling import spell
from scorer.tiles import Colour

# Each way to split a hand, as the places of the tiles in its three groups.
SPLITS = [
    ((single,), pair, tuple(place for place in range(HAND_SIZE) if place not in (single, *pair)))
    for single in range(HAND_SIZE)
    for pair in combinations(range(HAND_SIZE), 2)
    if single not in pair
]


@dataclass(frozen=True)
class Showing:
    """One player's tiles in a contest: what each counted, and their pips of the game's colour."""

    values: tuple[int, ...]
    matches: bool
    colour_pips: int


@dataclass(frozen=True)
class Contest:
    """Every player's showing, in seating order, for a stake of `chips` from each."""

    chips: int
    showings: tuple[Showing, ...]

    @property
    def matched(self) -> tuple[int, ...]:
        return tuple(seat for seat, showing in enumerate(self.showings) if showing.matches)

    @property
    def leaders(self) -> tuple[int, ...]:
        """The matching seats with the most pips of the game's colour."""
        most = max((self.showings[seat].colour_pips for seat in self.matched), default=0)
        return tuple(seat for seat in self.matched if self.showings[seat].colour_pips == most)

    @property
    def winner(self) -> int | None:
        return self.leaders[0] if len(self.leaders) == 1 else None


@dataclass(frozen=True)
class Settlement:
    """A round's result. `net` follows the players; with `fee` it sums to zero.

    `absolute` is the contest over whole hands and `groups` are the three over single stakes.
    `takers` gives the seat that takes each stake in the end, or None where everybody keeps it.
    """

    round: Round
    kind: Literal["absolute", "groups", "absolute-tie"]
    absolute: Contest
    groups: tuple[Contest, ...]
    takers: tuple[int | None, ...]
    net: tuple[int, ...]
    fee: int

    def _repr_html_(self) -> str:
        """A notebook shows a row for each player, with the groups that take a stake in bold."""
        played, rows = self.round, []
        for seat, player in enumerate(played.players):
            groups = [
                f"<b>{spell(group)}</b>" if taker == seat else spell(group)
                for group, taker in zip(player.groups, self.takers, strict=True)
            ]
            cells = (escape(player.name), *groups, f"{self.net[seat]:+}")
            rows.append(f"<tr><td>{'</td><td>'.join(cells)}</td></tr>")
        stakes = "".join(f"<th>for {stake}</th>" for stake in played.house_rules.stakes)
        caption = f"Table {spell(played.table)}: target {played.target}, {played.colour}"
        heading = f"<tr><th>player</th>{stakes}<th>chips</th></tr>"
        return f"<table><caption>{caption}</caption>{heading}{''.join(rows)}</table>"


def settle(played: Round) -> Settlement:
    """Settle a round under its house rules."""
    rules, seats = played.house_rules, range(len(played.players))
    hands = [
        [_show(group, played.target, played.colour) for group in player.groups] for player in played.players
    ]
    groups = tuple(
        Contest(stake, tuple(hand[size] for hand in hands)) for size, stake in enumerate(rules.stakes)
    )
    absolute = Contest(sum(rules.stakes), tuple(_whole(hand) for hand in hands))

    kind: Literal["absolute", "groups", "absolute-tie"] = "absolute-tie" if absolute.matched else "groups"
    takers, fee = tuple(contest.winner for contest in groups), 0
    if absolute.winner is not None:
        kind, takers, fee = "absolute", (absolute.winner,) * len(groups), rules.fee
    elif absolute.matched and rules.absolute_tie == "keep":
        takers = (None,) * len(groups)

    taken = [(stake, taker) for stake, taker in zip(rules.stakes, takers, strict=True) if taker is not None]
    net = tuple(
        sum(stake * (len(seats) - 1) if seat == taker else -stake for stake, taker in taken)
        - (fee if seat == absolute.winner else 0)
        for seat in seats
    )
    return Settlement(played, kind, absolute, groups, takers, net, fee)


def matching_values(group: Group, target: int) -> tuple[int, ...] | None:
    """A reading of the wild tiles that gives the group the target's last digit, if there is one."""
    return next(
        (values for values in product(*(tile.values for tile in group)) if sum(values) % 10 == target), None
    )


def splits_of(tiles: Group) -> list[tuple[Group, ...]]:
    """The 60 ways to split six tiles. Some are alike where a face comes twice."""
    return [tuple(tuple(tiles[place] for place in group) for group in split) for split in SPLITS]


def _show(group: Group, target: int, colour: Colour) -> Showing:
    values = matching_values(group, target)
    printed = tuple(tile.pips for tile in group)
    return Showing(values or printed, values is not None, sum(tile.pips_of(colour) for tile in group))


def _whole(hand: Sequence[Showing]) -> Showing:
    return Showing(
        tuple(value for showing in hand for value in showing.values),
        all(showing.matches for showing in hand),
        sum(showing.colour_pips for showing in hand),
    )
