"""What is owed after a round has changed. Nobody tells the app when chips move, so it covers each case."""

from dataclasses import dataclass

from daling.language import Words
from daling.ledger.codec import Chips, Event, State
from daling.ledger.rounds import change
from daling.score.transfers import Transfer, fewest_transfers, with_house


@dataclass(frozen=True)
class Owed:
    condition: str  # such as "If the chips moved as first recorded"
    moved: Chips  # by which a person can tell whether that is so
    transfers: list[Transfer]


def owed_against(earlier: list[State], due: Chips, words: Words) -> list[Owed]:
    """One entry for each different way in which the chips may lie."""
    cases: dict[frozenset[object], Owed] = {}
    corrections = 0
    for state in earlier:
        corrections += state.event is Event.CORRECTED
        moved = {player: amount for player, amount in state.chips.items() if amount}
        condition = words(f"owed.{state.event.value}", number=corrections)
        transfers = fewest_transfers(change(moved, due))
        cases.setdefault(frozenset(with_house(moved).items()), Owed(condition, moved, transfers))
    return list(cases.values())
