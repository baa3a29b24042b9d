"""From what the photos show to a reading of the round, with everything that a person must settle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from scorer.rounds import HAND_SIZE, TABLE_SIZE, is_hand, is_hand_count, repeated_hands
from vision.geometry import Array, centres
from vision.table.arrangement import Arrangement, arrange
from vision.table.doubts import Doubt, tiles_in
from vision.table.naming import name_tiles
from vision.table.places import place_in_words, told_apart
from vision.table.readings import Reading, SeenTile, seen_tiles
from vision.table.spacing import Tiles
from vision.table.summary import ending_with, summarised
from vision.table.wording import hand_count_doubt, message
from vision.tiles.findings import Findings


@dataclass(frozen=True)
class Examination:
    """A reading, and what lies behind it. Each of the reading's few doubts may sum up several of these."""

    reading: Reading
    doubts: tuple[Doubt, ...]
    findings: tuple[Findings, ...]  # for each photo


def examine(photos: Sequence[Findings], players: int | None) -> Examination:
    arrangement = arrange(photos, players)
    photos, hands = arrangement.photos, [sum(hand, ()) for hand in arrangement.hands]
    names = name_tiles(photos, as_one_set=True)
    tiles = seen_tiles(photos, names)

    doubts = [Doubt(name.doubt, tiles=(number,)) for number, name in enumerate(names) if name.doubt]
    doubts += arrangement.doubts
    if len(photos) > 1:
        faces = [[tiles[number].tile for number in hand] for hand in hands]
        doubts += [Doubt("repeated-hand", tiles=hands[seat]) for seat in repeated_hands(faces)]
    if tiles and not arrangement.table:
        doubts.append(Doubt("no-table"))
    locator = _Locator(photos, tiles)
    doubts = list(map(locator.worded, doubts))
    summary = summarised(doubts, locator.place_of, _looks_like_a_round(arrangement))
    if tiles and not (len(hands) == players if players else is_hand_count(len(hands))):
        pair = () if doubts else tuple(tiles[number].tile for number in arrangement.table)
        doubts.append(hand_count_doubt(len(hands), players, pair))
        summary = ending_with(summary, doubts[-1])

    middles = [locator.middle_of(hand) for hand in hands]
    places = told_apart(
        [locator.place(*middle) for middle in middles], np.array([point for _, point in middles])
    )
    reading = Reading(
        tiles=tuple(tiles),
        table=arrangement.table,
        hands=tuple(arrangement.hands),
        loose=arrangement.loose,
        places=tuple(places),
        clockwise=arrangement.clockwise,
        doubts=summary,
    )
    return Examination(reading, tuple(doubts), tuple(photos))


class _Locator:
    """Finds words for where things lie in a round's photos."""

    def __init__(self, photos: Sequence[Findings], tiles: Sequence[SeenTile]) -> None:
        self._corners = [
            np.concatenate([one.tiles.outlines, one.foreign.outlines]).reshape(-1, 2) for one in photos
        ]
        self._middles = centres(np.concatenate([one.tiles.outlines for one in photos]))
        self._tiles = tiles

    def middle_of(self, tiles: Tiles) -> tuple[int, Array]:
        """The photo that some tiles are in, and their middle there."""
        return self._tiles[tiles[0]].photo, self._middles[list(tiles)].mean(axis=0)

    def place(self, photo: int, point: Array) -> str:
        words = place_in_words(point, np.vstack([self._corners[photo], point]))
        return f"{words} of photo {photo + 1}" if len(self._corners) > 1 else words

    def place_of(self, doubt: Doubt) -> str:
        if doubt.point:
            return self.place(doubt.photo, np.array(doubt.point))
        return f"in photo {doubt.photo + 1}" if len(self._corners) > 1 else ""

    def worded(self, doubt: Doubt) -> Doubt:
        face = ""
        if doubt.tiles:
            (photo, (x, y)), face = self.middle_of(doubt.tiles), f"[{self._tiles[doubt.tiles[0]].tile}]"
            doubt = replace(doubt, photo=photo, point=(float(x), float(y)))
        return replace(doubt, message=message(doubt.code, self.place_of(doubt), face))


def _looks_like_a_round(arrangement: Arrangement) -> bool:
    """False where there are tiles enough for a round, yet few lie as a hand does, whole or nearly."""
    count = sum(len(findings.tiles) + len(findings.foreign) for findings in arrangement.photos)
    hidden = sum((findings.tiles.hidden > 0.5).sum() for findings in arrangement.photos)
    if count <= 2 * HAND_SIZE + TABLE_SIZE or hidden > count / HAND_SIZE:
        return True
    unclear = set(
        tiles_in([one for one in arrangement.doubts if one.code in ("unclear-groups", "spare-tile")])
    )
    hands = [hand for hand in arrangement.hands if all(hand) and unclear.isdisjoint(sum(hand, ()))]
    return any(map(is_hand, hands)) and sum(len(group) for hand in hands for group in hand) > count / 3
