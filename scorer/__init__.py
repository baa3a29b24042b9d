"""The game of Da Ling: tiles, rounds, house rules, settlement, notation and advice."""

from scorer.advice import advise
from scorer.errors import DoubtfulRoundError, IllegalRoundError, NotationError, RoundError
from scorer.json_notation import to_json
from scorer.notation import parse_round
from scorer.rounds import HouseRules, Player, Round
from scorer.settlement import Settlement, settle
from scorer.text_notation import format_round
from scorer.tiles import Tile

__all__ = [
    "DoubtfulRoundError",
    "HouseRules",
    "IllegalRoundError",
    "NotationError",
    "Player",
    "Round",
    "RoundError",
    "Settlement",
    "Tile",
    "advise",
    "format_round",
    "parse_round",
    "settle",
    "to_json",
]
