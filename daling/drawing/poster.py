"""The picture of an evening, to share in a chat."""

from io import BytesIO
from itertools import groupby
from unicodedata import east_asian_width

from PIL import Image, ImageDraw

from daling.language import Words, signed
from daling.views.evening import Evening
from daling.views.look import DARK
from vision.internal import font_for

# All in pixels.
_WIDTH, _MARGIN = 1080, 72
_ROW, _ROW_GAP, _RADIUS = 104, 14, 24
_LARGE, _MEDIUM, _SMALL = 64, 46, 34  # sizes of type
_LINE_SPACING = 1.5
_OTHER_LINES = 5  # the title, the winner, the best round, a heading, and the margins


def _is_chinese(letter: str) -> bool:
    return east_asian_width(letter) in ("W", "F")


def poster(evening: Evening, words: Words) -> bytes:
    """A PNG, as tall as it needs to be."""
    lines = _OTHER_LINES + len(evening.balances) + len(evening.payments)
    picture = Image.new("RGB", (_WIDTH, lines * (_ROW + _ROW_GAP)), DARK.page)
    pen, top, right = ImageDraw.Draw(picture), float(_MARGIN), _WIDTH - _MARGIN

    def write(
        text: str, at: tuple[float, float], room: float, size: int, colour: str, back: bool = False
    ) -> None:
        """From a point halfway up the line, or `back` from it. Smaller, if it would not fit."""
        # No usual font has both Chinese and all of Ukrainian's letters.
        runs = ["".join(run) for _, run in groupby(text, _is_chinese)]
        width = sum(pen.textlength(run, font_for(run, size)) for run in runs)
        shrink = min(1, room / max(width, 1))
        x, size = at[0] - back * shrink * width, max(int(size * shrink), 1)
        for run in runs:
            pen.text((x, at[1] + size / 3), run, colour, font_for(run, size), "ls")
            x += pen.textlength(run, font_for(run, size))

    def line(text: str, size: int, colour: str) -> None:
        nonlocal top
        write(text, (_MARGIN, top + size / 2), right - _MARGIN, size, colour)
        top += size * _LINE_SPACING

    line(f"{words('app.title')} · {evening.title}", _SMALL, DARK.quiet)
    line(evening.headline, _LARGE, DARK.gain)
    top += _ROW_GAP
    for balance in evening.balances:
        middle, border = top + _ROW / 2, DARK.gold if balance.leads else DARK.rule
        pen.rounded_rectangle((_MARGIN, top, right, top + _ROW), _RADIUS, DARK.card, border, width=3)
        pen.circle((_MARGIN + _ROW / 2, middle), _ROW / 6, balance.colour)
        write(balance.name, (_MARGIN + _ROW, middle), _WIDTH / 2, _MEDIUM, DARK.ink)
        colour = DARK.gain if balance.chips > 0 else DARK.quiet
        write(signed(balance.chips), (right - _ROW / 3, middle), _WIDTH / 5, _MEDIUM, colour, back=True)
        top += _ROW + _ROW_GAP
    top += _ROW_GAP
    if evening.best_round:
        line(evening.best_round, _SMALL, DARK.ink)
    if evening.payments:
        top += _SMALL
        line(words("score.settle_up"), _SMALL, DARK.quiet)
    for payment in evening.payments:
        line(payment, _SMALL, DARK.ink)
    png = BytesIO()
    picture.crop((0, 0, _WIDTH, round(top) + _MARGIN - _ROW_GAP)).save(png, "PNG", compress_level=1)
    return png.getvalue()
