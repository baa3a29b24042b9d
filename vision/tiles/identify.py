"""What each detection is, by both classifiers."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, widths
from vision.networks.detections import Detections, softmax
from vision.networks.encodings import CLASS_COUNT, FOREIGN, HIDDEN, NUDGE_SCALE, nudge, resized, straighten
from vision.networks.runtime import Networks
from vision.photos.photo import Photo

# How many pixels wide a tile must be for a first reading, and for a finer decode to add next to nothing.
_ENOUGH_DETAIL, _FULL_DETAIL = 14, 24
# Training shows no outline that is further off than this.
_LARGEST_NUDGE = 0.3
# The best are enough for the most tiles that a photo may show, and a tiled floor can offer hundreds.
_MOST_TO_READ = 200


def identify(
    photo: Photo, detections: Detections, networks: Networks, detail: int = _ENOUGH_DETAIL
) -> Detections:
    """The same detections with their classes, and with outlines that the pip classifier has corrected."""
    if not len(detections):
        return detections
    detections = detections[np.argsort(-detections.scores, kind="stable")[:_MOST_TO_READ]]
    # The very smallest outlines are mostly false.
    pixels, scale = photo.detailed(np.sort(widths(detections.outlines))[len(detections) // 8], detail)
    crops = straighten(pixels, detections.outlines * scale, networks.pips.size)
    logits, nudges = np.split(networks.pips(crops), [CLASS_COUNT], axis=1)
    classes = softmax(logits / networks.calibration.pip_temperature)
    reds = softmax(
        networks.colour(resized(crops, networks.colour.size)) / networks.calibration.colour_temperature
    )
    # Corrections are learnt on whole dominoes only.
    whole = classes[:, :HIDDEN].sum(axis=1) + classes[:, FOREIGN]
    nudges = (nudges / NUDGE_SCALE).clip(-_LARGEST_NUDGE, _LARGEST_NUDGE) * whole[:, None]
    outlines = nudge(detections.outlines, nudges)
    return replace(detections, outlines=outlines, classes=classes, reds=reds, shades=_shades(crops))


def identify_closely(photo: Photo, detections: Detections, networks: Networks) -> Detections:
    """In full detail, and once more from the other end of the corrected outline. Both readings are given."""
    once = identify(photo, detections, networks, _FULL_DETAIL)
    turned = replace(once, outlines=np.roll(once.outlines, 2, axis=1))
    return once + identify(photo, turned, networks, _FULL_DETAIL)


def _shades(crops: Array) -> Array:
    """Only a dark face is washed out by a lamp, and there the darkest quarter is never pips."""
    greens = np.sort(crops[:, 10:-10:3, 7:-7:3, 1].reshape(len(crops), -1), axis=1, kind="stable")
    return np.asarray(greens[:, greens.shape[1] // 4], float)
