"""What to tell a person of the rows that were set aside, and what they can do about each."""

from dataclasses import dataclass
from sqlite3 import Connection

from daling.language import Words
from daling.ledger import drafts, games, set_aside
from daling.ledger.set_aside import Part, SetAside
from daling.score.standings import title_of


@dataclass(frozen=True)
class Notice:
    id: int
    game: int | None
    text: str
    can_enter_again: bool
    dismissal: str  # the label of the button that puts it away
    photos: list[str]  # from which a round can be entered again
    discarded: bool


def notices(db: Connection, words: Words) -> list[Notice]:
    """With those that were discarded, which can be brought back."""
    return [_notice(db, entry, words) for entry in set_aside.listed(db)]


def open_notices(db: Connection, words: Words, game: int | None = None) -> list[Notice]:
    """Those that bear on one game, or on any."""
    waiting = [entry for entry in set_aside.listed(db) if not entry.discarded]
    return [_notice(db, entry, words) for entry in waiting if game is None or entry.game in (game, None)]


def can_enter_again(entry: SetAside) -> bool:
    return entry.part is Part.DRAFT or (entry.part is Part.ROUND and None not in (entry.game, entry.number))


def photos_of(db: Connection, entry: SetAside) -> list[str]:
    return drafts.photos_of(db, str(entry.kept.get("id"))) if can_enter_again(entry) else []


def _notice(db: Connection, entry: SetAside, words: Words) -> Notice:
    key = "voided" if entry.was_voided else entry.part.value
    if entry.part in (Part.ROUND, Part.PLAYER) and entry.number is None:
        key = f"stray_{entry.part.value}"
    text = words(f"damage.{key}", number=entry.number, file=entry.kept.get("file", ""))
    if entry.game is not None:
        text = words("damage.in_game", game=title_of(games.load_game(db, entry.game)), what=text)
    is_a_loss = entry.part in (Part.ROUND, Part.DRAFT, Part.PAYMENT)
    dismissal = words("draft.discard" if is_a_loss else "damage.understood")
    photos = photos_of(db, entry)
    return Notice(entry.id, entry.game, text, can_enter_again(entry), dismissal, photos, entry.discarded)
