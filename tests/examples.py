"""Rounds and rendered photos that the tests share."""

from functools import cache
from itertools import count

import numpy as np
from hypothesis import strategies as st

from daling.sheet import Hand, Piece, Sheet
from scorer import HouseRules, Player, Round, parse_round
from scorer.rounds import is_name
from scorer.tiles import FULL_SET
from vision.training.render.layouts import deal, shifted
from vision.training.render.rounds import Conditions, Table
from vision.training.render.scene import shoot

# The first worked example of the rules: Bo wins by 15 red pips to 7.
TYPED = "table: [6:6][3:2]\nAnn: [4:3] [6:5][5:1] [1:1][6:3][3:3]\nBo: [5:2] [6:6][4:1] [2:2][2:2][5:4]\n"
ROUND = parse_round(TYPED)
# Only the middle hand matches everywhere.
ONE_WINNER = parse_round(
    "table: 6:6 3:2\nA: 4:3 / 6:5 5:1 / 1:1 6:3 3:1\nB: 5:2 / 6:6 4:1 / 2:2 2:2 5:4\n"
    "C: 5:5 / 6:4 4:4 / 6:2 5:3 3:3"
)
# Both match everywhere, with 7 red pips each. By group: 4 to 0, 1 to 1, and 2 to 6.
TIED = "table: 4:4 5:4\nA: 4:3 / 6:5 5:1 / 1:1 6:3 3:3\nB: 5:2 / 6:5 5:1 / 1:1 6:4 3:2"


def laid(played=ROUND, layout="lines", tilt=10, material="black", seed=1):
    conditions = Conditions(len(played.players), material, layout, "even", tilt)
    table = Table(np.random.default_rng(seed), conditions, played)
    table.cloth = np.full((64, 64, 3), (40, 120, 70), np.uint8)
    return table


def snap(table, heading=0, subject=None):
    """A photo in good light, with nothing but the tiles on plain felt."""
    return shoot(table.rng, table.aim(subject, heading), table.slabs(), set(), cloth=table.cloth).jpeg


@cache
def photo_of(played=ROUND, layout="lines", heading=0):
    return snap(laid(played, layout), heading)


def photos_by_seat(*seats):
    """The example round as a photo of each of these hands, or of the table pair."""
    table = laid()
    everything, photos = table.placed, []
    for seat in seats:
        part = [one for one in everything if one.seat == seat]
        table.placed = shifted(part, -np.mean([one.centre for one in part], axis=0))
        photos.append(snap(table))
    return photos


def dealt(seed, players=3):
    return deal(np.random.default_rng(seed), players)


def sheet_of(played, owners):
    ids = count()

    def pieces(tiles):
        return [Piece(next(ids), tile) for tile in tiles]

    table = pieces(played.table)
    hands = [
        Hand(seat, [pieces(group) for group in player.groups], owner=owner)
        for seat, (player, owner) in enumerate(zip(played.players, owners, strict=True))
    ]
    return Sheet(table, hands)


def tiles_of(played):
    """A round without its names, or the order of the tiles in a group."""
    return sorted(played.table), [[sorted(group) for group in player.groups] for player in played.players]


@st.composite
def rounds(draw):
    tiles = draw(st.permutations(FULL_SET))
    names = draw(st.lists(st.text(max_size=12).filter(is_name), min_size=2, max_size=5, unique=True))
    hands = [tuple(tiles[2 + 6 * seat : 8 + 6 * seat]) for seat in range(len(names))]
    stakes = st.tuples(*[st.integers(1, 99)] * 3)
    rules = st.builds(HouseRules, stakes, st.integers(0, 5), st.sampled_from(["groups", "keep"]))
    players = [Player(name, (hand[:1], hand[1:3], hand[3:])) for name, hand in zip(names, hands, strict=True)]
    return Round(tiles[:2], players, draw(st.just(HouseRules()) | rules))
