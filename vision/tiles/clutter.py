"""Tells dominoes from dice, cards and cloth, by holding each place against the photo's own plain tiles."""

from dataclasses import dataclass, replace

import numpy as np

from vision.geometry import Array, centres, widths
from vision.networks.encodings import ON_A_BACK, ON_CLUTTER, straighten_widely
from vision.networks.runtime import softmax
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.plane import Plane
from vision.tiles.selection import evidence_of

# A tile is 13 pixels wide in a wide crop.
_FULL_DETAIL = 16
# Each place is held against this many of the nearest plain tiles, since they lie in much the same light.
_SAMPLES = 2
# No answer would outweigh this much of the other networks' evidence.
_BEYOND_QUESTION = 8
# A dark face with faint pips looks like a back here, so that is heeded only below this presence.
_SURELY_A_FACE = 0.95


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
        pixels, scale = self.photo.detailed(widths(self.samples).min(), _FULL_DETAIL)
        places = straighten_widely(pixels, self.plane.squared(outlines) * scale)
        logits = []
        for number, samples in enumerate(self._nearest_samples(outlines)):
            way = -1 if number % 2 else 1
            pairs = np.hstack([places[:, ::way, ::way], straighten_widely(pixels, samples * scale)])
            logits.append(self.network(pairs)[0])
        return softmax(np.mean(logits, axis=0))

    def odds_on(self, points: Array) -> Array:
        """The same for points of the photo, where no outline says which way a tile would lie."""
        odds = self.odds_at(self.plane.turned_about(points, ways=2))
        return np.asarray(odds.reshape(2, len(points), 3).mean(axis=0))

    def weighed(self, sightings: list[Sighting]) -> list[Sighting]:
        """With the `likeness` of each that could be taken for a domino, but not surely."""
        evidence = evidence_of(sightings, self.plane)
        # A cut tile may be all that shows of a hand, so it is always asked about.
        whole = np.array([not one.cut for one in sightings])
        numbers = np.flatnonzero((evidence > 0) & (evidence < _BEYOND_QUESTION) & whole)
        weighed = list(sightings)
        for number, odds in zip(numbers, self.odds_at(outlines_of(sightings)[numbers]), strict=True):
            one = sightings[number]
            on_a_back = odds[ON_A_BACK] if one.presence < _SURELY_A_FACE else 0
            weighed[number] = replace(one, likeness=float(1 - odds[ON_CLUTTER] - on_a_back))
        return weighed

    def _nearest_samples(self, outlines: Array) -> Array:
        """(_SAMPLES, n, 4, 2). A tile is not its own sample."""
        distances = self.plane.distances(centres(outlines), centres(self.samples))
        distances[distances < 0.5] = np.inf
        return np.asarray(self.samples[np.argsort(distances, axis=1)[:, :_SAMPLES].T])


def comparer_for(
    photo: Photo, dominoes: list[Sighting], plane: Plane, network: Network | None
) -> Comparer | None:
    """None without the network, or where too few tiles are plain to show what the set looks like."""
    samples = [one for one in dominoes if one.plain and not one.cut]
    if network is None or len(samples) <= _SAMPLES:
        return None
    return Comparer(photo, plane, outlines_of(samples), network)
