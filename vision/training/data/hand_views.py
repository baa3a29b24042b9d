"""Tables from overhead turned into the scout's batches: windows, with hands newly faded or cut."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from scorer.rounds import HAND_SIZE, TABLE_SIZE
from vision.geometry import UNIT_CORNERS, Array, centres
from vision.networks.encodings import (
    BACK,
    FACE_DOWN_HAND,
    FACE_UP_HAND,
    NO_HAND,
    NOT_A_TILE,
    OUT_OF_FRAME,
    SCOUT_CELL,
    SCOUT_LOOK,
    below_a_swatch,
    colour_of_set,
)
from vision.training.render.hands import TILE_PIXELS
from vision.training.render.light import from_jpeg, smear
from vision.training.render.paint import log_uniform, pick, polygon, turn
from vision.training.render.scene import Scene

WINDOW = 192
_CELLS = (np.dstack(np.meshgrid(*[np.arange(WINDOW // SCOUT_CELL)] * 2)).reshape(-1, 2) + 0.5) * SCOUT_CELL
# In widths. A cell this near a hand's tile lies on the hand, and one this far does not. Nothing is due
# between, nor on a hand that the window cuts. The same goes for stakes.
_ON_A_HAND, _OFF_A_HAND = 1.5, 2.8
_FADED, _SMUDGED, _FRAMED = 0.7, 0.1, 0.25
# A hand that can be read needs no scout.
_WEIGHT_IF_PLAIN = 0.15

InFrame = Callable[[Array], Array]  # which of some points the photo shows


class HandViews(NamedTuple):
    pixels: Array  # each below its swatch
    classes: Array  # for each cell
    weights: Array
    stakes: Array  # a column of ones and zeros, with NaN where nothing is due. The sentry has no such column


def hand_batches(rng: Generator, scenes: Sequence[Scene], size: int) -> Iterator[HandViews]:
    while True:
        views = [hand_view(rng, scenes[number]) for number in rng.integers(len(scenes), size=size)]
        yield HandViews(*map(np.stack, zip(*views, strict=True)))


def hand_view(rng: Generator, scene: Scene) -> HandViews:
    whole = from_jpeg(scene.jpeg)
    is_stake = scene.labels == NOT_A_TILE
    tiles, labels = scene.outlines[~is_stake], scene.labels[~is_stake]
    stakes = centres(scene.outlines[is_stake])
    colour = colour_of_set(whole, tiles[labels != BACK])
    linear, shift = _any_window(rng, tiles, stakes, scene.decoys, whole)
    warp = np.column_stack([linear.T, shift + 0.5 * linear.sum(axis=0) - 0.5])
    pixels = cv2.warpAffine(whole, warp, (WINDOW, WINDOW), borderValue=OUT_OF_FRAME)
    outlines = tiles @ linear + shift
    hands = outlines[TABLE_SIZE:].reshape(-1, HAND_SIZE, 4, 2)
    face_down = labels[TABLE_SIZE::HAND_SIZE] == BACK
    faded = ~face_down & (rng.random(len(hands)) < _FADED)
    for hand in hands[faded]:
        _fade(rng, pixels, hand.reshape(-1, 2))
    if rng.random() < _SMUDGED:
        _smudge(rng, pixels, outlines)
    in_frame = _cut_by_a_frame(rng, pixels) if rng.random() < _FRAMED else _in_the_window
    classes, weights = _due(centres(outlines), in_frame, face_down, faded)
    channels = pick(rng, [np.arange(3), rng.permutation(3)], [2, 1])
    pixels = below_a_swatch(pixels, colour)[..., channels]
    return HandViews(pixels, classes, weights, _stakes_due(stakes @ linear + shift, in_frame))


def mirrored(views: HandViews) -> HandViews:
    cells = (
        np.arange(views.classes.shape[1]).reshape(-1, views.pixels.shape[2] // SCOUT_CELL)[:, ::-1].ravel()
    )
    return HandViews(views.pixels[:, :, ::-1].copy(), *(column[:, cells] for column in views[1:]))


def _any_window(
    rng: Generator, tiles: Array, stakes: Array, decoys: Array, whole: Array
) -> tuple[Array, Array]:
    """A turn, a mirror and the errors of a plane that was fitted to other tiles; and then a shift."""
    linear = turn(rng.uniform(0, 2 * np.pi)) * (1, pick(rng, [1, -1])) * SCOUT_LOOK / TILE_PIXELS
    linear = linear @ (np.eye(2) * log_uniform(rng, 0.93, 1.07) + rng.normal(0, 0.03, (2, 2)))
    hand = pick(rng, list(tiles[TABLE_SIZE:].reshape(-1, HAND_SIZE * 4, 2))).mean(axis=0)
    anywhere = rng.uniform(0.15, 0.85, 2) * whole.shape[1::-1]
    decoy = pick(rng, [anywhere, *centres(decoys)])
    stake = pick(rng, list(stakes) or [decoy])
    middle = pick(rng, [hand, decoy, anywhere, stake], [4.5, 3.5, 1, 1])
    return linear, rng.uniform(0.33, 0.67, 2) * WINDOW - middle @ linear


def _in_the_window(points: Array) -> Array:
    return np.asarray(((points > 0) & (points < WINDOW)).all(axis=-1))


def _cut_by_a_frame(rng: Generator, pixels: Array) -> InFrame:
    """Greys out all beyond a line that runs near the window's middle."""
    rotation = turn(rng.uniform(0, 2 * np.pi))
    outwards, spot = rotation[1], WINDOW / 2 + rng.normal(0, 2 * SCOUT_LOOK, 2)
    beyond = np.add(UNIT_CORNERS, (0, 0.5)) * 3 * WINDOW @ rotation + spot
    polygon(pixels, beyond, np.array(OUT_OF_FRAME))
    return lambda points: _in_the_window(points) & ((points - spot) @ outwards < 0)


def _fade(rng: Generator, pixels: Array, corners: Array) -> None:
    """Blurs what lies between the corners, or puts it in deep shadow or glare."""
    if not _in_the_window(corners).any():
        return
    mask: Array = np.zeros(pixels.shape[:2], np.uint8)
    polygon(mask, cv2.convexHull(corners.astype(np.float32))[:, 0], np.array([255]))
    reach = int(SCOUT_LOOK * rng.uniform(1, 2.6)) | 1
    mask = cv2.blur(cv2.dilate(mask, np.ones((reach, reach), np.uint8)), (reach // 2 | 1, reach // 2 | 1))
    kind = pick(rng, ["smear", "blur", "light"], [5, 4, 2])
    # From a chair, a blur is drawn out towards the horizon.
    stretch = pick(rng, [1, rng.uniform(1, 1.9)])
    if kind == "smear":
        faded = cv2.filter2D(pixels, -1, smear(rng, SCOUT_LOOK * stretch * rng.uniform(0.7, 3)))
    elif kind == "blur":
        softness = SCOUT_LOOK * rng.uniform(0.1, 0.42)
        faded = cv2.GaussianBlur(pixels, (0, 0), softness * stretch, sigmaY=softness)
    else:
        strength = rng.uniform(0.6, 0.88)
        faded = cv2.convertScaleAbs(pixels, alpha=1 - strength, beta=pick(rng, [0, 255]) * strength)
    share = mask * np.float32(1 / 255)
    pixels[:] = cv2.blendLinear(faded, pixels, share, 1 - share)


def _smudge(rng: Generator, pixels: Array, tiles: Array) -> None:
    """Fades a place with no hand, so that a blur or a shadow alone means nothing."""
    middle = rng.random(2) * WINDOW
    if np.linalg.norm(centres(tiles) - middle, axis=1).min() > 9 * SCOUT_LOOK:
        box = UNIT_CORNERS * (rng.uniform(4, 12), rng.uniform(2, 5)) * SCOUT_LOOK
        _fade(rng, pixels, box @ turn(rng.uniform(0, np.pi)) + middle)


def _due(middles: Array, in_frame: InFrame, face_down: Array, faded: Array) -> tuple[Array, Array]:
    """Each cell's class and weight, from the middles of the table pair's tiles and then of each hand's."""
    distances = np.linalg.norm(_CELLS[:, None] - middles, axis=2) / SCOUT_LOOK
    classes = np.full(len(_CELLS), NO_HAND)
    weights = (distances.min(axis=1) > _OFF_A_HAND).astype(np.float32)
    for seat, hand in enumerate(np.arange(TABLE_SIZE, len(middles)).reshape(-1, HAND_SIZE)):
        shown = hand[in_frame(middles[hand])]
        # A few backs at the frame are just like spares, and a few blurs like anything.
        unread = face_down[seat] or faded[seat]
        if _in_the_window(middles[hand]).all() and len(shown) >= (HAND_SIZE if unread else 1):
            on_it = distances[:, shown].min(axis=1) < _ON_A_HAND
            classes[on_it] = FACE_DOWN_HAND if face_down[seat] else FACE_UP_HAND
            weights[on_it] = 1 if unread or len(shown) < HAND_SIZE else _WEIGHT_IF_PLAIN
    return classes, weights


def _stakes_due(stakes: Array, in_frame: InFrame) -> Array:
    distances = np.linalg.norm(_CELLS[:, None] - stakes, axis=2) / SCOUT_LOOK
    on_one = (distances[:, in_frame(stakes)] < _ON_A_HAND).any(axis=1)
    off_all = (distances > _OFF_A_HAND).all(axis=1)
    return np.select([on_one, off_all], [1, 0], np.nan).astype(np.float32)[:, None]
