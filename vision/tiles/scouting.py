"""Maps of where hands lie, read or not: the scout's of hands and stakes, and the sentry's of the frame."""

from typing import NamedTuple

import numpy as np

from vision.geometry import Array, mapped, widths
from vision.networks.encodings import (
    FACE_DOWN_HAND,
    FACE_UP_HAND,
    NO_HAND,
    SCOUT_CELL,
    SCOUT_LOOK,
    STAKES,
    STRIP_HEIGHT,
    STRIP_WIDTH,
    below_a_swatch,
    brighten,
    colour_of_set,
)
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.plane import Plane
from vision.tiles.views import View, frame_views, overhead_view, with_margin

# Strips overlap, since only this many of the middle columns of one have seen both ways.
_COLUMNS_KEPT = 3
# The sentry's answer wavers with where a thing falls in its cell. So a strip in which it sees a face with
# these log odds is shown again, moved along by each of these pixels.
_PERHAPS_AN_END, _SHIFTS = -4, (-4, -2, 2, 4)


class HandMap(NamedTuple):
    """A row for each cell."""

    points: Array  # in the photo
    evidence: Array  # the log odds that a hand lies there
    face_down: Array  # whether such a hand is likelier face down than up

    def where(self, chosen: Array) -> "HandMap":
        return HandMap(*(column[chosen] for column in self))


class StakeMap(NamedTuple):
    points: Array
    evidence: Array  # the log odds that a player's stakes stand there


def map_hands(
    photo: Photo, tiles: Array, hints: Array, plane: Plane, scout: Network
) -> tuple[HandMap, StakeMap]:
    """`hints` are outlines that may be further tiles, which the map should take in."""
    # The scout has learnt nothing of a hand at the very edge of its view.
    view = with_margin(overhead_view(photo, plane, tiles, SCOUT_LOOK, hints), 2 * SCOUT_CELL)
    colour = _colour(photo, tiles)
    upright, turned = (
        scout(below_a_swatch(view.pixels[::way, ::way], colour)[None])[0][0, ::way] for way in (1, -1)
    )
    logits = (upright + turned) / 2
    up, down = logits[:, FACE_UP_HAND], logits[:, FACE_DOWN_HAND]
    rows, columns = (side // SCOUT_CELL for side in view.pixels.shape[:2])
    points = _cells_of(view, np.arange(columns), rows)
    hands = HandMap(points, np.logaddexp(up, down) - logits[:, NO_HAND], down > up)
    return hands, StakeMap(points, logits[:, STAKES])


def map_ends(photo: Photo, tiles: Array, plane: Plane, sentry: Network) -> HandMap:
    """Only faces count, since the end of a back is as likely a spare's as a hand's."""
    colour, points, logits = _colour(photo, tiles), [np.empty((0, 2))], [np.empty((0, FACE_DOWN_HAND + 1))]
    for view in frame_views(photo, plane, tiles):
        starts = range(0, view.pixels.shape[1] - STRIP_WIDTH + 1, _COLUMNS_KEPT * SCOUT_CELL)
        strips = np.array(
            [below_a_swatch(view.pixels[:, left : left + STRIP_WIDTH], colour) for left in starts]
        )
        logits.append(_along_the_frame(strips, sentry))
        points.append(_cells_of(view, 1 + np.arange(len(strips) * _COLUMNS_KEPT), STRIP_HEIGHT // SCOUT_CELL))
    evidence = _for_a_face(np.concatenate(logits))
    return HandMap(np.concatenate(points), evidence, np.zeros(len(evidence), bool))


def _for_a_face(logits: Array) -> Array:
    others = np.logaddexp(logits[..., NO_HAND], logits[..., FACE_DOWN_HAND])
    return np.asarray(logits[..., FACE_UP_HAND] - others)


def _along_the_frame(strips: Array, sentry: Network) -> Array:
    """The logits of the strips' middle cells, row by row."""
    logits = _middle_cells(strips, sentry)
    again = _for_a_face(logits).max(axis=(1, 2)) > _PERHAPS_AN_END
    if again.any():
        moved = [_middle_cells(np.roll(strips[again], shift, axis=2), sentry) for shift in _SHIFTS]
        logits[again] = np.mean([logits[again], *moved], axis=0)
    return logits.swapaxes(0, 1).reshape(-1, FACE_DOWN_HAND + 1)


def _middle_cells(strips: Array, sentry: Network) -> Array:
    """Their logits, averaged with those of the strips' mirror images."""
    grid = (len(strips), STRIP_HEIGHT // SCOUT_CELL, STRIP_WIDTH // SCOUT_CELL, -1)
    answers = [sentry(strips[:, :, ::way].copy())[0].reshape(grid)[:, :, ::way] for way in (1, -1)]
    return np.asarray(np.mean(answers, axis=0)[:, :, 1 : 1 + _COLUMNS_KEPT])


def _cells_of(view: View, columns: Array, rows: int) -> Array:
    cells = np.dstack(np.meshgrid(columns, np.arange(rows))).reshape(-1, 2)
    return mapped((cells + 0.5) * SCOUT_CELL, view.to_photo)


def _colour(photo: Photo, tiles: Array) -> Array:
    pixels = brighten(photo.reduced(max(photo.size) * SCOUT_LOOK / widths(tiles).min()))
    return colour_of_set(pixels, tiles * np.divide(pixels.shape[1::-1], photo.size))
