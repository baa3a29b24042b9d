"""The chart of balances, round by round."""

from typing import NamedTuple

from daling.ledger.codec import Chips

CHART_WIDTH, CHART_HEIGHT = 250, 170
_LABEL_HEIGHT = 14


class Line(NamedTuple):
    player: int
    points: str
    end: float
    label: float  # the height of its name, clear of the others


class Chart(NamedTuple):
    lines: list[Line]
    levels: dict[int, float]  # heights of the lowest balance, zero and the highest


def chart(history: dict[int, Chips]) -> Chart:
    """Balances by round number as lines. Each is named at its end, so none depends on its colour."""
    amounts = [amount for balances in history.values() for amount in balances.values()]
    low, high, last = min(amounts), max(amounts), max(history)

    def height(amount: int) -> float:
        return round((high - amount) / max(high - low, 1) * CHART_HEIGHT, 1)

    lines, label = list[Line](), -float(_LABEL_HEIGHT)
    for player, final in sorted(history[last].items(), key=lambda entry: -entry[1]):
        points = " ".join(
            f"{number / last * CHART_WIDTH:.1f},{height(balances[player])}"
            for number, balances in history.items()
        )
        room_below = CHART_HEIGHT - _LABEL_HEIGHT * (len(history[last]) - len(lines) - 1)
        label = max(min(height(final), room_below), label + _LABEL_HEIGHT)
        lines.append(Line(player, points, height(final), label))
    return Chart(
        lines,
        {
            amount: height(amount)
            for amount in (low, 0, high)
            if not amount or abs(height(amount) - height(0)) > _LABEL_HEIGHT
        },
    )
