"""Where the pips of a drawn tile go."""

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


def pips(tile: Tile) -> list[tuple[int, int, bool]]:
    """Each pip's x, y and whether it is red."""

    def half(count: int) -> list[tuple[int, int, bool]]:
        return [(x, y, count in (1, 4) or (tile.low == 6 and x == _LEFT)) for x, y in _HALVES[count]]

    return half(tile.high) + [(40 - x, 96 - y, red) for x, y, red in half(tile.low)]
