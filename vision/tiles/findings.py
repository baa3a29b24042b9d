"""All that was found in one photo."""

from dataclasses import dataclass, field
from typing import NamedTuple

from vision.geometry import Array
from vision.tiles.classify import Sighting
from vision.tiles.detect import NO_DETECTIONS, Detections
from vision.tiles.plane import Plane
from vision.tiles.scouting import HandMap, StakeMap
from vision.tiles.unread import Unread


@dataclass(frozen=True, eq=False)
class Findings:
    size: tuple[int, int]
    plane: Plane | None = None  # None where no face-up domino was found
    tiles: list[Sighting] = field(default_factory=list)
    foreign: list[Sighting] = field(default_factory=list)
    backs: Detections = NO_DETECTIONS  # face-down tiles
    unread: list[Unread] = field(default_factory=list)
    painted: bool = False
    rejected: list[Sighting] = field(default_factory=list)
    seconds: dict[str, float] = field(default_factory=dict)  # by step, for a person who inspects
    # Only for a photo that could pass for a whole round: the scout's maps and the sentry's.
    hand_map: HandMap | None = None
    stake_map: StakeMap | None = None
    end_map: HandMap | None = None


class Expected(NamedTuple):
    """Points of a photo near which tiles may have been missed."""

    points: Array
    surely: bool  # whether some are known to be missing
