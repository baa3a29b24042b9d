"""The closer look, given a survey in which the detector has slipped."""

from dataclasses import replace

import numpy as np
import pytest

from scorer.tiles import FACES
from tests.examples import laid, snap
from vision.geometry import gaps, widths
from vision.networks.encodings import nudge
from vision.networks.runtime import load_networks
from vision.photos.photo import Photo
from vision.table.copies import judge
from vision.tiles.classify import identify
from vision.tiles.closeup import close_up
from vision.tiles.detect import Candidates
from vision.tiles.search import surveys
from vision.tiles.selection import outlines_of


def surveyed(table):
    photo = Photo(snap(table))
    return photo, next(surveys(photo, load_networks()))


def faces_of(found):
    return sorted(FACES[one.faces.argmax()] for one in found.tiles)


def with_a_neighbour(found):
    """The tile that lies closest to another, and all the rest."""
    gap = gaps(outlines_of(found.tiles)) + np.diag([np.inf] * len(found.tiles))
    chosen = found.tiles[gap.min(axis=1).argmin()]
    return chosen, [one for one in found.tiles if one is not chosen]


@pytest.mark.parametrize("tilt", [0, 45])
def test_a_missed_tile_is_found_beside_its_neighbour(tilt):
    table = laid(tilt=tilt, material="ivory")
    photo, found = surveyed(table)
    _, rest = with_a_neighbour(found)
    mended = close_up(photo, replace(found, tiles=rest, glimpses=[]), load_networks())
    assert faces_of(mended) == sorted(one.tile for one in table.placed)


def test_a_face_down_neighbour_is_not_taken_for_a_tile():
    table = laid(material="ivory")
    table.placed[0] = replace(table.placed[0], tile=None)
    mended = close_up(*surveyed(table), load_networks())
    assert faces_of(mended) == sorted(one.tile for one in table.placed[1:])


def test_an_outline_of_the_wrong_length_is_read_again():
    table = laid(material="ivory")
    photo, found = surveyed(table)
    chosen, rest = with_a_neighbour(found)
    short = nudge(chosen.outline[None], np.array([0, 0, 0, 0, 0, -0.6]))
    [slipped] = identify(photo, Candidates(short, np.array([0.9])), load_networks())
    slipped = replace(slipped, hidden=0, faces=np.full(len(FACES), 1 / len(FACES)))
    mended = close_up(photo, replace(found, tiles=[*rest, slipped]), load_networks())
    assert faces_of(mended) == sorted(one.tile for one in table.placed)
    assert not any(judge(one).doubt for one in mended.tiles)


def test_squaring_leaves_true_outlines_where_they_are():
    _, found = surveyed(laid(tilt=45, material="ivory"))
    outlines = outlines_of(found.tiles)
    squared = found.plane.squared(outlines)
    assert (np.linalg.norm(squared - outlines, axis=2).max(axis=1) < 0.25 * widths(outlines)).all()
