"""What opens over a draft when a person taps a tile, a gap, a name or the players."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from daling.language import Words
from daling.play import edits, prompts
from daling.play.prompts import Answer, Prompt
from daling.sheet import Piece, Slot, faces, spell_slot
from daling.views.round import DraftView


@dataclass(frozen=True)
class Panel:
    prompt: Prompt
    moves: list[Answer] = field(default_factory=list)  # of a tile
    swaps: list[Answer] = field(default_factory=list)  # of its whole group


def panel_of(view: DraftView, tapped: Mapping[str, str], words: Words) -> Panel | None:
    """`tapped` is the link's details. None if it names nothing, as when another screen has removed that."""
    review, sheet = view.review, view.review.sheet
    for piece in sheet.pieces:
        if str(piece.id) == tapped.get("piece"):
            return _tile_panel(view, piece, words)
    for row in view.grid.rows:
        if str(row.hand.id) == tapped.get("hand"):
            prompt = prompts.whose_hand(review, row.hand, words)
            if review.anonymous:
                prompt = replace(prompt, text=row.label.text, answers=[], others=[])
            remove = Answer(edits.RemoveHand(row.hand.id), words("draft.remove_hand"))
            note = words("ask.swap") if review.is_seated else ""
            return Panel(replace(prompt, note=note, objections=[remove]))
    for gap in sheet.gaps():
        if spell_slot(gap) == tapped.get("gap"):
            return Panel(prompts.which_is_missing(review, gap, words))
    return Panel(prompts.who_is_playing(review, words)) if "lineup" in tapped and view.has_lineup else None


def _tile_panel(view: DraftView, piece: Piece, words: Words) -> Panel:
    sheet = view.review.sheet
    sizes, own = sheet.slots(), sheet.slot_of(piece)
    names = {row.hand.id: row.label.text for row in view.grid.rows}

    def to(slot: Slot, edit: edits.SheetEdit) -> Answer:
        hand = sheet.hand_at(slot)
        label = f"{names[hand.id]}: {words(f'group.{sizes[slot]}')}" if hand else words("app.table")
        return Answer(edit, label, (faces(sheet.at(slot)),))

    elsewhere = [slot for slot in sizes if slot != own]
    return Panel(
        prompts.which_tile(view.review, piece, words),
        [to(slot, edits.MoveTile(piece.id, slot)) for slot in elsewhere],
        [to(slot, edits.SwapGroups(piece.id, slot)) for slot in elsewhere if sizes[slot] == sizes.get(own)],
    )
