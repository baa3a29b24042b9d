"""What the screens show and say of a live table: what it waits for, its doubts, and its last result."""

from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import TypedDict

from daling.language import Words
from daling.ledger import drafts, rounds
from daling.ledger.games import Game
from daling.play.actions import Record
from daling.play.live.table import LiveTable, View
from daling.score.names import names_in
from daling.views.card import Card
from daling.views.round import draft_view, round_view
from scorer.rounds import FEWEST_PLAYERS, MOST_PLAYERS, colour_of, is_hand, is_hand_count, target_of

# Each doubt's advice, as a key under [live]. A photo's would say to retake it.
_ADVICE = {
    "covered-tile": "uncover",
    "missing-tile": "uncover",
    "cut-tile": "bring_in",
    "unsure-face": "shift",
    "colour-clash": "shift",
    "glare": "shift",
    "faint-tiles": "shift",
    "unclear-groups": "space",
    "unclear-hands": "space",
    "unclear-table": "space",
    "no-table": "space",
    "not-a-round": "space",
    "spare-tile": "remove",
    "extra-copy": "remove",
    "foreign-tile": "remove",
    "face-down-hand": "turn_up",
}


@dataclass(frozen=True)
class Status:
    text: str
    seating: int | None = None  # the player whose seat is asked for
    asks: bool = False  # the round waits for a person, who may not be looking at the screen
    can_answer: bool = False  # what has been seen can be taken to a draft
    unseated: bool = False


@dataclass(frozen=True)
class Result:
    id: str
    card: Card | None = None
    number: int | None = None  # once it is recorded
    record: Record | None = None  # while one tap will do
    record_label: str = ""
    question: str = ""  # what keeps it from being recorded
    changed: bool = False
    others_open: int = 0  # rounds that were never recorded

    @property
    def pickups(self) -> list[str]:
        """To be spoken, and so with names in full."""
        explanation = self.card and self.card.grid.explanation
        if not (self.card and explanation):
            return []
        return replace(explanation, names=[row.name.text for row in self.card.grid.rows]).pickups()


class Speech(TypedDict):
    id: str | None  # a screen speaks whenever this changes to a new one
    lines: list[str]  # a sentence at a time


class Countdown(TypedDict):
    """It has all its words with it, since Stop may be tapped while the laptop cannot be reached."""

    round: str
    text: str
    stop: str
    stopping: str
    stopped: str


def countdown_of(table: LiveTable, words: Words) -> Countdown | None:
    latest, seconds = table.announcer.latest, table.seconds_left()
    if not latest or seconds is None:
        return None
    return Countdown(
        round=latest.draft,
        text=words("live.counting_aloud", count=seconds),
        stop=words("live.stop"),
        stopping=words("live.stopping"),
        stopped=words("live.stopped"),
    )


def game_of(view: View, words: Words) -> str:
    """The target and the colour, as soon as the pair is up."""
    pair = view.sight.pair if view.sight else ()
    return words(f"game.{colour_of(pair)}", target=target_of(pair)) if pair else ""


def status_of(view: View, game: Game, words: Words) -> Status:
    players, sight = game.playing, view.sight
    if not is_hand_count(len(players)):
        return Status(words("live.players", fewest=FEWEST_PLAYERS, most=MOST_PLAYERS))
    if unseated := [player for player in players if player not in view.seats]:
        text = words("live.moved" if view.moved else "live.place", name=names_in(game, words)[unseated[0]])
        # A camera is lost whenever someone passes it, so this is said aloud only once a round waits.
        waits = bool(view.moved and sight and len(sight.reading.hands) == len(players) and not sight.settled)
        return Status(text, seating=unseated[0], asks=waits)
    if sight and sight.settled:
        return Status(words("live.next_deal"))
    if sight and sight.in_doubt:
        return Status(_advice(view, len(players), words), asks=True, can_answer=True)
    whole = sum(map(is_hand, sight.reading.hands)) if sight else 0
    if sight and whole == len(players) and not sight.reading.doubts and None in sight.owners:
        return Status(words("live.unseated"), asks=True, unseated=True)
    # A hidden hand looks like one that has not been shown, so the wait may never end by itself.
    return Status(words("live.hands_up", found=whole, expected=len(players)), can_answer=whole > 0)


def _advice(view: View, players: int, words: Words) -> str:
    assert view.sight
    reading = view.sight.reading
    codes = [doubt.code for doubt in reading.doubts if doubt.code in _ADVICE]
    if "missing-tile" in codes:  # A tile that seems spare has then been parted from its hand.
        codes = [code for code in codes if code != "spare-tile"]
    keys = dict.fromkeys(_ADVICE[code] for code in codes)
    if keys:
        return " ".join(words(f"live.{key}") for key in keys)
    return words("live.hand_count", found=len(reading.hands), expected=players)


def result_of(db: Connection, table: LiveTable, game: Game, words: Words) -> Result | None:
    """The last round that the camera announced in this game, as it now stands."""
    result = _announced(db, table, game, words)
    if not result:
        return None
    others = [one for one in drafts.open_drafts(db) if one.game == game.id and one.id != result.id]
    return replace(result, others_open=sum(not one.corrects for one in others))


def _announced(db: Connection, table: LiveTable, game: Game, words: Words) -> Result | None:
    latest = table.announcer.latest
    if not latest:
        return None
    if (recorded := rounds.find_round(db, latest.draft)) and recorded.game == game.id and not recorded.voided:
        card = round_view(db, recorded, words).card
        return Result(recorded.id, card, recorded.number, changed=latest.changed)
    draft = drafts.find_draft(db, latest.draft)
    if not draft or latest.withdrawn or draft.game != game.id:
        return None
    if latest.in_hand:
        return Result(draft.id, question=words("live.edited"))
    view = draft_view(db, draft, words)
    if view.prompt:
        return Result(draft.id, question=view.prompt.text)
    return Result(draft.id, view.card, None, view.record, view.record_label, changed=latest.changed)


def speech_of(result: Result, table: LiveTable, words: Words) -> Speech:
    if result.changed:
        return Speech(id=f"{result.id} changed", lines=[words("live.changed")])
    if result.question:
        return Speech(id=f"{result.id} asks", lines=[result.question])
    counting = table.seconds_left() is not None
    warning = [words("live.counting_aloud", count=table.announcer.countdown)] if counting else []
    return Speech(id=result.id, lines=[*result.pickups, *warning])
