"""What the `daling` app needs beyond the exports. Private: any of it may change in any release."""

from typing import TYPE_CHECKING

from vision.datasets.errors import DatasetError
from vision.lazy import lazy_names
from vision.photos import formats, limits
from vision.photos.errors import memory_errors_named

if TYPE_CHECKING:
    from vision.datasets.contact_sheet import contact_sheet
    from vision.datasets.labels import Label, checked_corners
    from vision.datasets.proposals import Proposal, proposal_from, propose_labels
    from vision.datasets.reading import read_dataset
    from vision.datasets.scoring import Mark, Score, score
    from vision.datasets.writing import Added, DatasetWriter, copy_to_learn_from, with_only_these_tiles
    from vision.geometry import Array, mapped, widths
    from vision.inspection import Find, Inspection, inspect_photo
    from vision.live.referee import Call
    from vision.live.seats import with_unknown_seats
    from vision.live.watcher import Sight, Watcher
    from vision.networks.runtime import Networks, load_networks
    from vision.photos.canvas import font_for
    from vision.photos.photo import Photo, open_photos
    from vision.photos.video import Camera, VideoError, VideoFile
    from vision.pipeline import examine_round, examine_tiles
    from vision.table.doubts import Code
    from vision.table.examination import Examination
    from vision.table.groups import rank_splits
    from vision.table.plotting import plot_tiles
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "vision.datasets.contact_sheet": ["contact_sheet"],
            "vision.datasets.labels": ["Label", "checked_corners"],
            "vision.datasets.proposals": ["Proposal", "proposal_from", "propose_labels"],
            "vision.datasets.reading": ["read_dataset"],
            "vision.datasets.scoring": ["Mark", "Score", "score"],
            "vision.datasets.writing": [
                "Added",
                "DatasetWriter",
                "copy_to_learn_from",
                "with_only_these_tiles",
            ],
            "vision.geometry": ["Array", "mapped", "widths"],
            "vision.inspection": ["Find", "Inspection", "inspect_photo"],
            "vision.live.referee": ["Call"],
            "vision.live.seats": ["with_unknown_seats"],
            "vision.live.watcher": ["Sight", "Watcher"],
            "vision.networks.runtime": ["Networks", "load_networks"],
            "vision.photos.canvas": ["font_for"],
            "vision.photos.photo": ["Photo", "open_photos"],
            "vision.photos.video": ["Camera", "VideoError", "VideoFile"],
            "vision.pipeline": ["examine_round", "examine_tiles"],
            "vision.table.doubts": ["Code"],
            "vision.table.examination": ["Examination"],
            "vision.table.groups": ["rank_splits"],
            "vision.table.plotting": ["plot_tiles"],
        },
    )

__all__ = [
    "Added",
    "Array",
    "Call",
    "Camera",
    "Code",
    "DatasetError",
    "DatasetWriter",
    "Examination",
    "Find",
    "Inspection",
    "Label",
    "Mark",
    "Networks",
    "Photo",
    "Proposal",
    "Score",
    "Sight",
    "VideoError",
    "VideoFile",
    "Watcher",
    "checked_corners",
    "contact_sheet",
    "copy_to_learn_from",
    "examine_round",
    "examine_tiles",
    "font_for",
    "formats",
    "inspect_photo",
    "limits",
    "load_networks",
    "mapped",
    "memory_errors_named",
    "open_photos",
    "plot_tiles",
    "proposal_from",
    "propose_labels",
    "rank_splits",
    "read_dataset",
    "score",
    "widths",
    "with_only_these_tiles",
    "with_unknown_seats",
]
