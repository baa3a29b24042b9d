"""Draws tiles, groups and winners on a copy of a photo."""

from collections.abc import Sequence

import numpy as np

from scorer import Settlement
from vision.geometry import Array, widths
from vision.photos.canvas import Canvas, can_write
from vision.photos.photo import Photo
from vision.table.readings import Reading, SeenTile, TileList

_PLAIN, _DOUBT, _WINNER, _GROUP, _FOREIGN = "#ffffff", "#ff7ae0", "#ffd23f", "#56b4e9", "#ff9d5c"


def plot_tiles(photo: Photo, found: TileList) -> Array:
    canvas = Canvas(photo.pixels(), photo.size)
    for seen in found.tiles:
        _mark_tile(canvas, seen)
    for outline in found.foreign:
        _mark(canvas, outline, "foreign", _FOREIGN, 3)
    return canvas.bgr()


def plot_round(reading: Reading, number: int, settlement: Settlement | None) -> Array:
    """Photo `number` of a reading, marked up."""

    def outlines_here(indexes: Sequence[int]) -> Array:
        tiles = [reading.tiles[index] for index in indexes]
        return np.array([seen.corners for seen in tiles if seen.photo == number])

    canvas = Canvas(*reading.photos[number])
    for seat, hand in enumerate(reading.hands):
        for stake, group in enumerate(hand):
            if len(outlines := outlines_here(group)):
                won = settlement is not None and settlement.takers[stake] == seat
                canvas.ring(outlines, _WINNER if won else _GROUP, 7 if won else 3)
    for seen in reading.tiles:
        if seen.photo == number:
            _mark_tile(canvas, seen)
    if len(outlines := outlines_here(reading.table)):
        canvas.caption(outlines, _table_caption(settlement), _PLAIN)
    for seat, hand in enumerate(reading.hands):
        if len(outlines := outlines_here([index for group in hand for index in group])):
            canvas.caption(outlines, *_hand_caption(seat, settlement))
    for doubt in reading.doubts:
        if doubt.point and doubt.photo == number and len(doubt.tiles) != 1:
            canvas.label(
                np.array(doubt.point), "foreign" if doubt.code == "foreign-tile" else "?", _DOUBT, 48
            )
    return canvas.bgr()


def _mark_tile(canvas: Canvas, seen: SeenTile) -> None:
    if seen.doubtful:
        _mark(canvas, np.array(seen.corners), f"{seen.tile}?", _DOUBT, 3)
    else:
        _mark(canvas, np.array(seen.corners), str(seen.tile), _PLAIN, 1)


def _mark(canvas: Canvas, outline: Array, text: str, colour: str, line_width: int) -> None:
    canvas.outline(outline, colour, line_width)
    size = int(np.clip(widths(outline) * canvas.scale * 0.4, 11, 40))
    canvas.label(outline.mean(axis=0), text, colour, size)


def _table_caption(settlement: Settlement | None) -> str:
    return f"Target {settlement.round.target}, {settlement.round.colour}" if settlement else "Table"


def _hand_caption(seat: int, settlement: Settlement | None) -> tuple[str, str]:
    hand = f"Hand {seat + 1}"
    if not settlement:
        return hand, _PLAIN
    name, chips = settlement.round.players[seat].name, settlement.net[seat]
    owner = name if can_write(name) else hand
    if seat in settlement.takers:
        return f"{owner} wins: {chips:+}", _WINNER
    return f"{owner}: {chips:+}" if chips else f"{owner}: 0", _PLAIN
