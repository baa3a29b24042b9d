"""Rounds and payments, as CSV for a spreadsheet or as JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from enum import Enum
from sqlite3 import Connection

from daling.language import words_in
from daling.ledger.games import Game
from daling.ledger.payments import payments_in
from daling.ledger.rounds import Recorded, rounds_between
from daling.score.debts import party_of
from daling.score.names import names_in
from daling.score.transfers import with_house
from scorer import Round, settle, to_json
from scorer.json_notation import Json
from scorer.spelling import spell

_UTF_8_MARK = "\ufeff"  # Excel reads UTF-8 only with it.


class Subject(Enum):
    ROUNDS = "rounds"
    PAYMENTS = "payments"


# New columns go at the end, so that whatever reads them by position goes on working.
_COLUMNS = {
    Subject.ROUNDS: [
        *("round", "recorded", "status", "player", "chips", "table", "one_tile", "two_tiles", "three_tiles"),
        *("game", "game_name", "owner", "stake_one", "stake_two", "stake_three", "fee", "absolute_tie"),
    ],
    Subject.PAYMENTS: ["game", "game_name", "paid", "payer", "payee", "chips"],
}


def export(db: Connection, games: Iterable[Game], subject: Subject, kind: str) -> Iterator[str]:
    """The text of a file of that kind, "csv" or "jsonl", a game at a time."""
    if kind == "csv":
        yield _UTF_8_MARK + _csv([_COLUMNS[subject]])
    for game in games:
        if kind == "csv":
            yield _csv(_round_rows(db, game) if subject is Subject.ROUNDS else _payment_rows(db, game))
        else:
            documents = _results(db, game) if subject is Subject.ROUNDS else _payments(db, game)
            yield "".join(json.dumps(document, ensure_ascii=False) + "\n" for document in documents)


def _results(db: Connection, game: Game) -> Iterator[Json]:
    """For `daling settle --each`. Voided rounds are left out, so that the lines add up to the balances."""
    for recorded, played in _rounds(db, game):
        if not recorded.voided:
            chips = list(recorded.net.values())  # as stored, whatever a new calculation says
            guessed = [seat for seat, hand in enumerate(recorded.sheet.hands) if hand.guessed]
            result = to_json(settle(played)) | {"net": chips, "fee": -sum(chips), "guessed": guessed}
            where = {"game": game.id, "game_name": game.name, "round": recorded.number}
            yield {**where, "recorded": recorded.recorded, **result}


def _payments(db: Connection, game: Game) -> Iterator[Json]:
    names = names_in(game, words_in("en"))
    for payment in payments_in(db, game):
        payer, payee = names[party_of(payment.payer)], names[party_of(payment.payee)]
        values = [game.id, game.name, payment.paid, payer, payee, payment.chips]
        yield dict(zip(_COLUMNS[Subject.PAYMENTS], values, strict=True))


def _payment_rows(db: Connection, game: Game) -> Iterator[Iterable[object]]:
    for payment in _payments(db, game):
        yield (payment | {key: _as_text(payment[key]) for key in ("game_name", "payer", "payee")}).values()


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return text.getvalue()


def _round_rows(db: Connection, game: Game) -> Iterator[list[object]]:
    """One for each player in each round, and for the house when it takes a fee."""
    names = names_in(game, words_in("en"))
    for recorded, played in _rounds(db, game):
        hands = [list(map(spell, player.groups)) for player in played.players] + [["", "", ""]]
        which = [recorded.number, recorded.recorded, "voided" if recorded.voided else "recorded"]
        owners = ["guessed" if hand.guessed else "confirmed" for hand in recorded.sheet.hands] + [""]
        rules = [*recorded.rules.stakes, recorded.rules.fee, recorded.rules.absolute_tie]
        for (party, chips), hand, owner in zip(with_house(recorded.net).items(), hands, owners, strict=False):
            share = [_as_text(names[party]), 0 if recorded.voided else chips, spell(played.table), *hand]
            yield [*which, *share, game.id, _as_text(game.name), owner, *rules]


def _rounds(db: Connection, game: Game) -> Iterator[tuple[Recorded, Round]]:
    names = names_in(game, words_in("en"))
    for recorded in rounds_between(db, game, 1, game.rounds):
        yield recorded, recorded.sheet.to_round(recorded.rules, [names[player] for player in recorded.net])


def _as_text(name: str) -> str:
    """A spreadsheet takes a cell that starts with no letter for a formula, a number or a date."""
    is_plain = not name or (name[0].isalpha() and name.upper() not in ("TRUE", "FALSE"))
    return name if is_plain else f"'{name}"
