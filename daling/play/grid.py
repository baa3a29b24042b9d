"""A result at a glance: players by groups, since that is how the contest runs."""

from dataclasses import dataclass

from daling.explain import Explanation
from daling.language import Words
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play.review import Review
from daling.score.names import names_in
from daling.sheet import Hand, Piece
from scorer import Settlement, settle
from scorer.settlement import Showing


@dataclass(frozen=True)
class Cell:
    pieces: list[Piece]
    showing: Showing | None  # its sum, match and pips, once there is a result
    taken: int  # the chips that this group takes, its own stake among them, or 0


@dataclass(frozen=True)
class Row:
    hand: Hand
    name: str
    guessed: bool
    net: int | None
    cells: list[Cell]

    @property
    def gained(self) -> bool:
        """Taking a small stake and losing a large one is no win."""
        return self.net is not None and self.net > 0


@dataclass(frozen=True)
class Grid:
    table: list[Piece]
    rows: list[Row]
    explanation: Explanation | None

    @property
    def has_chips(self) -> bool:
        return any(row.net is not None for row in self.rows)


def draft_grid(review: Review, words: Words) -> Grid:
    names, settlement = names_in(review.game, words), review.settlement
    stand_in = "app.hand" if review.game.members else "app.player"
    rows = []
    for seat, (hand, owner) in enumerate(zip(review.sheet.hands, review.owners, strict=True)):
        name = words(stand_in, number=seat + 1) if owner is None else names[owner]
        guessed = owner is not None and review.is_guessed(hand)
        rows.append(_row(hand, seat, name, guessed, settlement.net[seat] if settlement else None, settlement))
    return _grid(review.sheet.table, rows, settlement, words)


def round_grid(recorded: Recorded, game: Game, words: Words) -> Grid:
    """The chips are those that were stored. A new calculation explains them only if it agrees."""
    names, sheet = names_in(game, words), recorded.sheet
    worked_out = settle(sheet.to_round(recorded.rules))
    settlement = worked_out if worked_out.net == tuple(recorded.net.values()) else None
    rows = [
        _row(sheet.hands[seat], seat, names[owner], sheet.hands[seat].guessed, net, settlement)
        for seat, (owner, net) in enumerate(recorded.net.items())
    ]
    return _grid(sheet.table, rows, settlement, words)


def _grid(table: list[Piece], rows: list[Row], settlement: Settlement | None, words: Words) -> Grid:
    names = [words("result.guessed", name=row.name) if row.guessed else row.name for row in rows]
    return Grid(table, rows, Explanation(settlement, names, words) if settlement else None)


def _row(
    hand: Hand, seat: int, name: str, guessed: bool, net: int | None, settlement: Settlement | None
) -> Row:
    if not settlement:
        return Row(hand, name, guessed, net, [Cell(group, None, 0) for group in hand.groups])
    played = settlement.round
    cells = [
        Cell(group, contest.showings[seat], contest.chips * len(played.players) if taker == seat else 0)
        for group, contest, taker in zip(hand.groups, settlement.groups, settlement.takers, strict=True)
    ]
    return Row(hand, name, guessed, net, cells)
