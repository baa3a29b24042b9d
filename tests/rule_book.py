"""Rounds worked out straight from the rules, with none of the product's code."""

from collections import Counter
from itertools import product


def winners(table, hands):
    """The seat of the absolute winner, and of each stake's taker. None is nobody."""

    def red(tiles):
        return sum(6 if tile == (6, 6) else sum(half for half in tile if half in (1, 4)) for tile in tiles)

    def total(tiles):
        return sum(map(sum, tiles))

    def matches(group):
        readings = product(*([3, 6] if tile in ((4, 2), (2, 1)) else [sum(tile)] for tile in group))
        return total(table) % 10 in {sum(reading) % 10 for reading in readings}

    def best(entries):
        pips = {
            seat: red(tiles) if red(table) >= 4 else total(tiles) - red(tiles)
            for seat, tiles in entries.items()
        }
        top = [seat for seat in pips if pips[seat] == max(pips.values())]
        return top[0] if len(top) == 1 else None

    absolute = best(
        {seat: [*hand[0], *hand[1], *hand[2]] for seat, hand in enumerate(hands) if all(map(matches, hand))}
    )
    if absolute is not None:
        return absolute, [absolute] * 3
    return None, [
        best({seat: hand[size] for seat, hand in enumerate(hands) if matches(hand[size])})
        for size in range(3)
    ]


def worked_out(table, hands, names, stakes=(3, 7, 15)):
    """Each player's chips."""
    chips = Counter()
    for stake, winner in zip(stakes, winners(table, hands)[1], strict=True):
        for name in names if winner is not None else ():
            chips[name] -= stake
            chips[names[winner]] += stake
    return chips


def halves(played):
    def plain(tiles):
        return [(tile.high, tile.low) for tile in tiles]

    return plain(played.table), [list(map(plain, player.groups)) for player in played.players]
