"""The screens of a round: Play, where one begins, its draft, and the round as recorded."""

from dataclasses import replace
from sqlite3 import Connection

from daling.advice.hints import hints_for
from daling.language import Words
from daling.ledger import drafts, games, rounds
from daling.phone.addresses import place, spell_slot
from daling.phone.views.view import Query, View, of_game, whole
from daling.play import prompts
from daling.play.grid import draft_grid, round_grid
from daling.play.latest import latest_round
from daling.play.review import Review
from daling.score import damage, regulars
from daling.score.balances import balances_in
from daling.score.names import names_in
from daling.score.owed import owed_against


def _just_discarded(db: Connection, query: Query) -> list[str]:
    listed = query.get("discarded", "").split(",")
    return [one.id for one in drafts.discarded_drafts(db) if one.id in listed]


def play(db: Connection, query: Query, words: Words) -> View:
    game = games.load_game(db)
    opened, discarded = drafts.open_drafts(db), drafts.discarded_drafts(db)
    corrected = {one.corrects for one in opened + discarded if one.corrects}
    values = {
        "damage": damage.open_notices(db, words),
        "drafts": opened,
        "discarded": discarded,
        "just_discarded": _just_discarded(db, query),
        "round_numbers": {one: rounds.load_round(db, one).number for one in corrected},
        "balances": balances_in(db, game),
        "playing": [names_in(game, words)[player] for player in game.playing],
        "last_time": regulars.last_time(db, game),
    }
    return View("play", of_game(game, words) | values)


def draft(db: Connection, query: Query, words: Words) -> View:
    draft_id = query.get("id", "")
    if rounds.find_round(db, draft_id):
        return replace(recorded_round(db, query, words), location=place("round", id=draft_id))
    review = Review.of(db, drafts.load_draft(db, draft_id))
    sheet, prompt = review.sheet, prompts.next_prompt(review, words)
    owed = []
    if review.corrects and review.net and not prompt:
        owed = owed_against(review.game, review.corrects.states, review.net, words)
    values = {
        "review": review,
        "draft": review.draft,
        "sheet": sheet,
        "grid": draft_grid(review, words),
        "prompt": prompt,
        "lineup": prompts.lineup_in_words(review, words),
        "owed": owed,
        "old_photos": damage.photos_of(db, review.reenters) if review.reenters and not sheet.photos else [],
        "other_drafts": len(drafts.open_drafts(db)) - 1,
        "piece": sheet.find_piece(whole(query, "piece")),
        "hand": sheet.find_hand(whole(query, "hand")),
        "panel": _panel(review, query, words),
    }
    return View("draft", of_game(review.game, words) | values)


def _panel(review: Review, query: Query, words: Words) -> prompts.Prompt | None:
    """The question that a person has opened over a draft, by tapping a tile, a gap or a name."""
    sheet = review.sheet
    if piece := sheet.find_piece(whole(query, "piece")):
        return prompts.which_tile(review, piece, words)
    if hand := sheet.find_hand(whole(query, "hand")):
        return prompts.whose_hand(review, hand, words)
    for gap in sheet.gaps():
        if spell_slot(gap) == query.get("gap"):
            return prompts.which_is_missing(review, gap, words)
    return prompts.who_is_playing(review, words) if "lineup" in query else None


def recorded_round(db: Connection, query: Query, words: Words) -> View:
    recorded = rounds.load_round(db, query.get("id", ""))
    game = games.load_game(db, recorded.game)
    hints = hints_for(recorded, game, words)
    values = {
        "hints": hints or [],
        "regulars": regulars.not_in(db, game),
        "recorded": recorded,
        "sheet": recorded.sheet,
        "grid": round_grid(recorded, game, words),
        "owed": owed_against(game, recorded.states[:-1], recorded.counted, words),
        "is_current": game.id == games.load_game(db).id,
        "recorded_again": rounds.recorded_again(db, game, recorded),
        "newer": _newer(db, game, recorded),
        "just_discarded": _just_discarded(db, query),
    }
    return View("round", of_game(game, words) | values, complete=hints is not None)


def _newer(db: Connection, game: games.Game, recorded: rounds.Recorded) -> str:
    """The address of the latest round of the game, if it is not this one."""
    latest = latest_round(db, game)
    if not latest or latest.id == recorded.id:
        return ""
    return place("draft" if isinstance(latest, drafts.Draft) else "round", id=latest.id)
