"""The 32 Chinese dominoes."""

from dataclasses import dataclass
from typing import Literal

from scorer.errors import IllegalRoundError

Colour = Literal["red", "black"]

_PAIRED_FACES = {(6, 5), (6, 4), (6, 1), (5, 1), (3, 1)}
_WILD_FACES = {(4, 2), (2, 1)}


@dataclass(frozen=True, order=True)
class Tile:
    """A face of the set. The halves may be given in either order."""

    high: int
    low: int

    def __post_init__(self) -> None:
        if not all(type(half) is int and 1 <= half <= 6 for half in (self.high, self.low)):
            raise IllegalRoundError(f"[{self}] is not a tile: each half has 1 to 6 pips.")
        if self.low > self.high:
            high, low = self.low, self.high
            object.__setattr__(self, "high", high)
            object.__setattr__(self, "low", low)

    def __str__(self) -> str:
        return f"{self.high}:{self.low}"

    @property
    def pips(self) -> int:
        return self.high + self.low

    @property
    def red_pips(self) -> int:
        if self.low == 6:
            return 6
        return sum(half for half in (self.high, self.low) if half in (1, 4))

    @property
    def copies(self) -> int:
        """How many tiles with this face one set holds."""
        return 2 if self.high == self.low or (self.high, self.low) in _PAIRED_FACES else 1

    @property
    def values(self) -> tuple[int, ...]:
        """What the tile may count in a hand, its printed value first."""
        if (self.high, self.low) in _WILD_FACES:
            return (self.pips, 9 - self.pips)
        return (self.pips,)

    def pips_of(self, colour: Colour) -> int:
        return self.red_pips if colour == "red" else self.pips - self.red_pips


FACES = tuple(Tile(high, low) for high in range(1, 7) for low in range(1, high + 1))
FULL_SET = tuple(face for face in FACES for _ in range(face.copies))
