"""From the sightings of every look to what lies on the table: tiles, backs, and what could not be read."""

import numpy as np

from vision.geometry import Array
from vision.networks.runtime import Networks
from vision.photos.photo import Photo
from vision.tiles.backs import find_backs, without_cut_backs
from vision.tiles.chains import with_ends_parted
from vision.tiles.classify import Sighting, outlines_of
from vision.tiles.clutter import comparer_for
from vision.tiles.detect import Look
from vision.tiles.findings import Findings
from vision.tiles.paint import is_painted, with_colour
from vision.tiles.plane import Plane
from vision.tiles.pooling import same_outlines
from vision.tiles.proofreading import proofread
from vision.tiles.selection import select
from vision.tiles.squares import with_squares_checked
from vision.tiles.unread import blurred_rows, ends_at_the_frame, refused_beside_tiles
from vision.tiles.vouching import vouched

_SURELY_A_DOMINO = 0.9


def conclude(
    photo: Photo, sightings: list[Sighting], plane: Plane, look: Look, networks: Networks, gaps: Array
) -> Findings:
    """`look` is the overhead one, which has the backs and the area map.

    `gaps` are points near which a tile is known to be lacking.
    """
    sightings = without_cut_backs(photo, sightings)
    dominoes = select(sightings, plane, photo.size)
    if comparer := comparer_for(photo, dominoes, plane, networks.clutter):
        sightings = comparer.weighed(sightings)
        if networks.proofreader:
            sightings = vouched(sightings, comparer, networks.proofreader, gaps)
            sightings = with_ends_parted(photo, sightings, plane, networks.proofreader)
        dominoes = select(sightings, plane, photo.size)
    # Playing cards can half pass for tiles. Where there is a set, some tile of it does better.
    if all(one.presence < _SURELY_A_DOMINO for one in dominoes):
        return Findings(photo.size, rejected=sightings)
    chosen = same_outlines(outlines_of(sightings), outlines_of(dominoes)).sum(axis=1)
    rejected = [one for one, is_chosen in zip(sightings, chosen, strict=True) if not is_chosen]

    face_down = look.face_down.in_frame(photo.size)
    outlines = outlines_of(dominoes)
    backs = find_backs(photo, face_down, rejected, outlines, plane, networks, comparer)
    patches = look.area.unexplained(np.concatenate([outlines, backs.outlines]), photo.size)
    unread = blurred_rows(photo, patches, rejected, plane, networks, comparer)
    unread += ends_at_the_frame(rejected, outlines, plane, photo.size, comparer)
    unread += refused_beside_tiles(patches, rejected, outlines, plane, comparer)
    if networks.proofreader:
        dominoes = proofread(photo, dominoes, plane, networks.proofreader)
    foreign = [one for one in dominoes if one.foreign > 0.5]
    tiles = [one for one in dominoes if one not in foreign]
    tiles = with_squares_checked(photo, tiles, plane, networks)
    if painted := is_painted(tiles):
        tiles = [with_colour(one, networks.calibration.colour_weight) for one in tiles]
    return Findings(photo.size, plane, tiles, foreign, backs, unread, painted, rejected)
