"""What the `daling` app needs beyond the exports. Private: any of it may change in any release."""

from typing import TYPE_CHECKING

from vision.lazy import lazy_names
from vision.photos import formats, limits
from vision.photos.errors import memory_errors_named

if TYPE_CHECKING:
    from vision.geometry import Array, widths
    from vision.inspection import Find, Inspection, inspect_photo
    from vision.networks.runtime import Networks, load_networks
    from vision.photos.photo import Photo, open_photos
    from vision.pipeline import Examination, examine_round, examine_tiles
    from vision.table.doubts import Code
    from vision.table.groups import rank_splits
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "vision.geometry": ["Array", "widths"],
            "vision.inspection": ["Find", "Inspection", "inspect_photo"],
            "vision.networks.runtime": ["Networks", "load_networks"],
            "vision.photos.photo": ["Photo", "open_photos"],
            "vision.pipeline": ["Examination", "examine_round", "examine_tiles"],
            "vision.table.doubts": ["Code"],
            "vision.table.groups": ["rank_splits"],
        },
    )

__all__ = [
    "Array",
    "Code",
    "Examination",
    "Find",
    "Inspection",
    "Networks",
    "Photo",
    "examine_round",
    "examine_tiles",
    "formats",
    "inspect_photo",
    "limits",
    "load_networks",
    "memory_errors_named",
    "open_photos",
    "rank_splits",
    "widths",
]
