"""What the classifiers are taught."""

import numpy as np
import pytest

from scorer.tiles import FACES
from vision.networks.encodings import HIDDEN, TILE_IN_CROP
from vision.training.data.crops import crop_batches, mirrored
from vision.training.data.store import load_scenes, save_scenes
from vision.training.render.drills import scene_of_faces
from vision.training.render.finishes import Finish
from vision.training.render.scene import shoot
from vision.training.render.stage import Camera
from vision.training.render.tileset import TileSet

CROP = (40, 80)


@pytest.mark.parametrize("material", ["black", "western"])
@pytest.mark.parametrize("flip", [False, True])
def test_a_crops_pips_lie_where_it_says_however_it_is_turned(material, flip):
    rng, white = np.random.default_rng(1), np.full(3, 255.0)
    tiles = TileSet(rng, material, 80)
    tiles.finish, tiles.gloss, tiles.wear = Finish(white * 0, white * 0, [white] * 13, None), 0, 0
    face = next(face for face in FACES if str(face) == "5:3")
    scene = shoot(rng, Camera((300, 300), 70, 30, 0.5), [tiles.slab(face, np.zeros(2), 1)], set())
    crops = next(crop_batches(rng, [scene], [np.empty((0, 4, 2))], 32, CROP))
    crops = mirrored(rng, crops) if flip else crops

    faces = crops.classes < HIDDEN
    assert faces.sum() > 4
    for pixels, pips in zip(crops.pixels[faces], crops.pips[faces], strict=True):
        columns, rows = ((pips[:8] * TILE_IN_CROP + 0.5) * CROP).clip(0, (39, 79)).astype(int).T
        assert pixels[rows, columns].mean() > 2 * np.median(pixels[12:-12, 8:-8])


def test_stored_scenes_give_each_face_with_its_own_number_of_pips(tmp_path):
    scenes = [scene_of_faces(np.random.default_rng(seed)) for seed in range(6)]
    stored = list(load_scenes([save_scenes(tmp_path / "shard.npz", scenes)]))
    faces = [
        (label, pips)
        for one in stored
        for label, pips in zip(one.labels, one.pips, strict=True)
        if label < HIDDEN
    ]
    assert len(faces) > 30
    for label, pips in faces:
        # Both halves of a crossed 3:3 draw its middle pair.
        places = {(round(x, 2), round(y, 2)) for x, y in pips.tolist() if not np.isnan(x)}
        assert len(places) == FACES[label].high + FACES[label].low
