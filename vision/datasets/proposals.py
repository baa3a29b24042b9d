"""The models' reading of a photo as labels, with what a person should check first."""

from dataclasses import dataclass

import numpy as np

from vision.datasets.labels import Label, checked_corners
from vision.geometry import Array, centres
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.pipeline import examine_round
from vision.table.further_hands import unread_patches
from vision.table.naming import Name, name_tiles
from vision.tiles.findings import Findings


@dataclass(frozen=True)
class Proposal:
    labels: list[Label]
    names: list[Name]  # for each label
    unlabelled: list[Array]  # points, in pixels, where there may be a tile with no label


def propose_labels(photo: Photo, networks: Networks) -> Proposal:
    return proposal_from(examine_round([photo], networks).findings[0])


def proposal_from(findings: Findings) -> Proposal:
    labels, names = list[Label](), list[Name]()
    unlabelled = [*map(np.array, unread_patches(findings)), *centres(findings.foreign.outlines)]
    for outline, name in zip(findings.tiles.outlines, name_tiles([findings], as_one_set=False), strict=True):
        try:
            corners = checked_corners(np.clip(outline / findings.size, 0, 1))
        except ValueError:  # It lies all but wholly out of the frame.
            unlabelled.append(centres(outline).clip(0, findings.size))
            continue
        labels.append(Label(name.ranking[0], corners, len(labels) + 1))
        names.append(name)
    return Proposal(labels, names, unlabelled)
