"""Tells one deal from the next by its tiles."""

from collections import Counter
from dataclasses import dataclass

from scorer.rounds import HAND_SIZE, Group

# Two shuffles leave about a third of the tiles in the same company.
_LEAST_OVERLAP = 0.75


@dataclass(frozen=True)
class Deal:
    """The tiles of a round, with no names. It need not be whole or legal."""

    table: Group
    hands: tuple[tuple[Group, ...], ...]

    @property
    def tile_count(self) -> int:
        return len(self.table) + sum(len(group) for hand in self.hands for group in hand)

    def is_regrouped_from(self, other: "Deal") -> bool:
        """Whether anyone holds the same whole hand, but has split it otherwise. Other hands may be hidden."""
        before = [sorted(sum(hand, ())) for hand in other.hands]
        new = [sorted(sum(hand, ())) for hand in self.hands if hand not in other.hands]
        return any(tiles in before for tiles in new)

    def resembles(self, other: "Deal | None") -> bool:
        """Whether no shuffle can have come between them, though tiles may be hidden, misread or regrouped."""
        if other is None:
            return False
        hands, others = ([Counter(sum(hand, ())) for hand in deal.hands] for deal in (self, other))
        in_common = [max(((hand & one).total() for one in others), default=0) for hand in hands]
        overlap = sum(in_common) + (Counter(self.table) & Counter(other.table)).total()
        return HAND_SIZE in in_common or overlap >= _LEAST_OVERLAP * self.tile_count > 0
