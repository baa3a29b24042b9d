"""A round as it lies on the table. One that exists is legal."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from typing import Literal

from scorer.errors import IllegalRoundError, excerpt
from scorer.tiles import Colour, Tile

Group = tuple[Tile, ...]

TABLE_SIZE = 2
GROUP_SIZES = (1, 2, 3)
HAND_SIZE = sum(GROUP_SIZES)
FEWEST_PLAYERS, MOST_PLAYERS = 2, 5
MOST_CHIPS = 1_000_000_000
_RED_PIPS_FOR_A_RED_GAME = 4


def target_of(table: Iterable[Tile]) -> int:
    return sum(tile.pips for tile in table) % 10


def colour_of(table: Iterable[Tile]) -> Colour:
    return "red" if sum(tile.red_pips for tile in table) >= _RED_PIPS_FOR_A_RED_GAME else "black"


def is_hand(groups: Iterable[Sized]) -> bool:
    """Whether these are groups of 1, 2 and 3, in any order."""
    return tuple(sorted(len(group) for group in groups)) == GROUP_SIZES


def is_hand_count(count: int, players: int | None = None) -> bool:
    """Whether so many hands make a round: one for each player, where their number is known."""
    return FEWEST_PLAYERS <= count <= MOST_PLAYERS and players in (None, count)


def extra_copies(tiles: Iterable[Tile]) -> list[int]:
    """The positions of those tiles that come after one set has run out of their face."""
    seen = Counter[Tile]()
    extras = []
    for position, tile in enumerate(tiles):
        seen[tile] += 1
        if seen[tile] > tile.copies:
            extras.append(position)
    return extras


def repeated_hands(hands: Sequence[Iterable[Tile]]) -> list[int]:
    """The positions of whole hands with the same tiles as an earlier one.

    That can be legal, since a set holds some faces twice, but is more likely one hand photographed twice.
    """
    faces = [sorted(hand) for hand in hands]
    return [seat for seat, hand in enumerate(faces) if len(hand) == HAND_SIZE and hand in faces[:seat]]


class ExtraCopyError(IllegalRoundError):
    """A face appears more often than one set allows. `seat` is None for the table."""

    def __init__(self, owner: str, seat: int | None, tile: Tile) -> None:
        extra, held = ("second", "one") if tile.copies == 1 else ("third", "two")
        super().__init__(f"{owner} has a {extra} [{tile}], but a set holds {held}.")
        self.seat = seat


@dataclass(frozen=True)
class HouseRules:
    """What a table may agree on: the stakes, an absolute winner's fee, and what follows their tie."""

    stakes: tuple[int, ...] = (3, 7, 15)
    fee: int = 0
    absolute_tie: Literal["groups", "keep"] = "groups"

    def __post_init__(self) -> None:
        object.__setattr__(self, "stakes", tuple(self.stakes))
        if len(self.stakes) != len(GROUP_SIZES) or not all(
            _is_chips(stake) and stake > 0 for stake in self.stakes
        ):
            raise IllegalRoundError(
                f"The stakes must be three whole numbers from 1 to {MOST_CHIPS:,}, such as 3,7,15."
            )
        if not _is_chips(self.fee):
            raise IllegalRoundError(f"The fee must be a whole number from 0 to {MOST_CHIPS:,}.")
        if self.absolute_tie not in ("groups", "keep"):
            raise IllegalRoundError("The rule for an absolute tie must be “groups” or “keep”.")


def _is_chips(value: object) -> bool:
    return type(value) is int and 0 <= value <= MOST_CHIPS


def is_name(text: str) -> bool:
    """Whether the text shows something, on one line, and cannot steer a terminal."""
    return bool(text.strip()) and not any(
        unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in text
    )


@dataclass(frozen=True)
class Player:
    """A name and a hand. The groups may be given in any order, and are kept smallest first."""

    name: str
    groups: tuple[Group, ...]

    def __post_init__(self) -> None:
        if not is_name(self.name):
            raise IllegalRoundError(f"{excerpt(self.name)} cannot be a name: use one line of visible text.")
        if not is_hand(self.groups):
            sizes = [len(group) for group in self.groups]
            found = f"groups of {', '.join(map(str, sizes[:8]))} tiles" if sizes else "no tiles"
            raise IllegalRoundError(
                f"{self.name} has {found}, but a hand is three groups, of 1, 2 and 3 tiles."
            )
        object.__setattr__(self, "groups", tuple(sorted((tuple(group) for group in self.groups), key=len)))

    @property
    def tiles(self) -> Group:
        return tuple(tile for group in self.groups for tile in group)


def default_name(seat: int) -> str:
    return f"Player {seat + 1}"


@dataclass(frozen=True)
class Round:
    """The table pair, the players in seating order, and the house rules that they play under."""

    table: Group
    players: tuple[Player, ...]
    house_rules: HouseRules = HouseRules()

    def __post_init__(self) -> None:
        object.__setattr__(self, "table", tuple(self.table))
        object.__setattr__(self, "players", tuple(self.players))
        if len(self.table) != TABLE_SIZE:
            raise IllegalRoundError(f"The table needs 2 tiles, but has {len(self.table)}.")
        names = [player.name for player in self.players]
        if not is_hand_count(len(names)):
            who = f" ({', '.join(names[:8])})" if names else ""
            raise IllegalRoundError(f"A round takes 2 to 5 players, but this has {len(names)}{who}.")
        for name in names:
            if names.count(name) > 1:
                raise IllegalRoundError(f"Two players are called {name}: give each a name of their own.")
        self._check_copies()

    def _check_copies(self) -> None:
        held: list[tuple[str, int | None, Tile]] = [("The table", None, tile) for tile in self.table]
        for seat, player in enumerate(self.players):
            held += [(player.name, seat, tile) for tile in player.tiles]
        if extras := extra_copies(tile for _, _, tile in held):
            raise ExtraCopyError(*held[extras[0]])

    @property
    def target(self) -> int:
        return target_of(self.table)

    @property
    def colour(self) -> Colour:
        return colour_of(self.table)
