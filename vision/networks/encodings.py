"""What the networks take and give. Training and recognition share this code."""

import cv2
import numpy as np

from scorer.tiles import FACES
from vision.geometry import Array, axes, centres, from_axes

# The detector answers once for each 8 px cell, and takes sides that are multiples of 16.
CELL = 8
SIDE_STEP = 16
# Its logits for a cell: a tile is centred here face up, or face down; and the cell lies on a face-up
# tile, whether or not that can be outlined or read.
FACE_UP, FACE_DOWN, AREA = range(3)

# A crop has the size of the network's own input, and the tile takes these shares of it. The margin shows the
# classifier the tile's real edges when the outline is a little off.
TILE_IN_CROP = np.array([24 / 32, 54 / 64])
OUT_OF_FRAME = (114, 114, 114)

# The pip classifier's classes: the 21 faces, then these.
HIDDEN = len(FACES)  # a face-up domino that is partly covered, or cut by the frame
NOT_A_TILE = HIDDEN + 1
FOREIGN = HIDDEN + 2  # a domino with a blank half, or one over six
BACK = HIDDEN + 3
BLURRED = HIDDEN + 4
CLASS_COUNT = BLURRED + 1
CLASS_NAMES = (*map(str, FACES), "hidden", "not-a-tile", "foreign", "back", "blurred")
# After the classes come the six numbers of `nudge`, times this, which brings them near 1.
NUDGE_SCALE = 10
# The colour classifier's classes, and the one that each face belongs to.
RED_COUNTS = sorted({face.red_pips for face in FACES})
RED_CLASS = np.array([RED_COUNTS.index(face.red_pips) for face in FACES])

# Each ONNX file carries these as its metadata.
_A_CROP = f"pixels: uint8 RGB (crops, height, width, 3); an upright tile over {TILE_IN_CROP.tolist()} of each"
DESCRIPTIONS = {
    "detector": {
        "takes": f"pixels: uint8 RGB (1, height, width, 3); sides are multiples of {SIDE_STEP}, and tiles "
        "are 5 to 40 px wide",
        "gives": f"for each {CELL} px cell, row by row. scores: the logits of a face centred there, a back "
        "centred there, and lying on a face. outlines: the centre's offset in cells; then for the axes "
        f"across and along, log(length / {2 * CELL} or {5 * CELL} px) and the doubled angle's cos and sin",
    },
    "pips": {
        "takes": _A_CROP,
        "gives": f"logits: one for each of {', '.join(CLASS_NAMES)}; then {NUDGE_SCALE} times the "
        "corrections to the outline's centre, axis across and axis along, in its own frame",
    },
    "colour": {"takes": _A_CROP, "gives": f"logits: one for each of these numbers of red pips: {RED_COUNTS}"},
}


def gain_for(pixels: Array) -> float:
    """What lifts a dim picture until its highlights are near white."""
    step = 1 + max(pixels.shape) // 100
    counts = np.bincount(pixels[::step, ::step].ravel(), minlength=256).cumsum()
    highlight = int(np.searchsorted(counts, 0.997 * counts[-1]))
    return 1 if highlight > 200 else 220 / max(highlight, 30)


def brighten(pixels: Array, gain: float | None = None) -> Array:
    gain = gain or gain_for(pixels)
    return pixels if gain == 1 else cv2.convertScaleAbs(pixels, alpha=gain)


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
    tile_axes[angle[:, 1] < angle[:, 0], 0] *= -1
    return np.asarray(tile_axes)


def straighten(pixels: Array, outlines: Array, size: tuple[int, int]) -> Array:
    """Each tile cut out and stood upright, in a crop of this width and height."""
    crops = np.empty((len(outlines), size[1], size[0], 3), np.uint8)
    steps = axes(outlines) / (TILE_IN_CROP * size)[:, None]
    # Sampling a large tile finely and then averaging keeps it free of aliasing.
    fineness = np.ceil(np.linalg.norm(steps, axis=2).max(axis=1) / 1.6).clip(1, 6).astype(int)
    sizes, steps = np.outer(fineness, size), steps / fineness[:, None, None]
    origins = centres(outlines)[:, None] - 0.5 - (sizes[:, None] - 1) / 2 @ steps
    warps = np.hstack([steps, origins]).transpose(0, 2, 1)
    for crop, warp, fine_size in zip(crops, warps, sizes.tolist(), strict=True):
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cut = cv2.warpAffine(pixels, warp, fine_size, flags=flags, borderValue=OUT_OF_FRAME)
        cv2.resize(cut, size, crop, interpolation=cv2.INTER_AREA)
    return crops


def resized(crops: Array, size: tuple[int, int]) -> Array:
    """The same crops, for a network of another size."""
    column = cv2.resize(crops.reshape(-1, *crops.shape[2:]), (size[0], size[1] * len(crops)))
    return column.reshape(-1, size[1], size[0], 3)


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
