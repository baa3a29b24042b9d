"""Tiles that lie end to end. Where their outlines overlap, one row of pips may have been counted twice."""

from dataclasses import replace

import numpy as np

from vision.geometry import Array, axes, centres, end_overlaps, in_tile_frame
from vision.networks.runtime import softmax
from vision.networks.session import Network
from vision.photos.photo import Photo
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.plane import Plane
from vision.tiles.proofreading import proofreader_logits
from vision.tiles.selection import MOST_END_OVERLAP, select

_SAME_READING = 0.98


def with_ends_parted(
    photo: Photo, sightings: list[Sighting], plane: Plane, proofreader: Network
) -> list[Sighting]:
    """Two such outlines are moved apart, if each shows the same face without the part that they share."""
    dominoes = select(sightings, plane, photo.size)
    overlaps = end_overlaps(outlines_of(dominoes))
    pair = [one for one, overlap in zip(dominoes, overlaps, strict=True) if overlap > MOST_END_OVERLAP]
    if len(pair) != 2:
        return sightings
    outlines = outlines_of(pair)
    retreats = _away_from_each_other(outlines) * overlaps.max()
    odds = softmax(proofreader_logits(photo, outlines + retreats, proofreader))
    if any(row[one.faces.argmax()] < _SAME_READING for one, row in zip(pair, odds, strict=True)):
        return sightings
    parted = [replace(one, outline=one.outline + way / 2) for one, way in zip(pair, retreats, strict=True)]
    return [one for one in sightings if all(one.outline is not old.outline for old in pair)] + parted


def _away_from_each_other(pair: Array) -> Array:
    """For each of two outlines, a step of its own length (2, 1, 2)."""
    towards = in_tile_frame(pair, centres(pair))[[0, 1], [1, 0], 1]
    return np.asarray(axes(pair)[:, 1:] * -np.sign(towards)[:, None, None])
