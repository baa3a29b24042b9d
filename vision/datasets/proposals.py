"""The models' reading of a photo as labels, with what a person should check first."""

from dataclasses import dataclass

import numpy as np

from vision.datasets.labels import Label, checked_corners
from vision.geometry import Array, centres
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.table.naming import Verdict, name_each
from vision.tiles.findings import Findings
from vision.tiles.search import find_tiles


@dataclass(frozen=True)
class Proposal:
    labels: list[Label]
    verdicts: list[Verdict]  # for each label
    unlabelled: list[Array]  # points, in pixels, where there may be a tile with no label


def propose_labels(photo: Photo, networks: Networks) -> Proposal:
    return proposal_from(find_tiles(photo, networks))


def proposal_from(findings: Findings) -> Proposal:
    labels, verdicts = list[Label](), list[Verdict]()
    unlabelled = [one.point for one in findings.unread if one.evidence > 0]
    unlabelled += [centres(one.outline) for one in findings.foreign]
    for sighting, verdict in zip(findings.tiles, name_each(findings), strict=True):
        try:
            corners = checked_corners(np.clip(sighting.outline / findings.size, 0, 1))
        except ValueError:  # It lies all but wholly out of the frame.
            unlabelled.append(centres(sighting.outline).clip(0, findings.size))
            continue
        labels.append(Label(verdict.ranking[0], corners, len(labels) + 1))
        verdicts.append(verdict)
    return Proposal(labels, verdicts, unlabelled)
