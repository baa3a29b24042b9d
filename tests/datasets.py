"""Rendered photos with exact labels, as a dataset."""

from functools import cache

from scorer.tiles import FACES
from tests.examples import dealt, laid
from vision.datasets.labels import Label
from vision.datasets.writing import DatasetWriter
from vision.photos.photo import Photo
from vision.training.render.scene import shoot


@cache
def labelled_photo(seed, tilt=10, layout="lines", players=2):
    table = laid(dealt(seed, players), layout, tilt)
    scene = shoot(table.rng, table.aim(), table.slabs(), set(), cloth=table.cloth)
    shares = scene.outlines / Photo(scene.jpeg).size
    return scene.jpeg, [
        Label(FACES[face], corners) for face, corners in zip(scene.labels, shares, strict=True)
    ]


def write_dataset(folder, photos=2):
    writer = DatasetWriter(folder)
    for seed in range(photos):
        writer.put(writer.place_for(f"photo{seed}"), *labelled_photo(seed))
    return folder
