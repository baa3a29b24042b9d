"""The geometry of the page's pictures: pips, marks on a photo, and the chart."""

from typing import NamedTuple

import cv2
import numpy as np

from daling.ledger.rounds import Chips
from daling.sheet import Piece, Sheet, Snapshot
from scorer import Tile

# A tile is 40 by 96. These are one half's pips, measured from its own end.
_LEFT, _MIDDLE, _RIGHT = 12, 20, 28
_ROWS = (11, 25, 39)
_HALVES = {
    1: [(_MIDDLE, 13)],
    2: [(_LEFT, 11), (_RIGHT, 11)],
    3: list(zip((_LEFT, _MIDDLE, _RIGHT), _ROWS, strict=True)),
    4: [(x, y) for x in (_LEFT, _RIGHT) for y in (11, 27)],
    5: [(_MIDDLE, 24), *((x, y) for x in (_LEFT, _RIGHT) for y in (11, 37))],
    6: [(x, y) for x in (_LEFT, _RIGHT) for y in _ROWS],
}

CHART_WIDTH, CHART_HEIGHT = 250, 170
_LABEL_HEIGHT = 14
# A name on a photo, in per cent of the photo's width on a phone.
_NAME_WIDTH, _NAME_HEIGHT = 30, 6.5


def pips(tile: Tile) -> list[tuple[int, int, bool]]:
    """Each pip's x, y and whether it is red."""

    def half(count: int) -> list[tuple[int, int, bool]]:
        return [(x, y, count in (1, 4) or (tile.low == 6 and x == _LEFT)) for x, y in _HALVES[count]]

    return half(tile.high) + [(40 - x, 96 - y, red) for x, y, red in half(tile.low)]


class Mark(NamedTuple):
    outline: str  # SVG points
    left: float  # where its label goes, in per cent of the photo
    top: float
    window: str  # an SVG viewBox that shows it close up


def mark(pieces: list[Piece], number: int, photo: Snapshot) -> Mark | None:
    """An outline round those of the pieces that lie in one photo."""
    corners = np.array(
        [piece.corners for piece in pieces if piece.corners and piece.photo == number], np.float32
    )
    if not len(corners):
        return None
    middles = corners.mean(axis=1, keepdims=True)
    hull = cv2.convexHull((middles + (corners - middles) * 1.2).reshape(-1, 2))[:, 0]
    low, high = hull.min(axis=0), hull.max(axis=0)
    middle, reach = (low + high) / 2, (high - low).max() * 0.6
    # The label touches the outline above its middle, or it could seem to name a neighbour.
    x, heights = float(middle[0]), np.linspace(low[1], middle[1], 20).tolist()
    edge = next((y for y in heights if cv2.pointPolygonTest(hull, (x, y), False) >= 0), low[1])
    top = max(edge - photo.width * 0.02, photo.width * 0.03)
    return Mark(
        outline=" ".join(f"{x:.0f},{y:.0f}" for x, y in hull),
        left=round(min(max(x / photo.width * 100, 0), 100), 1),
        top=round(float(top) / photo.height * 100, 1),
        window=f"{middle[0] - reach:.0f} {middle[1] - reach:.0f} {2 * reach:.0f} {2 * reach:.0f}",
    )


def named_marks(sheet: Sheet, number: int, photo: Snapshot) -> dict[int, Mark]:
    """The marks of the hands in one photo. A name that would hide another moves down its own hand."""
    found = [(hand, one) for hand in range(len(sheet.owners)) if (one := mark(sheet.at(hand), number, photo))]
    marks: dict[int, Mark] = {}
    for hand, one in sorted(found, key=lambda entry: entry[1].top):
        above = [other.top for other in marks.values() if abs(other.left - one.left) < _NAME_WIDTH]
        clear = max(above) + _NAME_HEIGHT * photo.width / photo.height if above else 0
        marks[hand] = one._replace(top=round(max(one.top, clear), 1))
    return dict(sorted(marks.items()))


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
