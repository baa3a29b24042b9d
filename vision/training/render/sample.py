"""Renders the pages' sample photos, one for each rule, into the folder that its argument names."""

import sys
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from scorer import parse_round
from vision.training.render.rounds import Conditions, Table

ROUNDS = {
    "absolute": """table: 6:6 3:2
        4:3 / 6:5 5:1 / 1:1 6:3 3:3
        5:2 / 6:6 4:1 / 2:2 2:2 5:4
        6:1 / 4:2 4:4 / 5:5 3:1 6:2""",
    "groups": """table: 5:5 4:3
        5:4 / 2:1 6:5 / 4:1 4:4 2:2
        5:2 / 3:3 5:1 / 3:1 6:4 4:2
        6:1 / 3:1 6:1 / 2:2 6:2 4:4
        6:4 / 1:1 3:2 / 5:1 6:3 1:1""",
    "wild": """table: 3:1 3:3
        4:1 / 3:3 5:1 / 3:2 1:1 4:2
        6:2 / 2:1 2:2 / 1:1 4:3 6:5
        2:2 / 6:5 6:1 / 6:4 5:1 3:1
        5:5 / 6:3 6:1 / 5:5 6:6 4:4""",
    "tie": """table: 4:4 5:3
        6:3 / 2:2 1:1 / 6:5 4:1 6:4
        5:2 / 4:3 3:1 / 5:5 6:2 4:4
        5:1 / 5:5 5:1 / 3:2 6:1 6:6
        6:5 / 3:3 6:4 / 3:1 4:2 5:4""",
    "absolute-tie": """table: 4:4 5:4
        4:3 / 6:5 5:1 / 1:1 6:3 3:3
        5:2 / 6:5 5:1 / 1:1 6:4 3:2
        5:5 / 6:6 2:2 / 6:2 5:3 3:1""",
}
_SEED, _SEED_OF_THE_TILES = 5, 8  # a ring of hands, and a set with large pips
_FELT = (70, 140, 105)


def render_sample(name: str) -> bytes:
    played = parse_round(ROUNDS[name])
    conditions = Conditions(len(played.players), "black", "seated", "even", 20)
    tiles = Table(np.random.default_rng(_SEED_OF_THE_TILES), conditions, played).set
    table = Table(np.random.default_rng(_SEED), conditions, played, tiles)
    table.cloth, table.has_stakes = np.full((64, 64, 3), _FELT, np.uint8), True
    photo = Image.open(BytesIO(table.photograph(table.aim(heading=0)).jpeg))
    photo.save(smaller := BytesIO(), "JPEG", quality=70)
    return smaller.getvalue()


if __name__ == "__main__":
    for name in ROUNDS:
        Path(sys.argv[1], f"{name}.jpg").write_bytes(render_sample(name))
