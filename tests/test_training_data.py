"""What the proofreader, the scout and the sentry are taught."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from scorer.tiles import FACES
from vision.networks.encodings import BACK, FACE_DOWN_HAND, FACE_UP_HAND, HIDDEN, NOT_A_TILE, SCOUT_CELL
from vision.networks.runtime import load_networks
from vision.training.data.fine_crops import MAP_CELL, Exercise, exercises_in, fine_batches
from vision.training.data.hand_views import hand_batches, mirrored
from vision.training.data.store import load_scenes, save_scenes
from vision.training.data.strips import strip_batches, survey
from vision.training.render.drills import scene_of_faces
from vision.training.render.finishes import Finish
from vision.training.render.hands import scene_of_hands
from vision.training.render.light import from_jpeg, to_jpeg
from vision.training.render.paint import polygon
from vision.training.render.practice import SIDE, practice_scene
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
    faces = [one for one in exercises_in(stored, load_networks()) if one.due < HIDDEN]
    assert len(faces) > 30
    for scene, tile, due, _ in faces:
        # Both halves of a crossed 3:3 draw its middle pair.
        places = {(round(x, 2), round(y, 2)) for x, y in scene.pips[tile].tolist() if not np.isnan(x)}
        assert len(places) == FACES[due].high + FACES[due].low


def test_a_faint_tile_is_drawn_more_often_and_its_right_answer_has_no_say_in_that():
    networks = load_networks()
    scene = scene_of_faces(np.random.default_rng(0))
    smeared = replace(scene, jpeg=to_jpeg(cv2.blur(from_jpeg(scene.jpeg), (11, 11)), 90))
    mislabelled = replace(scene, labels=(scene.labels + 1) % HIDDEN)
    plain, faint, wrong = (
        [one.odds for one in exercises_in([each], networks)] for each in (scene, smeared, mislabelled)
    )
    assert np.mean(faint) > 2 * np.mean(plain)
    assert wrong == plain


def as_silhouettes(scene, side, stakes=False):
    """Its faces or its stakes white and all else black, so that pixels say what a cell should be taught."""
    pixels = np.zeros((side, side, 3), np.uint8)
    for outline in scene.outlines[(scene.labels != BACK) & ((scene.labels == NOT_A_TILE) == stakes)]:
        polygon(pixels, outline, np.full(3, 255))
    return replace(scene, jpeg=to_jpeg(pixels, 95))


def share_that_shows_a_face(views, kind):
    count, height, width, _ = views.pixels[:, 1:].shape
    cells = views.pixels[:, 1:].reshape(count, height // SCOUT_CELL, SCOUT_CELL, width // SCOUT_CELL, -1)
    chosen = (views.classes == kind) & (views.weights > 0)
    assert chosen.sum() > 20
    return (cells.max(axis=(2, 4)).reshape(count, -1)[chosen] > 150).mean()


@pytest.mark.parametrize("flip", [False, True])
def test_the_scout_is_taught_each_hand_where_it_lies(flip):
    rng = np.random.default_rng(1)
    scenes = [as_silhouettes(scene_of_hands(rng), 1200) for _ in range(4)]
    views = next(hand_batches(rng, scenes, 48))
    views = mirrored(views) if flip else views
    # Some hands are faded, and some of their cells lie between two groups.
    assert share_that_shows_a_face(views, FACE_UP_HAND) > 0.5
    assert share_that_shows_a_face(views, FACE_DOWN_HAND) < 0.02


@pytest.mark.parametrize("flip", [False, True])
def test_the_scout_is_taught_each_stake_where_it_stands(flip):
    rng = np.random.default_rng(1)
    scenes = [as_silhouettes(scene_of_hands(rng), 1200, stakes=True) for _ in range(6)]
    views = next(hand_batches(rng, scenes, 48))
    views = mirrored(views) if flip else views
    of_stakes = views._replace(classes=views.stakes[..., 0], weights=np.isfinite(views.stakes[..., 0]))
    # A stake beside a faded hand fades with it.
    assert share_that_shows_a_face(of_stakes, 1) > 0.6
    assert share_that_shows_a_face(of_stakes, 0) < 0.01


def test_the_sentry_is_taught_each_end_where_it_lies():
    rng = np.random.default_rng(1)
    scenes = list(survey(as_silhouettes(practice_scene(rng), SIDE) for _ in range(12)))
    views = next(strip_batches(rng, scenes, 240))
    assert share_that_shows_a_face(views, FACE_UP_HAND) > 0.85
