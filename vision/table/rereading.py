"""Which photos are worth a slower, more careful reading before a person is asked about them."""

from collections.abc import Sequence

from vision.geometry import centres
from vision.table.doubts import Doubt
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.findings import Findings
from vision.tiles.selection import evidence_of

# With more matters than this in a photo, some would remain.
_MOST_MATTERS = 4
# A second reading may miss what the first just caught. These may be all that shows of a player.
_NEVER_WITHDRAWN = {"faint-tiles", "face-down-hand", "cut-tile"}
# No reading would clear a tile that is this surely hidden.
_PLAINLY_HIDDEN = 0.9
# A second reading may clear away this many stray tiles. Any more could be a faint hand.
_MOST_STRAYS = 1
# In log odds. Clutter seldom has this much, so such a tile may be all that shows of a hand.
_PLAIN_EVIDENCE = 5
# In widths. A better outline of the same tile lies within this of the first.
_SAME_PLACE = 0.8


def worth_rereading(photos: Sequence[Findings], matters: Sequence[Doubt]) -> list[int]:
    """A matter with no point, such as the number of hands, is of the whole round, and of no one photo."""
    numbers = []
    for number, findings in enumerate(photos):
        codes = [matter.code for matter in matters if matter.photo == number and matter.point is not None]
        slight = 0 < len(codes) <= _MOST_MATTERS and _NEVER_WITHDRAWN.isdisjoint(codes)
        if slight and not any(map(_needs_a_person, findings.tiles)):
            numbers.append(number)
    return numbers


def loses_tiles(first: Findings, second: Findings) -> bool:
    """Whether the second reading lacks several tiles, or one that was plain in the first."""
    if len(first.tiles) - len(second.tiles) > _MOST_STRAYS:
        return True
    if first.plane is None:
        return False
    plain = outlines_of(first.tiles)[evidence_of(first.tiles, first.plane) > _PLAIN_EVIDENCE]
    distances = first.plane.distances(centres(plain), centres(outlines_of(second.tiles)))
    return not (distances < _SAME_PLACE).any(axis=1).all()


def _needs_a_person(tile: Sighting) -> bool:
    """Of two contesting outlines, the wrong one reads as well as the right one, and could win next time."""
    return tile.contested or tile.score * tile.presence * tile.hidden > _PLAINLY_HIDDEN
