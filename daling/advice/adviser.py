"""The adviser, for any tiles that a player picks: the table's two, and then their own six."""

from collections.abc import Iterable
from dataclasses import dataclass

from daling.advice.practice import Ranked, ranking_of
from scorer import HouseRules, Tile
from scorer.rounds import HAND_SIZE, TABLE_SIZE, Group, extra_copies

_PICKS = TABLE_SIZE + HAND_SIZE


@dataclass(frozen=True)
class Adviser:
    picked: Group
    opponents: int
    rules: HouseRules

    @classmethod
    def of(cls, tiles: Iterable[Tile], opponents: int, rules: HouseRules) -> "Adviser":
        """Leaves out what no deal could hold."""
        listed = list(tiles)
        extras = extra_copies(listed)
        possible = tuple(tile for place, tile in enumerate(listed) if place not in extras)
        return cls(possible[:_PICKS], opponents, rules)

    @property
    def table(self) -> Group:
        return self.picked[:TABLE_SIZE]

    @property
    def tiles(self) -> Group:
        return self.picked[TABLE_SIZE:]

    @property
    def is_complete(self) -> bool:
        return len(self.picked) == _PICKS

    @property
    def request(self) -> str:
        """The key of the sentence that asks for the next tile."""
        return "ask.enter_table" if len(self.picked) < TABLE_SIZE else "adviser.pick_hand"

    def has_another(self, face: Tile) -> bool:
        return self.picked.count(face) < face.copies

    @property
    def ranking(self) -> list[Ranked]:
        return ranking_of(self.table, self.tiles, self.opponents, self.rules)
