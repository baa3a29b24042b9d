"""The tiles of a round's photos as its table pair and its hands, numbered across the photos."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from scorer.rounds import HAND_SIZE, MOST_PLAYERS, TABLE_SIZE, is_hand
from vision.geometry import centres, overhang
from vision.networks.detections import NO_DETECTIONS
from vision.table.doubts import Doubt
from vision.table.further_hands import further_hands
from vision.table.layout import Layout, lay_out, with_backs_as_stand_ins
from vision.table.seating import seat
from vision.table.spacing import Spacing, Tiles
from vision.tiles.findings import Findings

# In log odds. Clutter seldom has this much evidence of being a tile.
_PLAINLY_A_TILE = 8


@dataclass
class Arrangement(Layout):
    photos: list[Findings] = field(default_factory=list)
    clockwise: bool = False


def arrange(photos: Sequence[Findings], players: int | None) -> Arrangement:
    """Once every player's hand is read, only tiles that are plainly face up can suggest another."""
    everyone = players or MOST_PLAYERS
    arrangement = _arranged(photos, everyone)
    evidence = np.concatenate([findings.evidence for findings in photos])
    surplus = len(evidence) - TABLE_SIZE - everyone * HAND_SIZE
    if not arrangement.doubts or surplus < 0 or (evidence < _PLAINLY_A_TILE).sum() < surplus:
        return arrangement
    # The faintest are clutter, and so is any foreign domino, if the round is whole without them.
    least = np.sort(evidence)[surplus]
    lie_apart = set(np.flatnonzero(evidence < least)) <= set(arrangement.loose)
    if not lie_apart and least < _PLAINLY_A_TILE:
        return arrangement  # Among faint tiles, the faintest may be the hand's own, and the spare be plainer.
    plain = [replace(one, tiles=one.tiles[one.evidence >= least], foreign=NO_DETECTIONS) for one in photos]
    without = _arranged(plain, everyone)
    return arrangement if without.doubts else without


def _has_everyone(layout: Layout, players: int) -> bool:
    return len(layout.hands) == players and all(map(is_hand, layout.hands))


def _arranged(photos: Sequence[Findings], everyone: int) -> Arrangement:
    arrangement, first_tile, spacings = Arrangement(photos=list(photos)), 0, {}
    for number, findings in enumerate(photos):
        for x, y in centres(findings.foreign.outlines).tolist():
            arrangement.doubts.append(Doubt("foreign-tile", photo=number, point=(x, y)))
        if len(findings.tiles):
            spacings[number] = Spacing.of(findings.plane.from_above(findings.tiles.outlines))
            _add_photo(arrangement, findings, spacings[number], first_tile)
        elif not len(findings.foreign):
            arrangement.doubts.append(Doubt("no-tiles", photo=number))
        first_tile += len(findings.tiles)
    arrangement.clockwise &= len(photos) == 1
    if not _has_everyone(arrangement, everyone):
        for number, spacing in spacings.items():
            arrangement.doubts += [
                replace(one, photo=number) for one in further_hands(photos[number], spacing)
            ]
    return arrangement


def _add_photo(arrangement: Arrangement, findings: Findings, spacing: Spacing, first_tile: int) -> None:
    outlines = findings.tiles.outlines
    lefts = outlines[..., 0].sum(axis=1).tolist()

    def renumbered(tiles: Tiles) -> Tiles:
        """As the round's numbers, left to right."""
        return tuple(first_tile + tile for tile in sorted(tiles, key=lefts.__getitem__))

    layout = lay_out(spacing, room_to_the_frame=-overhang(outlines, findings.size))
    if layout.doubts:
        layout = with_backs_as_stand_ins(layout, spacing, findings)
    hands, arrangement.clockwise = seat(layout, outlines, findings.plane)
    arrangement.hands += [tuple(map(renumbered, hand)) for hand in hands]
    arrangement.loose += renumbered(layout.loose)
    arrangement.doubts += [replace(doubt, tiles=renumbered(doubt.tiles)) for doubt in layout.doubts]
    if arrangement.table and layout.table:
        arrangement.loose += renumbered(layout.table)
        arrangement.doubts.append(Doubt("unclear-table", tiles=renumbered(layout.table)))
    else:
        arrangement.table += renumbered(layout.table)
