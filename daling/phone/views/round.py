"""The screens of a round: Play, where one begins, its draft, and the round as recorded."""

from dataclasses import replace
from sqlite3 import Connection

from daling.advice.hints import hints_for
from daling.language import Words
from daling.ledger import drafts, games, rounds
from daling.phone.addresses import place
from daling.phone.views.view import Query, View, of_game
from daling.score import damage, regulars
from daling.score.balances import balances_in
from daling.score.names import names_in
from daling.views.evening import last_evening
from daling.views.look import player_colours
from daling.views.panels import panel_of
from daling.views.round import draft_view, round_view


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
        "last_evening": last_evening(db, words),
    }
    return View("play", of_game(game, words) | values)


def draft(db: Connection, query: Query, words: Words) -> View:
    draft_id = query.get("id", "")
    if rounds.find_round(db, draft_id):
        return replace(recorded_round(db, query, words), location=place("round", id=draft_id))
    screen = draft_view(db, drafts.load_draft(db, draft_id), words)
    review, sheet = screen.review, screen.review.sheet
    values = {
        "screen": screen,
        "draft": review.draft,
        "sheet": sheet,
        "colours": player_colours(review.game),
        "link": lambda **tapped: f"#{place('draft', id=draft_id, **tapped)}",
        "old_photos": damage.photos_of(db, review.reenters) if review.reenters and not sheet.photos else [],
        "panel": panel_of(screen, query, words),
    }
    return View("draft", of_game(review.game, words) | values)


def recorded_round(db: Connection, query: Query, words: Words) -> View:
    screen = round_view(db, rounds.load_round(db, query.get("id", "")), words)
    hints, newer = hints_for(screen.recorded, screen.game, words), screen.newer
    values = {
        "screen": screen,
        "hints": hints or [],
        "regulars": regulars.not_in(db, screen.game),
        "newer": newer and place("draft" if isinstance(newer, drafts.Draft) else "round", id=newer.id),
        "just_discarded": _just_discarded(db, query),
    }
    return View("round", of_game(screen.game, words) | values, complete=hints is not None)
