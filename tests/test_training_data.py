"""What the proofreader is taught."""

import numpy as np
import pytest

from scorer.tiles import FACES
from vision.networks.encodings import HIDDEN
from vision.networks.runtime import load_networks
from vision.training.data.fine_crops import MAP_CELL, Exercise, exercises_in, fine_batches
from vision.training.data.store import load_scenes, save_scenes
from vision.training.render.drills import scene_of_faces
from vision.training.render.finishes import Finish
from vision.training.render.scene import shoot
from vision.training.render.stage import Camera
from vision.training.render.tileset import TileSet


@pytest.mark.parametrize("material", ["black", "western"])
def test_the_map_marks_a_crops_pips_however_it_is_turned(material):
    rng, white = np.random.default_rng(1), np.full(3, 255.0)
    tiles = TileSet(rng, material, 80)
    tiles.finish, tiles.gloss, tiles.wear = Finish(white * 0, white * 0, [white] * 13, None), 0, 0
    face = next(face for face in FACES if str(face) == "5:3")
    scene = shoot(rng, Camera((300, 300), 70, 30, 0.5), [tiles.slab(face, np.zeros(2), 1)], set())
    crops = next(fine_batches(rng, [Exercise(scene, 0, FACES.index(face), 1)], 16))

    for pixels, pip_map in zip(crops.pixels, crops.pip_maps, strict=True):
        greys = pixels[::MAP_CELL, ::MAP_CELL].mean(axis=2)
        assert (pip_map > 0.65).sum() >= 7
        assert greys[pip_map > 0.65].mean() > 150 > 3 * np.median(greys[6:-6, 4:-4])


def test_stored_scenes_give_each_face_with_its_own_number_of_pips(tmp_path):
    scenes = [scene_of_faces(np.random.default_rng(seed)) for seed in range(6)]
    stored = list(load_scenes([save_scenes(tmp_path / "shard.npz", scenes)]))
    faces = [one for one in exercises_in(stored, load_networks().pips) if one.due < HIDDEN]
    assert len(faces) > 30
    for scene, tile, due, _ in faces:
        # Both halves of a crossed 3:3 draw its middle pair.
        places = {(round(x, 2), round(y, 2)) for x, y in scene.pips[tile].tolist() if not np.isnan(x)}
        assert len(places) == FACES[due].high + FACES[due].low
