"""The address of a screen, as it stands after the # in the browser."""

from urllib.parse import urlencode


def place(view: str, **details: object) -> str:
    return urlencode({"view": view, **details})
