"""The screens of one round: while it is checked, and once it is recorded."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import drafts, games, results, rounds
from daling.ledger.codec import Chips
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.ledger.rounds import Recorded
from daling.play import edits, lineup, prompts
from daling.play.actions import Record
from daling.play.latest import latest_round
from daling.play.prompts import Answer, Prompt
from daling.play.review import Review
from daling.sheet import Hand
from daling.views.card import Card, Target, card_of, payments_from, target_from
from daling.views.grid import Grid, draft_grid, round_grid
from scorer.rounds import MOST_PLAYERS


@dataclass(frozen=True)
class DraftView:
    """It has a `prompt` until it has a `card`, so nobody pays on a guess."""

    review: Review
    title: str  # for one that is no ordinary new round
    grid: Grid
    prompt: Prompt | None
    target: Target | None  # as soon as the pair is sure
    card: Card | None
    record: Record | None  # None for a round that is only to be settled
    record_label: str
    discard_label: str
    turn: Answer | None
    add_hand: Answer | None
    other_drafts: int

    @property
    def is_pair_alone(self) -> bool:
        return bool(self.target and self.review.sheet.photos and not self.review.sheet.hands)

    @property
    def takes_photos(self) -> bool:
        return not self.review.corrects

    @property
    def asks_for_another_hand(self) -> bool:
        """While tiles are tapped in, nothing else says that there are more."""
        sheet = self.review.sheet
        return bool(self.add_hand and not (sheet.photos or sheet.gaps() or self.review.corrects))

    @property
    def leads_to_next_round(self) -> bool:
        return bool(self.record and self.card and not self.review.is_past)

    @property
    def has_lineup(self) -> bool:
        return not self.review.anonymous


@dataclass(frozen=True)
class RoundView:
    recorded: Recorded
    game: Game
    card: Card
    warnings: list[str]
    is_current: bool  # its game is the one being played
    newer: Draft | Recorded | None  # the latest round of the game, if it is not this one
    nameless: list[Hand]  # whose players can be named beside their tiles


def draft_view(db: Connection, draft: Draft, words: Words) -> DraftView:
    review = Review.of(db, draft)
    sheet, prompt = review.sheet, prompts.next_prompt(review, words)
    grid = draft_grid(review, words, prompt)
    room = len(sheet.hands) < MOST_PLAYERS
    return DraftView(
        review,
        _title(review, words),
        grid,
        prompt,
        target=target_from(sheet.sure_pair, words),
        card=None if prompt else _draft_card(db, review, grid, words),
        record=None if sheet.casual else Record(draft.id, draft.revision, review.game.revision),
        record_label=_record_label(review, words) if not prompt or review.corrects else words("draft.record"),
        discard_label=words("app.close" if sheet.casual else "draft.discard"),
        turn=Answer(lineup.TurnNames(), words("draft.turn")) if review.is_seated and not prompt else None,
        add_hand=Answer(edits.AddHand(), words("draft.add_hand")) if room else None,
        other_drafts=0 if sheet.casual else len(drafts.open_drafts(db)) - 1,
    )


def _title(review: Review, words: Words) -> str:
    if review.corrects:
        return words("draft.correcting", number=review.corrects.number)
    if review.reenters:
        return words("damage.entering", number=review.reenters.number)
    return words("card.casual") if review.sheet.casual else ""


def _record_label(review: Review, words: Words) -> str:
    if review.corrects:
        return words("draft.save")
    if review.anonymous:  # No photo can tell that a whole hand is out of its frame.
        return words("draft.record_for", count=len(review.sheet.hands))
    has_winners = review.settlement and any(review.settlement.net)
    return words("draft.record_winners" if has_winners else "draft.record")


def _draft_card(db: Connection, review: Review, grid: Grid, words: Words) -> Card:
    game, net, old = review.game, review.net, review.corrects
    number = (old.number if old else review.reenters and review.reenters.number) or game.rounds + 1
    status = _title(review, words) or words("card.not_recorded", number=number)
    if not net:
        return card_of(grid, words, status)
    before = results.chips_between(db, game, 1, number - 1)
    totals = {player: before[player] + chips for player, chips in net.items()}
    payments = payments_from(game, old.states if old else [], net, words)
    reminder = words("card.check_names") if review.unconfirmed_takers and not old else ""
    return card_of(grid, words, status, totals, payments, is_latest=number >= game.rounds, reminder=reminder)


def round_view(db: Connection, recorded: Recorded, words: Words) -> RoundView:
    game = games.load_game(db, recorded.game)
    is_current, latest = game.id == games.load_game(db).id, latest_round(db, game)
    warnings = []
    if again := rounds.recorded_again(db, game, recorded):
        warnings.append(words("result.recorded_again", number=again.number))
    if not is_current:
        warnings.append(words("result.earlier_game", started=game.started[:16].replace("T", " ")))
    unnamed = [member.id for member in game.members if not member.name]
    return RoundView(
        recorded,
        game,
        round_card(recorded, game, results.chips_between(db, game, 1, recorded.number), words),
        warnings,
        is_current,
        newer=latest if latest and latest.id != recorded.id else None,
        nameless=[hand for hand in recorded.sheet.hands if hand.confirmed_owner in unnamed],
    )


def round_card(recorded: Recorded, game: Game, totals: Chips, words: Words) -> Card:
    if recorded.voided:
        status = f"{words('result.round', number=recorded.number)} · {words('result.voided')}"
    else:
        status = f"✓ {words('result.recorded', number=recorded.number)}"
        status += f" · {words('result.corrected')}" * recorded.corrected
    payments = payments_from(game, recorded.states[:-1], recorded.counted, words)
    grid, is_latest = round_grid(recorded, game, words), recorded.number >= game.rounds
    return card_of(grid, words, status, totals, payments, recorded.voided, is_latest)
