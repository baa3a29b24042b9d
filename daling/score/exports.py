"""Games as CSV for a spreadsheet, or as JSON Lines for `daling settle --each`."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded, rounds_between
from daling.score.names import names_in
from daling.score.transfers import with_house
from scorer import Round, settle, to_json
from scorer.spelling import spell

_COLUMNS = ["round", "recorded", "status", "player", "chips", "table", "one_tile", "two_tiles", "three_tiles"]
# After the others, so that whatever reads one game's file reads that of all.
_GAME_COLUMNS = ["game", "game_name"]
_UTF_8_MARK = "\ufeff"  # Excel reads UTF-8 only with it.


def as_json_lines(db: Connection, game: Game) -> str:
    """Voided rounds are left out, so that the lines add up to the balances."""
    lines = []
    for recorded, played in _rounds(db, game):
        if not recorded.voided:
            chips = list(recorded.net.values())  # as stored, whatever a new calculation says
            guessed = [seat for seat, hand in enumerate(recorded.sheet.hands) if hand.guessed]
            result = to_json(settle(played)) | {"net": chips, "fee": -sum(chips), "guessed": guessed}
            where = {"game": game.id, "game_name": game.name, "round": recorded.number}
            document = {**where, "recorded": recorded.recorded, **result}
            lines.append(json.dumps(document, ensure_ascii=False) + "\n")
    return "".join(lines)


def as_csv(db: Connection, game: Game) -> str:
    return _UTF_8_MARK + _csv([_COLUMNS, *_rows(db, game)])


def csv_heading_for_all() -> str:
    return _UTF_8_MARK + _csv([_COLUMNS + _GAME_COLUMNS])


def as_csv_among_all(db: Connection, game: Game) -> str:
    """The rows that follow `csv_heading_for_all`."""
    return _csv([*row, game.id, _as_text(game.name)] for row in _rows(db, game))


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _rows(db: Connection, game: Game) -> Iterator[list[object]]:
    """One for each player in each round, and for the house when it takes a fee."""
    names = names_in(game, words_in("en"))
    for recorded, played in _rounds(db, game):
        hands = [list(map(spell, player.groups)) for player in played.players] + [["", "", ""]]
        which = [recorded.number, recorded.recorded, "voided" if recorded.voided else "recorded"]
        for (party, chips), hand in zip(with_house(recorded.net).items(), hands, strict=False):
            counted = 0 if recorded.voided else chips
            yield [*which, _as_text(names[party]), counted, spell(played.table), *hand]


def _rounds(db: Connection, game: Game) -> Iterator[tuple[Recorded, Round]]:
    names = names_in(game, words_in("en"))
    for recorded in rounds_between(db, game, 1, game.rounds):
        yield recorded, recorded.sheet.to_round(recorded.rules, [names[player] for player in recorded.net])


def _as_text(name: str) -> str:
    """A spreadsheet takes a cell that starts with no letter for a formula, a number or a date."""
    is_plain = not name or (name[0].isalpha() and name.upper() not in ("TRUE", "FALSE"))
    return name if is_plain else f"'{name}"
