"""Every hand of a round, with its name, colour and sums: players by groups, as the contest runs."""

import unicodedata
from dataclasses import dataclass

from daling.explain import Explanation
from daling.language import Words
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play.prompts import Matter, Prompt
from daling.play.review import Review
from daling.score.names import names_in
from daling.sheet import Hand, Piece, Sheet
from daling.views.look import NOBODYS_COLOUR, colour_of_number, player_colours
from scorer import Settlement, settle
from scorer.settlement import Showing

_MOST_LETTERS = 14  # of a name in a sentence or on a photo


@dataclass(frozen=True)
class Cell:
    pieces: list[Piece]
    showing: Showing | None  # its sum, match and pips, once there is a result
    taken: int  # the chips that this group takes, its own stake among them, or 0


@dataclass(frozen=True)
class Name:
    text: str
    colour: str


@dataclass(frozen=True)
class Row:
    hand: Hand
    player: int | None
    name: Name  # of whoever has these chips
    label: Name  # beside the tiles: "Hand 2", where nothing says that they are this player's
    net: int | None
    cells: list[Cell]

    @property
    def is_named(self) -> bool:
        return self.label == self.name


@dataclass(frozen=True)
class Grid:
    sheet: Sheet
    rows: list[Row]
    explanation: Explanation | None


def draft_grid(review: Review, words: Words, prompt: Prompt | None = None) -> Grid:
    """While there is a `prompt` it shows no chips, or somebody would pay them."""
    sheet, settlement = review.sheet, None if prompt else review.settlement
    asks_for_seats = review.proposes_seats and prompt is not None and prompt.matter is Matter.OWNER
    sure = [review.is_seated or asks_for_seats or not review.is_guessed(hand) for hand in sheet.hands]
    net = settlement.net if settlement else [None] * len(sheet.hands)
    return _grid(sheet, review.game, list(zip(review.owners, sure, net, strict=True)), settlement, words)


def round_grid(recorded: Recorded, game: Game, words: Words) -> Grid:
    """The chips are those that were stored. A new calculation explains them only if it agrees."""
    sheet = recorded.sheet
    worked_out = settle(sheet.to_round(recorded.rules))
    settlement = worked_out if worked_out.net == tuple(recorded.net.values()) else None
    takers = worked_out.takers
    seats: list[tuple[int | None, bool, int | None]] = [
        (owner, sheet.camera is not None or seat in takers or not sheet.hands[seat].guessed, net)
        for seat, (owner, net) in enumerate(recorded.net.items())
    ]
    return _grid(sheet, game, seats, settlement, words)


def _grid(
    sheet: Sheet,
    game: Game,
    seats: list[tuple[int | None, bool, int | None]],
    settlement: Settlement | None,
    words: Words,
) -> Grid:
    """`seats` has each hand's owner, whether that is sure enough to stand beside it, and their chips."""
    names, colours, rows = names_in(game, words), player_colours(game), []
    for seat, (hand, (owner, sure, net)) in enumerate(zip(sheet.hands, seats, strict=True)):
        name = numbered = Name(words("app.hand", number=seat + 1), NOBODYS_COLOUR)
        if owner is not None:
            name = Name(names[owner], colours[owner])
        elif not game.members:
            name = Name(words("app.player", number=seat + 1), colour_of_number(seat + 1))
        rows.append(Row(hand, owner, name, name if sure else numbered, net, _cells(hand, seat, settlement)))
    brief = briefly([row.label.text for row in rows])
    return Grid(sheet, rows, Explanation(settlement, brief, words) if settlement else None)


def _cells(hand: Hand, seat: int, settlement: Settlement | None) -> list[Cell]:
    if not settlement:
        return [Cell(group, None, 0) for group in hand.groups]
    players = len(settlement.net)
    return [
        Cell(group, contest.showings[seat], contest.chips * players if taker == seat else 0)
        for group, contest, taker in zip(hand.groups, settlement.groups, settlement.takers, strict=True)
    ]


def briefly(names: list[str]) -> list[str]:
    """Short enough for a sentence, except for any that would then look like another."""
    short = [_shortened(name) for name in names]
    return [one if short.count(one) == 1 else name for one, name in zip(short, names, strict=True)]


def letters(text: str) -> int:
    """Its width, in which a Chinese character counts two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" or letter in "WM" else 1 for letter in text)


def _shortened(name: str) -> str:
    while letters(name) > _MOST_LETTERS:
        name = name.removesuffix("…")[:-1].rstrip() + "…"
    return name
