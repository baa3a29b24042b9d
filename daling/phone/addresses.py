"""The address of a screen, as it stands after the # in the browser."""

from urllib.parse import urlencode

from daling.sheet import InHand, Place, Slot


def place(view: str, **details: object) -> str:
    return urlencode({"view": view, **details})


def spell_slot(slot: Slot) -> str:
    return f"{slot.hand}.{slot.group}" if isinstance(slot, InHand) else slot.value


def parse_slot(text: str) -> Slot:
    """Raises `ValueError` for what `spell_slot` would never write."""
    hand, dot, group = text.partition(".")
    return InHand(int(hand), int(group)) if dot else Place(text)
