"""One game's score: the balances, what is left to pay, and the history."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import drafts, games, people, rounds
from daling.ledger.codec import Chips
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.score import damage, standings
from daling.score.balances import balances_in
from daling.score.debts import Debts, debts_in
from daling.score.names import names_in
from daling.score.transfers import HOUSE, Party, with_house
from daling.views.look import player_colours

ROUNDS_A_PAGE = 10
_CHART_POINTS = 40
_HOUSE_COLOUR = "#8b8f98"


@dataclass(frozen=True)
class Balance:
    name: str
    colour: str
    chips: int
    leads: bool


@dataclass(frozen=True)
class Account:
    """Who has won what in a game, and who pays whom."""

    game: Game
    is_current: bool
    names: dict[Party, str]
    balances: list[Balance]  # most chips first, and the house last
    debts: Debts
    parties: list[Party]  # those who may have paid or been paid
    unrecorded: str  # a warning, if any of its rounds is still open


@dataclass(frozen=True)
class Score(Account):
    damage: list[damage.Notice]
    by_round: dict[int, Chips]  # the balances after evenly spread rounds
    history: list[Recorded]  # a page of it, the latest first
    older: int  # the last round of the page before, or 0 if there is none
    newer: int


def account(db: Connection, words: Words, game_id: int | None = None) -> Account:
    """Of that game, or the current one."""
    game = games.load_game(db, game_id)
    names, colours, chips = names_in(game, words), player_colours(game), balances_in(db, game)
    most = max(chips.values(), default=0)
    balances = [
        Balance(names[player], colours[player], amount, leads=amount == most > 0)
        for player, amount in sorted(chips.items(), key=lambda entry: -entry[1])
    ]
    if fees := with_house(chips).get(HOUSE):
        balances.append(Balance(names[HOUSE], _HOUSE_COLOUR, fees, leads=False))
    with_a_past = people.with_a_past(db, game)
    parties = [party for party in with_house(chips) if party in with_a_past or party is HOUSE]
    still_open = sum(draft.game == game.id and not draft.corrects for draft in drafts.open_drafts(db))
    unrecorded = words("evening.unrecorded", count=still_open) if still_open else ""
    is_current = game.id == games.load_game(db).id
    return Account(game, is_current, names, balances, debts_in(db, game), parties, unrecorded)


def score(db: Connection, words: Words, game_id: int | None = None, last_round: int | None = None) -> Score:
    base = account(db, words, game_id)
    game = base.game
    last = min(last_round or game.rounds, game.rounds)
    return Score(
        **vars(base),
        damage=damage.open_notices(db, words, game.id),
        by_round=standings.chips_by_round(db, game, _CHART_POINTS),
        history=list(rounds.rounds_between(db, game, last - ROUNDS_A_PAGE + 1, last))[::-1],
        older=max(last - ROUNDS_A_PAGE, 0),
        newer=last + ROUNDS_A_PAGE if last < game.rounds else 0,
    )
