"""The card, the grid and the marked photos as HTML, which both screens show as it is."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from daling import drawing, sheet
from daling.language import signed
from scorer.rounds import GROUP_SIZES
from scorer.tiles import FACES

_FOLDER = Path(__file__).with_name("templates")
CARD_CSS = (_FOLDER / "card.css").read_text("utf-8")


def environment(*folders: Path) -> Environment:
    """With a screen's own templates beside the shared ones. Autoescaping keeps a player's name text."""
    templates = Environment(
        loader=FileSystemLoader([*folders, _FOLDER]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(signed=signed)
    templates.globals.update(
        drawing=drawing,
        spell_slot=sheet.spell_slot,
        InHand=sheet.InHand,
        Place=sheet.Place,
        FACES=FACES,
        GROUP_SIZES=GROUP_SIZES,
    )
    return templates
