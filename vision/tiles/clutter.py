"""Tells dominoes from dice, cards and cloth, by holding each place against the photo's own plain tiles."""

from dataclasses import dataclass

import numpy as np

from vision.geometry import Array, centres, mapped, widths
from vision.networks.encodings import straighten_widely
from vision.networks.runtime import softmax
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.plane import Plane

# A tile is 13 pixels wide in a wide crop.
_FULL_DETAIL = 16
# Each place is held against this many of the nearest plain tiles, since they lie in much the same light.
_SAMPLES = 2


@dataclass(frozen=True, eq=False)
class Comparer:
    photo: Photo
    plane: Plane
    samples: Array  # outlines of tiles that are not in question
    network: Network

    def odds_at(self, outlines: Array) -> Array:
        """For the middle of each outline, the probabilities of clutter, of a face and of a back."""
        if not len(outlines):
            return np.empty((0, 3))
        pixels = self.photo.pixels(max(self.photo.size) * _FULL_DETAIL / widths(self.samples).min())
        scale = np.divide(pixels.shape[1::-1], self.photo.size)
        places = straighten_widely(pixels, self.plane.squared(outlines) * scale)
        logits = []
        for number, samples in enumerate(self._nearest_samples(outlines)):
            way = -1 if number % 2 else 1
            pairs = np.hstack([places[:, ::way, ::way], straighten_widely(pixels, samples * scale)])
            logits.append(self.network(pairs)[0])
        return softmax(np.mean(logits, axis=0))

    def _nearest_samples(self, outlines: Array) -> Array:
        """(_SAMPLES, n, 4, 2). A tile is not its own sample."""
        places, samples = (mapped(centres(some), self.plane.overhead) for some in (outlines, self.samples))
        distances = np.linalg.norm(places[:, None] - samples, axis=2)
        distances[distances < 0.5] = np.inf
        return np.asarray(self.samples[np.argsort(distances, axis=1)[:, :_SAMPLES].T])
