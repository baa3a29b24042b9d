"""How an evening ended. To finish one is to start the next game, so nothing more is stored."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words, signed
from daling.ledger import games, results
from daling.score import damage, standings
from daling.views.score import Account, account


@dataclass(frozen=True)
class Evening(Account):
    title: str
    headline: str  # who won
    best_round: str  # empty if nobody ever gained
    payments: list[str]  # who pays whom, and then who has paid
    warnings: list[str]  # of rounds that do not count yet
    summary: str  # all of it as plain text, for a chat


def last_evening(db: Connection, words: Words) -> Evening | None:
    """People settle up after they finish, so it stays in view until the next evening has a round."""
    last = None if games.load_game(db).rounds else games.last_played(db)
    return evening(db, words, last) if last else None


def evening(db: Connection, words: Words, game_id: int | None = None) -> Evening:
    base = account(db, words, game_id)
    game, names = base.game, base.names
    headline = words("evening.level")
    if winners := [one for one in base.balances if one.leads]:
        headline = words(
            "evening.wins" if len(winners) == 1 else "evening.share",
            name=words.listing([one.name for one in winners]),
            chips=signed(winners[0].chips),
        )
    best_round = ""
    if best := results.best_round(db, game):
        best_round = words(
            "evening.best_round", name=names[best.player], chips=signed(best.chips), number=best.number
        )
    payments = [one.in_words("score.pays", names, words) for one in base.debts.due]
    # Without these, what is left would not add up to the balances.
    payments += [one.in_words("paying.paid", names, words) for one in base.debts.paid.values()]
    warnings = [notice.text for notice in damage.open_notices(db, words, game.id)]
    warnings += [base.unrecorded] if base.unrecorded else []
    title = f"{standings.title_of(game)} · {words('score.rounds', count=results.counting(db, game))}"
    parts = [
        [f"{words('app.title')} · {title}", headline],
        [f"{one.name} {signed(one.chips)}" for one in base.balances],
        [best_round] if best_round else [],
        [words("score.settle_up"), *payments] if payments else [],
    ]
    return Evening(
        **vars(base),
        title=title,
        headline=headline,
        best_round=best_round,
        payments=payments,
        warnings=warnings,
        summary="\n\n".join("\n".join(lines) for lines in parts if lines),
    )
