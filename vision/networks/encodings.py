"""What the networks take and give. Training and recognition share this code."""

import cv2
import numpy as np

from scorer.tiles import FACES
from vision.geometry import Array, axes, centres, from_axes, square_round

# The detector answers once for each 8 px cell, and takes sides that are multiples of 16.
CELL = 8
SIDE_STEP = 16
# Its logits for a cell: a tile is centred here face up, or face down; and the cell lies on a face-up
# tile, whether or not that can be outlined or read.
FACE_UP, FACE_DOWN, AREA = range(3)

CROP_WIDTH, CROP_HEIGHT = 32, 64
# The margin shows the classifier the tile's real edges when the outline is a little off.
_TILE_IN_CROP = np.array([24.0, 54.0])
OUT_OF_FRAME = (114, 114, 114)

# The proofreader takes a finer crop. Its classes are the pip classifier's.
FINE_WIDTH, FINE_HEIGHT = 40, 80
TILE_IN_FINE_CROP = np.array([30.0, 66.0])
# How many pixels wide a tile is decoded for such a crop.
FINE_DETAIL = 22

# The clutter classifier takes two wider crops, one above the other: a place that is in question, and a tile
# that is not.
WIDE_WIDTH, WIDE_HEIGHT = 48, 64
_TILE_IN_WIDE_CROP = np.array([13.0, 30.0])
# Its classes say what lies in the middle of the first.
ON_CLUTTER, ON_A_FACE, ON_A_BACK = range(3)

# The seam finder takes a square of two tiles, above a lone tile of the set that is shown twice. It gives
# the log odds that the square's seam runs down its crop, and not across.
SQUARE_SIDE = 64
_SQUARE_IN_CROP, _SAMPLE_IN_CROP = np.array([50.0, 50.0]), np.array([28.0, 50.0])
# In widths. Two longer tiles make no square.
LONGEST_IN_A_SQUARE = 2.3

# The scout sees the table from overhead with tiles this many pixels wide, and answers for larger cells.
SCOUT_LOOK, SCOUT_CELL = 8, 16
# Its classes say what the cell lies on. A hand counts whether or not it can be read.
NO_HAND, FACE_UP_HAND, FACE_DOWN_HAND = range(3)
# After the classes come the log odds that a player's stakes stand on the cell.
STAKES = FACE_DOWN_HAND + 1
# The sentry is a second scout, for the end of a hand. It sees a strip along the frame, with tiles this wide.
# The frame runs through this row, with the photo above it.
SENTRY_LOOK, STRIP_FRAME = 16, 42
STRIP_WIDTH, STRIP_HEIGHT = 80, 48
# Points spread over a face.
_FACE_SPOTS = np.dstack(np.meshgrid(np.linspace(-0.4, 0.4, 5), np.linspace(-0.45, 0.45, 9))).reshape(-1, 2)

# The pip classifier's classes: the 21 faces, then these.
HIDDEN = len(FACES)  # a face-up domino that is partly covered, or cut by the frame
NOT_A_TILE = HIDDEN + 1
FOREIGN = HIDDEN + 2  # a domino with a blank half, or one over six
BACK = HIDDEN + 3
BLURRED = HIDDEN + 4
CLASS_COUNT = BLURRED + 1
# After the classes come the six numbers of `nudge`, times this, which brings them near 1.
NUDGE_SCALE = 10
# The colour classifier's classes, and the one that each face belongs to.
RED_COUNTS = sorted({face.red_pips for face in FACES})
RED_CLASS = np.array([RED_COUNTS.index(face.red_pips) for face in FACES])


def brighten(pixels: Array) -> Array:
    """Lift a dim picture until its highlights are near white."""
    counts = np.bincount(pixels[::5, ::5].ravel(), minlength=256).cumsum()
    highlight = int(np.searchsorted(counts, 0.997 * counts[-1]))
    return pixels if highlight > 200 else cv2.convertScaleAbs(pixels, alpha=220 / max(highlight, 30))


def colour_of_set(pixels: Array, outlines: Array) -> Array:
    """The usual colour of these tiles' faces."""
    spots = (centres(outlines)[:, None] + _FACE_SPOTS @ axes(outlines)).reshape(-1, 2)
    columns, rows = spots.clip(0, np.array(pixels.shape[1::-1]) - 1).astype(int).T
    return np.asarray(np.median(pixels[rows, columns], axis=0).astype(np.uint8))


def below_a_swatch(pixels: Array, colour: Array) -> Array:
    """What the scout takes: a view, with a row of the set's colour on top."""
    return np.vstack([np.broadcast_to(colour, (1, pixels.shape[1], 3)), pixels])


def encode_axes(tile_axes: Array) -> Array:
    """Each axis as its log length and doubled angle, so that a half turn changes nothing."""
    length = np.linalg.norm(tile_axes, axis=-1)
    angle = 2 * np.arctan2(tile_axes[..., 1], tile_axes[..., 0])
    code = np.stack([np.log(length / (2 * CELL, 5 * CELL)), np.cos(angle), np.sin(angle)], axis=-1)
    return code.reshape(*code.shape[:-2], 6)


def decode_axes(code: Array) -> Array:
    """The inverse of `encode_axes`, signed so that the corners run clockwise."""
    code = code.reshape(-1, 2, 3)
    length = np.exp(code[..., 0].clip(-3, 3)) * (2 * CELL, 5 * CELL)
    angle = np.arctan2(code[..., 2], code[..., 1]) / 2
    tile_axes = length[..., None] * np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    tile_axes[np.linalg.det(tile_axes) < 0, 0] *= -1
    return np.asarray(tile_axes)


def straighten(pixels: Array, outlines: Array) -> Array:
    """Each tile cut out and stood upright: (n, CROP_HEIGHT, CROP_WIDTH, 3)."""
    return _cut(pixels, outlines, CROP_WIDTH, CROP_HEIGHT, _TILE_IN_CROP)


def straighten_finely(pixels: Array, outlines: Array) -> Array:
    """The same in more detail: (n, FINE_HEIGHT, FINE_WIDTH, 3)."""
    return _cut(pixels, outlines, FINE_WIDTH, FINE_HEIGHT, TILE_IN_FINE_CROP)


def straighten_widely(pixels: Array, outlines: Array) -> Array:
    """The same with what lies round each: (n, WIDE_HEIGHT, WIDE_WIDTH, 3)."""
    return _cut(pixels, outlines, WIDE_WIDTH, WIDE_HEIGHT, _TILE_IN_WIDE_CROP)


def squares_above_samples(pixels: Array, pairs: Array, samples: Array) -> Array:
    """For outlines (n, 2, 4, 2) and (n, 4, 2), what the seam finder takes."""
    squares = _cut(pixels, square_round(pairs), SQUARE_SIDE, SQUARE_SIDE, _SQUARE_IN_CROP)
    alone = _cut(pixels, samples, SQUARE_SIDE // 2, SQUARE_SIDE, _SAMPLE_IN_CROP)
    return np.hstack([squares, np.tile(alone, (1, 1, 2, 1))])


def _cut(pixels: Array, outlines: Array, width: int, height: int, tile_size: Array) -> Array:
    crops = np.empty((len(outlines), height, width, 3), np.uint8)
    steps = axes(outlines) / tile_size[:, None]
    # Sampling a large tile finely and then averaging keeps it free of aliasing.
    fineness = np.ceil(np.linalg.norm(steps, axis=2).max(axis=1) / 1.6).clip(1, 6).astype(int)
    for crop, centre, step, fine in zip(crops, centres(outlines), steps, fineness, strict=True):
        size = (int(width * fine), int(height * fine))
        origin = centre - 0.5 - (np.array(size) - 1) / 2 @ step / fine
        cut = cv2.warpAffine(
            pixels,
            np.column_stack([step.T / fine, origin]),
            size,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderValue=OUT_OF_FRAME,
        )
        crop[:] = cv2.resize(cut, (width, height), interpolation=cv2.INTER_AREA)
    return crops


def nudge(outlines: Array, nudges: Array) -> Array:
    """Outlines moved by six numbers each: centre, across and along, in the outline's own frame."""
    moves = nudges.reshape(-1, 3, 2) @ axes(outlines)
    return from_axes(centres(outlines) + moves[:, 0], axes(outlines) + moves[:, 1:])


def nudge_between(outlines: Array, targets: Array) -> Array:
    """The six numbers with which `nudge` takes each outline to its target."""
    shift = centres(targets) - centres(outlines)
    moves = np.concatenate([shift[:, None], axes(targets) - axes(outlines)], axis=1)
    return np.asarray(moves @ np.linalg.inv(axes(outlines))).reshape(-1, 6)


def mirrored_nudges(nudges: Array, across: int, along: int) -> Array:
    """For the crops' mirror images. `across` is -1 where left and right are swapped, and so for `along`."""
    return nudges * np.array([across, along, 1, across * along, across * along, 1], np.float32)


def mirrored_codes(codes: Array, across: int, along: int) -> Array:
    """The same for the detector's cells: each one's offset to a tile's centre, and its encoded axes."""
    return codes * np.array([across, along, 1, 1, across * along, 1, 1, across * along], np.float32)
