"""What each tap does. A tap names its action in "do", and the revisions of what its screen showed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Any

from daling.ledger import drafts, games, rounds
from daling.ledger.drafts import Draft
from daling.ledger.games import Game
from daling.play import edits
from daling.play.places import place
from daling.play.review import Review
from daling.refusal import RefusalError
from daling.sheet import Piece, Sheet
from scorer import HouseRules, RoundError, Tile
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS
from scorer.spelling import parse_tile


@dataclass(frozen=True)
class Tap:
    db: Connection
    fields: Mapping[str, Any]

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if not isinstance(value, str) or not (value.isprintable() or key == "name"):
            raise RefusalError("bad-tap")
        return value

    def number(self, key: str) -> int:
        value = self.fields.get(key)
        if type(value) is not int or abs(value) > 1 << 53:
            raise RefusalError("bad-tap")
        return value

    def tile(self) -> Tile:
        try:
            return parse_tile(self.text("face"))
        except RoundError:
            raise RefusalError("bad-tap") from None

    def slot(self) -> edits.Slot:
        return self.number("hand"), self.number("group")

    def piece(self, sheet: Sheet) -> Piece:
        if piece := sheet.piece(self.number("piece")):
            return piece
        raise RefusalError("bad-tap")

    def game(self) -> Game:
        game = games.load_game(self.db, self.number("game"))
        self.expect("game_revision", game.revision)
        return game

    def draft(self) -> Draft:
        draft = drafts.load_draft(self.db, self.text("draft"))
        self.expect("revision", draft.revision)
        return draft

    def round(self) -> rounds.Recorded:
        recorded = rounds.load_round(self.db, self.text("round"))
        self.expect("revision", recorded.revision)
        return recorded

    def expect(self, key: str, current: int) -> None:
        if self.number(key) != current:
            raise RefusalError("stale")


def perform(db: Connection, fields: Mapping[str, Any]) -> str:
    """Do what a tap asks, and give the screen to show next. An empty one means the same screen."""
    tap = Tap(db, fields)
    action = tap.text("do")
    if action in _ACTIONS:
        return _ACTIONS[action](tap) or ""
    draft = tap.draft()
    _edit(tap, action, draft)
    edits.tidy(draft.sheet)
    drafts.save_draft(db, draft)
    return _at_next_gap(draft) if action in ("add-tile", "add-hand") else place("draft", id=draft.id)


def _edit(tap: Tap, action: str, draft: Draft) -> None:
    sheet = draft.sheet
    match action:
        case "set-face":
            edits.set_face(sheet, tap.piece(sheet), tap.tile())
        case "add-tile":
            edits.add_piece(sheet, tap.slot(), tap.tile())
        case "remove-tile":
            edits.remove_piece(sheet, tap.piece(sheet))
        case "move-tile":
            edits.move_piece(sheet, tap.piece(sheet), tap.slot())
        case "swap-groups":
            piece = tap.piece(sheet)
            edits.swap_groups(sheet, (piece.hand, piece.group), tap.slot())
        case "add-hand":
            edits.add_hand(sheet)
        case "remove-hand":
            edits.remove_hand(sheet, tap.number("hand"))
        case "give":
            Review.of(tap.db, draft).give(tap.number("hand"), tap.number("player"))
        case "checked":
            sheet.questions = [
                one for number, one in enumerate(sheet.questions) if number != tap.number("question")
            ]
        case "accept":
            sheet.accepted.append(tap.text("answer"))
        case _:
            raise RefusalError("bad-tap")


def _at_next_gap(draft: Draft) -> str:
    gap = edits.next_gap(draft.sheet)
    return place("draft", id=draft.id, hand=gap[0], group=gap[1]) if gap else place("draft", id=draft.id)


def _begin_by_tapping(tap: Tap) -> str:
    game = games.load_game(tap.db, tap.number("game"))
    hands = min(max(len(game.playing), FEWEST_PLAYERS), MOST_PLAYERS)
    return _at_next_gap(drafts.begin_draft(tap.db, game, Sheet(owners=[None] * hands)))


def _record(tap: Tap) -> str:
    if already := rounds.find_round(tap.db, tap.text("draft")):
        return place("round", id=already.id)
    review = Review.of(tap.db, tap.draft())
    tap.expect("game_revision", review.game.revision)
    if not review.ready:
        raise RefusalError("not-ready")
    draft, sheet = review.draft, review.sheet
    sheet.owners = [owner or games.add_member(tap.db, review.game) for owner in sheet.owners]
    sheet.accepted = []
    if not review.corrects:
        rounds.record_round(tap.db, review.game, draft.id, sheet)
    elif review.corrects.revision == draft.corrects_revision:
        rounds.correct_round(tap.db, review.corrects, sheet)
    else:
        raise RefusalError("overtaken")
    drafts.close_draft(tap.db, draft)
    return place("round", id=draft.corrects or draft.id)


def _discard(tap: Tap) -> str:
    draft = tap.draft()
    drafts.close_draft(tap.db, draft)
    return place("round", id=draft.corrects) if draft.corrects else place("play")


def _correct(tap: Tap) -> str:
    recorded = tap.round()
    draft = drafts.begin_draft(tap.db, games.load_game(tap.db, recorded.game), recorded.sheet, recorded)
    return place("draft", id=draft.id)


def _add_player(tap: Tap) -> None:
    games.add_member(tap.db, tap.game(), tap.text("name"))


def _rename(tap: Tap) -> None:
    game = tap.game()
    given = {member.id: tap.fields.get(f"name-{member.id}") for member in game.members}
    games.rename_members(
        tap.db, game, {member: name for member, name in given.items() if isinstance(name, str)}
    )


def _set_rules(tap: Tap) -> None:
    try:
        *stakes, fee = (int(tap.text(key)) for key in ("stake-1", "stake-2", "stake-3", "fee"))
        rules = HouseRules(tuple(stakes), fee, "keep" if tap.text("tie") == "keep" else "groups")
    except ValueError:
        raise RefusalError("bad-rules") from None
    games.set_rules(tap.db, tap.game(), rules)


def _new_game(tap: Tap) -> str:
    current = games.load_game(tap.db)
    tap.expect("game", current.id)
    games.start_game(tap.db, current.rules)
    return place("play")


def _reopen(tap: Tap) -> str:
    games.reopen_game(tap.db, tap.game())
    return place("score")


def _delete_game(tap: Tap) -> str:
    game = tap.game()
    tap.expect("rounds", game.rounds)
    games.delete_game(tap.db, game)
    return place("more")


_ACTIONS: dict[str, Callable[[Tap], str | None]] = {
    "begin": _begin_by_tapping,
    "record": _record,
    "discard": _discard,
    "correct": _correct,
    "void": lambda tap: rounds.set_voided(tap.db, tap.round(), True),
    "restore": lambda tap: rounds.set_voided(tap.db, tap.round(), False),
    "add-player": _add_player,
    "rename": _rename,
    "set-status": lambda tap: games.set_status(tap.db, tap.game(), tap.number("player"), tap.text("status")),
    "set-rules": _set_rules,
    "new-game": _new_game,
    "reopen": _reopen,
    "delete-game": _delete_game,
}
