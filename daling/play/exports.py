"""A game as CSV for a spreadsheet, or as JSON Lines for `daling settle --each`."""

import csv
import io
import json
from collections.abc import Iterator
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded, rounds_between
from daling.play.names import names_in
from daling.play.transfers import with_house
from scorer import Round, settle, to_json
from scorer.spelling import spell

_COLUMNS = ["round", "recorded", "status", "player", "chips", "table", "one_tile", "two_tiles", "three_tiles"]


def as_json_lines(db: Connection, game: Game) -> str:
    """Voided rounds are left out, so that the lines add up to the balances."""
    lines = []
    for recorded, played in _rounds(db, game):
        if not recorded.voided:
            chips = list(recorded.net.values())  # as stored, whatever a new calculation says
            guessed = [seat for seat, hand in enumerate(recorded.sheet.hands) if hand.guessed]
            result = to_json(settle(played)) | {"net": chips, "fee": -sum(chips), "guessed": guessed}
            document = {"round": recorded.number, "recorded": recorded.recorded, **result}
            lines.append(json.dumps(document, ensure_ascii=False) + "\n")
    return "".join(lines)


def as_csv(db: Connection, game: Game) -> str:
    """A row for each player in each round, and for the house when it takes a fee."""
    names = names_in(game, words_in("en"))
    text = io.StringIO()
    text.write("\ufeff")  # Excel reads UTF-8 only with the mark.
    sheet = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    sheet.writerow(_COLUMNS)
    for recorded, played in _rounds(db, game):
        hands = [list(map(spell, player.groups)) for player in played.players] + [["", "", ""]]
        status = "voided" if recorded.voided else "recorded"
        for (party, chips), hand in zip(with_house(recorded.net).items(), hands, strict=False):
            counted = 0 if recorded.voided else chips
            sheet.writerow(
                [
                    recorded.number,
                    recorded.recorded,
                    status,
                    _as_text(names[party]),
                    counted,
                    spell(played.table),
                    *hand,
                ]
            )
    return text.getvalue()


def _rounds(db: Connection, game: Game) -> Iterator[tuple[Recorded, Round]]:
    names = names_in(game, words_in("en"))
    for recorded in rounds_between(db, game, 1, game.rounds):
        yield recorded, recorded.sheet.to_round(recorded.rules, [names[player] for player in recorded.net])


def _as_text(name: str) -> str:
    """A spreadsheet takes a cell that starts with no letter for a formula, a number or a date."""
    return name if name[0].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"
