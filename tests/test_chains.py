"""Tiles that lie end to end, with outlines that overlap."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from scorer.tiles import Tile
from tests.examples import laid, snap
from vision import read_round
from vision.geometry import axes, centres
from vision.internal import Photo, load_networks
from vision.tiles.chains import with_ends_parted
from vision.tiles.proofreading import proofread
from vision.tiles.search import find_tiles
from vision.tiles.selection import select
from vision.training.evaluate.trials import trial
from vision.training.render.layouts import Placed


def overlapping(first, second, share):
    """The photo of two tiles end to end, its plane, and sightings of which one reaches into the other."""
    table, networks = laid(), load_networks()
    table.placed = [Placed(first, np.zeros(2), 0), Placed(second, np.array([0, table.set.length]), 0)]
    table.placed += [Placed(Tile(1, 1), np.array([x, 1]), 0.5) for x in (-5, 5)]
    photo = Photo(snap(table))
    found = find_tiles(photo, networks)
    one, other = (next(one for one in found.tiles if one.likeliest_face == face) for face in (first, second))
    _, along = axes(one.outline)
    step = along * np.sign(along @ (centres(other.outline) - centres(one.outline)))
    return photo, found.plane, [replace(one, outline=one.outline + step * share), other]


def test_overlapping_outlines_are_parted_only_if_they_show_the_true_faces():
    proofreader, outcomes = load_networks().proofreader, set()
    for first, second in product([Tile(4, 3), Tile(2, 2), Tile(5, 4)], [Tile(6, 6), Tile(4, 2)]):
        photo, plane, (one, other) = overlapping(first, second, 0.18)
        [read] = proofread(photo, [one], plane, proofreader)
        misread = replace(one, classes=other.classes)
        for sighting in (one, read, misread):
            assert all(tile.contested for tile in select([sighting, other], plane, photo.size))
            parted = select(with_ends_parted(photo, [sighting, other], plane, proofreader), plane, photo.size)
            asked = all(tile.contested for tile in parted)
            assert asked or sighting.likeliest_face == first
            outcomes.add(asked)
    assert outcomes == {True, False}


@pytest.mark.parametrize("number", [379, 703])
def test_a_chain_that_is_outlined_too_long_raises_no_doubt(number):
    attempt = trial(2054, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"
