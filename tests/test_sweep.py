"""The search along a hand's row for a tile that the detector missed."""

from dataclasses import replace

import numpy as np
import pytest

from tests.examples import dealt, laid, snap
from vision import read_round
from vision.geometry import centres
from vision.internal import Photo, load_networks
from vision.table.expectations import expected_tiles
from vision.tiles.classify import outlines_of
from vision.tiles.findings import Expected
from vision.tiles.pooling import same_outlines
from vision.tiles.search import find_tiles
from vision.tiles.sweep import sweep
from vision.training.evaluate.trials import trial
from vision.training.render.lookalikes import dice
from vision.training.render.props import moved
from vision.training.render.scene import shoot


@pytest.mark.parametrize("material", ["black", "western"])
def test_whichever_tile_is_taken_from_the_findings_is_found_again(material):
    photo, networks = Photo(snap(laid(dealt(3, 2), material=material))), load_networks()
    found = find_tiles(photo, networks)
    assert len(found.tiles) == 14
    for lost in found.tiles:
        rest = replace(found, tiles=[one for one in found.tiles if one is not lost])
        further = sweep(photo, rest, expected_tiles(rest), networks)
        assert {one.likeliest_face for one in further} == {lost.likeliest_face}
        assert same_outlines(outlines_of(further), lost.outline[None]).all()


def test_nothing_is_sought_where_no_tile_is_known_to_be_lacking():
    photo, networks = Photo(snap(laid())), load_networks()
    found = find_tiles(photo, networks)
    lost, *others = found.tiles
    perhaps = Expected(centres(lost.outline[None]), surely=False)
    assert sweep(photo, replace(found, tiles=others), perhaps, networks) == []


@pytest.mark.parametrize("seed", range(4))
def test_dice_in_the_colours_of_the_set_do_not_fill_a_gap(seed):
    table = laid(dealt(seed), material="western", seed=seed)
    gap = table.placed.pop(next(n for n, one in enumerate(table.placed) if one.seat == 0 and one.group == 1))
    finish = table.set.finish
    thrown = moved(dice(table.rng, (finish.body, finish.plain[2])), gap.centre, np.pi / 2)
    photo = shoot(table.rng, table.aim(heading=0), table.slabs() + thrown, set(), cloth=table.cloth).jpeg
    assert read_round(photo).doubts


@pytest.mark.parametrize(
    ("seed", "number"),
    [pytest.param(2050, 698, id="on dotted cloth"), pytest.param(2052, 346, id="black on black")],
)
def test_a_tile_that_shows_no_edges_is_found_by_its_pips(seed, number):
    attempt = trial(seed, number, spoiled=False)
    assert attempt.mark(read_round(*attempt.photos)) == "right"
