"""Renders the pages' sample photo into the file that its argument names."""

import sys
from pathlib import Path

import numpy as np

from scorer import parse_round
from vision.training.render.rounds import Conditions, Table

ROUND = parse_round("""
table: 6:6 3:2
4:3 / 6:5 5:1 / 1:1 6:3 3:3
5:2 / 6:6 4:1 / 2:2 2:2 5:4
6:1 / 4:2 4:4 / 5:5 3:1 6:2
""")
_SEED = 8


def render_sample() -> bytes:
    return (
        Table(np.random.default_rng(_SEED), Conditions(3, "black", "seated", "even", 20), ROUND)
        .photograph()
        .jpeg
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(render_sample())
